package object

import (
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Function is a procedure that the library has made from other values, as Fn curry does.
type Function struct {
	value.Header
	*Combinator
	Given []value.Value
	// few spares most functions an allocation for Given.
	few [2]value.Value
}

// Combinator is what a Function does.
type Combinator struct {
	// Arity is the number of arguments that Run gets, or bytecode.Many for all that there are.
	Arity int
	Run   func(t *vm.Thread, given, args []value.Value) (value.Value, error)
}

const functionSize = int(unsafe.Sizeof(Function{}))

// Make makes a Function of a copy of given. It is a vm.Func.
func (c *Combinator) Make(t *vm.Thread, given []value.Value) (value.Value, error) {
	if err := t.Alloc(functionSize + len(given)*value.ValueSize); err != nil {
		return value.Nil, err
	}
	f := &Function{Combinator: c}
	f.Given = append(f.few[:0], given...)
	return value.Of(f), nil
}

// Builtin implements Typed.
func (*Function) Builtin() Builtin { return ProcedureType }

// Measure implements value.Object.
func (f *Function) Measure(s *value.Sizer) {
	s.Bytes(functionSize + len(f.Given)*value.ValueSize)
	s.Add(f.Given...)
}

// Call is a vm.Func.
func (f *Function) Call(t *vm.Thread, args []value.Value) (value.Value, error) {
	t.Keep(value.Of(f))
	return f.Run(t, f.Given, Fit(args, max(f.Arity, 0), f.Arity))
}

// Fit makes missing arguments nil, and drops surplus ones.
func Fit(args []value.Value, least, most int) []value.Value {
	if len(args) < least {
		return append(make([]value.Value, 0, least), args...)[:least]
	} else if most != bytecode.Many && len(args) > most {
		return args[:most]
	}
	return args
}
