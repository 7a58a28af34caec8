package vm

import (
	"math"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/capcheck"
)

// Link binds a verified program to the host that it was verified against. No name is looked up and no permission is
// tested after this.
func Link(verified *capcheck.Verified, host *Host) *Program {
	portable := verified.Program()
	p := newProgram(len(portable.Functions), len(portable.Capabilities))
	p.Portable, p.Vocabulary, p.runtime = portable, verified.Vocabulary(), host.Runtimes[portable.Language]
	p.applicative, _ = p.runtime.(Applicative)
	count := 0
	for i := range p.Functions {
		f := &p.Functions[i]
		f.Program, f.Portable, f.bare.function = p, &portable.Functions[i], f
		f.bare.Value()
		count += len(f.Portable.Code) + 1
	}
	steps := make([]step, count)
	for i := range p.Functions {
		f := &p.Functions[i]
		f.steps, steps = steps[:len(f.Portable.Code)+1], steps[len(f.Portable.Code)+1:]
		outgoing := f.bind()
		f.findHandlers()
		f.findLive()
		plain := host.Trace != nil || f.cost > math.MaxInt32
		if portable.Optimized && !plain {
			f.dropMoves()
		}
		(&selector{Function: f, plain: plain, fuse: portable.Optimized, scratch: outgoing}).all()
		if i == 0 {
			p.leaf = host.Limits.Fuel >= leafFuel && f.isLeaf(int(outgoing))
		}
	}
	for i := range p.Functions {
		for j := range p.Functions[i].code {
			if in := &p.Functions[i].code[j]; in.callee != nil {
				in.target = in.callee.function.entry
			}
		}
	}
	return p
}

// newProgram makes room for a program, in one allocation if it is small.
func newProgram(functions, slots int) *Program {
	type small struct {
		Program
		function [1]Function
		slots    [8]*Slot
	}
	if functions > 1 || slots > len(small{}.slots) {
		return &Program{Functions: make([]Function, functions), Slots: make([]*Slot, slots)}
	}
	p := new(small)
	p.Functions, p.Slots = p.function[:], p.slots[:slots]
	return &p.Program
}

// end stands after the last step of every function.
var end = bytecode.Instr{Op: bytecode.Move}

// scratchRegisters take discarded results, and constants for instructions that need them in registers.
const scratchRegisters = 3

// bind makes the steps, and lays out the window: the function's registers, the arguments of its calls, scratch
// registers, and the operands of a step. It returns the first scratch register.
func (f *Function) bind() bytecode.Operand {
	p, code := f.Program, f.Portable.Code
	outgoing, operands := 0, 2
	// A big frame is cleared on entry.
	f.cost = int64(max(f.Portable.Registers-trackedRegisters, 0))
	for i := range code {
		instr, s := &code[i], &f.steps[i]
		s.Instr, s.dst, s.args, s.paid = instr, instr.Dst, instr.Args, f.cost
		form := instr.Op.Form()
		if !form.Writes {
			s.dst = bytecode.Discard
		}
		if form.Target == bytecode.CodeTarget {
			f.steps[instr.Target].joined = true
		}
		if instr.Cap != 0 {
			if p.Slots[instr.Cap-1] == nil {
				p.Slots[instr.Cap-1] = p.runtime.Slot(p.Portable.Capabilities[instr.Cap-1].Name)
			}
			s.slot = p.Slots[instr.Cap-1]
		}
		if instr.Op == bytecode.CallSlot && f.Portable.General {
			f.Statements = append(f.Statements, s.slot)
		} else if instr.Op == bytecode.Build {
			s.plan = f.planOf(s)
		}
		if operands = max(operands, len(s.args)); isCall(instr.Op) {
			outgoing = max(outgoing, len(s.args))
		}
		f.cost += int64(f.fuel(s))
	}
	f.steps[len(code)] = step{Instr: &end, paid: f.cost}
	f.window = f.Portable.Registers + int32(outgoing+scratchRegisters+operands)
	return bytecode.Operand(f.Portable.Registers) + bytecode.Operand(outgoing)
}

// The fuel for calling a slot on values, and on a statement's node.
const (
	slotCost      = 6
	statementCost = 20
)

// fuel returns the cost of a step, which depends on nothing but the portable instruction and its slot.
func (f *Function) fuel(s *step) int {
	switch s.Op {
	case bytecode.CallSlot, bytecode.Intrinsic:
		switch {
		case f.Portable.General:
			return statementCost + s.slot.Cost
		case s.slot.Fast != NotFast && len(s.args) <= 2:
			return 1 + s.slot.Cost
		}
		return slotCost + len(s.args) + s.slot.Cost
	case bytecode.Invoke, bytecode.Call, bytecode.TailCall, bytecode.Read, bytecode.Select:
		return 1 + len(s.args)
	case bytecode.Closure, bytecode.Build, bytecode.Walk, bytecode.CallEach, bytecode.SlotValue, bytecode.Copy:
		return slotCost + len(s.args)
	}
	return 1
}

func (f *Function) findHandlers() {
	var open []int32
	for i := range f.Portable.Code {
		for len(open) > 0 && int(f.steps[open[len(open)-1]].Target) <= i {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			if f.handlers == nil {
				f.handlers = make([]int32, len(f.steps))
			}
			f.handlers[i] = open[len(open)-1] + 1
		}
		if f.steps[i].Op == bytecode.Try {
			open = append(open, int32(i))
		}
	}
}
