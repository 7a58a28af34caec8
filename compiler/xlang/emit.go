package xlang

import (
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

type operand = bytecode.Operand

// A destination is a register, or one of these. A register is written only as the last act of an expression, so it may
// be that of a variable that the expression reads.
const (
	discard          = bytecode.Discard
	returned operand = -2
)

// emitter writes the code of one function, and of the functions that are inlined in it.
type emitter struct {
	*compiler.Function
	builder *compiler.Builder
	unit    *parser
	source  *function
	scope   *scope
	// loaded has the registers of the captured values, if they were all loaded on entry.
	loaded []operand
	// visible are the function's closed variables that are in scope and have a value, outermost first.
	visible []*variable
	// stack holds the operands of the instructions that are being put together.
	stack []operand
	// found has the lookups made since the last label, which need not be made again.
	found []lookup
	// ended is whether control cannot reach the next instruction, and called whether other code may have run by then.
	ended, called bool
}

func emitUnit(builder *compiler.Builder, p *parser) {
	e := &emitter{Function: builder.Function("main", 0), builder: builder, unit: p, source: &p.main, scope: p.main.scope}
	e.stack = make([]operand, 0, 16)
	if root := p.main.scope; root.env != nil {
		builder.Program.Input.Fields = []bytecode.Field{{Name: "self"}, {Name: "env"}}
		e.Param()
		root.env.register = e.Param()
	}
	e.receiveInput()
	if p.loose {
		e.intrinsic(Loosen, discard)
	}
	e.into(p.main.body, returned)
	e.Finish()
}

func (e *emitter) receiveInput() {
	p, root := e.unit, e.scope
	for _, v := range p.main.params {
		v.incoming = e.Param()
	}
	switch {
	case !root.open:
		e.bind(root)
	case p.input.Whole:
		e.intrinsic(Define, discard, e.null(), e.value(p.arguments.name.symbol), p.arguments.incoming)
	}
	for _, v := range p.main.params[:len(p.input.Fields)] {
		if v.register = v.incoming; !v.optional {
			present := e.Label()
			e.Jump(bytecode.JumpUnlessSame, 0, present, v.register, e.value(value.Absent()))
			e.Move(v.register, e.null())
			e.place(present)
		}
	}
}

func (e *emitter) value(v value.Value) operand { return e.builder.Constant(v) }
func (e *emitter) null() operand               { return e.value(value.Nil) }

// datum returns an operand for a value of the source.
func (e *emitter) datum(form syntax.Form) operand {
	switch k := form.Value.Kind(); {
	case k > value.KindVector:
		return e.computed(Content, e.value(value.Cons(form.Value, value.Nil)))
	case e.unit.site == nil && (k == value.KindVector || k == value.KindPair && (form.Place == nil || form.Place.HoldsVector)):
		return e.computed(Literal, e.value(form.Value))
	}
	return e.value(form.Value)
}

func (e *emitter) quote(v value.Value) {
	if site := e.unit.site; site != nil && v.Pair() != nil {
		site.Quoted = append(site.Quoted, v.Pair())
	}
}

func (e *emitter) capability(slot string) bytecode.Cap {
	if slot == "" {
		return 0
	}
	return e.builder.Capability(slot)
}

// mark emits the instruction that stands for a use of a slot of which nothing else is left.
func (e *emitter) mark(slot string) {
	if slot != "" {
		e.Do(bytecode.CallMove, e.capability(slot), e.null())
	}
}

func (e *emitter) locate(n *node) {
	if n.form.Place != nil {
		e.At = n.form.Place.Position
	}
}

// emit emits an instruction that gives a value to a destination.
func (e *emitter) emit(op bytecode.Op, slot string, dst operand, target int32, args ...operand) {
	if dst != returned {
		e.Emit(op, e.capability(slot), dst, target, args...)
		return
	}
	result := e.Register()
	e.Emit(op, e.capability(slot), result, target, args...)
	e.deliver(result, returned)
}

func (e *emitter) intrinsic(name string, dst operand, args ...operand) {
	e.emit(bytecode.Intrinsic, name, dst, 0, args...)
}

func (e *emitter) computed(name string, args ...operand) operand {
	return e.Value(bytecode.Intrinsic, e.capability(name), args...)
}

func (e *emitter) deliver(from, dst operand) {
	switch {
	case dst == returned:
		e.Do(bytecode.Return, 0, from)
		e.ended = true
	case dst != discard && dst != from:
		e.Move(dst, from)
	}
}

func (e *emitter) place(label compiler.Label) {
	e.Place(label)
	e.ended, e.found = false, e.found[:0]
}

// leave jumps to a label, unless control has left already.
func (e *emitter) leave(to compiler.Label) {
	if !e.ended {
		e.Jump(bytecode.Jump, 0, to)
	}
	e.ended = true
}

// join places the label at which the ways to one destination meet. Those that return never do.
func (e *emitter) join(label compiler.Label, dst operand) {
	if dst != returned {
		e.place(label)
	}
}

// fresh evaluates a node into a register of its own.
func (e *emitter) fresh(n *node) operand {
	register := e.Register()
	e.into(n, register)
	return register
}

// operand evaluates a node, and returns where its value is. That may be a variable's own register.
func (e *emitter) operand(n *node) operand {
	switch e.locate(n); n.kind {
	case constant:
		e.mark(n.slot)
		e.quote(n.form.Value)
		return e.datum(n.form)
	case read:
		if c := e.unit.constantOf(n.ref); c != nil {
			return e.datum(c.form)
		} else if v := n.ref.local(); v != nil && !v.boxed {
			return e.storage(v)
		}
	case keep:
		n.register = e.fresh(n.parts[0])
		return n.register
	case kept:
		return n.parts[0].register
	case environment:
		return e.environment()
	case within:
		if !n.scope.open {
			return e.operand(n.parts[0])
		}
		return e.computed(Within, e.operand(n.parts[0]), e.environment())
	case sequence:
		return e.operand(e.leading(n))
	case field:
		return e.field(n)
	case slotCall:
		return e.lookup(n)
	}
	return e.fresh(n)
}

// lookup is the register that has the value of a key in an association list that a variable always holds.
type lookup struct {
	key    value.Value
	list   *variable
	result operand
}

// maxFound is the most lookups that are remembered.
const maxFound = 8

// lookup evaluates a slot call, unless it repeats a lookup. Lists never change, so that would give the same.
func (e *emitter) lookup(n *node) operand {
	if !e.unit.Optimize || n.slot != "Assoc.get" || n.parts[0].kind != constant || n.parts[1].kind != read {
		return e.fresh(n)
	}
	key, list := n.parts[0].form.Value, n.parts[1].ref.local()
	if !key.IsSymbol() || list == nil || list.stores != 1 || list.recursive {
		return e.fresh(n)
	}
	for _, earlier := range e.found {
		if earlier.list == list && value.Same(earlier.key, key) {
			e.mark(n.parts[0].slot)
			return earlier.result
		}
	}
	result := e.fresh(n)
	if len(e.found) < maxFound {
		e.found = append(e.found, lookup{key, list, result})
	}
	return result
}

// push evaluates nodes in order, and puts their operands on the stack.
func (e *emitter) push(nodes []*node) {
	lastAssigning := len(nodes) - 1
	for lastAssigning >= 0 && !nodes[lastAssigning].assigns {
		lastAssigning--
	}
	for i, n := range nodes {
		var o operand
		if i < lastAssigning && n.kind != constant {
			o = e.fresh(n)
		} else {
			o = e.operand(n)
		}
		e.stack = append(e.stack, o)
	}
}

// pop takes the operands above a height of the stack. They are valid until the next push.
func (e *emitter) pop(height int) []operand {
	operands := e.stack[height:]
	e.stack = e.stack[:height]
	return operands
}

func (e *emitter) operands(n *node, nodes []*node) []operand {
	height := len(e.stack)
	e.push(nodes)
	e.locate(n)
	return e.pop(height)
}

// leading emits all of a sequence but the last node, which it returns.
func (e *emitter) leading(n *node) *node {
	e.mark(n.slot)
	for _, statement := range n.parts[:len(n.parts)-1] {
		e.into(statement, discard)
	}
	return n.last()
}

// into evaluates a node for a destination.
func (e *emitter) into(n *node, dst operand) {
	switch e.locate(n); n.kind {
	case read:
		e.read(n, dst)
	case slotValue:
		e.emit(bytecode.SlotValue, n.slot, dst, 0)
	case slotCall:
		e.slotCall(n, dst)
	case walk:
		e.walk(n, dst)
	case intrinsic:
		e.intrinsic(n.slot, dst, e.operands(n, n.parts)...)
	case call:
		e.call(n, dst)
	case operation:
		e.quote(n.form.Value)
		e.operate(n, e.operand(n.parts[0]), dst)
	case sequence:
		e.into(e.leading(n), dst)
	case checked:
		e.statement(n, dst)
	case choice:
		e.choice(n, dst)
	case conjunction:
		e.conjunction(n, dst)
	case disjunction:
		e.disjunction(n, dst)
	case block:
		e.block(n, dst)
	case closure:
		e.closure(n, dst)
	case definition:
		e.definition(n, dst)
	case assignment:
		e.assignment(n, dst)
	case guard:
		e.guard(n, dst)
	default:
		e.deliver(e.operand(n), dst)
	}
}

func (e *emitter) slotCall(n *node, dst operand) {
	if e.unit.Optimize && n.slot == "list" && e.entries(n, dst) {
		return
	} else if takesQueue(n.slot) && n.last().gathers() && (n.slot != "apply" || len(n.parts) > 1) {
		e.consume(n, dst)
		return
	}
	args := e.operands(n, n.parts)
	if len(args) <= maxFolded && len(n.slot) == 1 && strings.Contains("+-*/%", n.slot) {
		for ; len(args) > 2; args = args[1:] {
			args[1] = e.Value(bytecode.CallSlot, e.capability(n.slot), args[0], args[1])
		}
	}
	e.emit(bytecode.CallSlot, n.slot, dst, 0, args...)
	e.called = true
}

// entries emits a list of pairs that are written in place, which is how a record is made, or reports that n is not one.
func (e *emitter) entries(n *node, dst operand) bool {
	if len(n.parts) == 0 || len(n.parts) > MaxEntries ||
		slices.ContainsFunc(n.parts, func(entry *node) bool { return entry.kind != slotCall || entry.slot != "pair" }) {
		return false
	}
	e.mark(n.slot)
	halves := make([]*node, 0, 2*MaxEntries)
	for _, entry := range n.parts {
		e.locate(entry)
		e.mark(entry.slot)
		halves = append(halves, entry.parts...)
	}
	e.intrinsic(Entries, dst, e.operands(n, halves)...)
	return true
}

func (e *emitter) field(n *node) operand {
	list := n.last()
	if !list.ref.variable.optional {
		return e.operand(list)
	}
	result, done := e.fresh(n.parts[0]), e.Label()
	e.Jump(bytecode.JumpSame, 0, done, e.operand(list), e.value(value.Absent()))
	e.into(n.parts[1], result)
	e.place(done)
	return result
}

// whileFresh jumps to a new label, which it returns, unless the watch is stale.
func (e *emitter) whileFresh(w *watch) compiler.Label {
	if w.global == 0 {
		slices.Sort(w.names)
		w.global = 1 + e.builder.Global(WatchPrefix+" "+strings.Join(slices.Compact(w.names), " ")+")")
	}
	stale, fresh := e.Register(), e.Label()
	e.Emit(bytecode.GetGlobal, 0, stale, w.global-1)
	e.Jump(bytecode.JumpUnless, 0, fresh, stale)
	return fresh
}

func (e *emitter) statement(n *node, dst operand) {
	if !e.scope.open || !e.called || len(n.watch.names) == 0 {
		e.into(n.parts[0], dst)
		return
	}
	fresh, done := e.whileFresh(n.watch), e.Label()
	forms := syntax.Form{Value: value.Cons(n.form.Value, value.Nil), Place: n.form.Place}
	e.intrinsic(Resume, dst, e.datum(forms), e.environment())
	e.leave(done)
	e.place(fresh)
	e.into(n.parts[0], dst)
	e.join(done, dst)
}
