package vm

import (
	"math"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// The instructions for which the loop leaves Go's registers. Like Thread.step, each returns the instruction to go on from.

func (t *Thread) callSlot(in *instr, r window) *instr {
	first, second := r.at(in.b), r.at(in.c)
	if in.mask != 0 {
		second = &in.k
	}
	args := r.shift(register(in.aid))
	args.at(0).Set(*first)
	args.at(registerAt(1)).Set(*second)
	kept := len(t.kept)
	t.base, t.budget.mark = r.index(t), t.Room
	result, err := in.run(t, args.slice(0, in.count))
	if t.Drop(kept); err != nil || t.budget.halt != nil {
		return t.conclude(in, result, err)
	}
	return t.window().store(in, result)
}

func (t *Thread) next(in *instr, r window) *instr {
	told := in.k
	if t.budget.mark = t.Room; in.op != opNextK {
		told = *r.at(in.c)
	}
	item, more, err := t.advance(*r.at(in.b), told)
	if err != nil {
		return t.unwind(in, err)
	}
	if t.window().at(in.a).Set(item); more {
		return in.next()
	}
	return t.jump(in, t.closure.function.steps[in.step].Target)
}

// The next ones hand the loop's state back, so that it need not be saved round the call. Those with an unused
// receiver leave it in the very registers that the loop has it in.

//go:noinline
func (t *Thread) cons(in *instr, r window) (*instr, window, int64) {
	*r.at(in.a) = value.Cons(*r.at(in.b), *r.at(in.c))
	return in.next(), r, t.Fuel
}

// shortScale is the greatest scale of a decimal result for which no slot charges more.
const shortScale = 18

// short returns the result of arithmetic on narrow decimals, or null if the slot must be asked.
func short(v value.Value) value.Value {
	if scale, _ := v.NarrowScale(); scale > shortScale {
		return value.Value{}
	}
	return v
}

// addOthers returns the sum of numbers of two types, or of narrow decimals. It gives null if the slot must be asked.
//
//go:noinline
func addOthers(in *instr, r window, fuel int64, x, y value.Value) (_ *instr, _ window, _ int64, sum value.Value) {
	if !x.IsReal() || !y.IsReal() {
		sum = short(value.AddNarrow(x, y))
	} else if !value.WidthOf(x, y).Whole() {
		sum = value.Double(x.Real() + y.Real())
	}
	return in, r, fuel, sum
}

//go:noinline
func subtractOthers(in *instr, r window, fuel int64, x, y value.Value) (_ *instr, _ window, _ int64, difference value.Value) {
	if !x.IsReal() || !y.IsReal() {
		difference = short(value.SubtractNarrow(x, y))
	} else if !value.WidthOf(x, y).Whole() {
		difference = value.Double(x.Real() - y.Real())
	}
	return in, r, fuel, difference
}

// multiplyOthers also takes whole numbers that are large or negative.
//
//go:noinline
func multiplyOthers(in *instr, r window, fuel int64, x, y value.Value) (_ *instr, _ window, _ int64, product value.Value) {
	n, fits := value.MulInt64(x.Int64(), y.Int64())
	if w := value.WidthOf(x, y); w.Whole() {
		if fits && w.Fits(n) {
			product = w.Value(n)
		}
	} else if x.IsReal() && y.IsReal() {
		product = value.Double(x.Real() * y.Real())
	} else if scale, ok := value.ProductScale(x, y); ok && fits && scale <= shortScale {
		product = value.NarrowDecimal(n, scale)
	}
	return in, r, fuel, product
}

// compareOthers returns the outcome for numbers that are not both whole, or 0.
//
//go:noinline
func (*Thread) compareOthers(in *instr, r window, fuel int64, x, y value.Value) (outcome uint8, _ *instr, _ window, _ int64) {
	if a, b := x.Real(), y.Real(); exact(x) && exact(y) && !math.IsNaN(a) && !math.IsNaN(b) {
		outcome = order(a >= b, a > b)
	} else if a, b, _, ok := value.Aligned(x, y); ok {
		outcome = order(a >= b, a > b)
	}
	return outcome, in, r, fuel
}

// exact reports whether v is a double, or an integer that one can hold.
func exact(v value.Value) bool {
	return v.IsDouble() || v.IsWhole() && uint64(v.Int64()+1<<53) <= 1<<54
}

// lookUpChild returns the child that in seeks, or nil for none, and 0 if that cannot be told quickly.
//
//go:noinline
func (*Thread) lookUpChild(in *instr, r window, fuel int64) (found *value.Node, _ *instr, _ window, _ int64, _ uint8) {
	name, known := in.k, false
	if in.op == opChild {
		name = *r.at(in.c)
	}
	if n := r.at(in.b).Match(); n != nil && fuel >= in.fuel {
		found, known = n.QuickChild(name)
	}
	return found, in, r, fuel, flag(known)
}
