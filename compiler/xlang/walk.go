package xlang

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

// A List method that calls a function on each element becomes a loop, since a call from the library back into a script
// costs more than most such functions do. A function that is written in place becomes the body of the loop.

// walkOperands returns the number of operands with which a method becomes a loop, or 0. Its function takes one fewer.
func walkOperands(slot string) int {
	switch slot {
	case "List.fold":
		return 3
	case "List.for-each", "List.map", "List.flat-map", "List.filter", "List.reject", "List.any?", "List.all?",
		"List.none?", "List.find", "List.count-if":
		return 2
	}
	return 0
}

// findWalk makes a loop of a slot call if it can be one.
func (p *parser) findWalk(n *node) {
	if n.kind != slotCall || len(n.parts) == 0 || len(n.parts) != walkOperands(n.slot) ||
		!p.Signatures(n.slot).Has(bytecode.Loops) {
		return
	} else if named := namedSlot(n.parts[0]); named != "" && !p.isPlain(named, len(n.parts)-1) {
		return
	}
	// Code that shares its base tests a watch at each call, so it keeps its functions.
	if n.kind = walk; n.parts[0].kind == closure && !p.shared() {
		f := n.parts[0].scope.function
		f.inlined = f.takes(len(n.parts)-1) && f.self.stores == 1 && len(f.self.uses) == 0
	}
}

// body returns the function of a walk if it is inlined, and otherwise nil.
func (n *node) body() *function {
	if n.kind == walk && n.parts[0].kind == closure && n.parts[0].scope.function.inlined {
		return n.parts[0].scope.function
	}
	return nil
}

// walker emits one such loop.
type walker struct {
	*emitter
	*node
	// callee has the function, unless that is inlined, and result what the loop has made so far.
	callee, result operand
	// done is where the loop ends.
	done compiler.Label
}

// gathers reports whether a node is a walk that gives a new list.
func (n *node) gathers() bool {
	switch n.slot {
	case "List.map", "List.flat-map", "List.filter", "List.reject":
		return n.kind == walk
	}
	return false
}

// takesQueue reports whether a slot only reads the elements of its last operand, so that a queue will do for a list.
func takesQueue(slot string) bool {
	switch slot {
	case "List.sum", "List.product", "List.length", "List.min", "List.max", "List.reverse", "List.sort", "List.sort-by",
		"List.group-by", "List.distinct", "Str.join", "Str8.join", "apply":
		return true
	}
	return false
}

// consume emits a call of such a slot on what a walk gathers.
func (e *emitter) consume(n *node, dst operand) {
	var args []operand
	for _, part := range n.parts[:len(n.parts)-1] {
		args = append(args, e.fresh(part))
	}
	queue := e.loopOf(n.last())
	if e.locate(n); n.slot == "apply" {
		// That may be a tail call, so it releases the queue itself.
		e.emit(bytecode.CallSlot, n.slot, dst, 0, append(args, queue)...)
		return
	}
	result := e.Value(bytecode.CallSlot, e.capability(n.slot), append(args, queue)...)
	e.intrinsic(Release, discard, queue)
	e.deliver(result, dst)
}

func (e *emitter) walk(n *node, dst operand) {
	if result := e.loopOf(n); n.gathers() {
		e.intrinsic(Collected, dst, result)
	} else {
		e.deliver(result, dst)
	}
}

// loopOf emits a walk, and returns the register of its result, which for one that gathers is a queue.
func (e *emitter) loopOf(n *node) operand {
	e.locate(n)
	w := walker{emitter: e, node: n, done: e.Label()}
	if n.body() == nil {
		w.callee = e.fresh(n.parts[0])
	} else {
		e.mark(n.parts[0].slot)
	}
	switch n.slot {
	case "List.fold":
		w.result = e.fresh(n.parts[1])
	case "List.any?", "List.all?", "List.none?":
		w.result = e.Value(bytecode.Move, 0, e.value(value.Bool(n.slot != "List.any?")))
	case "List.count-if":
		w.result = e.Value(bytecode.Move, 0, e.value(value.Long(0)))
	default:
		w.result = e.Value(bytecode.Move, 0, e.null())
	}
	switch source := n.last(); {
	case source.kind == slotCall && source.slot == "List.range":
		w.count(source)
	case source.gathers():
		w.drain(source)
	default:
		w.follow(source)
	}
	e.called = true
	return w.result
}

// drain takes what another walk has gathered, without making its list.
func (w *walker) drain(source *node) {
	queue, item, start, own := w.loopOf(source), w.Register(), w.Label(), w.capability(w.slot)
	w.locate(w.node)
	w.Jump(bytecode.JumpUnless, own, w.done, queue)
	w.place(start)
	w.Emit(bytecode.Next, 0, item, int32(w.done), queue, queue)
	w.visit(item)
	w.Jump(bytecode.Jump, own, start)
	w.place(w.done)
	w.intrinsic(Release, discard, queue)
}

// follow goes along the pairs of a list. Any other sequence is handed out as a list too, a part at a time.
func (w *walker) follow(source *node) {
	rest, start, own := w.fresh(source), w.Label(), w.capability(w.slot)
	w.locate(w.node)
	w.Jump(bytecode.JumpIf, own, start, w.computed(IsPair, rest))
	w.intrinsic(Elements, rest, rest)
	w.Jump(bytecode.JumpSame, 0, w.done, rest, w.null())
	w.place(start)
	item := w.computed(Content, rest)
	w.intrinsic(Rest, rest, rest)
	w.visit(item)
	w.Jump(bytecode.JumpIf, own, start, w.computed(IsPair, rest))
	w.Jump(bytecode.JumpSame, 0, w.done, rest, w.null())
	w.intrinsic(MoreElements, rest, rest)
	w.Jump(bytecode.JumpUnlessSame, own, start, rest, w.null())
	w.place(w.done)
}

// count goes through a range without making its list.
func (w *walker) count(span *node) {
	index, end, start := w.fresh(span.parts[0]), w.fresh(span.parts[1]), w.Label()
	w.locate(span)
	w.mark(span.slot)
	for i, bound := range [...]operand{index, end} {
		if part := span.parts[i]; part.kind != constant || !part.form.Value.IsLong() {
			// An empty range fails for what is not an integer, as the whole one would.
			w.Do(bytecode.CallSlot, w.capability(span.slot), bound, bound)
		}
	}
	w.locate(w.node)
	w.Jump(bytecode.JumpUnless, w.capability(w.slot), w.done, w.computed(Below, index, end))
	w.place(start)
	w.visit(index)
	w.intrinsic(Plus, index, index, w.value(value.Long(1)))
	w.Jump(bytecode.JumpIf, w.capability(w.slot), start, w.computed(Below, index, end))
	w.place(w.done)
}

// visit emits the work for one element, whose register it leaves as it is.
func (w *walker) visit(item operand) {
	next := w.Label()
	switch w.slot {
	case "List.fold":
		w.apply(w.result, w.result, item)
	case "List.for-each":
		w.apply(discard, item)
	case "List.map", "List.flat-map":
		how, made := Collect, w.Register()
		if w.apply(made, item); w.slot == "List.flat-map" {
			how = CollectAll
			w.Jump(bytecode.JumpSame, 0, next, made, w.null())
		}
		w.intrinsic(how, w.result, w.result, made)
	case "List.filter", "List.reject":
		w.skipIf(item, w.slot == "List.reject", next)
		w.intrinsic(Collect, w.result, w.result, item)
	case "List.count-if":
		w.skipIf(item, false, next)
		w.intrinsic(Plus, w.result, w.result, w.value(value.Long(1)))
	default:
		if w.skipIf(item, w.slot == "List.all?", next); w.slot != "List.find" {
			item = w.value(value.Bool(w.slot == "List.any?"))
		}
		w.Move(w.result, item)
		w.leave(w.done)
	}
	w.place(next)
}

// apply gives what the function makes of some arguments to a destination.
func (w *walker) apply(dst operand, args ...operand) {
	if f := w.node.body(); f != nil {
		w.receive(f, args...)
		w.scoped(f.scope, f.body, dst)
		w.locate(w.node)
	} else if named := namedSlot(w.parts[0]); named != "" {
		w.emit(bytecode.CallSlot, named, dst, 0, args...)
	} else {
		w.invoke(dst, append([]operand{w.callee}, args...))
	}
}

// skipIf jumps to a label if the function's answer for an element has that truth.
func (w *walker) skipIf(item operand, truth bool, to compiler.Label) {
	if f := w.node.body(); f != nil {
		w.receive(f, item)
		w.inScope(f.scope, func() { w.jumpIf(f.body, truth, to, "") })
		w.locate(w.node)
		return
	}
	answer := w.Register()
	w.apply(answer, item)
	w.Jump(jumpOn(truth), 0, to, answer)
}

// receive gives an inlined function its arguments. One that it assigns is copied.
func (w *walker) receive(f *function, args ...operand) {
	f.self.name, f.self.given = nil, false
	for i, v := range f.params[1:] {
		if v.incoming = args[i]; v.stores > 1 {
			v.incoming = w.Value(bytecode.Move, 0, args[i])
		}
	}
}
