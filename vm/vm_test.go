package vm_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// tracing returns a host that links no fast instruction.
func tracing() *vm.Host {
	host := newHost()
	host.Trace = func(*vm.Thread, vm.Site, int64) {}
	return host
}

var operands = []value.Value{
	value.Nil, value.Bool(true), value.Bool(false), value.String(""), value.String("a"), value.String("b"),
	value.Int(0), value.Int(-1), value.Int(1), value.Int(7), value.Int(math.MaxInt32 - 7), value.Int(math.MinInt32 + 6), value.Int(math.MaxInt32),
	value.Int(math.MinInt32),
	value.Long(0), value.Long(-1), value.Long(7), value.Long(math.MaxUint32), value.Long(1 << 32), value.Long(math.MaxInt64 - 6), value.Long(math.MinInt64 + 7),
	value.Long(1<<53 + 1), value.Long(math.MaxInt64), value.Long(math.MinInt64),
	value.Double(0), value.Double(7), value.Double(-2.5), value.Double(1 << 53), value.Double(math.NaN()), value.Double(math.Inf(1)),
	value.Float(7), value.NarrowDecimal(70, 1), value.NarrowDecimal(-125, 2), value.NarrowDecimal(math.MaxInt64, 0),
}

func TestFastInstructionsAgreeWithTheirSlots(t *testing.T) {
	host := newHost()
	for _, slot := range []string{"+", "-", "*", "/", "%", "<", "<=", ">", ">=", "=", "!="} {
		for _, y := range operands {
			// The second operand is a register in one program and a constant in the other.
			a, k := newAssembler(host), newAssembler(host)
			programs := []*vm.Program{
				link(t, host, a.finish(a.call(a.main, slot, a.main.Param(), a.main.Param()))),
				link(t, host, k.finish(k.call(k.main, slot, k.main.Param(), k.Constant(y)))),
			}
			for _, x := range operands {
				want, wantErr := host.Runtimes[0].Slot(slot).Func(nil, []value.Value{x, y})
				for _, program := range programs {
					got, _, err := run(t, host, program, x, y)
					what := value.Format(x) + " " + slot + " " + value.Format(y)
					if wantErr != nil {
						require.EqualError(t, err, wantErr.Error(), what)
						continue
					}
					require.NoError(t, err, what)
					require.Equal(t, want.Kind(), got.Kind(), what)
					require.Equal(t, value.Format(want), value.Format(got), what)
				}
			}
		}
	}
}

// A test that jumps, and the arithmetic before it, are instructions of their own.
func TestFusedInstructionsAgreeWithTheirSteps(t *testing.T) {
	fast, slow := newHost(), tracing()
	branching := func(first, test string, jump bytecode.Op, bound value.Value, constant bool) *bytecode.Program {
		a := newAssembler(fast)
		x, y, taken := a.main.Param(), a.main.Param(), a.main.Label()
		if first != "" {
			x = a.call(a.main, first, x, a.Constant(value.Int(7)))
		}
		if constant {
			y = a.Constant(bound)
		}
		a.main.Jump(jump, 0, taken, a.call(a.main, test, x, y))
		a.main.Do(bytecode.Return, 0, a.long(0))
		a.main.Place(taken)
		return a.finish(a.long(1))
	}
	agree := func(program *bytecode.Program, y value.Value, what string) {
		fused, stepped := link(t, fast, program), link(t, slow, program)
		for _, x := range operands {
			want, wantUsage, wantErr := run(t, slow, stepped, x, y)
			got, usage, err := run(t, fast, fused, x, y)
			if want != got || wantUsage != usage || (wantErr == nil) != (err == nil) {
				require.Fail(t, "they differ", "%s %s %s", value.Format(x), what, value.Format(y))
			}
		}
	}
	for _, first := range []string{"", "+", "-", "%"} {
		for _, test := range []string{"<", "<=", ">", ">=", "=", "!="} {
			for _, y := range operands {
				for _, jump := range []bytecode.Op{bytecode.JumpIf, bytecode.JumpUnless} {
					agree(branching(first, test, jump, y, true), y, first+" 7 "+test)
					agree(branching(first, test, jump, y, false), y, first+" 7 "+test)
				}
			}
		}
	}
}

func TestLinkingChangesNeitherResultNorFuel(t *testing.T) {
	for want, program := range map[int64]*bytecode.Program{6765: fibonacci(newHost()), 57: sumOfRemainders(newHost())} {
		fast, slow := newHost(), tracing()
		var traced int64
		slow.Trace = func(_ *vm.Thread, _ vm.Site, fuel int64) { traced += fuel }
		result, usage, err := run(t, fast, link(t, fast, program), value.Long(20))
		require.NoError(t, err)
		assert.Equal(t, value.Long(want), result)
		result, slowUsage, err := run(t, slow, link(t, slow, program), value.Long(20))
		require.NoError(t, err)
		assert.Equal(t, value.Long(want), result)
		assert.Equal(t, usage.Fuel, slowUsage.Fuel)
		assert.InDelta(t, traced, usage.Fuel, 10, "fuel is that of the instructions that ran, and of the call from Go")
	}
}

func exhausted(t *testing.T, err error) vm.Resource {
	t.Helper()
	var limit *vm.Exhausted
	require.ErrorAs(t, err, &limit)
	return limit.Resource
}

func TestLimitsEndARun(t *testing.T) {
	growing := repeat(newHost(), value.Nil, func(a *assembler, i, list bytecode.Operand) bytecode.Operand {
		return a.call(a.main, "pair", i, list)
	})
	for resource, test := range map[vm.Resource]struct {
		program *bytecode.Program
		limit   func(*vm.Limits)
	}{
		vm.Fuel:   {sumOfRemainders(newHost()), func(l *vm.Limits) { l.Fuel = 100_000 }},
		vm.Time:   {sumOfRemainders(newHost()), func(l *vm.Limits) { l.Fuel, l.Timeout = vm.Unlimited, time.Millisecond }},
		vm.Depth:  {fibonacci(newHost()), func(l *vm.Limits) { l.Depth = 50 }},
		vm.Memory: {growing, func(l *vm.Limits) { l.Memory = 1 << 20 }},
	} {
		host := newHost()
		test.limit(&host.Limits)
		_, _, err := run(t, host, link(t, host, test.program), value.Long(math.MaxInt64))
		assert.Equal(t, resource, exhausted(t, err))
	}
}

func TestDepthLimitIsExact(t *testing.T) {
	host := newHost()
	host.Limits.Depth = 10
	program := link(t, host, fibonacci(host))
	_, _, err := run(t, host, program, value.Long(10))
	require.NoError(t, err)
	_, _, err = run(t, host, program, value.Long(11))
	assert.Equal(t, vm.Depth, exhausted(t, err))
}

func TestGarbageDoesNotCountAgainstMemory(t *testing.T) {
	host := newHost()
	host.Limits.Memory = 1 << 16
	program := repeat(host, value.Nil, func(a *assembler, i, _ bytecode.Operand) bytecode.Operand {
		return a.call(a.main, "pair", i, i)
	})
	_, usage, err := run(t, host, link(t, host, program), value.Long(100_000))
	require.NoError(t, err)
	assert.Greater(t, usage.Memory, 10*host.Limits.Memory)
}

func TestAHandlerCatchesFailuresButNotLimits(t *testing.T) {
	guarded := func(host *vm.Host, body func(a *assembler)) *vm.Program {
		a := newAssembler(host)
		caught, handler := a.main.Register(), a.main.Label()
		a.main.Emit(bytecode.Try, a.control, caught, int32(handler))
		body(a)
		a.main.Place(handler)
		return link(t, host, a.finish(caught))
	}
	host := newHost()
	host.Limits.Fuel = 10_000
	result, _, err := run(t, host, guarded(host, func(a *assembler) { a.call(a.main, "fail") }))
	require.NoError(t, err)
	assert.Equal(t, errFailed.Error(), result.Str())

	_, _, err = run(t, host, guarded(host, func(a *assembler) {
		top := a.main.Label()
		a.main.Place(top)
		a.main.Jump(bytecode.Jump, a.control, top)
	}))
	assert.Equal(t, vm.Fuel, exhausted(t, err))
}

func TestCancellingEndsARun(t *testing.T) {
	host := newHost()
	program := link(t, host, sumOfRemainders(host))
	ctx, cancel := context.WithCancel(t.Context())
	thread := vm.NewThread(host)
	defer thread.Release()
	err := thread.Run(ctx, func() error {
		cancel()
		_, err := thread.Start(program, nil, value.Long(math.MaxInt64))
		return err
	})
	require.ErrorIs(t, err, context.Canceled)
}

func TestARegisterShowsNothingOfAnEarlierFrame(t *testing.T) {
	for _, registers := range []int32{2, 100, 1000} {
		host := newHost()
		a := newAssembler(host)
		secret, last := a.Constant(value.String("secret")), bytecode.Operand(registers-1)
		writer, reader := a.Function("writer", 0), a.Function("reader", 0)
		a.invoke(a.main, writer)
		program := a.finish(a.invoke(a.main, reader))
		program.Functions[writer.Index] = bytecode.Function{Registers: registers, Code: []bytecode.Instr{
			{Op: bytecode.Move, Dst: last, Args: []bytecode.Operand{secret}}, {Op: bytecode.Return, Args: []bytecode.Operand{last}},
		}}
		program.Functions[reader.Index] = bytecode.Function{Registers: registers, Code: program.Functions[writer.Index].Code[1:]}
		result, _, err := run(t, host, link(t, host, program))
		require.NoError(t, err)
		assert.True(t, result.IsNil(), "%d registers", registers)
	}
}

func TestAFunctionMayHaveMoreRegistersThanTheWindow(t *testing.T) {
	host := newHost()
	a := newAssembler(host)
	double := a.Function("double", 0)
	n := double.Param()
	double.Do(bytecode.Return, 0, a.call(double, "+", n, n))
	double.Finish()
	terms := make([]bytecode.Operand, 1000)
	for i := range terms {
		terms[i] = a.invoke(a.main, double, a.long(int64(i)))
	}
	sum := a.long(0)
	for _, term := range terms {
		sum = a.call(a.main, "+", sum, term)
	}
	result, _, err := run(t, host, link(t, host, a.finish(sum)))
	require.NoError(t, err)
	assert.Equal(t, value.Long(999_000), result)
}

func BenchmarkRecursion(b *testing.B) { benchmark(b, fibonacci, 30) }
func BenchmarkLoop(b *testing.B)      { benchmark(b, sumOfRemainders, 1_000_000) }
func BenchmarkEntry(b *testing.B)     { benchmark(b, sumOfRemainders, 1) }

func benchmark(b *testing.B, program func(*vm.Host) *bytecode.Program, n int64) {
	host := newHost()
	linked, ctx := link(b, host, program(host)), context.Background()
	for b.Loop() {
		thread := vm.NewThread(host)
		err := thread.Run(ctx, func() error {
			_, err := thread.Start(linked, nil, value.Long(n))
			return err
		})
		if thread.Release(); err != nil {
			b.Fatal(err)
		}
	}
}
