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
	*t.window().at(in.a) = result
	return in.next()
}

func (t *Thread) next(in *instr, iterator, told value.Value) *instr {
	t.budget.mark = t.Room
	item, more, err := t.advance(iterator, told)
	if err != nil {
		return t.unwind(in, err)
	}
	if *t.window().at(in.a) = item; more {
		return in.next()
	}
	return t.jump(in, t.closure.function.steps[in.step].Target)
}
