package vm

import (
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// instr is a linked instruction. It exists only in memory, so it can change freely.
type instr struct {
	op opcode
	// mask is the outcomes for which a test holds.
	mask    uint8
	a, b, c register
	// jump is the distance to the target in bytes, or a number that the opcode describes.
	jump int32
	// fuel is the charge for taking the jump, or for a return or tail call the refund.
	fuel int32
	// step is what to fall back on.
	step int32
	// count is the number of a call's arguments, or the opcode that a test of integers stands for.
	count int32
	k     value.Value
	run   Func
	// aid is worked out from K: for text, its value.Ends.
	aid uint64
	// callee is K, for opInvoke.
	callee *Closure
}

const instrSize = int32(unsafe.Sizeof(instr{}))

// next returns the instruction after in. There is one, since the linker ends each function with a spare.
func (in *instr) next() *instr { return in.at(instrSize) }

// at returns the instruction at a distance that the linker worked out within one function.
func (in *instr) at(distance int32) *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), distance)) }

// register is the distance of a register from the start of its window, in bytes.
type register uint32

func registerAt[I ~int | ~int32](index I) register {
	return register(index) * register(value.ValueSize)
}

// window is the address of the running function's first register. Indexing it needs no check: the verifier bounds the
// operands, the linker adds only registers within Function.window, and no function is entered without that many.
type window struct{ start unsafe.Pointer }

func (t *Thread) window() window { return window{unsafe.Pointer(&t.registers[t.base])} }

func (w window) at(r register) *value.Value { return (*value.Value)(unsafe.Add(w.start, r)) }

// slice returns count registers from r on.
func (w window) slice(r register, count int32) []value.Value { return unsafe.Slice(w.at(r), count) }

// shift returns the window that many bytes further on.
func (w window) shift(distance int32) window { return window{unsafe.Add(w.start, distance)} }

// index returns the place of the window's first register in t.registers.
func (w window) index(t *Thread) int {
	return int(uintptr(w.start)-uintptr(unsafe.Pointer(unsafe.SliceData(t.registers)))) >> 4
}

type opcode uint8

// Below, A, B and C are the registers, and K is the constant. An opcode that ends in K has K in place of C.
//
// A test has a mask. If it has a jump, it takes that when it holds, and otherwise skips the next instruction, which is
// the jump that it was fused with. Without one it stores a bool in A.
const (
	opStep      opcode = iota // fall back on the step
	opMove                    // A := B
	opLoad                    // A := K
	opAdd                     // A := B + C
	opAddK                    //
	opSubtract                // A := B - C
	opSubtractK               //
	opMultiply                // A := B * C
	opMultiplyK               //
	opDivide                  // A := B / C
	opDivideK                 //
	opModulo                  // A := B % C
	opModuloK                 //
	opRaise                   // opAddK or opSubtractK that adds count, which is positive, to an integer of K's type up to aid
	opLower                   // the same for a negative count, down to aid
	opQuotient                // opDivideK for a K that is a positive int, whose reciprocal is aid
	opRemainder               // the same for opModuloK
	opBits                    // A := B & C, B | C or B ^ C, as mask is FastAnd, FastOr or FastXor
	opCompare                 // test B against C, as numbers
	opCompareK                //
	opLess                    // opCompare with a jump and a particular mask, for the sake of integers
	opLessK
	opAtMost
	opAtMostK
	opIs
	opIsK
	opIsNot
	opIsNotK
	opMore
	opMoreK
	opAtLeast
	opAtLeastK
	opEqual  // test B against C, as Hyperlambda's eq does
	opEqualK //
	opIsText // test B against K, a string of up to 8 bytes
	opSame   // test B against C, as x-lang's eq? does
	opSameK  //
	opIsNil  // test whether B is null
	opIsPair // test whether B is a pair
	opIsKind // test whether B is of the kind count
	opNot    // test whether B is false or null
	opExists // test whether the selection B has a match
	opFirst  // A := the first of the pair B
	opRest   // A := its rest
	opCons   // A := a pair of B and C
	opPush   // A := the queue B, with C added
	opAppend // A := the vector B, with C added, which must be a leaf if mask is set
	opLookup // A := the value of the symbol C in the association list B, or if mask is set, true
	opLookupK
	opItem       // A := element number count of the list B
	opElement    // A := element B of the vector C
	opSetElement // element B of the vector in the register count := C; A := that vector
	opSlot       // A := run, called with count arguments at the distance jump, the first two from B and C
	opSlotK
	opBuild         // A := the tree of the plan K
	opBuildInto     // the same, but the root's children go to the node B, and the next instruction, which would move them, is skipped
	opNext          // A := the next item of B, which is told C; with none left, jump
	opJump          // jump
	opJumpTruth     // jump if the truth of B, a bool or null, is mask
	opJumpXTruth    // the same for any B, by x-lang's rule
	opJumpIs        // jump if whether B is C, which is no symbol, is mask
	opJumpIsK       //
	opJumpPresent   // jump if none of the first count registers is Absent
	opJumpNoClosure // jump unless B is a closure
	opLoopNext      // A := the next sibling of the cursor B, and jump
	opCaptured      // A := captured value number jump
	opGetCell       // A := the content of the cell B
	opSetCell       // the content of the cell B := C
	opGetGlobal     // A := global number jump
	opJumpUnset     // jump if global number count is null or false
	opSetGlobal     // global number jump := B
	opRead          // A := the value of the node B
	opWrite         // the value of the node B := C, which costs fuel
	opReadChild     // A := the value of B's child named K
	opSelectChild   // A := B's child named K
	opChildren      // A := B's children
	opReturn        // return B
	opReturnIfSet   // return B if it is set
	opTailCall      // return B called with count arguments, itself among them, which are in place from A on
	opCall          // A := the same, with the arguments and the callee's window at the distance jump
	opInvoke        // A := K called with count arguments, which are in place at the distance jump
)

// opMask covers every opcode, which spares the loop a range check.
const opMask opcode = 127

var _ = opMask - opInvoke - 1

// onlyText, as the count of opEqual, leaves anything but two strings to the step.
const onlyText = -1

// The outcomes of a test. One that only asks a question has equal for yes and unequal for no.
const (
	less = 1 << iota
	equal
	greater
	unequal = less | greater
)
