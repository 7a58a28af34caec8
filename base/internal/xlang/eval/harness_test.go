package eval_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/base/internal/xlang/lib"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

var library = sync.OnceValue(func() map[string]*vm.Slot {
	slots := map[string]*vm.Slot{}
	for _, slot := range slices.Concat(eval.Slots(), lib.Slots()) {
		slots[slot.Name] = &slot
		for _, name := range slot.Aliases {
			alias := slot
			alias.Name, slots[name] = name, &alias
		}
	}
	return slots
})

// machine runs scripts, and keeps what they print.
type machine struct {
	vm.Host
	tb       testing.TB
	optimize bool
	printed  strings.Builder
}

func newMachine(tb testing.TB, optimize bool, denied ...string) *machine {
	m := &machine{tb: tb, optimize: optimize}
	m.Runtimes[bytecode.XLang] = eval.NewRuntime(func(name string) *vm.Slot { return library()[name] })
	m.Vocabulary, m.Limits, m.Output = capcheck.New([]string{"@pure", "@print"}, denied), vm.DefaultLimits(), &m.printed
	m.Limits.Timeout = vm.Unlimited
	return m
}

func (m *machine) compile(source string) (*vm.Program, error) {
	portable, err := xlang.Compile("test.x", source, xlang.Options{Signatures: m.Signatures(bytecode.XLang), Optimize: m.optimize})
	if err != nil {
		return nil, err
	}
	return m.Prepare(portable, m.Vocabulary)
}

// show runs work, and returns what it printed followed by its value or its failure.
func (m *machine) show(t *vm.Thread, work func() (value.Value, error)) string {
	m.printed.Reset()
	var text string
	err := t.Run(m.tb.Context(), func() error {
		result, err := work()
		if raised, ok := errors.AsType[*vm.Raised](err); ok {
			result, err, text = raised.Value, nil, "raised "
		}
		if err != nil {
			return err
		}
		echo, err := object.Text(t, object.Write, result)
		text += echo
		return err
	})
	if crash, ok := errors.AsType[*vm.Panic](err); ok {
		m.tb.Fatalf("%v\n%s", crash, crash.Stack)
	} else if err != nil {
		text = "failed: " + err.Error()
	}
	return m.printed.String() + text
}

func (m *machine) start(p *vm.Program, args ...value.Value) string {
	t := vm.NewThread(&m.Host)
	defer t.Release()
	return m.show(t, func() (value.Value, error) { return eval.Start(t, p, args...) })
}

// program runs source as a whole program.
func (m *machine) program(source string) string {
	p, err := m.compile(source)
	if err != nil {
		return "refused: " + err.Error()
	}
	return m.start(p)
}

// session evaluates source form by form, and returns what each one shows.
func (m *machine) session(source string) (shown []string) {
	t := vm.NewThread(&m.Host)
	defer t.Release()
	for reader := syntax.NewReader(source); ; {
		form, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return shown
		} else if err != nil {
			m.tb.Fatal(err)
		}
		shown = append(shown, m.show(t, func() (value.Value, error) { return eval.Form(t, "", "", form, m.optimize) }))
	}
}

// last is session for the last form.
func (m *machine) last(source string) string {
	shown := m.session(source)
	return shown[len(shown)-1]
}

// eachWay calls check with what source shows as a program and in a session, optimised and not.
func eachWay(t *testing.T, source string, check func(shown, how string), denied ...string) {
	t.Helper()
	for how, optimize := range map[string]bool{"optimised": true, "plain": false} {
		m := newMachine(t, optimize, denied...)
		check(m.program(source), how+" program: "+source)
		check(m.last(source), how+" session: "+source)
	}
}
