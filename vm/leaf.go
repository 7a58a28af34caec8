package vm

import (
	"errors"
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// A small rule costs less to run than a Thread does to set up. But the loop needs no thread for instructions that only
// compute on registers, and code that has done nothing else can be abandoned and run again in the usual way.

// Registers is room for the arguments of a leaf, and for its work.
type Registers [20]value.Value

// isLeaf reports whether f, whose scratch registers start there, runs straight through without needing a thread.
func (f *Function) isLeaf(scratch int) bool {
	for i := range f.code[:len(f.code)-1] {
		if in := &f.code[i]; !opcodes[in.op].pure || in.target != nil && in.target.step < in.step {
			return false
		}
	}
	return f.params >= 0 && scratch+scratchRegisters <= len(Registers{}) && f.cost+reentryCost <= leafFuel
}

// IsLeaf reports whether RunLeaf may be tried.
func (p *Program) IsLeaf() bool { return p.leaf }

// RunLeaf tries to run a program without a thread, on the arguments at the start of registers. If it reports false it
// has done nothing but spoil the registers. Otherwise the result and the fuel are those that a thread would give.
func (p *Program) RunLeaf(registers *Registers) (result value.Value, fuel int64, done bool) {
	if !p.leaf {
		return value.Nil, 0, false
	}
	f := &p.Functions[0]
	// Only instructions that need a thread let the window escape. Hiding its address lets it stay on the caller's stack.
	address := uintptr(unsafe.Pointer(registers))
	result, left, err := run(nil, f.entry, *(*window)(unsafe.Pointer(&address)), leafFuel-f.cost-reentryCost)
	return result, leafFuel - left, err == nil
}

var errNeedsThread = errors.New("the leaf needs a thread")

// leafFuel is the most that a leaf can spend. A host with a lower limit has no leaves.
const leafFuel = 4096
