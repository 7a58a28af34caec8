package math

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

type (
	operation func(a, b value.Value) (value.Value, error)
	function  func(v value.Value) (value.Value, error)
)

var (
	errNoOperand   = errors.New("there is no operand; give the slot a value or children")
	errNullOperand = errors.New("the first operand is null, or its expression matches nothing")
)

// payForWide charges for a step on decimals that does not fit in machine words.
func payForWide(t *vm.Thread) error {
	const fuel = 400
	if err := t.Spend(fuel); err != nil {
		return err
	}
	return t.Alloc(2 * value.ValueSize)
}

// apply is op and its charge. Only the outcome shows whether a step on decimals was a slow one.
func (op operation) apply(t *vm.Thread, a, b value.Value) (value.Value, error) {
	const narrowDigits = 18
	result, err := op(a, b)
	if result.Kind() != value.KindDecimal {
		return result, err
	}
	if scale, narrow := result.NarrowScale(); !narrow || scale > narrowDigits || a.IsWideDecimal() || b.IsWideDecimal() {
		err = payForWide(t)
	}
	return result, err
}

func firstOperand(args []value.Value) (value.Value, error) {
	if len(args) == 0 {
		return value.Nil, errNoOperand
	} else if args[0].IsNil() || args[0].IsAbsent() {
		return value.Nil, errNullOperand
	}
	return args[0], nil
}

func fold(op operation) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		result, err := firstOperand(args)
		for i := 1; i < len(args) && err == nil; i++ {
			result, err = op.apply(t, result, args[i])
		}
		return result, err
	}
}

func sum(t *vm.Thread, args []value.Value) (value.Value, error) {
	result, err := firstOperand(args)
	for i := 1; i < len(args) && err == nil; i++ {
		if result.IsString() && joins(args[i]) || args[i].IsString() && joins(result) {
			result, err = join(t, result, args[i])
		} else {
			result, err = operation(value.Add).apply(t, result, args[i])
		}
	}
	return result, err
}

// joins reports whether v may be added to text. For a number that is nearly always a mistake.
func joins(v value.Value) bool { return !v.OrNil().IsNil() && !value.IsNumber(v) }

func join(t *vm.Thread, a, b value.Value) (value.Value, error) {
	var parts [2]string
	for i, v := range [...]value.Value{a, b} {
		var err error
		if v.Kind() == value.KindTime {
			parts[i] = value.SpanOf(v.Int64()).String()
		} else if parts[i], err = text.Of(&t.Meter, v); err != nil {
			return value.Nil, err
		}
	}
	return text.Result(text.Concat(&t.Meter, parts[:]...))
}

func average(t *vm.Thread, args []value.Value) (value.Value, error) {
	total, err := sum(t, args)
	if err != nil {
		return value.Nil, err
	}
	return operation(value.Divide).apply(t, total, amount(total, len(args)))
}

// amount returns n as an int, or as a ulong beside a ulong, which no int can be combined with.
func amount(beside value.Value, n int) value.Value {
	if beside.Kind() == value.KindULong {
		return value.Scalar(value.KindULong, uint64(n))
	}
	return value.Int(int32(n))
}

func step(op operation) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if len(args) > 1 && !args[1].OrNil().IsNil() {
			return op.apply(t, args[0], args[1])
		}
		return op.apply(t, args[0], amount(args[0], 1))
	}
}

// extreme picks the first operand that no other is beyond, in the direction of sign. A NaN wins wherever it stands.
func extreme(sign int) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		best, err := firstOperand(args)
		for i := 1; i < len(args) && err == nil; i++ {
			var order int
			if order, err = compare(t, args[i], best); !isNaN(best) && (order == sign || isNaN(args[i])) {
				best = args[i]
			}
		}
		return best, err
	}
}

func isNaN(v value.Value) bool {
	return (v.IsDouble() || v.Kind() == value.KindFloat) && math.IsNaN(v.Float64())
}

// compare orders two values that arithmetic could combine, or two dates, times or guids.
func compare(t *vm.Thread, a, b value.Value) (int, error) {
	kind := a.Kind()
	isOrdered := kind == value.KindDate || kind == value.KindTime || kind == value.KindGUID
	if value.Promoted(kind, b.Kind()) == value.KindNil && (!isOrdered || kind != b.Kind()) {
		return 0, fmt.Errorf("cannot choose between %s and %s", value.Describe(b), value.Describe(a))
	}
	if a.IsWideDecimal() || b.IsWideDecimal() {
		if err := payForWide(t); err != nil {
			return 0, err
		}
	}
	return value.Compare(code(a), code(b))
}

func code(v value.Value) value.Value {
	if v.Kind() == value.KindChar {
		return value.Long(v.Int64())
	}
	return v
}

func rounding(r value.Rounding) function {
	return func(v value.Value) (value.Value, error) { return value.Round(v, r) }
}

func ofDouble(f func(float64) float64) function {
	return func(v value.Value) (value.Value, error) {
		if !value.IsNumber(v) {
			return value.Nil, fmt.Errorf("expected a number, but got %s", value.Describe(v))
		}
		x, err := value.AsDouble(v)
		return value.Double(f(x)), err
	}
}

func dot(t *vm.Thread, args []value.Value) (value.Value, error) {
	holder := args[0].Match()
	if holder == nil || holder.Len() != 2 {
		return value.Nil, errors.New("expected two children, each with the elements of a vector as its children")
	}
	left, right := holder.First(), holder.Last()
	if left.Len() != right.Len() {
		return value.Nil, fmt.Errorf("the vectors differ in length: %d and %d", left.Len(), right.Len())
	}
	total := 0.0
	for a, b := left.First(), right.First(); a != nil; a, b = a.Next(), b.Next() {
		if err := t.Read(a.Value(), b.Value()); err != nil {
			return value.Nil, err
		}
		x, errX := value.AsDouble(a.Value())
		y, errY := value.AsDouble(b.Value())
		if err := cmp.Or(t.Spend(8), errX, errY); err != nil {
			return value.Nil, err
		}
		total += float64(x * y) // the conversion keeps some processors from fusing the two steps
	}
	return value.Double(total), nil
}

func random(t *vm.Thread, args []value.Value) (value.Value, error) {
	source := t.Host().Random
	if len(args) == 0 {
		return value.Double(source.Float64()), nil
	}
	err := t.Read(args...)
	var least, beyond int
	for i := 0; i < len(args) && err == nil; i++ {
		least = beyond
		beyond, err = value.AsInt(args[i])
	}
	switch {
	case err != nil:
		return value.Nil, err
	case least > beyond:
		return value.Nil, fmt.Errorf("the range from %d up to %d is backwards", least, beyond)
	case least == beyond:
		return value.Int(int32(least)), nil
	}
	return value.Int(int32(int64(least) + source.Int64N(int64(beyond)-int64(least)))), nil
}
