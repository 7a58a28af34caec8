package xlang

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

// jumpIf jumps to a label if the truth of a node is as wanted. One instruction carries the slot, unless that is empty.
func (e *emitter) jumpIf(n *node, wanted bool, to compiler.Label, slot string) {
	at := e.At
	switch {
	case n.kind == constant:
		if v := n.form.Value; wanted == (!v.IsNil() && v != value.Bool(false)) {
			e.mark(n.slot)
			e.Jump(bytecode.Jump, e.capability(slot), to)
			return
		}
		e.mark(slot)
		e.into(n, discard)
	case n.kind == slotCall && n.slot == "not" && len(n.parts) == 1:
		e.mark(slot)
		e.locate(n)
		e.jumpIf(n.parts[0], !wanted, to, n.slot)
	case n.kind == conjunction || n.kind == disjunction:
		e.mark(slot)
		// An operand of this truth settles the whole.
		settling, settled := n.kind == disjunction, to
		if wanted != settling {
			settled = e.Label()
		}
		e.settle(n, settling, settled)
		if e.jumpIf(n.last(), wanted, to, ""); wanted != settling {
			e.place(settled)
		}
	case n.kind == among:
		e.mark(slot)
		hit := e.Label()
		for _, datum := range n.parts[1:] {
			e.Jump(bytecode.JumpSame, 0, hit, e.operand(n.parts[0]), e.operand(datum))
		}
		e.Jump(bytecode.Jump, 0, to)
		e.place(hit)
	case n.kind == sequence:
		e.locate(n)
		last := e.leading(n)
		e.At = at
		e.jumpIf(last, wanted, to, slot)
	case n.kind == checked && !e.scope.open:
		e.jumpIf(n.parts[0], wanted, to, slot)
	default:
		test := e.operand(n)
		e.At = at
		e.Jump(jumpOn(wanted), e.capability(slot), to, test)
	}
}

func jumpOn(truth bool) bytecode.Op {
	if truth {
		return bytecode.JumpIf
	}
	return bytecode.JumpUnless
}

// settle jumps to a label if any operand of an and or an or, but the last, has that truth.
func (e *emitter) settle(n *node, truth bool, to compiler.Label) {
	if e.locate(n); len(n.parts) == 1 {
		e.mark(n.slot)
	}
	for _, part := range n.parts[:len(n.parts)-1] {
		e.locate(n)
		e.jumpIf(part, truth, to, n.slot)
	}
}

func (e *emitter) choice(n *node, dst operand) {
	if len(n.parts) == 1 {
		e.mark(n.slot)
	}
	done, loop := e.Label(), e.scope.function.loop
	for i := 0; i+1 < len(n.parts); i += 2 {
		next, repeated := e.Label(), i == 0 && loop != nil && loop.head == n
		e.locate(n)
		e.jumpIf(n.parts[i], false, next, n.slot)
		if repeated {
			loop.passed, loop.failed, loop.tested = e.Label(), next, true
			e.place(loop.passed)
		}
		if e.into(n.parts[i+1], dst); i+3 < len(n.parts) || !e.needsNoCode(n.last(), dst) {
			e.leave(done)
		}
		if e.place(next); repeated {
			loop.inFailed = true
		}
	}
	e.into(n.last(), dst)
	e.join(done, dst)
}

// needsNoCode reports whether a node's value is in a destination already, or is not wanted.
func (e *emitter) needsNoCode(n *node, dst operand) bool {
	if n.kind != read {
		return n.kind == constant && n.slot == "" && n.form.Value.IsNil() && dst == discard
	}
	v := n.ref.local()
	return v != nil && v.given && !v.boxed && v.init == nil && v.scope.function.home() == e.source && v.register == dst
}

func (e *emitter) conjunction(n *node, dst operand) {
	failed, done := e.Label(), e.Label()
	e.settle(n, false, failed)
	e.into(n.last(), dst)
	e.leave(done)
	e.place(failed)
	e.deliver(e.value(value.Bool(false)), dst)
	e.join(done, dst)
}

func (e *emitter) disjunction(n *node, dst operand) {
	found, done, result := e.Label(), e.Label(), e.Register()
	if len(n.parts) == 1 {
		e.mark(n.slot)
		e.into(n.last(), dst)
		return
	}
	for _, part := range n.parts[:len(n.parts)-1] {
		e.into(part, result)
		e.locate(n)
		e.Jump(bytecode.JumpIf, e.capability(n.slot), found, result)
	}
	e.into(n.last(), dst)
	e.leave(done)
	e.place(found)
	e.deliver(result, dst)
	e.join(done, dst)
}

func (e *emitter) guard(n *node, dst operand) {
	handler, done, caught := e.Label(), e.Label(), n.scope.variables[0]
	caught.incoming = e.Register()
	e.Emit(bytecode.Try, e.capability(n.slot), caught.incoming, int32(handler))
	if dst == returned {
		e.deliver(e.operand(n.parts[0]), returned)
	} else {
		e.into(n.parts[0], dst)
	}
	e.leave(done)
	e.place(handler)
	e.scoped(n.scope, n.parts[1], dst)
	e.join(done, dst)
}

// loop is a function whose own tail calls are jumps.
type loop struct {
	start compiler.Label
	// slot is the one that lets it loop.
	slot string
	// head is a choice that the body starts with, if its first test is small enough to repeat at each jump, which saves
	// an instruction on each pass. Once it is tested, passed and failed are where it leads.
	head             *node
	passed, failed   compiler.Label
	tested, inFailed bool
}

// startLoop places the label at which a function's parameters have just arrived.
func (e *emitter) startLoop(f *function, slot string) {
	f.loop = &loop{start: e.Label(), slot: slot}
	e.place(f.loop.start)
	head := f.body
	for head.kind == sequence && len(head.parts) == 1 || head.kind == checked {
		head = head.parts[0]
	}
	if head.kind != choice || len(head.parts) < 3 || f.scope.open {
		return
	}
	for _, v := range f.scope.variables {
		if v.boxed || v.checked {
			return
		}
	}
	if test := head.parts[0]; test.kind == slotCall && test.slot != "not" && len(test.parts) <= 2 && e.simple(test.parts) {
		f.loop.head = head
	}
}

// again jumps back to the start of a loop, with the operands of a call as its parameters.
func (e *emitter) again(n *node, f *function) {
	height, params := len(e.stack), f.params[1:]
	for i, v := range params {
		// The parameter's register is free unless a later operand still needs it, or may define it.
		if arg := n.parts[1+i]; v.boxed || !v.usedBetween(arg.end, n.last().end) && (v.stores == 1 || !n.assigns) {
			e.into(arg, v.incoming)
			e.stack = append(e.stack, v.incoming)
		} else if arg.kind == read && arg.ref.local() == v && v.stores == 1 {
			e.stack = append(e.stack, v.incoming)
		} else {
			held := e.fresh(arg)
			e.stack = append(e.stack, held)
		}
	}
	for i, from := range e.pop(height) {
		e.deliver(from, params[i].incoming)
	}
	l, to := f.loop, f.loop.start
	e.found = e.found[:0]
	if e.locate(n); l.tested {
		back := l.passed
		if to = l.failed; l.inFailed {
			back, to = to, back
		}
		e.jumpIf(l.head.parts[0], !l.inFailed, back, l.slot)
	}
	e.Jump(bytecode.Jump, e.capability(l.slot), to)
	e.ended = true
}
