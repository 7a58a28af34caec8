package eval

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// apply calls a value on arguments that are evaluated already, as the outcome of a slot. The caller's environment is
// env, or if that is nil the root of its base.
func apply(t *vm.Thread, env *environment, callee value.Value, args []value.Value) (value.Value, error) {
	switch o := callee.Object().(type) {
	case *vm.Closure:
		return t.TailCall(callee, args...)
	case *object.Function:
		return o.Call(t, args)
	case *object.Primitive:
		if o.Slot.Name == primRefName {
			if err := reach(t, o.Base, object.Current(t), errForeignCatalogue); err != nil {
				return value.Nil, err
			}
		}
		if !usesEnvironment(o.Slot) {
			return callSlot(t, o.Slot, args)
		}
	case *method:
		if o.skips && len(args) > 0 {
			args = args[1:]
		}
		return callMethod(t, o.base, o.receiver, o.name, args)
	case *placed:
		return apply(t, o.env, o.callee, args)
	case *operative, *wrapped:
	default:
		return applyDatum(t, callee, args)
	}
	if env == nil {
		env = &codeOf(object.Current(t)).root
	}
	return applyOperative(t, env, callee, args)
}

func applyOperative(t *vm.Thread, env *environment, callee value.Value, args []value.Value) (value.Value, error) {
	for w, ok := value.As[*wrapped](callee); ok; w, ok = value.As[*wrapped](callee) {
		if err := errors.Join(t.Spend(4), admit(t, callee, env)); err != nil {
			return value.Nil, err
		}
		callee = w.inner
	}
	switch {
	case !isOperative(callee):
		return t.TailCall(callee, args...)
	case takesForms(callee):
		operands, err := list(t, args, value.Nil)
		if err != nil {
			return value.Nil, err
		}
		return operateOn(t, callee, operands, env)
	}
	if err := admit(t, callee, env); err != nil {
		return value.Nil, err
	} else if len(args) >= 2 {
		return evaluate(t, args)
	}
	return env.evaluate(t, argument(args, 0))
}

func argument(args []value.Value, index int) value.Value {
	if index < len(args) {
		return args[index]
	}
	return value.Nil
}

func list(t *vm.Thread, items []value.Value, tail value.Value) (value.Value, error) {
	if err := t.Alloc(len(items) * value.PairSize); err != nil {
		return value.Nil, err
	}
	return value.List(items, tail), nil
}

// callSlot calls a slot that the caller may use.
func callSlot(t *vm.Thread, slot *vm.Slot, args []value.Value) (value.Value, error) {
	if err := t.Spend(slot.Cost); err != nil {
		return value.Nil, err
	}
	return slot.Func(t, object.Fit(args, slot.Min, slot.Max))
}

// methodCost is the fuel for finding a method.
const methodCost = 40

func callMethod(t *vm.Thread, b *object.Base, v, name value.Value, args []value.Value) (value.Value, error) {
	receiver, ok := object.ReceiverOf(v)
	if !ok || !name.IsSymbol() {
		return value.Nil, object.Fail("type", "call: a method needs a class or an object, and a name")
	}
	if err := t.Spend(methodCost + len(name.Str())/4); err != nil {
		return value.Nil, err
	}
	c, key := codeOf(b), [2]string{receiver.Class, name.Str()}
	slot := c.methods[key]
	if slot == nil {
		var err error
		if slot, err = granted(t, b, key[0]+"."+key[1]); err != nil {
			return value.Nil, err
		} else if slot != nil && c.methods == nil {
			c.methods = map[[2]string]*vm.Slot{key: slot}
		} else if slot != nil {
			c.methods[key] = slot
		}
	}
	if slot == nil || isSpecial(slot) || !receiver.Answers(key[1]) {
		return value.Nil, receiver.NoSuch(key[1])
	}
	switch receiver.Place {
	case object.Front:
		args = append(append(make([]value.Value, 0, len(args)+1), receiver.Self), args...)
	case object.Back:
		args = append(args[:len(args):len(args)], receiver.Self)
	}
	return callSlot(t, slot, args)
}

// applyDatum calls a value that is no procedure. To index a value that one holds takes no grant.
func applyDatum(t *vm.Thread, v value.Value, args []value.Value) (value.Value, error) {
	if handler := object.HandlerOf(t, v, object.OnCall); !handler.IsNil() {
		return t.TailCall(handler, append([]value.Value{v}, args...)...)
	}
	switch v.Kind() {
	case value.KindLong, value.KindDouble, value.KindChar:
		rest, err := list(t, args, value.Nil)
		return value.Cons(v, rest), err
	case value.KindPair:
		if len(args) < 2 {
			return element(t, v, args)
		}
		return callOn(t, "List.sub", args[0], args[1], v)
	case value.KindString:
		switch len(args) {
		case 0:
			return callOn(t, "Str.length", v)
		case 1:
			return callOn(t, "Str.ref", args[0], v)
		}
		return callOn(t, "Str.sub", args[0], args[1], v)
	case value.KindVector:
		if items, i := v.Vector().Items, argument(args, 0); i.IsLong() && i.Bits() < uint64(len(items)) {
			return items[i.Int64()], nil
		}
		return callOn(t, "Vector.ref", argument(args, 0), v)
	case value.KindRegex:
		return callOn(t, "Regex.match", argument(args, 0), v)
	}
	if _, ok := object.ReceiverOf(v); ok {
		return callMethod(t, object.Current(t), v, argument(args, 0), args[min(len(args), 1):])
	}
	return value.Nil, object.Fail("type", "call: not a procedure")
}

func callOn(t *vm.Thread, slot string, args ...value.Value) (value.Value, error) {
	if err := t.Spend(methodCost); err != nil {
		return value.Nil, err
	}
	return callSlot(t, find(t, slot), args)
}

// element gives an element of a list, counting from the end if the index is negative, or nil if there is none.
func element(t *vm.Thread, list value.Value, args []value.Value) (value.Value, error) {
	if len(args) == 0 {
		return value.Nil, nil
	} else if !args[0].IsLong() {
		return value.Nil, object.Fail("type", "call: the index of a list is not an integer")
	}
	index := args[0].Int64()
	for p := list.Pair(); p != nil && args[0].Int64() < 0; p = p.Rest.Pair() {
		if err := t.Spend(2); err != nil {
			return value.Nil, err
		}
		index++
	}
	for p := list.Pair(); p != nil && index >= 0; p, index = p.Rest.Pair(), index-1 {
		if err := t.Spend(2); err != nil || index == 0 {
			return p.First, err
		}
	}
	return value.Nil, nil
}

// convention is how a call treats its operands, which depends on the value of its head.
type convention uint8

const (
	// evaluated operands are all that the callee needs.
	evaluated convention = iota
	// named is evaluated, but for the first operand, which names a method.
	named
	// situated is evaluated, for a callee that needs the environment too.
	situated
	// written operands go to the callee, and handled ones to its call handler.
	written
	handled
	// inert is for a head that cannot be called. The form is its own value.
	inert
)

// conventionOf says how to call head. The selector is the first operand, if that is written as a symbol.
func conventionOf(t *vm.Thread, head, selector value.Value) convention {
	switch head.Object().(type) {
	case *vm.Closure, *object.Function, *method:
		return evaluated
	case *operative, *wrapped, *object.Primitive:
		if !isOperative(head) {
			return evaluated
		} else if takesForms(head) {
			return written
		}
		return situated
	}
	switch handler := object.HandlerOf(t, head, object.OnCall); {
	case takesForms(handler):
		return handled
	case !handler.IsNil(), head.Pair() != nil:
		return evaluated
	}
	if _, ok := object.ReceiverOf(head); !ok {
		return inert
	} else if selector.IsSymbol() {
		return named
	}
	return evaluated
}

func callee(t *vm.Thread, args []value.Value) (value.Value, error) {
	switch conventionOf(t, args[0], args[1]) {
	case evaluated:
		return args[0], nil
	case named:
		return object.Made(t, &method{receiver: args[0], name: args[1], base: object.Current(t), skips: true})
	}
	return value.Nil, nil
}

var errImproperCall = errors.New(xlang.ImproperCall)

// operate carries out a call whose operands have not been compiled.
func operate(t *vm.Thread, args []value.Value) (value.Value, error) {
	head := args[0]
	_, operands, _ := object.Parts(args[1])
	selector, afterSelector, _ := object.Parts(operands)
	how := conventionOf(t, head, selector)
	if how == inert {
		return args[1], nil
	} else if args[2].IsBool() {
		return value.Nil, errNoEnvironment
	}
	env, err := environmentOf(t, args[2])
	if err == nil && env.snapshot {
		err = codeOf(env.base).loosen(t)
	}
	switch {
	case err != nil:
		return value.Nil, err
	case how == written:
		return operateOn(t, head, operands, env)
	case how == handled:
		return operateOn(t, object.HandlerOf(t, head, object.OnCall), value.Cons(head, operands), env)
	case how == named:
		operands = afterSelector
	}
	values, tail, err := spread(t, operands)
	if err == nil && !tail.IsNil() && !object.IsNumber(head) && head.Kind() != value.KindChar {
		err = errImproperCall
	}
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = t.Finish(env.evaluate(t, values[i]))
	}
	switch {
	case err != nil:
		return value.Nil, err
	case how == named:
		return callMethod(t, env.base, head, selector, values)
	case !tail.IsNil():
		rest, err := list(t, values, tail)
		return value.Cons(head, rest), err
	}
	return apply(t, env, head, values)
}

// spread returns the leading values and then the elements of a list, which count as live, and the list's last tail.
func spread(t *vm.Thread, list value.Value, leading ...value.Value) (values []value.Value, tail value.Value, _ error) {
	count := len(leading)
	for tail = list; tail.Pair() != nil; tail = tail.Pair().Rest {
		if err := t.Alloc(value.ValueSize); err != nil {
			return nil, value.Nil, err
		}
		count++
	}
	values = append(make([]value.Value, 0, count), leading...)
	for p := list.Pair(); p != nil; p = p.Rest.Pair() {
		values = append(values, p.First)
	}
	t.Keep(value.OfVector(&value.Vector{Items: values}))
	return values, tail, nil
}
