package xlang

import (
	"cmp"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// The special forms that make or change variables.

// stored parses the value that is given to a name.
func (p *parser) stored(name *name, form syntax.Form) *node {
	n := p.expression(form, nil)
	if n.kind == closure && n.scope.function.name == "" {
		n.scope.function.name = name.String()
	}
	if n.givesOperative() {
		n.tame, name.operative = true, true
	}
	return n
}

// takesForms reports whether the node surely gives a callable that takes its operands as written.
func (n *node) takesForms() bool {
	return n.kind == intrinsic && n.slot == MakeOp || n.kind == slotValue && IsSpecialForm(n.slot)
}

// givesOperative reports whether the node is seen to give a callable that uses its caller's environment.
func (n *node) givesOperative() bool {
	return n.takesForms() || n.kind == slotValue && IsEval(n.slot) ||
		n.kind == slotCall && (n.slot == "wrap" || n.slot == "unwrap")
}

func (p *parser) definition(form syntax.Form, slot string, symbol value.Value, init syntax.Form) *node {
	name := p.name(symbol)
	n := p.node(definition, form, slot, p.stored(name, init))
	n.ref = &reference{name: name, scope: p.scope, variable: p.define(name, n.parts[0])}
	p.assignments++
	return n
}

func (p *parser) def(u use) *node {
	symbol := item(u.operands, 0).Value
	if !symbol.IsSymbol() {
		return p.expected(u, "name value")
	}
	return p.ignoring(from(u.operands, 2), p.definition(u.Form, u.slot, symbol, item(u.operands, 1)))
}

func (p *parser) set(u use) *node {
	symbol := item(u.operands, 0).Value
	if !symbol.IsSymbol() {
		return p.expected(u, "name value")
	}
	name := p.name(symbol)
	n := p.node(assignment, u.Form, u.slot, p.stored(name, item(u.operands, 1)))
	n.ref = p.refer(name)
	n.ref.store = true
	p.assignments++
	return p.ignoring(from(u.operands, 2), n)
}

// parameters returns the symbols of a list of parameters, and the one for the surplus or nil.
func (p *parser) parameters(list syntax.Form) (fixed []syntax.Form, rest value.Value, ok bool) {
	fixed, rest = p.elements(list)
	for _, form := range fixed {
		if !form.Value.IsSymbol() {
			return nil, value.Nil, false
		}
	}
	return fixed, rest, rest.IsNil() || rest.IsSymbol()
}

// function parses the operands from that index as the body of f, whose scope has been entered and has its parameters.
func (p *parser) function(u use, f *function, index int) *node {
	f.params, f.source = f.scope.variables, u.Form
	for i := 0; i <= index && f.source.Value.Pair() != nil; i++ {
		f.source.Value = f.source.Value.Pair().Rest
	}
	p.declareHidden()
	f.body = p.sequence(u.Form, "", from(u.operands, index), f)
	p.leaveScope()
	f.end, p.functions = p.tick(), append(p.functions, f)
	// To make a closure takes a slot's power, even for code that holds the form as a value.
	n := p.node(closure, u.Form, cmp.Or(u.slot, "fn"))
	n.scope = f.scope
	return n
}

func (p *parser) fn(u use) *node {
	fixed, rest, ok := p.parameters(item(u.operands, 0))
	if !ok {
		return p.expected(u, "(self name…) form…")
	}
	f := &function{variadic: !rest.IsNil()}
	p.enterScope(u.Value, f)
	if len(fixed) > 0 || !f.variadic {
		f.self = p.give(item(fixed, 0).Value)
	}
	for _, form := range from(fixed, 1) {
		p.give(form.Value)
	}
	if f.variadic {
		p.give(rest)
	}
	return p.function(u, f, 1)
}

func (p *parser) op(u use) *node {
	fixed, rest, ok := p.parameters(item(u.operands, 0))
	env := item(u.operands, 1).Value
	if !ok || !env.IsNil() && !env.IsSymbol() {
		return p.expected(u, "(name…) env form…")
	}
	f := new(function)
	p.enterScope(u.Value, f)
	p.give(value.Nil)
	for _, form := range fixed {
		p.give(form.Value)
	}
	p.give(rest)
	p.give(env)
	u.slot = cmp.Or(u.slot, "op")
	n := p.node(intrinsic, u.Form, MakeOp, p.function(u, f, 2))
	p.operatives = append(p.operatives, n)
	return n
}

// bindings returns the names of a list of (name value) and the forms of their values.
func (p *parser) bindings(list syntax.Form) (names, values []syntax.Form, ok bool) {
	names, tail := p.elements(list)
	values = p.formSlab.Take(len(names))
	for i, form := range names {
		binding := p.clause(form)
		if names[i], values[i] = item(binding, 0), item(binding, 1); !names[i].Value.IsSymbol() || len(binding) > 2 {
			return nil, nil, false
		}
	}
	return names, values, tail.IsNil()
}

func (p *parser) let(u use) *node {
	index, label := 0, item(u.operands, 0).Value
	if label.IsSymbol() {
		index = 1
	}
	names, values, ok := p.bindings(item(u.operands, index))
	if !ok {
		return p.expected(u, "((name value)…) form…")
	}
	inits := make([]*node, len(names), len(names)+1)
	for i, form := range names {
		inits[i] = p.stored(p.name(form.Value), values[i])
	}
	if label.IsSymbol() {
		return p.namedLet(u, label, names, inits)
	}
	n := p.node(block, u.Form, u.slot)
	n.scope = p.enterScope(u.Value, nil)
	for i, form := range names {
		p.give(form.Value).init = inits[i]
	}
	p.declareHidden()
	n.parts = append(inits, p.sequence(u.Form, "", from(u.operands, 1), u.tailOf))
	p.leaveScope()
	return n
}

// namedLet makes the call of a function whose self parameter has the let's name.
func (p *parser) namedLet(u use, label value.Value, names []syntax.Form, inits []*node) *node {
	f := &function{name: label.Str()}
	p.enterScope(u.Value, f)
	f.self = p.give(label)
	for _, form := range names {
		p.give(form.Value)
	}
	n := p.node(call, u.Form, "", append([]*node{p.function(u, f, 2)}, inits...)...)
	n.tailOf = u.tailOf
	p.inline(n)
	return n
}

func (p *parser) letrec(u use) *node {
	names, values, ok := p.bindings(item(u.operands, 0))
	if !ok {
		return p.expected(u, "((name value)…) form…")
	}
	n, body := p.node(block, u.Form, u.slot), p.node(sequence, u.Form, "")
	n.scope = p.enterScope(u.Value, nil)
	for _, form := range names {
		p.own(p.name(form.Value)).recursive = true
	}
	p.declareHidden()
	quietFrom := p.clock
	for i, form := range names {
		body.parts = append(body.parts, p.definition(form, "", form.Value, values[i]))
		quietFrom = p.quiet(body.last(), quietFrom)
	}
	body.parts = append(body.parts, p.sequence(u.Form, "", from(u.operands, 1), u.tailOf))
	p.leaveScope()
	n.parts = []*node{body}
	return n
}

func (p *parser) guard(u use) *node {
	handler := p.clause(item(u.operands, 0))
	if !item(handler, 0).Value.IsSymbol() {
		return p.expected(u, "(name form…) form…")
	}
	n := p.node(guard, u.Form, cmp.Or(u.slot, "guard"), p.arm(use{Form: u.Form}, u.operands[1:]), nil)
	n.scope = p.enterScope(u.Value, nil)
	p.give(handler[0].Value)
	p.declareHidden()
	n.parts[1] = p.sequence(u.Form, "", handler[1:], u.tailOf)
	p.leaveScope()
	return n
}
