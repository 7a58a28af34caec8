package vm

import "github.com/xlc-vm/xlc/bytecode/value"

// The instructions for which the loop leaves Go's registers. Like Thread.step, each returns the instruction to go on from.

//go:noinline
func (t *Thread) cons(in *instr, r window) *instr {
	*r.at(in.a) = value.Cons(*r.at(in.b), *r.at(in.c))
	return in.next()
}

func (t *Thread) callSlot(in *instr, args []value.Value) *instr {
	kept := len(t.kept)
	t.budget.mark = t.Room
	result, err := in.run(t, args)
	if t.Drop(kept); err != nil || t.budget.halt != nil {
		return t.conclude(in, result, err)
	}
	t.window().at(in.a).Set(result)
	return in.next()
}

func (t *Thread) next(in *instr, iterator, told value.Value) *instr {
	t.budget.mark = t.Room
	item, more, err := t.advance(iterator, told)
	if err != nil {
		return t.unwind(in, err)
	}
	if t.window().at(in.a).Set(item); more {
		return in.next()
	}
	return t.jump(in, t.closure.function.steps[in.step].Target)
}

// The next three hand the loop's state back, so that it need not be saved round the call.

// shortScale is the greatest scale of a decimal result for which no slot charges more.
const shortScale = 18

// addDecimals returns the sum or the difference of narrow decimals, or null if the slot must be asked.
//
//go:noinline
func addDecimals(in *instr, r window, fuel int64, x, y value.Value) (*instr, window, int64, value.Value) {
	switch {
	case value.WidthOf(x, y).Whole():
		x = value.Nil // an overflow
	case in.op == opAdd || in.op == opAddK || in.op == opRaise:
		x = value.AddNarrow(x, y)
	default:
		x = value.SubtractNarrow(x, y)
	}
	if scale, _ := x.NarrowScale(); scale > shortScale {
		x = value.Nil
	}
	return in, r, fuel, x
}

// compareDecimals returns the outcome for narrow decimals, or 0.
//
//go:noinline
func compareDecimals(in *instr, r window, fuel int64, x, y value.Value) (_ *instr, _ window, _ int64, outcome uint8) {
	if a, b, _, ok := value.Aligned(x, y); ok {
		outcome = order(a >= b, a > b)
	}
	return in, r, fuel, outcome
}

// lookUpChild returns what the index of a wide node says, and 0 if that is nothing.
//
//go:noinline
func lookUpChild(in *instr, r window, fuel int64, n *value.Node, name *value.Value) (*instr, window, int64, *value.Node, uint8) {
	found, known := n.IndexedChild(name.Str())
	return in, r, fuel, found, flag(known)
}

// buildFrom is the step Build, without gathering its operands.
func (t *Thread) buildFrom(in *instr, r window) *instr {
	f := t.closure.function
	t.budget.mark = t.Room
	args, into := operands{f.steps[in.step].args[1:], r, f.Program.Portable.Constants}, r.at(in.b).Match()
	if in.op == opBuild || into == nil || into.Frozen() {
		tree, err := t.build(in.k.Str(), args, nil)
		if err != nil {
			return t.unwind(in, err)
		}
		*r.at(in.a) = tree
		return in.next()
	}
	before := into.Len()
	_, err := t.build(in.k.Str(), args, into)
	if err == nil {
		err = t.Spend(AdoptCost + 2*(into.Len()-before))
	}
	if err != nil {
		return t.unwind(in, err)
	}
	return &f.code[f.steps[in.step+2].at]
}
