package xlang

import (
	"sort"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// usedBetween reports whether a given variable is mentioned after one time and before another.
func (v *variable) usedBetween(after, before int32) bool {
	i := sort.Search(len(v.uses), func(i int) bool { return v.uses[i].at < before })
	return i < len(v.uses) && v.uses[i].at > after
}

// storage returns the register that has a closed variable's value or cell.
func (e *emitter) storage(v *variable) operand {
	index, captured := e.source.captured[v]
	switch {
	case !captured:
		return v.register
	case e.loaded != nil:
		return e.loaded[index]
	}
	register := e.Register()
	e.Emit(bytecode.Captured, 0, register, index)
	return register
}

func (e *emitter) load(v *variable) operand {
	if v.boxed {
		return e.Value(bytecode.GetCell, 0, e.storage(v))
	}
	return e.storage(v)
}

func (e *emitter) store(v *variable, from operand) {
	if v.boxed {
		e.Do(bytecode.SetCell, 0, e.storage(v), from)
	} else {
		e.deliver(from, v.register)
	}
}

// environment returns that of the nearest open scope.
func (e *emitter) environment() operand {
	if env := e.scope.environment(); env != nil {
		return e.storage(env)
	}
	return e.null()
}

// frame makes the environment of a scope whose given variables have arrived.
func (e *emitter) frame(s *scope, parent operand) operand {
	var names []value.Value
	operands := []operand{parent, 0}
	for _, v := range s.variables {
		if v.name == nil {
			continue
		}
		if names = append(names, v.name.symbol); v.given {
			operands = append(operands, v.incoming)
		} else if v.recursive {
			operands = append(operands, e.null())
		}
	}
	operands[1] = e.value(value.List(names, value.Nil))
	return e.computed(Frame, operands...)
}

// bind gives the variables of a closed scope their registers.
func (e *emitter) bind(s *scope) {
	for _, v := range s.variables {
		initial := v.incoming
		switch {
		case v.given:
			v.register = v.incoming
		case !v.boxed && !v.checked:
			v.register = e.Register()
			continue
		case v.recursive:
			initial = e.null()
		default:
			initial = e.value(value.Absent())
		}
		if v.boxed {
			v.register = e.Value(bytecode.NewCell, 0, initial)
		} else if !v.given {
			v.register = e.Value(bytecode.Move, 0, initial)
		}
		e.visible = append(e.visible, v)
	}
}

// scoped evaluates a body in a scope whose given variables have arrived.
func (e *emitter) scoped(s *scope, body *node, dst operand) {
	e.inScope(s, func() { e.into(body, dst) })
}

func (e *emitter) inScope(s *scope, emit func()) {
	outer, visible := e.scope, len(e.visible)
	if s.open {
		s.env.register = e.frame(s, e.environment())
	} else {
		e.bind(s)
	}
	e.scope = s
	emit()
	e.scope, e.visible = outer, e.visible[:visible]
}

func (e *emitter) block(n *node, dst operand) {
	e.mark(n.slot)
	for i, init := range n.parts[:len(n.parts)-1] {
		n.scope.variables[i].incoming = e.fresh(init)
	}
	e.locate(n)
	e.scoped(n.scope, n.last(), dst)
}

func (e *emitter) read(n *node, dst operand) {
	r := n.ref
	if c := e.unit.constantOf(r); c != nil {
		e.deliver(e.datum(c.form), dst)
		return
	} else if len(r.maybe) == 0 || r.maybe[0].scope.open {
		e.readLast(r, dst)
		return
	}
	result, done := e.Register(), e.Label()
	for _, v := range r.maybe {
		if !v.scope.open {
			e.Move(result, e.load(v))
			e.Jump(bytecode.JumpUnlessSame, 0, done, result, e.value(value.Absent()))
		}
	}
	e.readLast(r, result)
	e.place(done)
	e.deliver(result, dst)
}

// readLast reads what a reference means if none of the closed variables that it may mean is defined.
func (e *emitter) readLast(r *reference, dst operand) {
	switch v := r.variable; {
	case v != nil && !v.scope.open && v.boxed:
		e.emit(bytecode.GetCell, "", dst, 0, e.storage(v))
	case v != nil && !v.scope.open:
		e.deliver(e.storage(v), dst)
	case e.unknown(r):
		e.emit(bytecode.SlotValue, r.name.String(), dst, 0)
	case e.global():
		e.emit(bytecode.GetGlobal, "", dst, e.builder.Global(r.name.String()))
	default:
		e.intrinsic(Lookup, dst, e.environment(), e.value(r.name.symbol))
	}
}

// unknown reports whether a name can have no value, so that the verifier is to refuse it as a slot.
func (e *emitter) unknown(r *reference) bool {
	return !e.unit.shared() && !r.name.defined && !r.name.shadows && !r.excused
}

// global reports whether a name that no closed scope has can only be one of the base's own.
func (e *emitter) global() bool { return e.unit.main.scope.open && e.scope.environment() == nil }

func (e *emitter) definition(n *node, dst operand) {
	v := n.ref.variable
	if v.scope.open {
		e.storeByName(n, Define, e.operand(n.parts[0]), dst)
		return
	}
	e.storeLocal(n, v, dst)
	if !v.given && !v.boxed && !v.checked && v.stores == 1 && v.region == v.scope.region {
		e.visible = append(e.visible, v)
	}
}

func (e *emitter) storeLocal(n *node, v *variable, dst operand) {
	e.mark(n.slot)
	stored := v.register
	if v.boxed {
		stored = e.operand(n.parts[0])
		e.store(v, stored)
	} else {
		e.into(n.parts[0], stored)
	}
	e.deliver(stored, dst)
}

func (e *emitter) assignment(n *node, dst operand) {
	r := n.ref
	if v := r.local(); v != nil {
		e.storeLocal(n, v, dst)
		return
	}
	stored, done := e.operand(n.parts[0]), e.Label()
	e.locate(n)
	for _, v := range r.maybe {
		if !v.scope.open {
			undefined := e.Label()
			e.Jump(bytecode.JumpSame, 0, undefined, e.load(v), e.value(value.Absent()))
			e.store(v, stored)
			e.leave(done)
			e.place(undefined)
		}
	}
	if v := r.variable; v != nil && !v.scope.open {
		e.mark(n.slot)
		e.store(v, stored)
	} else {
		e.storeByName(n, Assign, stored, discard)
	}
	e.place(done)
	e.deliver(stored, dst)
}

// storeByName stores in an open scope. The runtime must see it done if it may make a watch stale.
func (e *emitter) storeByName(n *node, how string, stored, dst operand) {
	r, init := n.ref, n.parts[0]
	plain := init.kind == closure || init.kind == constant && e.unit.site == nil ||
		how == Assign && !e.unit.mayBeOperative(init) || init.kind == slotCall && len(init.slot) == 1
	if e.locate(n); e.unknown(r) {
		e.readLast(r, discard)
	}
	if e.global() && plain && n.slot != "" && !r.name.shadows {
		if how == Assign && r.variable == nil {
			e.readLast(r, discard)
		}
		e.Emit(bytecode.SetGlobal, e.capability(n.slot), discard, e.builder.Global(r.name.String()), stored)
	} else {
		e.mark(n.slot)
		e.intrinsic(how, discard, e.environment(), e.value(r.name.symbol), stored)
		e.called = true
	}
	e.deliver(stored, dst)
}
