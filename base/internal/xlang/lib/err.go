package lib

import (
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareErr(c *catalogue) {
	type arguments = []value.Value
	part := func(get func(e *object.Err, args arguments) value.Value) vm.Func {
		return func(_ *vm.Thread, args arguments) (value.Value, error) {
			if e, ok := value.As[*object.Err](args[0]); ok {
				return get(e, args), nil
			}
			return value.Nil, &fault{"type", "not an Err"}
		}
	}
	c.add("Err",
		row{"make", "kind:symbol message:string data", "Makes an error object.", errMake},
		row{"raise", "kind:symbol message:string data", "Makes an error object and raises it.", errRaise},
		row{"err?", "x", "Tests for an error object.", test(is[*object.Err])},
		row{"kind-of", "x", "Gives an error object's kind, and user for anything else.", pure(kindOf)},
		row{"kind", "e", "Gives the kind.", part(func(e *object.Err, _ arguments) value.Value { return e.Kind })},
		row{"msg", "e", "Gives the message.", part(func(e *object.Err, _ arguments) value.Value { return e.Message })},
		row{"data", "e", "Gives the data.", part(func(e *object.Err, _ arguments) value.Value { return e.Data })},
		row{"kind?", "e kind", "Tests the kind.", part(func(e *object.Err, args arguments) value.Value {
			return value.Bool(value.Same(e.Kind, args[1]))
		})},
	)
}

func is[T value.Object](v value.Value) bool {
	_, ok := value.As[T](v)
	return ok
}

func errMake(t *vm.Thread, args []value.Value) (value.Value, error) {
	return object.Made(t, &object.Err{Kind: args[0], Message: args[1], Data: args[2]})
}

func errRaise(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Nil, object.RaiseErr(args[0], args[1], args[2])
}

func kindOf(args []value.Value) value.Value {
	if e, ok := value.As[*object.Err](args[0]); ok {
		return e.Kind
	}
	return value.Symbol("user")
}
