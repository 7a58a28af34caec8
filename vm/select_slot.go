package vm

import (
	"math"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// callFunc emits a call of a Func on a step's operands, which go after the scratch registers.
func (s *selector) callFunc(step *step, run Func) bool {
	first := s.scratch + scratchRegisters
	in := instr{
		op: opSlot, a: s.result(step), b: registerAt(first), c: registerAt(first + 1),
		jump: int32(registerAt(first)), count: int32(len(step.args)), run: run,
	}
	for i, arg := range step.args {
		switch {
		case i == 0 && arg.IsRegister():
			in.b = registerAt(arg)
		case i == 1 && arg.IsRegister():
			in.c = registerAt(arg)
		case i == 1:
			in.op, in.k = opSlotK, s.constant(arg)
		default:
			s.move(registerAt(int(first)+i), arg)
		}
	}
	return s.emit(in)
}

// foldedSlot emits arithmetic on more than two operands, from the left. Only the last instruction writes the result, so
// any of them can fall back on the whole step.
func (s *selector) foldedSlot(whole *step) bool {
	if op := fastForms[whole.slot.Fast].op; op < opAdd || op > opModulo || len(whole.args) <= 2 || whole.slot.Result == bytecode.Updates {
		return false
	}
	part := *whole
	part.dst, part.args = s.scratch, whole.args[:2]
	for _, arg := range whole.args[2:] {
		s.fastSlot(&part)
		part.args = []bytecode.Operand{s.scratch, arg}
	}
	part.dst = whole.dst
	return s.fastSlot(&part)
}

// build emits a Build. If that only makes a holder for the next step to empty, the nodes can be made where they are to be.
func (s *selector) build(step *step) bool {
	in, next := instr{op: opBuild, a: s.result(step), k: s.constant(step.args[0])}, &s.steps[s.index+1]
	if s.fuse && next.Op == bytecode.CallSlot && next.slot.Fast == FastAdopt && len(next.args) == 2 && !next.joined &&
		next.args[0].IsRegister() && next.args[0] != step.dst && next.args[1] == step.dst && isSkeleton(in.k.Str(), len(step.args)-1) {
		if live := s.liveAfter(s.index + 1); (live &^ setOf(next.dst)).lacks(step.dst) && live.lacks(next.dst) && !s.Portable.General {
			in.op, in.b = opBuildInto, registerAt(next.args[0])
		}
	}
	return s.emit(in)
}

// isSkeleton reports whether a plan is one well-formed tree without splices, for that many operands.
func isSkeleton(plan string, operands int) bool {
	depth := 0
	for i := range len(plan) {
		if plan[i] == bytecode.PlanOpen {
			depth++
		} else if depth--; plan[i] != bytecode.PlanClose || depth < 0 || depth == 0 && i < len(plan)-1 {
			return false
		}
	}
	return depth == 0 && len(plan) == operands && operands > 0
}

// update emits a CallEach for the case of one node.
func (s *selector) update(each *step) bool {
	if !each.args[0].IsRegister() {
		return false
	}
	write := instr{op: opWrite, b: registerAt(each.args[0]), c: registerAt(s.scratch), fuel: int32(slotCost + each.slot.Cost)}
	switch op := fastForms[each.slot.Fast].op; {
	case each.slot.Fast == FastSecond && len(each.args) == 2:
		write.c = s.operand(each, 1)
	case (op == opAdd || op == opSubtract) && len(each.args) <= 2:
		part := *each
		part.dst, part.args = s.scratch, append([]bytecode.Operand{s.scratch}, each.args[1:]...)
		s.emit(instr{op: opRead, a: write.c, b: write.b})
		s.fastSlot(&part)
	default:
		return false
	}
	return s.emit(write)
}

// fastForms says which instruction each Fast is, how many operands it has, and for a test when it holds.
var fastForms = [...]struct {
	op       opcode
	operands int
	mask     uint8
	count    int32
}{
	FastAdd: {opAdd, 2, 0, 0}, FastSubtract: {opSubtract, 2, 0, 0}, FastMultiply: {opMultiply, 2, 0, 0},
	FastDivide: {opDivide, 2, 0, 0}, FastModulo: {opModulo, 2, 0, 0},
	FastLess: {opCompare, 2, less, 0}, FastLessOrEqual: {opCompare, 2, less | equal, 0},
	FastGreater: {opCompare, 2, greater, 0}, FastGreaterOrEqual: {opCompare, 2, greater | equal, 0},
	FastEqualNumbers: {opCompare, 2, equal, 0},
	FastEqual:        {opEqual, 2, equal, 0}, FastNotEqual: {opEqual, 2, unequal, 0}, FastSame: {opSame, 2, equal, 0},
	FastIsNil: {opIsNil, 1, equal, 0}, FastIsPair: {opIsPair, 1, equal, 0}, FastNot: {opNot, 1, equal, 0},
	FastExists: {opExists, 1, equal, 0}, FastNotExists: {opExists, 1, unequal, 0},
	FastFirst: {opFirst, 1, 0, 0}, FastRest: {opRest, 1, 0, 0}, FastCons: {opCons, 2, 0, 0},
	FastAppend: {opAppend, 2, 0, 0}, FastAppendLeaf: {opAppend, 2, 0, 0}, FastAdopt: {}, FastEqualText: {opEqual, 2, equal, 0},
	FastPush: {opPush, 2, 0, 0}, FastAnd: {opBits, 2, 0, 0}, FastOr: {opBits, 2, 0, 0}, FastXor: {opBits, 2, 0, 0},
	FastValue: {opRead, 1, 0, 0}, FastLookup: {opLookup, 2, 0, 0}, FastSecond: {},
	FastElement: {opElement, 2, 0, 0}, FastSetElement: {opSetElement, 3, 0, 0},
	FastHas: {opLookup, 2, 0, 0}, FastIsAtom: {opIsPair, 1, unequal, 0}, FastItem1: {opItem, 1, 0, 1}, FastItem2: {opItem, 1, 0, 2},
	FastIsSymbol: {opIsKind, 1, equal, int32(value.KindSymbol)}, FastIsString: {opIsKind, 1, equal, int32(value.KindString)},
}

// fastSlot emits the instruction that a slot agrees with, if there is one for these operands.
func (s *selector) fastSlot(step *step) bool {
	form := fastForms[step.slot.Fast]
	var in instr
	switch {
	case len(step.args) == 1 && step.slot.Result == bytecode.Updates && (form.op == opAdd || form.op == opSubtract):
		in = s.unary(form.op+1, step)
		in.k = value.Int(1)
	case form.op == opStep || len(step.args) != form.operands:
		return false
	case form.operands == 1:
		in = s.unary(form.op, step)
		in.count = form.count
	case form.op == opLookup:
		swapped := *step
		swapped.args = []bytecode.Operand{step.args[1], step.args[0]}
		in = s.binary(opLookup, &swapped)
		if in.mask = flag(step.slot.Fast == FastHas); in.op == opLookupK && !isShortSymbol(in.k) {
			return false
		}
	case form.op == opSetElement:
		if !step.args[2].IsRegister() {
			return false
		}
		in = s.registers(opSetElement, step)
		in.count = int32(registerAt(step.args[2]))
	case form.op == opAppend:
		in = s.registers(opAppend, step)
		in.mask = flag(step.slot.Fast == FastAppendLeaf)
	case form.op == opCons || form.op == opPush || form.op == opElement || form.op == opBits:
		in = s.registers(form.op, step)
		in.mask = uint8(step.slot.Fast)
	case (form.op == opAdd || form.op == opMultiply) && !step.args[0].IsRegister() && step.args[1].IsRegister():
		in = instr{op: form.op + 1, a: s.result(step), b: registerAt(step.args[1]), k: s.constant(step.args[0])}
	default:
		in = s.binary(form.op, step)
	}
	if text := in.k.Str(); in.op == opEqualK && in.k.IsString() && len(text) <= 8 {
		in.op, in.aid = opIsText, value.Ends(text)
	} else if step.slot.Fast == FastEqualText {
		in.count = onlyText
	}
	if form.mask == 0 {
		return s.emit(withSmallConstant(in))
	}
	in.mask = form.mask
	next := s.index + 1
	for s.steps[next].dropped && !s.steps[next].joined {
		next++
	}
	jump := &s.steps[next]
	if !s.fuse || jump.Op != bytecode.JumpIf && jump.Op != bytecode.JumpUnless || jump.joined ||
		jump.args[0] != step.dst || !s.liveAfter(next).lacks(step.dst) || int(jump.Target) <= s.index && s.steps[jump.Target].at == int32(len(s.code)) {
		return s.emit(in)
	}
	if jump.Op == bytecode.JumpUnless {
		in.mask ^= less | equal | greater
	}
	if constant := in.op == form.op+1; (form.op == opCompare || form.op == opEqual) && in.op != opIsText && in.count != onlyText && (!constant || in.k.IsWhole()) {
		// Integers get an instruction for each mask. Other operands go on to the general test.
		in.count, in.op = int32(form.op), wholeTests[in.mask]+opcode(flag(constant))
	}
	return s.emitJump(in, next)
}

var wholeTests = [...]opcode{
	less: opLess, less | equal: opAtMost, equal: opIs, unequal: opIsNot, greater: opMore, greater | equal: opAtLeast,
}

// withSmallConstant gives arithmetic with a small integer an instruction that has less to work out.
func withSmallConstant(in instr) instr {
	k := in.k.Int64()
	if !in.k.IsWhole() || k <= 0 || k > math.MaxInt32 {
		return in
	}
	most := int64(math.MaxInt32)
	if in.k.IsLong() {
		most = math.MaxInt64
	}
	switch {
	case in.op == opAddK:
		in.op, in.mask, in.count, in.aid = opRaise, uint8(in.op), int32(k), uint64(most-k)
	case in.op == opSubtractK:
		in.op, in.mask, in.count, in.aid = opLower, uint8(in.op), int32(-k), uint64(^most+k)
	case in.op == opDivideK && k > 1:
		in.op, in.aid = opQuotient, math.MaxUint64/uint64(k)+1
	case in.op == opModuloK && k > 1:
		in.op, in.aid = opRemainder, math.MaxUint64/uint64(k)+1
	}
	return in
}
