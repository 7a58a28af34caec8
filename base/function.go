package base

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
)

// bindFunction returns the implementation of a slot that calls f, and whether its result is always a scalar.
func bindFunction(name string, language Language, f any) (implementation vm.Func, scalar bool, err error) {
	if reflect.ValueOf(f).IsNil() {
		return nil, false, errors.New("the function is nil")
	}
	if low, ok := f.(Func); ok {
		if language == Hyperlambda {
			low = scalarsOnly(name, low)
		}
		return guarded(name, low), true, nil
	}
	general, err := newFunction(name, language, reflect.ValueOf(f))
	if err != nil {
		return nil, false, err
	}
	return guarded(name, direct(f, general.call)), general.result == nil || govalue.IsScalar(general.result), nil
}

// scalarsOnly keeps f from giving Hyperlambda a way into any tree.
func scalarsOnly(name string, f Func) Func {
	return func(call Call, args []Value) (Value, error) {
		v, err := f(call, args)
		if err == nil && v.Kind() > value.KindGUID {
			return value.Nil, fmt.Errorf("%s returned %s, and not a scalar", name, value.Describe(v))
		}
		return v, err
	}
}

// function calls a Go function of any signature, by reflection.
type function struct {
	signature
	name     string
	language Language
	f        reflect.Value
	// holds is whether f is given a way back into the run: a context or a callback.
	holds bool
}

// signature is a function type as scripts see it.
type signature struct {
	takesContext, variadic, fails bool
	// params come after the context. If the function is variadic, the last is the type of each surplus argument.
	params []reflect.Type
	// result is nil if there is none but an error.
	result reflect.Type
}

func signatureOf(t reflect.Type) (signature, error) {
	s := signature{variadic: t.IsVariadic(), fails: t.NumOut() > 0 && t.Out(t.NumOut()-1) == errorType}
	for i := range t.NumIn() {
		switch param := t.In(i); {
		case i == 0 && param == contextType:
			s.takesContext = true
		case s.variadic && i == t.NumIn()-1:
			s.params = append(s.params, param.Elem())
		default:
			s.params = append(s.params, param)
		}
	}
	switch {
	case t.NumOut() > 2 || t.NumOut() == 2 && !s.fails:
		return s, fmt.Errorf("a %s returns more than a result and an error", t)
	case t.NumOut() == 2 || t.NumOut() == 1 && !s.fails:
		s.result = t.Out(0)
	}
	return s, nil
}

func newFunction(name string, language Language, f reflect.Value) (*function, error) {
	s, err := signatureOf(f.Type())
	if err != nil {
		return nil, err
	}
	holds := s.takesContext
	for _, param := range s.params {
		if param.Kind() == reflect.Func {
			holds = true
			if c, err := signatureOf(param); err != nil || !c.fails || c.variadic || c.takesContext {
				return nil, fmt.Errorf("a callback must have fixed parameters and return an error last, unlike a %s", param)
			}
		} else if !convertible(param) || param.Kind() == reflect.Interface && param.NumMethod() > 0 {
			return nil, fmt.Errorf("no script can pass a %s", param)
		}
	}
	if s.result != nil && !convertible(s.result) {
		return nil, fmt.Errorf("no script can be given a %s", s.result)
	}
	return &function{s, name, language, f, holds}, nil
}

func convertible(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		return false
	}
	return true
}

// reflectionCost is the fuel for a call by reflection.
const reflectionCost = 100

func (f *function) call(call Call, args []Value) (Value, error) {
	t := call.thread
	if err := f.checkCount(len(args)); err != nil {
		return value.Nil, err
	}
	if err := t.Spend(reflectionCost); err != nil {
		return value.Nil, err
	}
	var hold *callContext
	if f.holds {
		hold = &callContext{thread: t}
		defer hold.end()
	}
	in := make([]reflect.Value, 0, 8)
	if f.takesContext {
		hold.Context = t.Context()
		in = append(in, reflect.ValueOf(hold))
	}
	for i, arg := range args {
		x, err := f.argument(t, hold, f.params[min(i, len(f.params)-1)], arg)
		if err != nil {
			return value.Nil, fmt.Errorf("argument %d of %s: %w", i+1, f.name, err)
		}
		in = append(in, x)
	}
	out := f.f.Call(in)
	if f.holds {
		hold.end()
		if err := t.Poll(); err != nil {
			return value.Nil, err
		}
	}
	if f.fails && !out[len(out)-1].IsNil() {
		return value.Nil, out[len(out)-1].Interface().(error)
	}
	if f.result == nil {
		return value.Nil, nil
	}
	v, err := govalue.EncodeValue(&t.Meter, f.language, out[0])
	if err != nil {
		return value.Nil, fmt.Errorf("the result of %s: %w", f.name, err)
	}
	return v, t.Alloc(len(v.Str()))
}

func (f *function) checkCount(given int) error {
	wanted, bound := len(f.params), ""
	if f.variadic {
		wanted, bound = wanted-1, "at least "
	}
	switch {
	case given == wanted || given > wanted && f.variadic:
		return nil
	case wanted == 1:
		return fmt.Errorf("%s takes %s1 argument, not %d", f.name, bound, given)
	}
	return fmt.Errorf("%s takes %s%d arguments, not %d", f.name, bound, wanted, given)
}

func (f *function) argument(t *vm.Thread, hold *callContext, param reflect.Type, arg Value) (reflect.Value, error) {
	if param.Kind() != reflect.Func {
		x := reflect.New(param).Elem()
		return x, govalue.Decode(&t.Meter, f.language, arg, x)
	}
	if f.language != XLang || arg.Object() == nil {
		return reflect.Value{}, fmt.Errorf("expected a function but got %s", value.Describe(arg))
	}
	return callback(hold, param, arg), nil
}

// callback returns a Go function of a type that ends in an error, which calls a script's function.
func callback(hold *callContext, t reflect.Type, target Value) reflect.Value {
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		out := make([]reflect.Value, t.NumOut())
		for i := range out {
			out[i] = reflect.New(t.Out(i)).Elem()
		}
		err := hold.lend(func(thread *vm.Thread) error { return callBack(Call{thread}, target, in, out[:len(out)-1]) })
		if err != nil {
			out[len(out)-1].Set(reflect.ValueOf(err))
		}
		return out
	})
}

func callBack(call Call, target Value, in, results []reflect.Value) (err error) {
	meter, args := &call.thread.Meter, make([]Value, len(in))
	if err := meter.Spend(reflectionCost); err != nil {
		return err
	}
	for i, x := range in {
		if args[i], err = govalue.EncodeValue(meter, XLang, x); err != nil {
			return err
		}
	}
	v, err := call.Invoke(target, args...)
	if err != nil || len(results) == 0 {
		return err
	}
	return govalue.Decode(meter, XLang, v, results[0])
}
