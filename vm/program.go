package vm

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
)

// Program is a linked program. It is immutable, and any number of threads may run it at once.
type Program struct {
	Portable *bytecode.Program
	// Vocabulary is what the program was verified against.
	Vocabulary *capcheck.Vocabulary
	// Functions match those of Portable.
	Functions []Function
	// Slots has the implementation of each capability that an instruction carries, and nil for any other.
	Slots []*Slot

	runtime Runtime
	// applicative is runtime, if it is one.
	applicative Applicative
	leaf        bool
}

// Function is a linked function.
type Function struct {
	// The loop needs these for a call.
	entry *instr
	// cost is the fuel for all the instructions.
	cost int64
	// params is the number of arguments with which the loop may enter the function unaided, or -1.
	params int32
	// window is the number of registers, including those for the arguments of calls.
	window int32

	Program  *Program
	Portable *bytecode.Function
	// Statements are the slots that a General function calls, in order.
	Statements []*Slot

	code  []instr
	steps []step
	// unset are the registers that may be read before they are written, and so are cleared on entry.
	unset registerSet
	// handlers has, for each step, the index of the Try that guards it, counting from 1. It is nil without any Try.
	handlers []int32
	// bare is the function as a closure that captures nothing and has no realm.
	bare Closure
}

// Size returns roughly the bytes that p occupies, for those who keep programs that are made at run time.
func (p *Program) Size() int {
	const perProgram, perFunction, perStep, perConstant = 512, 320, 192, 64
	size := perProgram + len(p.Portable.Source) + len(p.Portable.Constants)*perConstant
	for i := range p.Functions {
		size += perFunction + len(p.Functions[i].steps)*perStep
	}
	return size
}

// Closure is a function together with the values that it captured.
type Closure struct {
	// The Header comes first, so that its address is the closure's.
	value.Header
	function *Function
	instance *instance
	captured []value.Value
}

// instance is a program in one realm.
type instance struct {
	value.Header
	program *Program
	realm   Realm
	globals []*value.Cell
}

// Measure implements value.Object.
func (i *instance) Measure(s *value.Sizer) {
	s.Bytes(i.program.Size())
	s.Add(i.program.Portable.Constants...)
	s.Add(value.Of(i.realm))
	for _, cell := range i.globals {
		s.Add(value.OfCell(cell))
	}
}

const closureSize = 64

// Measure implements value.Object.
func (c *Closure) Measure(s *value.Sizer) {
	s.Bytes(closureSize + len(c.captured)*value.ValueSize)
	s.Add(c.captured...)
	if c.instance != nil {
		s.Add(value.Of(c.instance))
	}
}

// Value returns c, which may be nil, as a value.
func (c *Closure) Value() value.Value {
	if c == nil {
		return value.Nil
	}
	return value.OfKind(value.KindClosure, c)
}

// AsClosure returns the closure that v holds, or nil.
func AsClosure(v value.Value) *Closure { return (*Closure)(v.Address(value.KindClosure)) }

// Function returns the closure's code.
func (c *Closure) Function() *Function { return c.function }

// Realm returns the realm in which the closure was made, or nil.
func (c *Closure) Realm() Realm {
	if c.instance == nil {
		return nil
	}
	return c.instance.realm
}

// newClosure makes a closure with room for its captured values, in one allocation if they are few.
func newClosure(f *Function, in *instance, captures int) *Closure {
	var c *Closure
	switch {
	case captures == 0:
		c = new(Closure)
	case captures <= 2:
		both := new(struct {
			Closure
			values [2]value.Value
		})
		c, both.captured = &both.Closure, both.values[:captures]
	default:
		c = &Closure{captured: make([]value.Value, captures)}
	}
	c.function, c.instance = f, in
	return c
}
