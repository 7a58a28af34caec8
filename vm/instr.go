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
	// jump is the distance to the target in bytes. For a call it is the distance to the arguments.
	jump int32
	// fuel is the charge for taking the jump, or for a return or tail call the refund.
	fuel int32
	// step is what to fall back on.
	step int32
	// count is a number that the opcode describes.
	count int32
	k     value.Value
	run   Func
	// aid is worked out from K: for text, its value.Ends.
	aid uint64
	// callee is the function that a call is expected to enter, and entry its first instruction.
	callee *Closure
	entry  *instr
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
