package hyper

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

func comparisonSlots() []vm.Slot {
	comparison := func(name string, fast vm.Fast, f vm.Func, help string) vm.Slot {
		s := signature{Name: name, Subject: bytecode.FirstOperand, Runs: true, Children: bytecode.Listed, Min: 1, Max: 2}
		return withFast(pure(s, f, help), fast)
	}
	return []vm.Slot{
		comparison("eq", vm.FastEqual, equality(true), "Whether two values are equal."),
		comparison("neq", vm.FastNotEqual, equality(false), "Whether two values differ."),
		comparison("lt", vm.FastLess, ordering(-1, -1), "Whether the first value is less than the second."),
		comparison("lte", vm.FastLessOrEqual, ordering(-1, 0), "Whether the first value is at most the second."),
		comparison("mt", vm.FastGreater, ordering(1, 1), "Whether the first value is more than the second."),
		comparison("mte", vm.FastGreaterOrEqual, ordering(0, 1), "Whether the first value is at least the second."),
	}
}

//go:noinline // or Go would inline nothing into the closure
func equality(wanted bool) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if err := checkOperands(t, args); err != nil {
			return value.Nil, err
		}
		return value.Bool(value.Equal(args[0], args[1]) == wanted), nil
	}
}

// ordering makes the test of whether value.Compare gives from least to most.
//
//go:noinline // or Go would inline nothing into the closure
func ordering(least, most int) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if err := checkOperands(t, args); err != nil {
			return value.Nil, err
		}
		order, err := value.Compare(args[0], args[1])
		return value.Bool(order >= least && order <= most), err
	}
}

func checkOperands(t *vm.Thread, args []value.Value) error {
	if err := shape.Comparison(len(args)); err != nil {
		return err
	}
	return chargeComparison(t, args[0], args[1])
}

// chargeComparison charges for the comparisons that take longer than a call does. The fast instructions cover none.
func chargeComparison(t *vm.Thread, a, b value.Value) error {
	const wideCost = 100
	switch length := min(len(a.Str()), len(b.Str())); {
	case length > vm.ShortText:
		return t.Scan(length)
	case a.IsWideDecimal() || b.IsWideDecimal():
		return t.Spend(wideCost)
	case a.Path() != nil:
		return t.Scan(a.Path().Size())
	}
	return nil
}
