package object

import (
	"errors"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Err is an error object, with a kind symbol, a message string and any data.
type Err struct {
	value.Header
	Kind, Message, Data value.Value
}

// Builtin implements Typed.
func (*Err) Builtin() Builtin { return ObjectType }

// Measure implements value.Object.
func (e *Err) Measure(s *value.Sizer) { MeasureSmall(s, e.Kind, e.Message, e.Data) }

// EngineError is what a guard sees of a failure that carries no value: an atom that prints as its message.
type EngineError struct {
	value.Header
	Message string
}

// Builtin implements Typed.
func (*EngineError) Builtin() Builtin { return AtomType }

// Measure implements value.Object.
func (e *EngineError) Measure(s *value.Sizer) { MeasureSmall(s, value.String(e.Message)) }

// Raise returns the failure that gives v to a guard.
func Raise(v value.Value) error { return &vm.Raised{Value: v} }

// RaiseText returns the failure that gives a string to a guard.
func RaiseText(message string) error { return Raise(value.String(message)) }

// RaiseErr returns the failure that gives a new Err to a guard.
func RaiseErr(kind, message, data value.Value) error {
	both := &struct {
		vm.Raised
		err Err
	}{err: Err{Kind: kind, Message: message, Data: data}}
	both.Value = value.Of(&both.err)
	return &both.Raised
}

// Fail is RaiseErr for the library's own errors, whose kinds are type, value and index.
func Fail(kind, message string) error {
	return RaiseErr(value.Symbol(kind), value.String(message), value.Nil)
}

// Caught returns what a guard sees of a failure: the value that was raised, or else an engine error.
func Caught(t *vm.Thread, failure error) (value.Value, error) {
	cause := failure
	if placed, ok := failure.(*vm.Error); ok { //nolint:errorlint // the common case, without a search
		cause = placed.Err
	}
	if raised, ok := errors.AsType[*vm.Raised](cause); ok {
		return raised.Value, t.Alloc(Size)
	}
	message := failure.Error()
	return value.Of(&EngineError{Message: message}), t.Alloc(Size + len(message))
}
