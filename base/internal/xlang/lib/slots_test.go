package lib

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// newThread returns a thread with small limits, which can call nothing but closures.
func newThread(t *testing.T) *vm.Thread {
	limits := vm.DefaultLimits()
	limits.Fuel, limits.Memory = 200_000, 1<<20
	thread := vm.NewThread(&vm.Host{Limits: limits, Vocabulary: capcheck.New([]string{"@pure"}, nil)})
	t.Cleanup(thread.Release)
	return thread
}

// oddValues returns values of every kind, including those that only forged bytecode could pass.
func oddValues(t *vm.Thread) []value.Value {
	base := object.Root(t)
	custom, _ := base.NewType(t, "ODD")
	cycle := &value.Vector{Items: make([]value.Value, 1)}
	cycle.Items[0] = value.OfVector(cycle)
	one, key := value.Long(1), value.Symbol("line")
	queue, _ := t.Queue()
	_ = queue.Push(t, one)
	return []value.Value{
		value.Of(queue), value.Of(&remainder{sequence: value.String("é"), offset: 1}),
		value.Nil, value.Absent(), value.Bool(false), value.Long(0), one, value.Long(-1), value.Long(3),
		value.Long(math.MaxInt64), value.Long(math.MinInt64), value.Int(2), value.NarrowDecimal(15, 1),
		value.Double(2.5), value.Double(math.NaN()), value.Double(math.Inf(-1)), value.Char('é'), value.Char(-1),
		value.String(""), value.String("a{:>3.1}\xff é"), value.String("(a . #\\"), value.String("0x1."), key,
		value.Text(value.KindRegex, "a*"), value.Text(value.KindRegex, "("), value.Cons(one, one),
		value.List([]value.Value{one, one}, value.Nil), value.List([]value.Value{value.Cons(key, one)}, one),
		value.Cons(value.Cons(key, value.Nil), value.Nil), value.OfVector(cycle), value.OfVector(new(value.Vector)),
		value.OfCell(new(value.Cell)), value.Of(base), value.Of(custom), value.Of(custom.Handle),
		value.Of(object.StringType.Handle()), value.Of(object.IntegerType.Handle()), object.NewSpine(one, value.Nil),
		value.Of(&object.Instance{Type: custom}), value.Of(&buffer{base: base, score: new(score)}), value.Of(new(score)),
	}
}

func TestNoArgumentsMakeASlotPanic(t *testing.T) {
	thread, random := newThread(t), rand.New(rand.NewPCG(1, 2))
	for _, slot := range Slots() {
		most := slot.Max
		if most == bytecode.Many {
			most = slot.Min + 2
		}
		for range 10 + 60*most*most {
			var args []value.Value
			err := thread.Run(t.Context(), func() error {
				values := oddValues(thread)
				for range slot.Min + random.IntN(most-slot.Min+1) {
					args = append(args, values[random.IntN(len(values))])
				}
				_, err := thread.Finish(slot.Func(thread, args))
				return err
			})
			thread.Forget()
			if panicked, ok := errors.AsType[*vm.Panic](err); ok {
				require.Failf(t, panicked.Reason, "%s %v\n%s", slot.Name, args, panicked.Stack)
			}
			_, unnamed := errors.AsType[*fault](err)
			require.False(t, unnamed, "%s gives a fault that a guard would not see as an Err", slot.Name)
		}
	}
}

func TestSortingByRankIsStableAndAgreesWithComparing(t *testing.T) {
	thread, random := newThread(t), rand.New(rand.NewPCG(3, 4))
	pools := [][]value.Value{
		{value.Long(math.MinInt64), value.Long(-1), value.Long(0), value.Long(7), value.Long(math.MaxInt64)},
		{value.Double(math.Inf(-1)), value.Double(-2), value.Double(math.Copysign(0, -1)), value.Double(0), value.Double(1)},
		{value.Long(1), value.Double(1), value.Char('a'), value.Double(-0.5)},
	}
	for n := range 150 {
		pool, s := pools[n%3], sorter{t: thread, builtin: vm.FastLess}
		direction := 1
		if n%3 < 2 && n%2 == 0 {
			s.builtin, direction = vm.FastGreater, -1
		}
		var indexes, got []value.Value
		for i := range n {
			s.keys, indexes = append(s.keys, pool[random.IntN(len(pool))]), append(indexes, long(i))
		}
		require.NoError(t, thread.Run(t.Context(), func() error {
			sorted, err := s.arrange(indexes)
			for p := sorted.Pair(); p != nil; p = p.Rest.Pair() {
				got = append(got, p.First)
			}
			return err
		}))
		slices.SortStableFunc(indexes, func(a, b value.Value) int {
			return direction * order(s.keys[a.Int64()], s.keys[b.Int64()])
		})
		assert.True(t, slices.Equal(indexes, got), "%d keys", n)
	}
}

func TestSlotsAreDeclaredOnceAndExplained(t *testing.T) {
	seen := map[string]bool{}
	for _, slot := range Slots() {
		assert.False(t, seen[slot.Name], slot.Name)
		if !slot.Has(bytecode.Inherent) {
			assert.Regexp(t, `^[A-Z].*\.$`, slot.Help, slot.Name)
		}
		seen[slot.Name] = true
	}
}

func BenchmarkSlots(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(len(Slots())), "slots")
	}
}
