package vm

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// step is a portable instruction as the linker left it: bound to its slot, and perhaps with other registers.
type step struct {
	*bytecode.Instr
	dst  bytecode.Operand
	args []bytecode.Operand
	slot *Slot
	plan *plan
	// paid is the fuel for all the steps before this one.
	paid int64
	// live are the registers that may be read, from here on, before they are written.
	live registerSet
	// at is the index of the first linked instruction of this step, or of a later one if it needs none.
	at int32
	// joined is whether a jump leads here, and dropped whether there is nothing left to do.
	joined, dropped bool
}

func (f *Function) site(in *instr) Site { return Site{f, f.steps[in.step].Instr} }

// after returns the first instruction of the next step.
func (f *Function) after(in *instr) *instr { return &f.code[f.steps[in.step+1].at] }

// step carries out the step of a linked instruction, whatever its operands. It returns the instruction to go on from,
// or nil when the call from Go has its result or failure.
func (t *Thread) step(in *instr) *instr {
	f := t.closure.function
	s := &f.steps[in.step]
	if t.host.Trace != nil {
		t.host.Trace(t, f.site(in), f.steps[in.step+1].paid-s.paid)
	}
	t.budget.mark = t.Room
	// The operands are gathered at the end of the window, where the memory meter sees them.
	top := t.base + int(f.window)
	args, registers := t.registers[top-len(s.args):top:top], t.registers[t.base:]
	for i, arg := range s.args {
		if arg.IsRegister() {
			args[i] = registers[arg]
		} else {
			args[i] = f.constant(arg)
		}
	}

	var result value.Value
	var err error
	switch s.Op {
	case bytecode.CallSlot, bytecode.Intrinsic:
		kept := len(t.kept)
		switch {
		case s.Op == bytecode.CallSlot && f.Portable.General:
			err = t.statement(s.slot, args[0].Match())
		case s.slot.Func != nil:
			result, err = s.slot.Func(t, args)
		default:
			err = errOperand
		}
		t.Drop(kept)
		if err != nil || t.budget.halt != nil {
			return t.conclude(in, result, err)
		}
	case bytecode.Call, bytecode.TailCall:
		if c := AsClosure(args[0]); c != nil {
			return t.call(in, c, args)
		}
		kept := len(t.kept)
		result, err = t.apply(args)
		t.Drop(kept)
		return t.conclude(in, result, err)
	case bytecode.Invoke:
		return t.call(in, &f.Program.Functions[s.Target].bare, args)
	case bytecode.Return:
		return t.leave(in, args[0])
	case bytecode.ReturnIfSet:
		if args[0].IsSet() {
			return t.leave(in, args[0])
		}
		return f.after(in)
	case bytecode.Try:
		return f.after(in)
	case bytecode.Next:
		var more bool
		if result, more, err = t.advance(args[0], args[1]); err == nil && !more {
			t.store(s, result)
			return t.jump(in, s.Target)
		}
	case bytecode.Jump, bytecode.JumpIf, bytecode.JumpUnless, bytecode.JumpEqual, bytecode.JumpSame,
		bytecode.JumpUnlessSame, bytecode.JumpUnlessClosure:
		if len(args) == 2 {
			err = t.Scan(min(len(args[0].Str()), len(args[1].Str())) &^ (2*ShortText - 1))
		}
		if err == nil && jumps(s.Op, f.Program.Portable.Language, args) {
			return t.jump(in, s.Target)
		}
	default:
		result, err = t.compute(s, args)
	}
	if err != nil {
		return t.unwind(in, err)
	}
	t.store(s, result)
	return f.after(in)
}

func (t *Thread) store(s *step, result value.Value) {
	if s.dst.IsRegister() {
		t.registers[t.base+int(s.dst)].Set(result)
	}
}

func (t *Thread) statement(slot *Slot, n *value.Node) error {
	if n == nil || slot.Statement == nil {
		return errOperand
	}
	return slot.Statement(t, n)
}

func jumps(op bytecode.Op, language bytecode.Language, args []value.Value) bool {
	switch op {
	case bytecode.JumpIf, bytecode.JumpUnless:
		truth := !args[0].IsNil() && args[0] != value.Bool(false)
		if language == bytecode.Hyperlambda {
			truth = value.Truth(args[0])
		}
		return truth == (op == bytecode.JumpIf)
	case bytecode.JumpEqual:
		return value.Equal(args[0], args[1])
	case bytecode.JumpSame, bytecode.JumpUnlessSame:
		return value.Same(args[0], args[1]) == (op == bytecode.JumpSame)
	case bytecode.JumpUnlessClosure:
		return AsClosure(args[0]) == nil
	}
	return true
}

// compute carries out a step that only gives a result.
func (t *Thread) compute(s *step, args []value.Value) (value.Value, error) {
	running := t.closure
	program := running.function.Program
	switch s.Op {
	case bytecode.Move, bytecode.CallMove:
		return args[0], nil
	case bytecode.SlotValue:
		if program.applicative != nil {
			return program.applicative.SlotValue(t, s.slot)
		}
	case bytecode.Closure:
		return program.Functions[s.Target].close(t, args)
	case bytecode.Captured:
		return running.captured[s.Target], nil
	case bytecode.GetCell:
		if cell := args[0].Cell(); cell != nil {
			return cell.Value, nil
		}
	case bytecode.SetCell:
		if cell := args[0].Cell(); cell != nil {
			cell.Value = args[1]
			return value.Nil, nil
		}
	case bytecode.GetGlobal:
		if running.instance != nil && program.applicative != nil {
			if v := running.instance.globals[s.Target].Value; !v.IsAbsent() {
				return v, nil
			}
			return program.applicative.Empty(t, program.Portable.Globals[s.Target])
		}
	case bytecode.SetGlobal:
		if running.instance != nil {
			running.instance.globals[s.Target].Value = args[0]
			return value.Nil, nil
		}
	case bytecode.Select, bytecode.Read, bytecode.Walk, bytecode.Copy, bytecode.NewCell:
		return funcOf(s.Op)(t, args)
	case bytecode.CallEach:
		return value.Nil, t.update(s.slot, args)
	case bytecode.Build:
		root, err := t.build(s.plan, nil)
		return value.Match(root), err
	}
	return value.Nil, errOperand
}

// funcOf returns the Func that an opcode amounts to, or nil.
func funcOf(op bytecode.Op) Func {
	switch op {
	case bytecode.Select:
		return selectNodes
	case bytecode.Read:
		return readNode
	case bytecode.Walk:
		return walkNodes
	case bytecode.Copy:
		return copyNode
	case bytecode.NewCell:
		return newCell
	}
	return nil
}

func newCell(t *Thread, args []value.Value) (value.Value, error) {
	return value.OfCell(&value.Cell{Value: args[0]}), t.Alloc(value.ValueSize)
}

// close makes a closure of f, in the realm of the running function.
func (f *Function) close(t *Thread, captured []value.Value) (value.Value, error) {
	if err := t.Alloc(closureSize + len(captured)*value.ValueSize); err != nil {
		return value.Nil, err
	}
	c := newClosure(f, t.closure.instance, len(captured))
	copy(c.captured, captured)
	return c.Value(), nil
}
