package vm

import (
	"slices"
	"sync"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// selector picks the linked instructions for the steps of one function.
type selector struct {
	*Function
	// plain is whether every step stays as it is, and fuse whether a test and its jump may become one instruction.
	plain, fuse bool
	scratch     bytecode.Operand
	// index is the step in hand.
	index int
	// jumps are the instructions that need a distance, with the step whose jump each takes.
	jumps [][2]int32
}

// scratch is room to pick instructions in, before their number is known.
type scratch struct {
	code  []instr
	jumps [][2]int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *selector) all() {
	count := len(s.Portable.Code)
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	s.code, s.jumps = room.code[:0], room.jumps[:0]
	for s.index = range count {
		step := &s.steps[s.index]
		step.at = int32(len(s.code))
		switch jumps := len(s.jumps); {
		case s.plain:
			s.emit(instr{})
		case step.dropped, step.Op == bytecode.Try, step.source() != nil && step.dst == bytecode.Discard:
		case !s.pick(step):
			s.code, s.jumps = s.code[:step.at], s.jumps[:jumps]
			s.emit(instr{})
		}
	}
	s.steps[count].at = int32(len(s.code))
	s.emit(instr{})
	picked := s.code
	s.code = slices.Clone(picked)
	if clear(picked); len(picked) <= 1024 {
		room.code, room.jumps = picked, s.jumps
	}
	s.entry = &s.code[0]
	for _, jump := range s.jumps {
		in, from := &s.code[jump[0]], jump[1]
		to := s.steps[from].Target
		if in.fuel += s.steps[from+1].paid - s.steps[to].paid; in.op == opLoopNext || in.op == opLoopChild {
			to++
		}
		in.target = &s.code[s.steps[to].at]
	}
	s.connect()
}

func (s *selector) emit(in instr) bool {
	in.step = int32(s.index)
	s.code = append(s.code, in)
	return true
}

// emitJump emits an instruction that takes the jump of the step at from.
func (s *selector) emitJump(in instr, from int) bool {
	s.jumps = append(s.jumps, [2]int32{int32(len(s.code)), int32(from)})
	return s.emit(in)
}

func (s *selector) move(dst register, from bytecode.Operand) bool {
	if from.IsRegister() {
		return s.emit(instr{op: opMove, a: dst, b: registerAt(from)})
	}
	return s.emit(instr{op: opLoad, a: dst, k: s.constant(from)})
}

// operand returns the register of a step's operand, loading a constant into a scratch register.
func (s *selector) operand(step *step, index int) register {
	if step.args[index].IsRegister() {
		return registerAt(step.args[index])
	}
	scratch := registerAt(int(s.scratch) + 1 + index)
	s.move(scratch, step.args[index])
	return scratch
}

func (s *selector) result(step *step) register {
	if step.dst.IsRegister() {
		return registerAt(step.dst)
	}
	return registerAt(s.scratch)
}

func (s *selector) unary(op opcode, step *step) instr {
	return instr{op: op, a: s.result(step), b: s.operand(step, 0)}
}

// binary picks op, or the K form that follows it.
func (s *selector) binary(op opcode, step *step) instr {
	in := s.unary(op, step)
	if step.args[1].IsRegister() {
		in.c = registerAt(step.args[1])
	} else {
		in.op, in.k = op+1, s.constant(step.args[1])
	}
	return in
}

// registers picks an op that has no K form.
func (s *selector) registers(op opcode, step *step) instr {
	in := s.unary(op, step)
	in.c = s.operand(step, 1)
	return in
}

func flag(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// pick emits the instructions for a step, or reports that there are none better than the step itself.
func (s *selector) pick(step *step) bool {
	if from := step.source(); from != nil {
		return s.move(s.result(step), *from)
	}
	switch step.Op {
	case bytecode.CallSlot, bytecode.Intrinsic:
		if s.Portable.General && step.Op == bytecode.CallSlot || step.slot.Func == nil {
			return false
		}
		return s.fastSlot(step) || s.foldedSlot(step) || s.callFunc(step, step.slot.Func)
	case bytecode.CallEach:
		return s.update(step)
	case bytecode.Closure:
		return s.callFunc(step, s.Program.Functions[step.Target].close)
	case bytecode.Build:
		return step.plan != nil && s.build(step)
	case bytecode.Next:
		in := s.binary(opNext, step)
		if step.isToldItsItem() {
			in.op = opNextChild
		}
		return s.emitJump(in, s.index)
	case bytecode.Walk:
		// What a Select has just given is seldom anything but children.
		if from := s.index - 1; from >= 0 && s.steps[from].Op == bytecode.Select && s.steps[from].dst == step.args[0] {
			return s.emit(s.unary(opWalk, step))
		}
	case bytecode.Jump:
		// A loop advances at its foot, without going back to its Next.
		if head := &s.steps[step.Target]; head.Op == bytecode.Next && int(step.Target) < s.index && head.args[0].IsRegister() {
			if head.isToldItsItem() {
				return s.emitJump(s.unary(opLoopChild, head), s.index)
			}
			return s.emitJump(s.unary(opLoopNext, head), s.index)
		}
		return s.emitJump(instr{op: opJump}, s.index)
	case bytecode.JumpIf, bytecode.JumpUnless:
		in := s.unary(opJumpTruth, step)
		if in.mask = flag(step.Op == bytecode.JumpIf); s.Program.Portable.Language == bytecode.XLang {
			in.op = opJumpXTruth
		}
		return s.emitJump(in, s.index)
	case bytecode.JumpSame, bytecode.JumpUnlessSame:
		if s.index == 0 && s.fuse && s.skipDefaults() {
			return true
		}
		in := s.binary(opJumpIs, step)
		in.mask = flag(step.Op == bytecode.JumpSame)
		return s.emitJump(in, s.index)
	case bytecode.JumpEqual:
		in := s.binary(opEqual, step)
		in.mask = equal
		// A test that does not jump skips one instruction.
		return int(step.Target) > s.index && s.emitJump(jumping(withShortText(in)), s.index) && s.emit(instr{})
	case bytecode.JumpUnlessClosure:
		return s.emitJump(s.unary(opJumpNoClosure, step), s.index)
	case bytecode.Return, bytecode.ReturnIfSet:
		if result := step.args[0]; !result.IsRegister() && (step.Op == bytecode.Return || s.constant(result).IsSet()) {
			return s.emit(instr{op: opReturnK, k: s.constant(result), fuel: s.refund()})
		}
		in := s.unary(opReturn, step)
		if in.fuel = s.refund(); step.Op == bytecode.ReturnIfSet {
			in.op = opReturnIfSet
		}
		return s.emit(in)
	case bytecode.Call, bytecode.TailCall, bytecode.Invoke:
		return s.call(step)
	case bytecode.Captured:
		return s.emit(instr{op: opCaptured, a: s.result(step), count: step.Target})
	case bytecode.GetCell:
		return s.emit(s.unary(opGetCell, step))
	case bytecode.SetCell:
		return s.emit(s.registers(opSetCell, step))
	case bytecode.GetGlobal:
		if jump := &s.steps[s.index+1]; s.fuse && jump.Op == bytecode.JumpUnless && jump.args[0] == step.dst &&
			s.liveAfter(s.index+1).lacks(step.dst) {
			return s.emitJump(instr{op: opJumpUnset, count: step.Target}, s.index+1)
		}
		return s.emit(instr{op: opGetGlobal, a: s.result(step), count: step.Target})
	case bytecode.SetGlobal:
		return s.emit(instr{op: opSetGlobal, b: s.operand(step, 0), count: step.Target})
	case bytecode.Read, bytecode.Select:
		if !step.args[1].IsRegister() && s.path(step, s.constant(step.args[1]).Path()) {
			return true
		}
		s.code = s.code[:step.at]
	}
	run := funcOf(step.Op)
	return run != nil && s.callFunc(step, run)
}

// isToldItsItem reports whether a Next goes on from the item that it gave last, as one over children does.
func (s *step) isToldItsItem() bool { return s.dst.IsRegister() && s.args[1] == s.dst }

// skipDefaults emits one jump over the steps with which a program replaces each field that is Absent.
func (s *selector) skipDefaults() bool {
	count := 0
	for ; 2*count+2 < len(s.steps); count++ {
		if test := &s.steps[2*count]; test.Op != bytecode.JumpUnlessSame || int(test.Target) != 2*count+2 ||
			!test.args[0].IsRegister() || int32(test.args[0]) >= s.Portable.Params || test.args[1].IsRegister() || !s.constant(test.args[1]).IsAbsent() {
			break
		}
	}
	if count < 2 {
		return false
	}
	// The last of the jumps gives the distance. The refund is for the step that each of them skips.
	s.emitJump(instr{op: opJumpPresent, count: s.Portable.Params}, 2*count-2)
	for i := 1; i < 2*count-2; i += 2 {
		s.code[0].fuel -= s.steps[i+1].paid - s.steps[i].paid
	}
	return true
}

func (s *selector) refund() int64 { return s.cost - s.steps[s.index+1].paid }

func (s *selector) call(step *step) bool {
	outgoing := s.Portable.Registers
	in := instr{op: opCall, callee: &s.bare, a: s.result(step), c: registerAt(outgoing), count: int32(len(step.args))}
	for i, arg := range step.args {
		if to := bytecode.Operand(outgoing) + bytecode.Operand(i); arg != to && (i > 0 || step.Op == bytecode.Invoke) {
			s.move(registerAt(to), arg)
		}
	}
	switch step.Op {
	case bytecode.Invoke:
		in.op, in.callee = opInvoke, &s.Program.Functions[step.Target].bare
		in.k = in.callee.Value()
	case bytecode.TailCall:
		in.op, in.b, in.fuel = opTailCall, s.operand(step, 0), s.refund()
	default:
		in.b = s.operand(step, 0)
	}
	return s.emit(in)
}

func (s *selector) path(step *step, path *value.Path) bool {
	reads := step.Op == bytecode.Read
	switch {
	case path == nil:
		return reads && s.emit(s.unary(opRead, step))
	case len(path.Steps) == 1 && path.Steps[0].Kind == value.StepChildren:
		return !reads && s.emit(s.unary(opChildren, step))
	}
	return s.descent(step, path.Steps)
}

// descent emits a path such as */a/0/*/{b}: an instruction for each child, and after them the general call for when one
// of those cannot do its part. Only the last writes the result, and it charges for them all.
func (s *selector) descent(step *step, steps []value.Step) bool {
	const mostSteps, mostIndex = 16, 64
	if len(steps) == 0 || len(steps) > mostSteps {
		return false
	}
	from, inner, fuel := s.operand(step, 0), step.args[2:], 0
	first, want := len(s.code), uint8(wantNode)
	if last := len(steps) - 1; step.Op == bytecode.Read {
		want = wantValue
	} else if steps[last].Kind == value.StepChildren {
		steps, want = steps[:last], wantChildren
	}
	for len(steps) > 0 {
		in := instr{op: opChildK, a: registerAt(s.scratch), b: from, span: 1}
		cost, taken := value.ChildCost, 2
		switch name := &steps[min(1, len(steps)-1)]; {
		case steps[0].Kind == value.StepIndex && steps[0].Index >= 0 && steps[0].Index < mostIndex:
			index := int(steps[0].Index)
			in.op, in.k, in.aid, cost, taken = opChildAt, value.Int(int32(index)), uint64(index), index+1, 1
		case steps[0].Kind != value.StepChildren:
			return false
		case name.Kind == value.StepNamed && len(name.Name) <= ShortText:
			in.k, in.aid = value.String(name.Name), value.NameOf(name.Name).Key()
		case name.Kind == value.StepNamedBy && len(inner) > 0 && inner[0].IsRegister():
			in.op, in.c, inner = opChild, registerAt(inner[0]), inner[1:]
		default:
			return false
		}
		from, fuel, steps = in.a, fuel+cost, steps[taken:]
		s.emit(in)
	}
	general := len(s.code)
	for i := first; i < general; i++ {
		s.code[i].count = int32(general - i)
	}
	s.callFunc(step, funcOf(step.Op))
	in := &s.code[general-1]
	in.a, in.mask, in.fuel, in.span = s.result(step), want, int64(fuel), uint64(len(s.code)-general+1)
	return true
}
