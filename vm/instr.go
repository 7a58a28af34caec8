package vm

import (
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// instr is a linked instruction. It exists only in memory, so it can change freely.
type instr struct {
	op opcode
	// a, b and c are registers, unless the opcode says otherwise. Being bytes, they index a window without a check.
	a, b, c uint8
	// jump is the distance to the target in bytes. For a call, it is the distance to the callee's registers.
	jump int32
	// fuel is the charge for taking the jump, or for a return or tail call the refund.
	fuel int32
	// step is what to fall back on.
	step int32
	k    value.Value
}

const (
	instrSize  = int32(unsafe.Sizeof(instr{}))
	windowSize = 256
)

// window is the first registers of a function.
type window [windowSize]value.Value

// next returns the instruction after in. There is one, since the linker ends each function with a spare.
func (in *instr) next() *instr { return in.at(instrSize) }

// at returns the instruction at a distance that the linker worked out within one function.
func (in *instr) at(distance int32) *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), distance)) }

// window returns the running function's registers. Thread.reserve keeps a whole window beyond any base in use.
func (t *Thread) window() *window { return (*window)(t.registers[t.base:]) }

// shift returns the window that many registers further on, where the same holds.
func (w *window) shift(registers int32) *window {
	return (*window)(unsafe.Add(unsafe.Pointer(w), int(registers)*value.ValueSize))
}

type opcode uint8

// Below, A, B and C are the registers, and K is the constant. An opcode that ends in K has K in place of C.
//
// A test has a mask in a: the outcomes for which it holds. If it has a jump, it takes that when it holds, and otherwise
// skips the next instruction, which is the jump that it was fused with. Without one it stores a bool in the register
// given by fuel.
const (
	opStep          opcode = iota // fall back on the step
	opMove                        // A := B
	opLoad                        // A := K
	opAdd                         // A := B + C
	opAddK                        //
	opSubtract                    // A := B - C
	opSubtractK                   //
	opMultiply                    // A := B * C
	opMultiplyK                   //
	opDivide                      // A := B / C
	opDivideK                     //
	opModulo                      // A := B % C
	opModuloK                     //
	opBits                        // A := B & C, B | C or B ^ C, as fuel is FastAnd, FastOr or FastXor
	opCompare                     // test B against C, as numbers
	opCompareK                    //
	opEqual                       // test B against C, as Hyperlambda's eq does
	opEqualK                      //
	opSame                        // test B against C, as x-lang's eq? does
	opSameK                       //
	opIsNil                       // test whether B is null
	opIsPair                      // test whether B is a pair
	opNot                         // test whether B is false or null
	opExists                      // test whether the selection B has a match
	opFirst                       // A := the first of the pair B
	opRest                        // A := its rest
	opCons                        // A := a pair of B and C
	opJump                        // jump
	opJumpTruth                   // jump if the truth of B, a bool or null, is a
	opJumpXTruth                  // the same for any B, by x-lang's rule
	opJumpIs                      // jump if whether B is C, which is no symbol, is a
	opJumpIsK                     //
	opJumpNoClosure               // jump unless B is a closure
	opLoopNext                    // A := the next sibling of the cursor B, and jump
	opCaptured                    // A := captured value number jump
	opGetCell                     // A := the content of the cell B
	opSetCell                     // the content of the cell B := C
	opGetGlobal                   // A := global number jump
	opSetGlobal                   // global number jump := B
	opRead                        // A := the value of the node B
	opReadChild                   // A := the value of B's child named K
	opSelectChild                 // A := B's child named K
	opChildren                    // A := B's children
	opReturn                      // return B
	opReturnIfSet                 // return B if it is set
	opTailCall                    // return B called with c arguments, itself among them, which are in place from a on
	opCall                        // A := the same
	opInvoke                      // A := K called with c arguments, which are in place
)

// The outcomes of a test. One that only asks a question has equal for yes and unequal for no.
const (
	less = 1 << iota
	equal
	greater
	unequal = less | greater
)
