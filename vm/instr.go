package vm

import (
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// instr is a linked instruction. It exists only in memory, so it can change freely.
type instr struct {
	op opcode
	// mask is the outcomes for which a test holds.
	mask uint8
	// tested is whether the next instruction is an opWithin of the result, or a test that jumps if that is less than C.
	tested  bool
	a, b, c register
	// step is what to fall back on.
	step int32
	// count is a number that the opcode describes.
	count int32
	// fuel is the charge for taking the jump, or for a return or tail call the refund.
	fuel int64
	// target is where the jump leads, or where a call is expected to.
	target *instr
	k      value.Value
	// aid and span are worked out from K. For text, aid is its value.Ends, or its key as a name.
	aid, span uint64
	run       Func
	callee    *Closure
}

const instrSize = int32(unsafe.Sizeof(instr{}))

// next returns the instruction after in. There is one, since the linker ends each function with a spare.
func (in *instr) next() *instr { return in.at(1) }

// skip returns the one after that, for an instruction that has done the work of two.
func (in *instr) skip() *instr { return in.at(2) }

// at returns the instruction at a distance that the linker worked out within one function.
func (in *instr) at(distance int32) *instr {
	return (*instr)(unsafe.Add(unsafe.Pointer(in), distance*instrSize))
}

// register is the distance of a register from the start of its window, in bytes.
type register uint32

func registerAt[I ~int | ~int32](index I) register {
	return register(index) * register(value.ValueSize)
}

// window is the address of the running function's first register. Indexing it needs no check: the verifier bounds the
// operands, the linker adds only registers within Function.window, and no function is entered without that many.
type window struct{ start unsafe.Pointer }

func (t *Thread) window() window {
	return window{unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.registers)), t.base*value.ValueSize)}
}

func (w window) at(r register) *value.Value { return (*value.Value)(unsafe.Add(w.start, r)) }

// store makes x the result of in, and returns the next instruction.
func (w window) store(in *instr, x value.Value) *instr {
	w.at(in.a).Set(x)
	return in.next()
}

// slice returns count registers from r on.
func (w window) slice(r register, count int32) []value.Value { return unsafe.Slice(w.at(r), count) }

// shift returns the window that starts at r, and unshift the one in which w starts at r.
func (w window) shift(r register) window   { return window{unsafe.Add(w.start, r)} }
func (w window) unshift(r register) window { return window{unsafe.Add(w.start, -int(r))} }

// fits reports whether f has room to run in w.
func (w window) fits(t *Thread, f *Function) bool { return w.index(t)+int(f.window) <= t.high }

// index returns the place of the window's first register in t.registers.
func (w window) index(t *Thread) int {
	return int(uintptr(w.start)-uintptr(unsafe.Pointer(unsafe.SliceData(t.registers)))) >> 4
}
