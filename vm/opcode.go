package vm

// opcode says what a linked instruction does. A, B and C are its registers, and K is its constant. The form with K
// comes right after the one with C.
//
// A test has a mask. If it has a jump, it takes that when it holds, and otherwise skips the next instruction, which is
// the jump that it was fused with. Without one it stores a bool in A.
type opcode uint8

const (
	// Any step.
	opStep opcode = iota // fall back on the step
	opMove               // A := B
	opLoad               // A := K

	// Arithmetic.
	opAdd       // A := B + C
	opAddK      // A := B + K
	opSubtract  // A := B - C
	opSubtractK // A := B - K
	opMultiply  // A := B * C
	opMultiplyK // A := B * K
	opDivide    // A := B / C
	opDivideK   // A := B / K
	opModulo    // A := B % C
	opModuloK   // A := B % K
	opRaise     // opAddK, or if mask is set opSubtractK, for a small K: A := B + aid
	opScale     // opMultiplyK, for a small K and a B of at most aid
	opQuotient  // opDivideK, for a small K whose reciprocal is aid
	opRemainder // opModuloK, likewise
	opBits      // A := B & C, B | C or B ^ C, as mask is FastAnd, FastOr or FastXor
	opExtreme   // A := C if it is less or greater than B, as mask says, and otherwise B
	opAbs       // A := the magnitude of B

	// Tests.
	opCompare  // B against C, as numbers
	opCompareK // B against K
	opWithin   // B - aid <= span, unsigned, with a jump; for other than integers, the opcode count with K
	opIsWithin // the same, without a jump
	opLess     // B < C, with a jump; for other than integers, the opcode count
	opAtMost   // B <= C
	opIs       // B == C
	opIsNot    // B != C
	opEqual    // B against C, as Hyperlambda's eq does
	opEqualK   // B against K
	opIsText   // B against K, a short string
	opSame     // B against C, as x-lang's eq? does
	opSameK    // B against K
	opIsNil    // whether B is null
	opIsPair   // whether B is a pair
	opIsKind   // whether B is of the kind count
	opNot      // whether B is false or null
	opHasValue // whether the selection B has a match that is not null
	opExists   // whether the selection B has a match

	// Lists and vectors.
	opFirst      // A := the first of the pair B
	opRest       // A := its rest
	opSplit      // A := the first of the pair B; B := its rest; skip the next instruction, which would do that
	opLoopSplit  // opIsPair, whose jump leads to an opSplit of B
	opItem       // A := element number count of the list B
	opCons       // A := a pair of B and C
	opLookup     // A := the value of the symbol C in the association list B; if mask is set, whether it has one
	opLookupK    // the same for K
	opElement    // A := element B of the vector C
	opSetElement // element B of the vector in the register count := C; A := that vector
	opAppend     // A := the vector B, with C added, which must be a leaf if mask is set
	opPush       // A := the queue B, with C added

	// Nodes.
	opRead      // A := the value of the node B
	opWrite     // the value of the node B := C, which costs fuel
	opChild     // A := B's child named C, or what mask wants of it, and jump; failing that, go on at the distance count
	opChildK    // the same for K
	opChildAt   // the same for the child number aid
	opName      // A := the name of the node B
	opCount     // A := the number of the children B
	opChildren  // A := B's children
	opWalk      // A := an iterator over the children B
	opRefer     // A := a reference to the node B
	opFollow    // A := the node that B refers to
	opPlain     // A := B, a string, or unless mask is set a scalar
	opBuild     // A := the tree of the plan K
	opBuildInto // the same, but the root's children go to the node B, and the step that would move them is skipped

	// Variables.
	opCaptured  // A := captured value number count
	opCallee    // the same, and then the opJumpClosure that follows
	opGetCell   // A := the content of the cell B
	opSetCell   // the content of the cell B := C
	opGetGlobal // A := global number count
	opSetGlobal // global number count := B

	// Jumps.
	opJump          // jump
	opJumpTruth     // jump if the truth of B, a bool or null, is mask
	opJumpXTruth    // the same for any B, by x-lang's rule
	opJumpIs        // jump if whether B is the same as C is mask
	opJumpIsK       // the same for K
	opJumpPresent   // jump if none of the first count registers is Absent
	opJumpNoClosure // jump unless B is a closure
	opJumpClosure   // the same, but for a closure also take the jump that follows
	opJumpUnset     // jump if global number count is null or false
	opNext          // A := the next item of B, which is told C; with none left, jump
	opNextK         // the same for K
	opNextChild     // opNext, where C is A and B is likely to come from opWalk
	opLoopChild     // opLoopNext, likewise
	opLoopNext      // A := the next item of the cursor or queue B, and jump; failing that, go to the opNext before the target

	// Calls. Only opCall and those after it are returned to without the step.
	opSlot        // A := run, called with count arguments at the distance aid, the first from B, and the second from C or if mask is set K
	opReturn      // return B
	opReturnK     // return K
	opReturnIfSet // return B if it is set
	opPassOn      // opMove, and then the opTailCall that follows
	opPass        // opMove, and then the opCall that follows
	opPassKnown   // opMove, and then the opInvoke that follows
	opTailCall    // return B called with count arguments, itself among them, which are in place from C on
	opCall        // A := the same, with the callee's window at C
	opInvoke      // A := callee called with count arguments, which are in place from C on
)

// opcodes describes each opcode.
var opcodes = [...]struct {
	// spelling is for a listing. J is the target, N the count, T what a test does, M its mask, and F the mask as a flag.
	spelling string
	// pure is whether the loop needs no thread for it, and it changes nothing but registers.
	pure bool
}{
	opStep:          {"step", false},
	opMove:          {"move A B", true},
	opLoad:          {"load A K", true},
	opAdd:           {"add A B C", true},
	opAddK:          {"add A B K", true},
	opSubtract:      {"subtract A B C", true},
	opSubtractK:     {"subtract A B K", true},
	opMultiply:      {"multiply A B C", true},
	opMultiplyK:     {"multiply A B K", true},
	opDivide:        {"divide A B C", true},
	opDivideK:       {"divide A B K", true},
	opModulo:        {"modulo A B C", true},
	opModuloK:       {"modulo A B K", true},
	opRaise:         {"add A B N", true},
	opScale:         {"multiply A B K", true},
	opQuotient:      {"divide A B K", true},
	opRemainder:     {"modulo A B K", true},
	opBits:          {"bits A B C", true},
	opExtreme:       {"extreme A B C", true},
	opAbs:           {"abs A B", true},
	opCompare:       {"compare B M C T", true},
	opCompareK:      {"compare B M K T", true},
	opWithin:        {"compare B M K T", true},
	opIsWithin:      {"compare B M K T", true},
	opLess:          {"compare B M C T", true},
	opAtMost:        {"compare B M C T", true},
	opIs:            {"compare B M C T", true},
	opIsNot:         {"compare B M C T", true},
	opEqual:         {"equal B M C T", true},
	opEqualK:        {"equal B M K T", true},
	opIsText:        {"equal B M K T", true},
	opSame:          {"same B M C T", true},
	opSameK:         {"same B M K T", true},
	opIsNil:         {"is-nil B M T", true},
	opIsPair:        {"is-pair B M T", true},
	opIsKind:        {"is-kind B M T", true},
	opNot:           {"not B M T", true},
	opHasValue:      {"has-value B M T", true},
	opExists:        {"exists B M T", true},
	opFirst:         {"first A B", true},
	opRest:          {"rest A B", true},
	opSplit:         {"split A B", true},
	opLoopSplit:     {"loop-split B J", true},
	opItem:          {"item A B N", true},
	opCons:          {"cons A B C", false},
	opLookup:        {"lookup A B C", true},
	opLookupK:       {"lookup A B K", true},
	opElement:       {"element A B C", true},
	opSetElement:    {"set-element A B C", false},
	opAppend:        {"append A B C", false},
	opPush:          {"push A B C", false},
	opRead:          {"read A B", true},
	opWrite:         {"write B C", false},
	opChild:         {"child A B C", true},
	opChildK:        {"child A B K", true},
	opChildAt:       {"child A B K", true},
	opName:          {"name A B", true},
	opCount:         {"count A B", true},
	opChildren:      {"children A B", true},
	opWalk:          {"walk A B", true},
	opRefer:         {"refer A B", true},
	opFollow:        {"follow A B", true},
	opPlain:         {"plain A B", true},
	opBuild:         {"build A K", false},
	opBuildInto:     {"build-into B K", false},
	opCaptured:      {"captured A N", false},
	opCallee:        {"captured A N", false},
	opGetCell:       {"get-cell A B", true},
	opSetCell:       {"set-cell B C", false},
	opGetGlobal:     {"get-global A N", false},
	opSetGlobal:     {"set-global N B", false},
	opJump:          {"jump J", true},
	opJumpTruth:     {"jump-truth B F J", true},
	opJumpXTruth:    {"jump-truth B F J", true},
	opJumpIs:        {"jump-is B C F J", true},
	opJumpIsK:       {"jump-is B K F J", true},
	opJumpPresent:   {"jump-present J", true},
	opJumpNoClosure: {"jump-no-closure B J", true},
	opJumpClosure:   {"jump-no-closure B J", true},
	opJumpUnset:     {"jump-unset N J", false},
	opNext:          {"next A B C J", false},
	opNextK:         {"next A B K J", false},
	opNextChild:     {"next A B C J", false},
	opLoopChild:     {"loop-next A B J", false},
	opLoopNext:      {"loop-next A B J", false},
	opSlot:          {"slot A", false},
	opReturn:        {"return B", true},
	opReturnK:       {"return K", true},
	opReturnIfSet:   {"return-if-set B", true},
	opPassOn:        {"move A B", false},
	opPass:          {"move A B", false},
	opPassKnown:     {"move A B", false},
	opTailCall:      {"tail-call B", false},
	opCall:          {"call A B", false},
	opInvoke:        {"invoke A K", false},
}

// opLast is not used. A case for it spares the loop a range check.
const opLast opcode = 255

// onlyText, as the count of opEqual, leaves anything but two strings to the step.
const onlyText = -1

// The outcomes of a test. One that only asks a question has equal for yes and unequal for no.
const (
	less = 1 << iota
	equal
	greater
	unequal = less | greater
)

// What opChild and its like give of the child.
const (
	wantNode = iota
	wantValue
	wantChildren
)
