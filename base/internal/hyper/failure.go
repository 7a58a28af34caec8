package hyper

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/slots/validators"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// Thrown is the failure of throw.
type Thrown struct {
	Message string
	Status  int
	Public  bool
	// Field is text or null.
	Field value.Value
}

func (e *Thrown) Error() string { return e.Message }

// The status of a failure that was given none, and that of a validator's.
const defaultStatus, refusalStatus = 500, 400

// asThrown returns the details of a failure that throw or a validator has raised, and nil for any other.
func asThrown(err error) *Thrown {
	if placed, ok := err.(*vm.Error); ok { //nolint:errorlint // the common case, without a search
		err = placed.Err
	}
	if thrown, ok := err.(*Thrown); ok { //nolint:errorlint // likewise
		return thrown
	}
	if refusal, ok := errors.AsType[*validators.Refusal](err); ok {
		return &Thrown{refusal.Message, refusalStatus, true, value.String(refusal.Field)}
	}
	thrown, _ := errors.AsType[*Thrown](err)
	return thrown
}

func failureSlots() []vm.Slot {
	return []vm.Slot{
		pure(signature{
			Name: "throw", Subject: bytecode.Resolved, Children: bytecode.Named, Names: "status public field",
			Result: bytecode.KeepsValue,
		}, throw, "Fails, with its value as the message."),
		control("try", bytecode.Catches, try, "; statements",
			"Runs its children. A .catch after it runs if they fail, and a .finally in any case."),
	}
}

func throw(t *vm.Thread, args []value.Value) (_ value.Value, err error) {
	message, status, public, field := args[0].OrNil(), args[1], args[2], args[3].OrNil()
	thrown := &Thrown{Message: "[no-message]", Status: defaultStatus, Public: value.Truth(public)}
	if !message.IsNil() {
		thrown.Message, err = text.Of(&t.Meter, message)
	}
	if err == nil && !status.IsAbsent() {
		if err = t.Spend(len(status.Str())); err == nil {
			thrown.Status, err = value.AsInt(status)
		}
	}
	if err == nil && !field.IsNil() {
		thrown.Field, err = text.Result(text.Of(&t.Meter, field))
	}
	if err != nil {
		return value.Nil, err
	}
	return value.Nil, thrown
}

// failure is an error that a script has in hand.
type failure struct {
	value.Header
	Thrown
	kind string
	err  error
}

// failureSize stands for an error with its stack. Charging it also pays for the unwinding.
const failureSize = 1024

// Measure implements value.Object.
func (f *failure) Measure(s *value.Sizer) {
	s.Bytes(failureSize)
	s.Text(f.Message)
	s.Add(f.Field)
}

func caught(t *vm.Thread, err error) (value.Value, error) {
	f, size := &failure{kind: "thrown", err: err}, failureSize
	if thrown := asThrown(err); thrown != nil {
		f.Thrown = *thrown
	} else {
		f.Thrown, f.kind = Thrown{Message: err.Error(), Status: defaultStatus}, "failure"
		size += len(f.Message)
	}
	return value.Of(f), t.Alloc(size)
}

// field returns the value of the child of a .catch's .arguments that has that place in shape.FailureFields.
func (f *failure) field(index int64) value.Value {
	switch index {
	case 0:
		return value.String(f.Message)
	case 1:
		return value.String(f.kind)
	case 2:
		return value.Int(int32(f.Status))
	case 3:
		return value.Bool(f.Public)
	}
	return f.Field.OrNil()
}

func failureField(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if f, ok := value.As[*failure](args[0]); ok {
		return f.field(args[1].Int64()), nil
	}
	return value.Nil, errOperand
}

// describeFailure returns the .arguments of a .catch.
func describeFailure(t *vm.Thread, args []value.Value) (value.Value, error) {
	const nodes = 1 + len(shape.FailureFields)
	f, ok := value.As[*failure](args[0])
	if !ok {
		return value.Nil, errOperand
	}
	if err := t.Alloc(nodes * value.NodeSize); err != nil {
		return value.Nil, err
	}
	slab := value.NewSlab(nodes)
	arguments := slab.Node(nil, shape.Arguments, value.Nil)
	for i, name := range &shape.FailureFields {
		slab.Node(arguments, name, f.field(int64(i)))
	}
	return value.Match(arguments), nil
}

func rethrow(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if f, ok := value.As[*failure](args[0]); ok {
		return value.Nil, f.err
	}
	return value.Nil, errOperand
}

func try(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	defer func(outer bool) { s.trying = outer }(s.trying)
	s.trying = true
	err := s.run(t, n)
	if t.Halted() != nil {
		return t.Halted()
	}
	catch, finally := shape.Handlers(n)
	if err != nil && catch != nil {
		err = s.catch(t, catch, err)
	}
	if finally == nil || t.Halted() != nil {
		return err
	}
	return s.finally(t, finally, err)
}

func (s *state) catch(t *vm.Thread, handler *value.Node, cause error) error {
	// A return that the failure cut short is forgotten.
	s.result = value.Nil
	f, err := caught(t, cause)
	if err == nil {
		f, err = describeFailure(t, []value.Value{f})
	}
	if err != nil {
		return err
	}
	handler.InsertBefore(f.Match(), handler.First())
	return s.run(t, handler)
}

// finally runs a handler while the result, and the failure if there is one, wait.
func (s *state) finally(t *vm.Thread, handler *value.Node, pending error) error {
	if pending != nil {
		f, err := caught(t, pending)
		if err != nil {
			return err
		}
		t.Keep(f)
	}
	result := s.result
	t.Keep(result)
	s.result = value.Nil
	if err := s.run(t, handler); err != nil {
		return err
	}
	if !s.result.IsSet() {
		s.result = result
	}
	return pending
}
