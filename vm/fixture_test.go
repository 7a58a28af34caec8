package vm_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/compiler"
	"github.com/xlc-vm/xlc/vm"
)

// runtime is a language just big enough to drive the VM with programs built by hand.
type runtime map[string]*vm.Slot

func (r runtime) Slot(name string) *vm.Slot { return r[name] }

func (runtime) Caught(_ *vm.Thread, failure *vm.Error) (value.Value, error) {
	return value.String(failure.Error()), nil
}

func (r runtime) add(name string, powers bytecode.Power, args int, fast vm.Fast, f vm.Func) {
	r[name] = &vm.Slot{
		Signature: bytecode.Signature{Name: name, Group: "pure", Powers: powers, Min: args, Max: args}, Fast: fast, Func: f,
	}
}

var errFailed = errors.New("failed")

func newHost() *vm.Host {
	r := runtime{}
	binary := func(name string, fast vm.Fast, f func(a, b value.Value) (value.Value, error)) {
		r.add(name, 0, 2, fast, func(_ *vm.Thread, args []value.Value) (value.Value, error) { return f(args[0], args[1]) })
	}
	binary("+", vm.FastAdd, value.Add)
	binary("-", vm.FastSubtract, value.Subtract)
	binary("*", vm.FastMultiply, value.Multiply)
	binary("/", vm.FastDivide, value.Divide)
	binary("%", vm.FastModulo, value.Modulo)
	for name, fast := range map[string]vm.Fast{"<": vm.FastLess, "<=": vm.FastLessOrEqual, ">": vm.FastGreater, ">=": vm.FastGreaterOrEqual} {
		binary(name, fast, func(a, b value.Value) (value.Value, error) {
			order, err := value.Compare(a, b)
			return value.Bool(strings.Contains(name, "<=>"[order+1:order+2])), err
		})
	}
	binary("!=", vm.FastNotEqual, func(a, b value.Value) (value.Value, error) { return value.Bool(!value.Equal(a, b)), nil })
	binary("=", vm.FastEqual, func(a, b value.Value) (value.Value, error) { return value.Bool(value.Equal(a, b)), nil })
	r.add("pair", 0, 2, vm.FastCons, func(t *vm.Thread, args []value.Value) (value.Value, error) {
		return value.Cons(args[0], args[1]), t.Alloc(value.PairSize)
	})
	r.add("fail", 0, 0, vm.NotFast, func(*vm.Thread, []value.Value) (value.Value, error) { return value.Nil, errFailed })
	r.add("control", bytecode.Loops|bytecode.Catches|bytecode.Calls|bytecode.Defines, 0, vm.NotFast, nil)
	return &vm.Host{Runtimes: [2]vm.Runtime{r, r}, Vocabulary: capcheck.New([]string{"@pure"}, nil), Limits: vm.DefaultLimits()}
}

// assembler builds a program whose first function takes its arguments as fields.
type assembler struct {
	*compiler.Builder
	main    *compiler.Function
	control bytecode.Cap
}

func newAssembler(host *vm.Host) *assembler {
	b := compiler.NewBuilder(&bytecode.Program{Optimized: true}, host.Signatures(bytecode.Hyperlambda))
	return &assembler{b, b.Function("main", 0), b.Capability("control")}
}

func (a *assembler) long(n int64) bytecode.Operand { return a.Constant(value.Long(n)) }

func (a *assembler) call(f *compiler.Function, slot string, args ...bytecode.Operand) bytecode.Operand {
	return f.Value(bytecode.CallSlot, a.Capability(slot), args...)
}

func (a *assembler) invoke(f, callee *compiler.Function, args ...bytecode.Operand) bytecode.Operand {
	result := f.Register()
	f.Emit(bytecode.Invoke, a.control, result, callee.Index, args...)
	return result
}

func (a *assembler) finish(result bytecode.Operand) *bytecode.Program {
	a.main.Do(bytecode.Return, 0, result)
	a.main.Finish()
	a.Program.Input.Fields = make([]bytecode.Field, a.main.Header.Params)
	return a.Program
}

func link(tb testing.TB, host *vm.Host, program *bytecode.Program) *vm.Program {
	tb.Helper()
	linked, err := host.Prepare(program, host.Vocabulary)
	require.NoError(tb, err)
	return linked
}

func run(tb testing.TB, host *vm.Host, program *vm.Program, args ...value.Value) (result value.Value, usage vm.Usage, err error) {
	tb.Helper()
	thread := vm.NewThread(host)
	defer thread.Release()
	err = thread.Run(tb.Context(), func() (err error) {
		result, err = thread.Start(program, nil, args...)
		return err
	})
	return result, thread.Usage(), err
}

// fibonacci is the doubly recursive function of its one argument.
func fibonacci(host *vm.Host) *bytecode.Program {
	a := newAssembler(host)
	f := a.Function("fib", 0)
	n, recurse := f.Param(), f.Label()
	f.Jump(bytecode.JumpUnless, 0, recurse, a.call(f, "<", n, a.long(2)))
	f.Do(bytecode.Return, 0, n)
	f.Place(recurse)
	f.Do(bytecode.Return, 0, a.call(f, "+", a.invoke(f, f, a.call(f, "-", n, a.long(1))), a.invoke(f, f, a.call(f, "-", n, a.long(2)))))
	f.Finish()
	return a.finish(a.invoke(a.main, f, a.main.Param()))
}

// repeat is a program that does pass as many times as its argument says, and gives the last value of state.
func repeat(host *vm.Host, first value.Value, pass func(a *assembler, i, state bytecode.Operand) bytecode.Operand) *bytecode.Program {
	a := newAssembler(host)
	f, top := a.main, a.main.Label()
	n, i, state := f.Param(), f.Value(bytecode.Move, 0, a.long(0)), f.Value(bytecode.Move, 0, a.Constant(first))
	f.Place(top)
	f.Move(state, pass(a, i, state))
	f.Move(i, a.call(f, "+", i, a.long(1)))
	f.Jump(bytecode.JumpIf, a.control, top, a.call(f, "<", i, n))
	return a.finish(state)
}

func sumOfRemainders(host *vm.Host) *bytecode.Program {
	return repeat(host, value.Long(0), func(a *assembler, i, sum bytecode.Operand) bytecode.Operand {
		return a.call(a.main, "+", sum, a.call(a.main, "%", i, a.long(7)))
	})
}
