package vm

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// The ways in which a step passes control on. Like Thread.step, each returns the instruction to go on from.

// jump goes from in to a step of the same function.
func (t *Thread) jump(in *instr, target int32) *instr {
	f := t.closure.function
	if t.Fuel -= f.steps[in.step+1].paid - f.steps[target].paid; t.Fuel < 0 {
		if err := t.Refuel(); err != nil {
			return t.unwind(in, err)
		}
	}
	return &f.code[f.steps[target].at]
}

// conclude acts on the outcome of a slot, or of calling something other than a closure.
func (t *Thread) conclude(in *instr, result value.Value, err error) *instr {
	result, err = t.settle(result, err)
	if t.budget.halt != nil && (err == nil || err == errTailCall) { //nolint:errorlint // never wrapped
		err = t.budget.halt
	}
	switch s := &t.closure.function.steps[in.step]; {
	case err == errTailCall: //nolint:errorlint // never wrapped
		tail := t.takeTail()
		return t.call(in, AsClosure(tail[0]), tail)
	case err != nil:
		return t.unwind(in, err)
	case s.Op == bytecode.TailCall:
		return t.leave(in, result)
	default:
		t.store(s, result)
		return t.closure.function.after(in)
	}
}

// call enters a closure on behalf of in.
func (t *Thread) call(in *instr, c *Closure, args []value.Value) *instr {
	f := t.closure.function
	var err error
	if f.returnsResultOf(in.step) {
		t.Fuel += f.unspent(in)
		if err = t.enter(c, t.base, value.Absent(), args); err != nil {
			t.Fuel -= f.unspent(in)
		}
	} else if err = t.push(in); err == nil {
		if err = t.enter(c, t.base+f.calleeBase(in), value.Absent(), args); err != nil {
			t.depth--
		}
	}
	if err != nil {
		return t.unwind(in, err)
	}
	return c.function.entry
}

// returnsResultOf reports whether a step is a tail call, or a slot's call that becomes one if the slot asks for it.
func (f *Function) returnsResultOf(index int32) bool {
	s, next := &f.steps[index], &f.steps[index+1]
	if s.Op != bytecode.CallSlot && s.Op != bytecode.Intrinsic {
		return s.Op == bytecode.TailCall
	}
	return next.Op == bytecode.Return && s.Dst.IsRegister() && next.Args[0] == s.Dst && f.handler(index) == nil
}

// unspent returns the fuel that was paid ahead for the steps after in.
func (f *Function) unspent(in *instr) int64 { return f.cost - f.steps[in.step+1].paid }

// calleeBase returns how far a callee's registers lie from those of f. For a call instruction they are where the
// arguments are put; a slot's tail call must spare those, which may be waiting for a later call.
func (f *Function) calleeBase(in *instr) int {
	if isCall(f.steps[in.step].Op) {
		return int(f.Portable.Registers)
	}
	return int(f.window)
}

func isCall(op bytecode.Op) bool {
	return op == bytecode.Call || op == bytecode.TailCall || op == bytecode.Invoke
}

// pop returns to the function that waits, and gives its call, or nil if the call came from Go.
func (t *Thread) pop() *instr {
	waiting := t.frames[t.depth-1]
	if waiting.call != nil {
		t.depth--
		t.closure = waiting.closure
		t.base -= t.closure.function.calleeBase(waiting.call)
	}
	return waiting.call
}

// leave returns from the running function.
func (t *Thread) leave(in *instr, result value.Value) *instr {
	t.Fuel += t.closure.function.unspent(in)
	call := t.pop()
	if call == nil {
		t.result, t.failure = result, nil
		return nil
	}
	t.store(&t.closure.function.steps[call.step], result)
	return t.closure.function.after(call)
}

// handler returns the Try that guards a step, or nil.
func (f *Function) handler(index int32) *step {
	if f.handlers == nil || f.handlers[index] == 0 {
		return nil
	}
	return &f.steps[f.handlers[index]-1]
}

// unwind takes a failure to the nearest handler, or out to Go.
func (t *Thread) unwind(in *instr, err error) *instr {
	for in != nil {
		f := t.closure.function
		failure := at(err, f.site(in))
		err = failure
		if try := f.handler(in.step); try != nil && t.Spend(catchCost) == nil {
			var caught value.Value
			if caught, err = f.Program.runtime.Caught(t, failure); err == nil {
				t.store(try, caught)
				return t.jump(in, try.Target)
			}
		}
		if t.budget.halt == nil {
			t.Fuel += f.unspent(in)
		}
		in = t.pop()
	}
	t.result, t.failure = value.Nil, err
	return nil
}

// catchCost is the fuel for making a failure and taking it to a handler.
const catchCost = 100
