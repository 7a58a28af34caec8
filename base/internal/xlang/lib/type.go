package lib

import (
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareTypes(c *catalogue) {
	c.add("Type",
		row{"of", "x", "Gives the handle of a value's type.", pure(typeOf)},
		row{"name", "x", "Gives the name of a value's type, or of the type of a handle.", typeName},
		row{"?", "x handle", "Tests whether a value has a type.", pure(hasType)},
		row{"by-atom", "handle", "Gives the type of a handle that this base has registered, or nil.", typeByAtom},
		row{"make", "name:string handlers", "Registers a type, and gives its handle.", typeMake},
		row{"make-instance", "handle data", "Makes a value of a custom type.", makeInstance},
		row{"wrap", "handle-or-type", "Makes a Type instance.", typeWrap},
		row{"handle", "type", "Gives a type's handle.", onType(handleOf)},
		row{"raw", "type", "Gives the type that a Type instance wraps.", onType(rawType)},
		row{"push-op", "type operator:symbol f", "Makes f the type's handler of an operator.", onType(pushOperator)},
		row{"pop-write", "type", "Removes the type's current write handler.", onType(popWrite)},
	)
	for hook := range object.HookCount {
		help := "Makes f the type's " + hook.String() + " handler."
		c.add("Type", row{"push-" + hook.String(), "type f", help, onType(push(hook))})
	}
	c.add("Base", row{"make-type", "base name:string handlers", "Registers a type in a base.", baseMakeType})
	c.add("", row{"%set-first!", "instance data", "Replaces a custom instance's data.", setFirst})
}

var (
	errNotType = &fault{"type", "not a type"}
	errNotBase = &fault{"type", "not a base"}
)

func typeOf(args []value.Value) value.Value {
	if args[0].IsNil() {
		return value.Nil
	}
	return value.Of(object.HandleOf(args[0]))
}

func hasType(args []value.Value) value.Value {
	return value.Bool(!args[0].IsNil() && typeOf(args) == args[1])
}

func typeName(t *vm.Thread, args []value.Value) (value.Value, error) {
	handle := object.HandleOf(args[0])
	switch o := args[0].Object().(type) {
	case *object.Type:
		handle = o.Handle
	case *object.Handle:
		if handle = o; !object.Current(t).Registers(o) {
			handle = nil
		}
	}
	if handle == nil {
		return value.Nil, nil
	}
	return value.String(handle.Name), nil
}

func typeByAtom(t *vm.Thread, args []value.Value) (value.Value, error) {
	if handle, ok := value.As[*object.Handle](args[0]); ok {
		if y := object.Current(t).Type(handle); y != nil {
			return value.Of(y), t.Alloc(object.TypeSize)
		}
	}
	return value.Nil, nil
}

func typeMake(t *vm.Thread, args []value.Value) (value.Value, error) {
	return register(t, object.Current(t), args[0].Str(), args[1])
}

func baseMakeType(t *vm.Thread, args []value.Value) (value.Value, error) {
	base := object.AsBase(args[0])
	if base == nil {
		return value.Nil, errNotBase
	}
	return register(t, base, args[1].Str(), args[2])
}

func register(t *vm.Thread, base *object.Base, name string, handlers value.Value) (value.Value, error) {
	var err error
	given := func(key string) (v value.Value) {
		if err == nil {
			v, err = valueOr(t, value.Nil, value.Symbol(key), handlers)
		}
		return v
	}
	var hooks [object.HookCount]value.Value
	for hook := range object.HookCount {
		hooks[hook] = given(hook.String())
	}
	tables := [...]value.Value{given("ops"), given("from"), given("to")}
	for i := 0; i < len(tables) && err == nil; i++ {
		// No entry has this key, so the search tests them all.
		_, err = entryOf(t, value.Absent(), tables[i])
	}
	if err != nil {
		return value.Nil, err
	}
	y, err := base.NewType(t, name)
	if err != nil {
		return value.Nil, err
	}
	y.Ops, y.From, y.To = tables[0], tables[1], tables[2]
	for hook, handler := range hooks {
		if !handler.IsNil() {
			y.Start(object.Hook(hook), handler)
		}
	}
	return value.Of(y.Handle), nil
}

func makeInstance(t *vm.Thread, args []value.Value) (value.Value, error) {
	handle, ok := value.As[*object.Handle](args[0])
	if !ok || handle.Custom() == nil {
		return value.Nil, &fault{"type", "not the handle of a custom type"}
	}
	return object.Made(t, &object.Instance{Type: handle.Custom(), Data: args[1]})
}

func setFirst(_ *vm.Thread, args []value.Value) (value.Value, error) {
	instance, ok := value.As[*object.Instance](args[0])
	if !ok {
		return value.Nil, object.Fail("type", "%set-first!: not an instance of a custom type")
	}
	instance.Data = args[1]
	return args[0], nil
}

// asType returns the type that v is or wraps, or nil.
func asType(v value.Value) *object.Type {
	switch o := v.Object().(type) {
	case *object.Type:
		return o
	case *object.TypeInstance:
		return o.Type
	}
	return nil
}

func typeWrap(t *vm.Thread, args []value.Value) (value.Value, error) {
	v, err := args[0], error(nil)
	if is[*object.Handle](v) {
		v, err = typeByAtom(t, args)
	}
	switch {
	case err != nil:
		return value.Nil, err
	case v.IsNil():
		return value.Nil, object.Raise(value.Symbol("type-wrap-nil"))
	case asType(v) == nil:
		return value.Nil, errNotType
	}
	return object.Made(t, &object.TypeInstance{Type: asType(v)})
}

// typeMethod is a slot whose first argument is a type. It is given the others.
type typeMethod func(t *vm.Thread, y *object.Type, args []value.Value) (value.Value, error)

func onType(method typeMethod) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		y := asType(args[0])
		if y == nil {
			return value.Nil, errNotType
		}
		return method(t, y, args[1:])
	}
}

func handleOf(_ *vm.Thread, y *object.Type, _ []value.Value) (value.Value, error) {
	return value.Of(y.Handle), nil
}

func rawType(_ *vm.Thread, y *object.Type, _ []value.Value) (value.Value, error) {
	return value.Of(y), nil
}

func push(hook object.Hook) typeMethod {
	return func(t *vm.Thread, y *object.Type, args []value.Value) (value.Value, error) {
		if y.Push(hook, args[0]); hook == object.OnWrite || hook == object.OnDisplay {
			return printingStacks(t, y)
		}
		return y.Stack(hook), t.Alloc(2 * object.Size)
	}
}

func popWrite(t *vm.Thread, y *object.Type, _ []value.Value) (value.Value, error) {
	y.Pop(object.OnWrite)
	return printingStacks(t, y)
}

func printingStacks(t *vm.Thread, y *object.Type) (value.Value, error) {
	stacks := object.NewSpine(y.Stack(object.OnWrite), object.NewSpine(y.Stack(object.OnDisplay), value.Nil))
	return stacks, t.Alloc(5 * object.Size)
}

func pushOperator(t *vm.Thread, y *object.Type, args []value.Value) (value.Value, error) {
	y.Ops = value.Cons(value.Cons(args[0], args[1]), y.Ops)
	return y.Ops, t.Alloc(2 * value.PairSize)
}
