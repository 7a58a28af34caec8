package eval

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// operative is what op makes. Its body takes itself, the operands that it names, the rest of them, and the environment.
type operative struct {
	value.Header
	body value.Value
	base *object.Base
}

func (*operative) Builtin() object.Builtin  { return object.OperativeType }
func (o *operative) Measure(s *value.Sizer) { object.MeasureSmall(s, o.body, value.Of(o.base)) }

// wrapped is what wrap makes.
type wrapped struct {
	value.Header
	inner value.Value
	base  *object.Base
}

func (*wrapped) Builtin() object.Builtin  { return object.ProcedureType }
func (w *wrapped) Measure(s *value.Sizer) { object.MeasureSmall(s, w.inner, value.Of(w.base)) }

// placed is an operative on its way to apply, with the environment of that call.
type placed struct {
	value.Header
	callee value.Value
	env    *environment
}

func (p *placed) Measure(s *value.Sizer) { object.MeasureSmall(s, p.callee, value.Of(p.env)) }

// method is a method of a value, to be looked for in the base when it is called.
type method struct {
	value.Header
	receiver, name value.Value
	base           *object.Base
	// skips is whether its first argument stands where the name was written.
	skips bool
}

func (*method) Builtin() object.Builtin { return object.ProcedureType }
func (m *method) Measure(s *value.Sizer) {
	object.MeasureSmall(s, m.receiver, m.name, value.Of(m.base))
}

// isSpecial reports whether a slot takes its operands as written. Only the compiler knows what it does.
func isSpecial(slot *vm.Slot) bool { return slot.Func == nil }

func usesEnvironment(slot *vm.Slot) bool {
	return isSpecial(slot) || slot.Has(bytecode.Builds) && xlang.IsEval(slot.Name)
}

// owner returns the base that a callable belongs to if it uses its caller's environment, and otherwise nil.
func owner(v value.Value) *object.Base {
	switch o := v.Object().(type) {
	case *operative:
		return o.base
	case *wrapped:
		return o.base
	case *object.Primitive:
		if usesEnvironment(o.Slot) {
			return o.Base
		}
	}
	return nil
}

// lend returns what a base gets when it is handed v. An operative of an ancestor becomes the base's own, or the base
// could hand it back as a callback, and so have forms evaluated in the ancestor's environment.
func lend(t *vm.Thread, v value.Value, b *object.Base) (value.Value, error) {
	from := owner(v)
	if p, ok := value.As[*object.Primitive](v); ok && p.Slot.Name == primRefName {
		from = p.Base
	}
	if from == nil || from == b || reach(t, from, b, errForeignOperative) != nil {
		return v, t.Halted()
	}
	switch o := v.Object().(type) {
	case *operative:
		return object.Made(t, &operative{body: o.body, base: b})
	case *wrapped:
		return object.Made(t, &wrapped{inner: o.inner, base: b})
	}
	primitive := v.Object().(*object.Primitive)
	return value.Of(b.Primitive(primitive.Slot, primitive.Kind)), nil
}

// isOperative reports whether a call of v needs more than its evaluated operands.
func isOperative(v value.Value) bool { return owner(v) != nil }

// takesForms reports whether v gets its operands as written.
func takesForms(v value.Value) bool {
	switch o := v.Object().(type) {
	case *operative:
		return true
	case *object.Primitive:
		return isSpecial(o.Slot)
	}
	return false
}

var errForeignOperative = errors.New("an operative of another base cannot be given this base's environment")

// admit checks that a callable may have an environment: that of its own base, or of a descendant.
func admit(t *vm.Thread, callee value.Value, env *environment) error {
	return reach(t, owner(callee), env.base, errForeignOperative)
}

// operateOn calls something that takesForms.
func operateOn(t *vm.Thread, callee, operands value.Value, env *environment) (value.Value, error) {
	if err := admit(t, callee, env); err != nil {
		return value.Nil, err
	}
	o, ok := value.As[*operative](callee)
	if !ok {
		return env.run(t, callee.Object().(*object.Primitive).Slot.Name, operands)
	}
	named := int(vm.AsClosure(o.body).Function().Portable.Params) - 3
	if err := t.Spend(max(named, 0)); err != nil {
		return value.Nil, err
	}
	args := make([]value.Value, 0, 8)
	for range named {
		if p := operands.Pair(); p != nil {
			args, operands = append(args, p.First), p.Rest
		} else {
			args, operands = append(args, value.Nil), value.Nil
		}
	}
	return t.TailCall(o.body, append(args, operands, value.Of(env))...)
}
