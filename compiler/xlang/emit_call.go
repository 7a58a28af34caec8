package xlang

import (
	"cmp"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// simple reports whether the nodes can be evaluated without any effect or failure.
func (e *emitter) simple(nodes []*node) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool {
		return n.kind != constant && (n.kind != read || n.ref.local() == nil)
	})
}

func (e *emitter) call(n *node, dst operand) {
	callee := n.parts[0]
	if callee.kind == closure && callee.scope.function.inlined {
		e.inlined(n, dst)
		return
	}
	if callee.kind == read && callee.ref.local() != nil {
		v := callee.ref.variable
		if f := v.scope.function; f.self == v && v.stores == 1 &&
			(f.inlined || f == e.source && dst == returned && f.takes(len(n.parts)-1)) {
			e.again(n, f)
			return
		}
	}
	switch {
	case callee.kind == closure:
		// A named let's closure comes after the initial values, since it may capture what they define.
		height := len(e.stack)
		e.stack = append(e.stack, 0)
		e.push(n.parts[1:])
		made := e.fresh(callee)
		e.stack[height] = made
		e.invoke(dst, e.pop(height))
	case n.scope == nil, e.unit.procedure(callee) && (callee.kind != read || e.closed(callee.ref)):
		// A call without a scope is not written as one, so it has no operands to hand to an operative.
		e.invoke(dst, e.operands(n, n.parts))
	default:
		e.unknownCall(n, dst)
	}
	e.called = true
}

func (e *emitter) unknownCall(n *node, dst operand) {
	simple := e.simple(n.parts[1:])
	var callee operand
	// The register is overwritten if the first operand turns out to name a method.
	if n.assigns || !simple && !n.selector().IsNil() {
		callee = e.fresh(n.parts[0])
	} else {
		callee = e.operand(n.parts[0])
	}
	e.locate(n)
	if f := e.source; dst == returned && e.likelySelf(n) && small(n.parts[1:], 3) {
		other := e.Label()
		e.Jump(bytecode.JumpUnlessSame, 0, other, callee, f.self.register)
		e.again(n, f)
		e.place(other)
	}
	if simple {
		e.simpleCall(n, callee, dst)
	} else {
		e.testedCall(n, callee, dst)
	}
}

// likelySelf reports whether a call names the variable that its function was defined as, which may have changed since.
func (e *emitter) likelySelf(n *node) bool {
	f, callee := e.source, n.parts[0]
	return callee.kind == read && callee.ref.name.String() == f.name && f.takes(len(n.parts)-1) && !e.scope.open &&
		!f.scope.open && f.self.stores == 1
}

// small reports whether the nodes are only slots called on variables and constants, to that depth. Those can be
// emitted twice.
func small(nodes []*node, depth int) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool {
		return n.kind != constant && n.kind != read && (n.kind != slotCall || depth == 0 || !small(n.parts, depth-1))
	})
}

// closed reports whether nothing that the compiler has not seen can change what a reference means.
func (e *emitter) closed(r *reference) bool { return r.local() != nil || !e.unit.main.scope.open }

func (e *emitter) invoke(dst operand, operands []operand) {
	if dst == returned {
		e.Do(bytecode.TailCall, 0, operands...)
		e.ended = true
	} else {
		e.Emit(bytecode.Call, 0, dst, 0, operands...)
	}
}

// invokeWith calls a callee with operands that start with some that are already evaluated.
func (e *emitter) invokeWith(n *node, dst operand, ready ...operand) {
	height := len(e.stack)
	e.stack = append(e.stack, ready...)
	e.push(n.parts[len(ready):])
	e.locate(n)
	e.invoke(dst, e.pop(height))
}

// simpleCall calls an unknown callee with operands that are small enough to emit twice.
func (e *emitter) simpleCall(n *node, callee, dst operand) {
	usual, other, whole, done := e.Label(), e.Label(), e.Label(), e.Label()
	e.Jump(bytecode.JumpUnlessClosure, 0, other, callee)
	e.leave(usual)
	if e.place(other); len(n.parts) == 2 && n.last().kind == constant && n.last().form.Value.IsLong() {
		element, none := e.computed(Index, callee, e.value(n.last().form.Value)), e.Label()
		e.Jump(bytecode.JumpSame, 0, none, element, e.value(value.Absent()))
		e.deliver(element, dst)
		e.leave(done)
		e.place(none)
	}
	chosen := e.computed(Callee, callee, e.value(n.selector()))
	e.Jump(bytecode.JumpUnless, 0, whole, chosen)
	e.invokeWith(n, dst, chosen)
	e.leave(done)
	e.place(whole)
	e.operate(n, callee, dst)
	e.leave(done)
	e.place(usual)
	e.invokeWith(n, dst, callee)
	e.join(done, dst)
}

// testedCall calls an unknown callee, whose nature decides which operands are evaluated.
func (e *emitter) testedCall(n *node, callee, dst operand) {
	selector := n.selector()
	other, all, others, done := e.Label(), e.Label(), e.Label(), e.Label()
	if e.likelySelf(n) {
		e.Jump(bytecode.JumpSame, 0, all, callee, e.source.self.register)
	}
	e.Jump(bytecode.JumpUnlessClosure, 0, other, callee)
	e.leave(all)
	e.place(other)
	chosen, first := e.computed(Callee, callee, e.value(selector)), e.Register()
	skips := !selector.IsNil() && !e.simple(n.parts[1:2])
	if selector.IsNil() {
		e.Jump(bytecode.JumpIf, 0, all, chosen)
	} else {
		whole, next := e.Label(), all
		e.Jump(bytecode.JumpUnless, 0, whole, chosen)
		if skips {
			e.Jump(bytecode.JumpSame, 0, all, chosen, callee)
			e.Move(first, e.null())
			next = others
		}
		e.Move(callee, chosen)
		e.leave(next)
		e.place(whole)
	}
	e.operate(n, callee, dst)
	e.leave(done)
	if e.place(all); skips {
		e.into(n.parts[1], first)
		e.place(others)
		e.invokeWith(n, dst, callee, first)
	} else {
		e.invokeWith(n, dst, callee)
	}
	e.join(done, dst)
}

// maxSnapshot is the most variables that a closed scope shows to an operative that it did not expect.
const maxSnapshot = 24

// operate leaves a call to the runtime, with its operands as written.
func (e *emitter) operate(n *node, callee, dst operand) {
	env := e.value(value.Bool(false))
	if e.scope.open {
		env = e.environment()
	} else if e.unit.shared() && len(e.source.captures)+len(e.visible) <= maxSnapshot {
		env = e.snapshot(e.visible)
	}
	e.locate(n)
	e.intrinsic(Operate, dst, callee, e.datum(n.form), env)
	e.called = true
}

// snapshot returns an environment that shows the variables that the function has captured, and some of its own.
func (e *emitter) snapshot(own []*variable) operand {
	variables := slices.Concat(e.source.captures, own)
	slices.SortStableFunc(variables, func(a, b *variable) int { return cmp.Compare(a.scope.depth, b.scope.depth) })
	var names []value.Value
	operands := []operand{e.environment(), 0}
	for _, v := range variables {
		for _, name := range [...]*name{v.alias, v.name} {
			if name != nil {
				names, operands = append(names, name.symbol), append(operands, e.storage(v))
			}
		}
	}
	operands[1] = e.value(value.List(names, value.Nil))
	return e.computed(Snapshot, operands...)
}

func (e *emitter) inlined(n *node, dst operand) {
	callee := n.parts[0]
	f := callee.scope.function
	e.mark(callee.slot)
	f.self.name, f.self.given = nil, false
	for i, v := range f.params[1:] {
		v.incoming = e.fresh(n.parts[1+i])
	}
	e.startLoop(f, callee.slot)
	e.scoped(f.scope, f.body, dst)
}

// maxLoaded is the most captured values that a function with a loop keeps in registers.
const maxLoaded = 16

func (e *emitter) closure(n *node, dst operand) {
	f := n.scope.function
	inner := &emitter{
		Function: e.builder.Function(cmp.Or(f.name, n.slot), 0), builder: e.builder, unit: e.unit, source: f,
		scope: f.scope.parent, stack: e.stack[len(e.stack):],
	}
	inner.At, inner.Header.Captures = e.At, int32(len(f.captures))
	inner.body(n.slot)
	height := len(e.stack)
	for _, v := range f.captures {
		e.stack = append(e.stack, e.storage(v))
	}
	e.emit(bytecode.Closure, n.slot, dst, inner.Index, e.pop(height)...)
}

func (e *emitter) body(slot string) {
	f := e.source
	for i, v := range f.params {
		if f.variadic && i == len(f.params)-1 {
			v.incoming = e.RestParam()
		} else {
			v.incoming = e.Param()
		}
	}
	if len(f.watch.names) > 0 {
		fresh := e.whileFresh(f.watch)
		var outer []*variable
		if f.self != nil && f.self.alias != nil {
			// The function has not captured the variable that it was defined as.
			f.self.register, outer = f.self.incoming, append(outer, f.self)
		}
		e.intrinsic(Resume, returned, e.datum(f.source), e.frame(f.scope, e.snapshot(outer)))
		e.place(fresh)
	}
	if f.loops && len(f.captures) <= maxLoaded {
		loaded := make([]operand, len(f.captures))
		for i, v := range f.captures {
			loaded[i] = e.storage(v)
		}
		e.loaded = loaded
	}
	e.startLoop(f, slot)
	e.scoped(f.scope, f.body, returned)
	e.Finish()
}
