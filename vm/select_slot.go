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
		aid: uint64(registerAt(first)), count: int32(len(step.args)), run: run,
	}
	for i, arg := range step.args {
		switch {
		case i == 0 && arg.IsRegister():
			in.b = registerAt(arg)
		case i == 1 && arg.IsRegister():
			in.c = registerAt(arg)
		case i == 1:
			in.mask, in.k = 1, s.constant(arg)
		default:
			s.move(registerAt(int(first)+i), arg)
		}
	}
	return s.emit(in)
}

// foldedSlot emits arithmetic on more than two operands, from the left. Only the last instruction writes the result, so
// any of them can fall back on the whole step.
func (s *selector) foldedSlot(whole *step) bool {
	op := fastForms[whole.slot.Fast].op
	if (op < opAdd || op > opModulo) && op != opExtreme || len(whole.args) <= 2 || whole.slot.Result == bytecode.Updates {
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
		next.args[0].IsRegister() && next.args[0] != step.dst && next.args[1] == step.dst && step.plan.canBuildInPlace() {
		if live := s.liveAfter(s.index + 1); (live &^ setOf(next.dst)).lacks(step.dst) && live.lacks(next.dst) && !s.Portable.General {
			in.op, in.b = opBuildInto, registerAt(next.args[0])
		}
	}
	return s.emit(in)
}

// update emits a CallEach for the case of one node.
func (s *selector) update(each *step) bool {
	if !each.args[0].IsRegister() {
		return false
	}
	write := instr{op: opWrite, b: registerAt(each.args[0]), c: registerAt(s.scratch), fuel: int64(slotCost + each.slot.Cost)}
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

// fastForms says which instruction each Fast is, how many operands it has, and what its mask and count are.
var fastForms = [...]struct {
	op       opcode
	operands int
	mask     uint8
	count    int32
}{
	FastAdd:            {op: opAdd, operands: 2},
	FastSubtract:       {op: opSubtract, operands: 2},
	FastMultiply:       {op: opMultiply, operands: 2},
	FastDivide:         {op: opDivide, operands: 2},
	FastModulo:         {op: opModulo, operands: 2},
	FastAnd:            {op: opBits, operands: 2, mask: uint8(FastAnd)},
	FastOr:             {op: opBits, operands: 2, mask: uint8(FastOr)},
	FastXor:            {op: opBits, operands: 2, mask: uint8(FastXor)},
	FastMin:            {op: opExtreme, operands: 2, mask: less},
	FastMax:            {op: opExtreme, operands: 2, mask: greater},
	FastAbs:            {op: opAbs, operands: 1},
	FastLess:           {op: opCompare, operands: 2, mask: less},
	FastLessOrEqual:    {op: opCompare, operands: 2, mask: less | equal},
	FastGreater:        {op: opCompare, operands: 2, mask: greater},
	FastGreaterOrEqual: {op: opCompare, operands: 2, mask: greater | equal},
	FastEqualNumbers:   {op: opCompare, operands: 2, mask: equal},
	FastEqual:          {op: opEqual, operands: 2, mask: equal},
	FastNotEqual:       {op: opEqual, operands: 2, mask: unequal},
	FastEqualText:      {op: opEqual, operands: 2, mask: equal, count: onlyText},
	FastSame:           {op: opSame, operands: 2, mask: equal},
	FastIsNil:          {op: opIsNil, operands: 1, mask: equal},
	FastIsPair:         {op: opIsPair, operands: 1, mask: equal},
	FastIsAtom:         {op: opIsPair, operands: 1, mask: unequal},
	FastIsSymbol:       {op: opIsKind, operands: 1, mask: equal, count: int32(value.KindSymbol)},
	FastIsString:       {op: opIsKind, operands: 1, mask: equal, count: int32(value.KindString)},
	FastNot:            {op: opNot, operands: 1, mask: equal},
	FastExists:         {op: opExists, operands: 1, mask: equal},
	FastNotExists:      {op: opExists, operands: 1, mask: unequal},
	FastHasValue:       {op: opHasValue, operands: 1, mask: equal},
	FastLacksValue:     {op: opHasValue, operands: 1, mask: unequal},
	FastFirst:          {op: opFirst, operands: 1},
	FastRest:           {op: opRest, operands: 1},
	FastItem1:          {op: opItem, operands: 1, count: 1},
	FastItem2:          {op: opItem, operands: 1, count: 2},
	FastCons:           {op: opCons, operands: 2},
	FastLookup:         {op: opLookup, operands: 2},
	FastHas:            {op: opLookup, operands: 2, mask: 1},
	FastElement:        {op: opElement, operands: 2},
	FastSetElement:     {op: opSetElement, operands: 3},
	FastAppend:         {op: opAppend, operands: 2},
	FastAppendLeaf:     {op: opAppend, operands: 2, mask: 1},
	FastPush:           {op: opPush, operands: 2},
	FastValue:          {op: opRead, operands: 1},
	FastReference:      {op: opRefer, operands: 1},
	FastTarget:         {op: opFollow, operands: 1},
	FastName:           {op: opName, operands: 1},
	FastCount:          {op: opCount, operands: 1},
	FastText:           {op: opPlain, operands: 1, mask: 1},
	FastPlain:          {op: opPlain, operands: 1},
	// The last two are fused with other steps.
	FastAdopt:  {},
	FastSecond: {},
}

// fastSlot emits the instruction that a slot agrees with, if there is one for these operands.
func (s *selector) fastSlot(step *step) bool {
	form := fastForms[step.slot.Fast]
	var in instr
	switch op := form.op; {
	case len(step.args) == 1 && !step.slot.Implied.IsNil():
		in = s.unary(op+1, step)
		in.k = step.slot.Implied
	case op == opStep || len(step.args) != form.operands:
		return false
	case form.operands == 1:
		in = s.unary(op, step)
	case op == opLookup:
		swapped := *step
		swapped.args = []bytecode.Operand{step.args[1], step.args[0]}
		if in = s.binary(op, &swapped); in.op == opLookupK && !isShortSymbol(in.k) {
			return false
		}
	case op == opSetElement:
		if !step.args[2].IsRegister() {
			return false
		}
		in, form.count = s.registers(op, step), int32(registerAt(step.args[2]))
	case op >= opBits && !op.isTest():
		in = s.registers(op, step)
	case (op == opAdd || op == opMultiply) && !step.args[0].IsRegister() && step.args[1].IsRegister():
		in = instr{op: op + 1, a: s.result(step), b: registerAt(step.args[1]), k: s.constant(step.args[0])}
	default:
		in = s.binary(op, step)
	}
	if in.mask, in.count = form.mask, form.count; in.op.isTest() {
		return s.test(step, in)
	}
	return s.emit(withSmallConstant(in))
}

func (op opcode) isTest() bool { return op >= opCompare && op <= opExists }

// test emits a test, fused with the jump after it if nothing else uses its result.
func (s *selector) test(step *step, in instr) bool {
	in = withShortText(in)
	next := s.index + 1
	for s.steps[next].dropped && !s.steps[next].joined {
		next++
	}
	jump := &s.steps[next]
	if !s.fuse || jump.Op != bytecode.JumpIf && jump.Op != bytecode.JumpUnless || jump.joined ||
		jump.args[0] != step.dst || !s.liveAfter(next).lacks(step.dst) {
		return s.emit(withRange(in, opIsWithin))
	}
	if jump.Op == bytecode.JumpUnless {
		in.mask ^= less | equal | greater
	}
	return s.emitJump(jumping(in), next)
}

func withShortText(in instr) instr {
	if text := in.k.Str(); in.op == opEqualK && in.k.IsString() && len(text) <= ShortText {
		in.op, in.aid = opIsText, value.Ends(text)
	}
	return in
}

// jumping gives a test that jumps an instruction for its mask, if it may be on integers.
func jumping(in instr) instr {
	if in.op != opCompare && in.op != opEqual || in.count == onlyText {
		return withRange(in, opWithin)
	}
	if in.mask&unequal == greater {
		in.b, in.c, in.mask = in.c, in.b, in.mask^unequal
	}
	in.count, in.op = int32(in.op), wholeTests[in.mask]
	return in
}

// withRange turns a comparison with an integer into op, with the range of the integers for which it holds.
func withRange(in instr, op opcode) instr {
	k := in.k.Int64()
	if in.op != opCompareK && in.op != opEqualK || in.count == onlyText || !in.k.IsWhole() || k == math.MinInt64 || k == math.MaxInt64 {
		return in
	}
	bounds := [...][2]int64{
		less: {math.MinInt64, k - 1}, less | equal: {math.MinInt64, k}, equal: {k, k}, unequal: {k + 1, k - 1},
		greater: {k + 1, math.MaxInt64}, greater | equal: {k, math.MaxInt64},
	}[in.mask]
	in.count, in.op, in.aid, in.span = int32(in.op-1), op, uint64(bounds[0]), uint64(bounds[1]-bounds[0])
	return in
}

var wholeTests = [...]opcode{less: opLess, less | equal: opAtMost, equal: opIs, unequal: opIsNot}

// withSmallConstant gives arithmetic with a small integer an instruction that has less to work out.
func withSmallConstant(in instr) instr {
	k := in.k.Int64()
	if !in.k.IsWhole() || k <= 0 || k > math.MaxInt32 {
		return in
	}
	switch {
	case in.op == opAddK:
		in.op, in.count, in.aid = opRaise, int32(k), uint64(k)
	case in.op == opSubtractK:
		in.op, in.count, in.aid, in.mask = opRaise, int32(-k), uint64(-k), 1
	case in.op == opMultiplyK && in.k.IsLong():
		in.op, in.aid = opScale, uint64(math.MaxInt64/k)
	case in.op == opMultiplyK:
		in.op, in.aid = opScale, uint64(math.MaxInt32/k)
	case in.op == opDivideK && k > 1:
		in.op, in.aid = opQuotient, math.MaxUint64/uint64(k)+1
	case in.op == opModuloK && k > 1:
		in.op, in.aid = opRemainder, math.MaxUint64/uint64(k)+1
	}
	return in
}
