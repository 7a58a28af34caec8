package lib

import (
	"math"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareNum(c *catalogue) {
	sign := func(want int) vm.Func {
		return test(func(n value.Value) bool { return order(n, value.Long(0)) == want })
	}
	parity := func(want int64) vm.Func { return test(func(n value.Value) bool { return n.Int64()&1 == want }) }
	fast := func(instruction vm.Fast, implied value.Value, r row) {
		slot := &c.add("Num", r)[0]
		slot.Fast, slot.Implied = instruction, implied
	}
	fast(vm.FastAdd, long(1), row{"inc", "n", "Adds 1.", byOne(plus)})
	fast(vm.FastSubtract, long(1), row{"dec", "n", "Subtracts 1.", byOne(minus)})
	fast(vm.FastAbs, value.Nil, row{"abs", "n:number", "Gives the magnitude.", abs})
	fast(vm.FastMin, value.Nil, row{"min", "a b…", "Gives the smallest argument.", least.of})
	fast(vm.FastMax, value.Nil, row{"max", "a b…", "Gives the largest argument.", greatest.of})
	fast(vm.FastEqualNumbers, long(0), row{"zero?", "n:number", "Tests for zero.", sign(0)})
	fast(vm.FastGreater, long(0), row{"positive?", "n:number", "Tests for a number above zero.", sign(1)})
	fast(vm.FastLess, long(0), row{"negative?", "n:number", "Tests for a number below zero.", sign(-1)})
	c.add("Num",
		row{"negate", "n", "Changes the sign.", minus.binary},
		row{"clamp", "low high n", "Limits n to a closed range.", clamp},
		row{"min-by", "f a b", "Gives a if its key is smaller, and otherwise b.", least.by},
		row{"max-by", "f a b", "Gives a if its key is larger, and otherwise b.", greatest.by},
		row{"even?", "n:int", "Tests for an even integer.", parity(0)},
		row{"odd?", "n:int", "Tests for an odd integer.", parity(1)},
		row{"int?", "x", "Tests for an integer.", isKind(value.KindLong)},
		row{"quotient", "a:number b:number", "Divides, truncating toward zero.", quotient},
		row{"remainder", "a:number b:number", "Gives the remainder that has the sign of a.", modulo.binary},
		row{"modulo", "a:number b:number", "Gives the remainder that has the sign of b.", floorModulo},
		row{"divmod", "a:number b:number", "Lists the quotient and the remainder.", divmod},
		row{"gcd", "n:int…", "Gives the greatest common divisor.", gcd},
		row{"lcm", "n:int…", "Gives the least common multiple.", lcm},
		row{"expt", "base k:int", "Raises to a power that is not negative.", expt},
		row{"isqrt", "n:int", "Gives the floor of the square root.", isqrt},
	)
}

func byOne(op operator) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		return op.apply(t, args[0], value.Long(1))
	}
}

func abs(t *vm.Thread, args []value.Value) (value.Value, error) {
	if n := args[0]; n.IsLong() && n.Int64() != math.MinInt64 {
		return value.Long(max(n.Int64(), -n.Int64())), nil
	} else if math.Signbit(n.Real()) {
		return negate(t, n)
	}
	return args[0], nil
}

// extreme is the end of the order that is looked for.
type extreme bool

const least, greatest extreme = false, true

// beats reports whether a is further toward that end than b.
func (e extreme) beats(t *vm.Thread, a, b value.Value) (bool, error) {
	if e == greatest {
		a, b = b, a
	}
	return isLess(t, a, b)
}

// of gives the first of its arguments that no other beats.
func (e extreme) of(t *vm.Thread, args []value.Value) (value.Value, error) {
	best := args[0]
	for _, candidate := range args[1:] {
		if candidate.IsLong() && best.IsLong() {
			if extreme(candidate.Int64() > best.Int64()) == e {
				best = candidate
			}
		} else if wins, err := e.beats(t, candidate, best); err != nil {
			return value.Nil, err
		} else if wins {
			best = candidate
		}
	}
	return best, nil
}

func clamp(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := least.of(t, []value.Value{args[2], args[1]})
	if err != nil {
		return value.Nil, err
	}
	return greatest.of(t, []value.Value{n, args[0]})
}

func (e extreme) by(t *vm.Thread, args []value.Value) (_ value.Value, err error) {
	var keys [2]value.Value
	for i := range keys {
		if keys[i], err = t.Call(args[0], args[1+i]); err != nil {
			return value.Nil, err
		}
		t.Keep(keys[i])
	}
	wins, err := e.beats(t, keys[0], keys[1])
	if wins {
		return args[1], err
	}
	return args[2], err
}

func quotient(t *vm.Thread, args []value.Value) (value.Value, error) {
	q, err := divided.apply(t, args[0], args[1])
	if q.IsDouble() {
		q = value.Double(math.Trunc(q.Float64()))
	}
	return q, err
}

func floorModulo(t *vm.Thread, args []value.Value) (value.Value, error) {
	r, err := modulo.apply(t, args[0], args[1])
	if err == nil && r.Real() != 0 && (r.Real() < 0) != (args[1].Real() < 0) {
		return plus.apply(t, r, args[1])
	}
	return r, err
}

func divmod(t *vm.Thread, args []value.Value) (value.Value, error) {
	q, err := quotient(t, args)
	if err != nil {
		return value.Nil, err
	}
	r, err := modulo.apply(t, args[0], args[1])
	if err != nil {
		return value.Nil, err
	}
	return listOf(t, q, r)
}

func magnitude(n value.Value) uint64 {
	if n.Int64() < 0 {
		return -n.Bits()
	}
	return n.Bits()
}

func commonDivisor(t *vm.Thread, a, b uint64) (uint64, error) {
	const divisionCost = 4
	steps := 0
	for ; b != 0; steps++ {
		a, b = b, a%b
	}
	return a, t.Spend(steps * divisionCost)
}

func gcd(t *vm.Thread, args []value.Value) (value.Value, error) {
	divisor, err := uint64(0), error(nil)
	for i := 0; i < len(args) && err == nil; i++ {
		divisor, err = commonDivisor(t, magnitude(args[i]), divisor)
	}
	if err == nil && divisor > math.MaxInt64 {
		err = errOverflow
	}
	return value.Long(int64(divisor)), err
}

func lcm(t *vm.Thread, args []value.Value) (value.Value, error) {
	multiple := uint64(1)
	for _, n := range args {
		if n.Int64() == 0 {
			return value.Long(0), nil
		}
		divisor, err := commonDivisor(t, multiple, magnitude(n))
		if err != nil {
			return value.Nil, err
		}
		factor := magnitude(n) / divisor
		if multiple > math.MaxInt64/factor {
			return value.Nil, errOverflow
		}
		multiple *= factor
	}
	return value.Long(int64(multiple)), nil
}

func expt(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[1].Int64() < 0 {
		return value.Nil, &fault{"value", "negative exponent"}
	}
	result, square, err, mark := value.Long(1), args[0], error(nil), t.Kept()
	for k := args[1].Int64(); k > 0 && err == nil; k >>= 1 {
		t.Drop(mark)
		t.Keep(square)
		if err = t.Spend(4 * stepCost); err == nil && k&1 == 1 {
			result, err = times.apply(t, result, square)
		}
		if t.Keep(result); err == nil && k > 1 {
			square, err = times.apply(t, square, square)
		}
	}
	return result, err
}

func isqrt(_ *vm.Thread, args []value.Value) (value.Value, error) {
	n := args[0].Int64()
	if n < 0 {
		return value.Nil, &fault{"value", "negative input"}
	}
	// Rounding can make the root one too large, but never too small.
	root := uint64(math.Sqrt(float64(n)))
	if root*root > uint64(n) {
		root--
	}
	return value.Long(int64(root)), nil
}
