package xlang

import (
	"cmp"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// analyse decides which scopes are open, what closures capture, and what the watches list.
func (p *parser) analyse() {
	for _, n := range p.reaching {
		if n.kind == call {
			p.excuseSelector(n)
		}
	}
	if p.findOperatives(); p.Optimize && !p.shared() {
		p.reaching = slices.DeleteFunc(p.reaching, p.findSlot)
	}
	for _, n := range p.walks {
		p.findWalk(n)
	}
	for _, n := range p.reaching {
		if n.kind == call {
			p.findBaseMethod(n)
		}
	}
	if root := p.main.scope; p.shared() || !p.Optimize {
		if root.open = true; p.site != nil && p.site.Framed {
			root.env = &variable{scope: root}
		}
	}
	for _, n := range p.reaching {
		p.reachFrom(n)
	}
	for _, r := range p.references {
		if !p.Optimize || len(r.maybe) > maxMaybe {
			p.open(r.scope)
		}
	}
	if p.site == nil {
		p.findFields()
	}
	for _, f := range p.functions {
		f.inlined = f.inlined && !f.scope.open
	}
	for _, n := range p.walks {
		if f := n.body(); f != nil {
			f.home().loops = true
		}
	}
	for _, f := range p.functions {
		if env := f.scope.parent.environment(); env != nil && !f.inlined {
			p.capture(f, env)
		}
	}
	for _, r := range p.references {
		p.place(r)
	}
	for _, n := range p.reaching {
		if p.shared() && n.kind != environment && !n.scope.open {
			p.watchCallee(n)
		}
	}
}

// maxMaybe is the most variables that one mention tests before it is better off with a lookup by name.
const maxMaybe = 4

// shared reports whether code that the compiler has not seen may run in the unit's base.
func (p *parser) shared() bool { return p.site != nil || p.builds }

// procedure reports whether a callee is taken to be one that evaluates all its operands.
func (p *parser) procedure(callee *node) bool {
	if callee.kind != read {
		return callee.kind == closure || callee.kind == slotValue && !usesEnvironment(callee.slot)
	}
	r := callee.ref
	for _, v := range r.maybe {
		if v.function() == nil {
			return false
		}
	}
	switch {
	case r.name.operative:
		return false
	case r.variable != nil:
		return r.variable.function() != nil
	case r.name.bound != Unbound:
		return r.name.bound == Procedure
	}
	return len(r.maybe) > 0 && !r.name.shadows
}

// excuseSelector leaves a first operand that may be a method's name to be looked up when it turns out not to be.
func (p *parser) excuseSelector(n *node) {
	selector := n.selector()
	if selector.IsNil() || p.procedure(n.parts[0]) {
		return
	}
	operand := n.parts[1]
	if operand.kind == slotValue || operand.kind == slotCall {
		if !slices.ContainsFunc(classes[:], func(class string) bool { return p.Signatures(class+"."+selector.Str()) != nil }) {
			return
		}
		operand.kind, operand.slot, operand.ref.library = read, "", false
	}
	operand.ref.excused = true
}

// namedSlot returns the slot that a node gives as a value, if it does nothing else.
func namedSlot(n *node) string {
	for n != nil && n.kind == sequence && len(n.parts) == 1 {
		n = n.parts[0]
	}
	if n == nil || n.kind != slotValue {
		return ""
	}
	return n.slot
}

// findSlot makes a slot call of a call of a variable that always holds one plain slot, and reports whether it did.
func (p *parser) findSlot(n *node) bool {
	if n.kind != call || n.parts[0].kind != read || n.parts[0].ref.local() == nil {
		return false
	}
	r := n.parts[0].ref
	name := namedSlot(r.variable.value())
	if name == "" || !p.isPlain(name, len(n.parts)-1) {
		return false
	}
	n.kind, n.slot, n.parts, r.library = slotCall, name, n.parts[1:], true
	p.walks = append(p.walks, n)
	return true
}

// isPlain reports whether a slot call does the same as a call of the slot's value, with that many operands.
func (p *parser) isPlain(name string, operands int) bool {
	if usesEnvironment(name) || name == "prim-ref" {
		return false
	}
	slot := p.Signatures(name)
	return slot.Powers&^bytecode.Loops == 0 && bytecode.Within(operands, slot.Min, slot.Max)
}

// findBaseMethod makes a slot call of a method on what can only be a Base instance, so that it is verified too.
func (p *parser) findBaseMethod(n *node) {
	method, receiver := n.selector().Str(), n.parts[0]
	if method != "eval" && method != "bind" && method != "make-type" || p.procedure(receiver) {
		return
	}
	p.evaluates = p.evaluates || method == "eval"
	if r := receiver.ref; receiver.kind == read && r.nearest() != nil && !r.name.shadows &&
		(len(r.maybe) == 0 || len(r.maybe) == 1 && r.variable == nil) {
		receiver = cmp.Or(r.nearest().value(), receiver)
	}
	if p.shared() || receiver.kind != slotCall || receiver.slot != "Base.make" && receiver.slot != "Base.make-tok" {
		return
	}
	if slot := p.Signatures("Base." + method); slot != nil && bytecode.Within(len(n.parts)-1, slot.Min, slot.Max) {
		n.kind, n.slot, n.parts = slotCall, slot.Name, slices.Delete(n.parts, 1, 2)
	}
}

// findOperatives works out whether the unit makes operatives, and whether it lets any go where it cannot follow.
func (p *parser) findOperatives() {
	for _, n := range p.operatives {
		if n.kind != read {
			p.builds, p.loose = true, p.loose || !n.tame
		}
	}
	for _, r := range p.references {
		if !r.library && !r.store && !r.excused && p.mayHoldOperative(r) {
			p.builds, p.loose = true, p.loose || r.call == nil
		}
	}
}

func (p *parser) mayHoldOperative(r *reference) bool {
	return r.name.operative ||
		r.variable == nil && (r.name.bound == Operative || r.name.bound == Unbound && usesEnvironment(r.name.String()))
}

func (p *parser) mayBeOperative(callee *node) bool {
	switch {
	case callee.givesOperative(), callee.kind == read && p.mayHoldOperative(callee.ref):
		return true
	case p.procedure(callee), callee.kind == constant:
		return false
	case callee.kind == read && callee.ref.nearest() == nil:
		// Code that is made at run time may yet define it.
		return callee.ref.name.bound == Unbound && !callee.ref.name.shadows && p.builds
	}
	return p.loose || p.site != nil && p.site.Loose
}

// reachFrom opens the scope of a node that may hand its environment to other code.
func (p *parser) reachFrom(n *node) {
	if n.kind == call {
		callee := n.parts[0]
		if callee.kind == read && callee.ref.nearest() != nil {
			callee = cmp.Or(callee.ref.nearest().value(), callee)
		}
		if callee.takesForms() {
			n.kind, n.parts = operation, n.parts[:1]
		}
	}
	if n.kind != environment && n.kind != operation && !p.mayBeOperative(n.parts[0]) {
		return
	}
	if !n.scope.open && p.Optimize {
		message := "the variables here are found by name, because an operative or eval may use them"
		p.notes = append(p.notes, bytecode.Note{Kind: bytecode.Fallback, Message: message, Position: positionOf(n.form)})
	}
	p.open(n.scope)
}

func (p *parser) open(s *scope) {
	for ; s != nil && !s.open; s = s.parent {
		if s.open = true; s.parent != nil {
			s.env = &variable{scope: s}
		}
	}
}

// place settles how a reference reaches its variables.
func (p *parser) place(r *reference) {
	if r.library {
		if p.shared() {
			r.watch.add(r.name.String())
		}
		return
	}
	// Inside a function, the variable that it was defined as is the same as its own first parameter.
	if v := r.nearest(); v != nil && !v.scope.open {
		if f := v.function(); f != nil && f.self != nil && f.self != v && f.self.stores == 1 && f.start < r.at && r.at < f.end {
			r.maybe, r.variable, f.self.alias = nil, f.self, r.name
		}
	}
	home := r.scope.function.home()
	if v := r.local(); v != nil && r.call != nil && v.scope.function.self == v && p.endsIn(r.call, v.scope.function) {
		home.loops = true
	}
	if p.constantOf(r) != nil {
		return
	}
	for _, v := range r.maybe {
		p.share(home, v, r)
	}
	if r.variable != nil {
		p.share(home, r.variable, r)
	}
}

// constantOf returns the constant that a reference always means, or nil.
func (p *parser) constantOf(r *reference) *node {
	if v := r.local(); v != nil && !p.shared() && v.value() != nil && v.init.kind == constant {
		return v.init
	}
	return nil
}

// share lets a function use a variable, which may be of a function around it.
func (p *parser) share(f *function, v *variable, r *reference) {
	if v.scope.open || v.scope.function.home() == f {
		return
	}
	v.boxed = v.boxed || v.stores > 1 || v.checked || r.at < v.definedAt
	p.capture(f, v)
}

func (p *parser) capture(f *function, v *variable) {
	for owner := v.scope.function.home(); f != owner && p.err == nil; f = f.scope.parent.function.home() {
		if _, found := f.captured[v]; found {
			return
		} else if f.captured == nil {
			f.captured = map[*variable]int32{}
		}
		f.captured[v], f.captures = int32(len(f.captures)), append(f.captures, v)
		p.work(elementCredit / 2)
	}
}

// watchCallee notes what a call in a closed scope takes for granted.
func (p *parser) watchCallee(n *node) {
	switch callee := n.parts[0]; {
	case callee.kind == read && callee.ref.local() == nil:
		n.watch.add(callee.ref.name.String())
	case !p.procedure(callee) && callee.kind != constant:
		n.watch.add(AnyCallee)
	}
}

func (w *watch) add(name string) {
	if recent := w.names[max(len(w.names)-8, 0):]; !slices.Contains(recent, name) {
		w.names = append(w.names, name)
	}
}

// findFields makes a parameter of each field of the input, if the program only ever looks fields up by name.
func (p *parser) findFields() {
	whole, root := p.arguments, p.main.scope
	lookups := slices.DeleteFunc(p.lookups, func(n *node) bool {
		if n.kind != slotCall {
			return true
		}
		key, list := n.parts[len(n.parts)-2], n.last()
		return key.kind != constant || !key.form.Value.IsSymbol() || list.kind != read || list.ref.local() != whole
	})
	if p.builds || len(lookups) < len(whole.uses) || whole.stores > 1 {
		p.input.Whole, p.main.params = true, []*variable{whole}
		return
	}
	fields := map[string]*variable{}
	whole.name, whole.given = nil, false
	p.main.params, p.input.Fields = slices.Grow(p.main.params, len(lookups)), slices.Grow(p.input.Fields, len(lookups))
	for _, n := range lookups {
		key, list := n.parts[len(n.parts)-2], n.last()
		name := key.form.Value.Str()
		if fields[name] == nil {
			fields[name] = p.variableSlab.One()
			*fields[name] = variable{scope: root, given: true, stores: 1}
			p.main.params, p.input.Fields = append(p.main.params, fields[name]), append(p.input.Fields, bytecode.Field{Name: name})
		}
		list.ref.variable = fields[name]
		otherwise, present := n.parts[0], list
		switch n.slot {
		case "Assoc.get":
			otherwise = p.constant(value.Nil)
		case "Assoc.has?":
			otherwise, present = p.constant(value.Bool(false)), p.constant(value.Bool(true))
		}
		fields[name].optional = fields[name].optional || n.slot != "Assoc.get"
		n.kind, n.parts = sequence, append(n.parts[:0], key, p.node(field, n.form, "", otherwise, present, list))
	}
}
