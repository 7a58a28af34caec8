package base

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Handlers are the Go functions of a custom type. Any may be nil. Each is converted as for [Bind], and an instance
// arrives as its data, unless the parameter is a [Value].
type Handlers struct {
	// Write and Display take an instance and return its text. Without Display, Write serves for both.
	Write, Display any
	// Call takes an instance and the arguments that it was called with.
	Call any
	// Ops has functions of two operands for + - * / % < and =.
	Ops map[string]any
}

// Type is a custom type of an x-lang session.
type Type struct {
	session *Session
	of      *object.Type
}

// DefineType registers a type in an x-lang session. Scripts get instances from Go functions that call [Type.New].
func (s *Session) DefineType(name string, handlers Handlers) (*Type, error) {
	y := &Type{session: s}
	_, err := s.inBase(func(root *object.Base) (Value, error) {
		list, err := s.handlerList(name, handlers)
		if err == nil {
			_, err = s.library("Base.make-type", value.Of(root), value.String(name), list)
		}
		if err == nil {
			y.of = root.CustomTypes()[len(root.CustomTypes())-1]
		}
		return value.Nil, err
	})
	if err != nil {
		return nil, err
	}
	return y, nil
}

// handlerList returns the association list that Type make takes.
func (s *Session) handlerList(typeName string, handlers Handlers) (Value, error) {
	var list, ops Value
	var failure error
	add := func(list *Value, key string, handler any, prints bool) {
		if reflect.ValueOf(handler).Kind() != reflect.Func {
			if handler != nil {
				failure = fmt.Errorf("the %s handler of %s is not a function", key, typeName)
			}
			return
		}
		f, _, err := bindFunction(key+" of "+typeName, XLang, handler)
		if failure = errors.Join(failure, err); prints {
			f = printing(f)
		}
		*list = value.Cons(value.Cons(value.Symbol(key), s.procedure(f)), *list)
	}
	add(&list, "write", handlers.Write, true)
	add(&list, "display", handlers.Display, true)
	add(&list, "call", handlers.Call, false)
	for _, operator := range slices.Sorted(maps.Keys(handlers.Ops)) {
		if !slices.Contains([]string{"+", "-", "*", "/", "%", "<", "="}, operator) {
			return value.Nil, fmt.Errorf("a type cannot handle the operator %q", operator)
		}
		add(&ops, operator, handlers.Ops[operator], false)
	}
	return value.Cons(value.Cons(value.Symbol("ops"), ops), list), failure
}

// printing makes a handler that prints what f returns.
func printing(f vm.Func) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		text, err := f(t, args)
		if err != nil {
			return value.Nil, err
		}
		return value.Nil, object.PrintText(t, text.Str())
	}
}

// Types returns the custom types of an x-lang session, from scripts and from Go, oldest first.
func (s *Session) Types() []*Type {
	var types []*Type
	if s.language == XLang {
		for _, y := range object.Root(s.thread).CustomTypes() {
			types = append(types, &Type{s, y})
		}
	}
	return types
}

// Name returns the name of the type.
func (y *Type) Name() string { return y.of.Handle.Name }

// New makes an instance that holds the data, which is converted as the input of a run is.
func (y *Type) New(data any) (Value, error) {
	s := y.session
	made, err := s.inBase(func(*object.Base) (Value, error) {
		v, err := govalue.Encode(&s.thread.Meter, XLang, data)
		if err != nil {
			return value.Nil, err
		}
		return value.Of(&object.Instance{Type: y.of, Data: v}), s.thread.Alloc(object.Size)
	})
	return made.value, err
}

// Fields returns the names that [Type.Cell] takes.
func (y *Type) Fields() []string { return y.session.fields("Type.fields") }

// Cell returns a piece of the type's live state, as Type cell does.
func (y *Type) Cell(field string) (Result, error) {
	return y.session.inBase(func(*object.Base) (Value, error) {
		return y.session.library("Type.cell", value.Of(y.of), value.Symbol(field))
	})
}
