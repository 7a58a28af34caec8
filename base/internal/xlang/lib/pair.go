package lib

import (
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declarePairs(c *catalogue) {
	c.fast(vm.FastCons, row{"pair", "first rest", "Makes a pair.", pair})
	c.fast(vm.FastFirst, row{"first", "pair", "Gives a pair's first part, or a custom instance's data.", first})
	c.fast(vm.FastRest, row{"rest", "pair", "Gives a pair's second part.", rest})
	c.fast(vm.FastNot, row{"not", "x", "Tests for nil or #f.", test(isFalse)})
	c.fast(vm.FastIsNil, row{"null?", "x", "Tests for nil.", test(value.Value.IsNil)})
	c.fast(vm.FastIsPair, row{"pair?", "x", "Tests for a pair.", isKind(value.KindPair)})
	c.fast(vm.FastSame, row{"eq?", "a b", "Tests for one object, or integers or characters of one value.", pure(eq)})
	c.fast(vm.FastSame, row{"same?", "a b", "Tests for one object.", pure(same)})
	c.fast(vm.FastEqual, row{"equal?", "a b", "Compares numbers, strings, lists and vectors by content.", isEqual})
	c.fast(vm.FastIsAtom, row{"atom?", "x", "Tests for anything but a pair.", test(isAtom)})
	c.fast(vm.FastIsString, row{"str?", "x", "Tests for a string.", isKind(value.KindString)})
	c.fast(vm.FastIsSymbol, row{"symbol?", "x", "Tests for a symbol.", isKind(value.KindSymbol)})
	c.add("",
		row{"list", "x…", "Makes a list.", list},
		row{"char?", "x", "Tests for a character.", isKind(value.KindChar)},
		row{"boolean?", "x", "Tests for #t or #f.", isKind(value.KindBool)},
		row{"number?", "x", "Tests for an integer or a float.", test(object.IsNumber)},
		row{"procedure?", "x", "Tests for a closure, a wrapped callable or a primitive.", test(isProcedure)},
		row{"operative?", "x", "Tests for an operative.", test(isOperative)},
	)
}

func pair(t *vm.Thread, args []value.Value) (value.Value, error) { return cons(t, args[0], args[1]) }

func list(t *vm.Thread, args []value.Value) (value.Value, error) { return listOf(t, args...) }

func first(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if part, _, ok := object.Parts(args[0]); ok {
		return part, nil
	}
	if instance, ok := value.As[*object.Instance](args[0]); ok {
		return instance.Data, nil
	}
	return value.Nil, errNotPair.in("first")
}

func rest(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if _, part, ok := object.Parts(args[0]); ok {
		return part, nil
	}
	return value.Nil, errNotPair.in("rest")
}

func eq(args []value.Value) value.Value   { return value.Bool(object.Eq(args[0], args[1])) }
func same(args []value.Value) value.Value { return value.Bool(value.Same(args[0], args[1])) }

func isAtom(v value.Value) bool      { return v.Pair() == nil }
func isFalse(v value.Value) bool     { return !object.Truth(v) }
func isOperative(v value.Value) bool { return object.Is(v, object.OperativeType) }

func isProcedure(v value.Value) bool {
	return object.Is(v, object.ProcedureType) || object.Is(v, object.PrimitiveType)
}
