package sandboxtest

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/vm"
)

const testdata = "../../../testdata"

// forms are the two ways to compile a program.
var forms = []struct {
	name    string
	options []base.Option
}{{"optimised", nil}, {"general", []base.Option{base.NoOptimize()}}}

// newBase returns a base that has the pure and printing slots. Its clock is off, so that a busy machine fails no test.
func newBase(tb testing.TB, options ...base.Option) *base.Base {
	tb.Helper()
	usual := []base.Option{base.Allow("@pure", "@print"), base.Timeout(base.Unlimited), base.Output(io.Discard)}
	b, err := base.New(append(usual, options...)...)
	require.NoError(tb, err)
	return b
}

func inBothForms(t *testing.T, options []base.Option, test func(*testing.T, *base.Base)) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) { test(t, newBase(t, append(form.options, options...)...)) })
	}
}

func compile(tb testing.TB, b *base.Base, name, source string) *base.Program {
	tb.Helper()
	program, err := b.Compile(name, source)
	require.NoError(tb, err, source)
	return program
}

func saved(tb testing.TB, program *base.Program) []byte {
	tb.Helper()
	file, err := program.Bytes()
	require.NoError(tb, err)
	return file
}

// printed runs a program, and returns its result as text.
func printed(tb testing.TB, program *base.Program, input any) (string, base.Usage, error) {
	result, err := program.Run(tb.Context(), input)
	if err != nil {
		return "", result.Usage(), err
	}
	text, err := result.Text()
	return text, result.Usage(), err
}

// script is source text, with a name whose extension gives the language.
type script struct{ name, source string }

// cases returns the program of every case.
func cases(tb testing.TB) (scripts []script) {
	files, err := filepath.Glob(testdata + "/cases/*/*.txtar")
	require.NoError(tb, err)
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		require.NoError(tb, err)
		for _, section := range archive.Files {
			if _, ok := base.LanguageOf(section.Name); ok {
				scripts = append(scripts, script{path.Join(filepath.Base(file), section.Name), string(section.Data)})
			}
		}
	}
	require.NotEmpty(tb, scripts)
	return scripts
}

// programs returns how many random programs a test should try. XLC_PROGRAMS asks for a long run.
func programs(quick uint64) uint64 {
	if count, err := strconv.ParseUint(os.Getenv("XLC_PROGRAMS"), 10, 64); err == nil {
		return count
	}
	return quick
}

// requireClean fails unless err is nil or one of the documented errors. A recovered panic is not.
func requireClean(tb testing.TB, err error) {
	tb.Helper()
	if panicked, ok := errors.AsType[*vm.Panic](err); ok {
		require.Failf(tb, panicked.Reason, "%s", panicked.Stack)
	}
	if err != nil {
		diagnostics := base.Diagnostics(err)
		require.NotEmpty(tb, diagnostics, "an undocumented error: %v", err)
		require.NotEmpty(tb, diagnostics[0].Report())
	}
}

// watch ends the process, showing every stack, if it is not stopped in time. No run can be interrupted in another way
// once it has stopped charging fuel.
func watch() (stop func() bool) {
	return time.AfterFunc(2*time.Minute, func() {
		debug.SetTraceback("all")
		panic("a run with little fuel has not ended")
	}).Stop
}

// probes are the powers that a base has but does not grant. Any use of one fails the test.
type probes struct{ used []string }

func (p *probes) Uint64() uint64 {
	p.used = append(p.used, "the random source")
	return 1 << 62
}

func (p *probes) Read([]byte) (int, error) {
	p.used = append(p.used, "standard input")
	return 0, io.EOF
}

// options binds a function named probe, which they do not deny.
func (p *probes) options() []base.Option {
	return []base.Option{
		base.Random(p), base.Stdin(p),
		base.Bind("probe", func(base.Call, []base.Value) (v base.Value, _ error) {
			p.used = append(p.used, "the slot probe")
			return v, nil
		}),
	}
}
