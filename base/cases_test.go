package base_test

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/xlc-vm/xlc/base"
)

// TestCases runs every case in testdata/cases. Pick some with -run Cases/xlang/lists/NAME.
func TestCases(t *testing.T) {
	archives, err := filepath.Glob("../testdata/cases/*/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, archives)
	for _, file := range archives {
		archive, err := txtar.ParseFile(file)
		require.NoError(t, err)
		sections := map[string]string{}
		for _, section := range archive.Files {
			sections[section.Name] = string(section.Data)
		}
		group := filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".txtar")
		for _, section := range archive.Files {
			extension := path.Ext(section.Name)
			c := testCase{strings.TrimSuffix(section.Name, extension), sections}
			switch extension {
			case ".hl":
				t.Run(group+"/"+c.name, c.hyperlambda)
			case ".x":
				t.Run(group+"/"+c.name, c.xlang)
			}
		}
	}
}

type testCase struct {
	name     string
	sections map[string]string
}

func (c testCase) section(extension string) (text string, found bool) {
	text, found = c.sections[c.name+extension]
	return text, found
}

func (c testCase) hyperlambda(t *testing.T) {
	source, _ := c.section(".hl")
	run := func(saved bool, options ...base.Option) (string, error) {
		b := usual(t, options...)
		program, err := b.Compile("case.hl", source)
		if err == nil && saved {
			program, err = reload(b, program)
		}
		if err != nil {
			return "", err
		}
		result, err := program.Run(t.Context(), nil)
		if err != nil {
			return "", err
		}
		text, err := result.Text()
		return strings.ReplaceAll(text, "\r\n", "\n"), err
	}
	holds := func(how, want string, saved bool, options ...base.Option) {
		got, err := run(saved, options...)
		require.NoError(t, err, how)
		require.Equal(t, want, got, how)
	}
	if want, ok := c.section(".tree"); ok {
		holds("with Tree", want, false, base.Tree())
	}
	if want, ok := c.section(".result"); ok {
		holds("with NoOptimize", want, false, base.NoOptimize())
		holds("from source", want, false)
		holds("from an .xlb", want, true)
		return
	}
	kinds := []base.Kind{base.KindSyntax, base.KindCapability}
	want, refused := c.section(".refused")
	if !refused {
		want, _ = c.section(".error")
		kinds = append(kinds, base.KindScript)
	}
	for _, options := range [][]base.Option{{base.NoOptimize()}, nil} {
		_, err := run(false, options...)
		require.ErrorContains(t, err, strings.TrimSpace(want))
		require.NotEmpty(t, base.Diagnostics(err))
		assert.Contains(t, kinds, base.Diagnostics(err)[0].Kind, err)
		assert.NotContains(t, err.Error(), "internal error")
	}
}

// xlang feeds a case to a session, and echoes as a REPL does.
func (c testCase) xlang(t *testing.T) {
	source, _ := c.section(".x")
	want, _ := c.section(".out")
	for how, options := range map[string][]base.Option{"optimised": nil, "with NoOptimize": {base.NoOptimize()}} {
		var output, failures strings.Builder
		session := usual(t, append(options, base.Output(&output))...).Session(base.XLang)
		for result, err := range session.EvalEach(t.Context(), "case.x", strings.NewReader(source)) {
			var echo string
			if err == nil {
				echo, err = result.Text()
			}
			if err != nil {
				failures.WriteString(err.Error() + "\n")
				continue
			}
			output.WriteString(echo + "\n")
		}
		require.Equal(t, want, strings.ReplaceAll(output.String(), "\r\n", "\n"), "%s\n%s", how, &failures)
		require.NotContains(t, failures.String(), "internal error")
	}
}

// usual returns a base with the command's vocabulary.
func usual(tb testing.TB, options ...base.Option) *base.Base {
	tb.Helper()
	b, err := base.New(append(options, base.Allow(base.DefaultVocabulary()...))...)
	require.NoError(tb, err)
	return b
}

func reload(b *base.Base, program *base.Program) (*base.Program, error) {
	xlb, err := program.Bytes()
	if err != nil {
		return nil, err
	}
	return b.Load(xlb)
}
