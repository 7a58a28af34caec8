package lib

import (
	"sync"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareReflection(c *catalogue) {
	c.add("Base",
		row{"fields", "", "Lists the fields of a base.", fields(true)},
		row{"cell", "base field", "Gives a field of a base.", baseCell},
	)
	c.add("Type",
		row{"fields", "", "Lists the fields of a type.", fields(false)},
		row{"cell", "type field", "Gives a field of a type.", onType(typeCell)},
	)
	c.add("",
		row{"%cell-int", "n:int", "Gives the integer in a cell.", pure(identity)},
		row{"%reflect-type-name-atom", "type", "Gives a type's handle.",
			checked("%reflect-type-name-atom", parameters{}, onType(handleOf))},
		row{"%reflect-sym->str", "handle-or-symbol", "Gives the name of a handle of any base, or of a symbol.", nameOf},
	)
}

// field is a piece of the state of every base, or of every type.
type field struct {
	name   string
	ofBase func(t *vm.Thread, b *object.Base) (value.Value, error)
	ofType func(y *object.Type) value.Value
}

// layout is all that reflection can reach. Nothing in it leads to a vocabulary, a limit or another base.
var layout = sync.OnceValue(func() []field {
	all := []field{
		{name: "line", ofBase: func(_ *vm.Thread, b *object.Base) (value.Value, error) {
			return value.Of(b.Line()), nil
		}},
		{name: "env-root", ofBase: func(_ *vm.Thread, b *object.Base) (value.Value, error) {
			return object.NewSpine(value.Of(&bindings{base: b}), value.Nil), nil
		}},
		{name: "type-alist", ofBase: func(t *vm.Thread, b *object.Base) (value.Value, error) {
			listing, err := b.Listing(t)
			if err != nil {
				return value.Nil, err
			}
			return value.Of(listing), nil
		}},
		{name: "type-name", ofType: func(y *object.Type) value.Value { return value.Of(y.Handle) }},
		{name: "type-ops", ofType: func(y *object.Type) value.Value { return y.Ops }},
		{name: "type-from", ofType: func(y *object.Type) value.Value { return y.From }},
		{name: "type-to", ofType: func(y *object.Type) value.Value { return y.To }},
	}
	for hook := range object.HookCount {
		name := "type-" + hook.String()
		all = append(all,
			field{name: name + "-stack", ofType: func(y *object.Type) value.Value { return y.Stack(hook) }},
			field{name: name, ofType: func(y *object.Type) value.Value { return y.Handler(hook) }},
		)
	}
	return all
})

// bindings stands for a base's root variables. It is an atom that nothing can look into.
type bindings struct {
	value.Header
	base *object.Base
}

// Measure implements value.Object.
func (b *bindings) Measure(s *value.Sizer) {
	s.Bytes(object.Size)
	s.Add(value.Of(b.base))
}

func fields(ofBase bool) vm.Func {
	return func(t *vm.Thread, _ []value.Value) (value.Value, error) {
		names := make([]value.Value, 0, 2*slab)
		for _, f := range layout() {
			if f.ofBase != nil == ofBase {
				names = append(names, value.Symbol(f.name))
			}
		}
		return listOf(t, names...)
	}
}

func fieldNamed(t *vm.Thread, name value.Value, ofBase bool) (field, error) {
	if err := t.Alloc(2 * object.Size); err != nil {
		return field{}, err
	}
	refusal := "layout-cell-unknown-field"
	for _, f := range layout() {
		if name.IsSymbol() && f.name == name.Str() {
			if f.ofBase != nil == ofBase {
				return f, nil
			}
			refusal = "layout-cell-wrong-root"
		}
	}
	return field{}, object.Raise(value.Cons(value.Symbol(refusal), name))
}

func baseCell(t *vm.Thread, args []value.Value) (value.Value, error) {
	base := object.AsBase(args[0])
	if base == nil {
		return value.Nil, errNotBase
	}
	f, err := fieldNamed(t, args[1], true)
	if err != nil {
		return value.Nil, err
	}
	return f.ofBase(t, base)
}

func typeCell(t *vm.Thread, y *object.Type, args []value.Value) (value.Value, error) {
	f, err := fieldNamed(t, args[0], false)
	if err != nil {
		return value.Nil, err
	}
	return f.ofType(y), nil
}

func nameOf(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if handle, ok := value.As[*object.Handle](args[0]); ok {
		return value.String(handle.Name), nil
	} else if args[0].IsSymbol() {
		return value.String(args[0].Str()), nil
	}
	return value.Nil, object.Fail("type", "%reflect-sym->str: not a handle or a symbol")
}
