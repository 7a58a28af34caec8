package xlang

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

func (p *parser) combination(form syntax.Form, tailOf *function) *node {
	forms, tail := p.elements(form)
	if p.err != nil {
		return p.constant(value.Nil)
	}
	head, u := forms[0], use{Form: form, operands: forms[1:], tailOf: tailOf}
	if !head.Value.IsSymbol() {
		return p.call(u, p.expression(head, nil), tail)
	}
	name := p.name(head.Value)
	switch signature := name.signature; {
	case !p.fromLibrary(name):
	case signature != nil && !IsHostValue(signature):
		p.refer(name)
		if u.slot, u.name = signature.Name, signature.Name; IsSpecialForm(u.slot) {
			return p.special(u, tail)
		}
		return p.libraryCall(u, signature, tail)
	case name.class && (p.site == nil || !p.site.Bare) && item(forms, 1).Value.IsSymbol():
		p.work(len(forms[1].Value.Str()) / 64)
		if signature = p.Signatures(name.String() + "." + forms[1].Value.Str()); signature != nil {
			p.refer(name)
			u.slot, u.operands = signature.Name, forms[2:]
			return p.libraryCall(u, signature, tail)
		}
	}
	return p.call(u, p.expression(head, nil), tail)
}

// use is a call in the source.
type use struct {
	syntax.Form
	// name is the library name that is called, and slot the same unless the callee is held as a value.
	name, slot string
	operands   []syntax.Form
	tailOf     *function
}

func (p *parser) call(u use, callee *node, tail value.Value) *node {
	n := p.node(call, u.Form, "")
	n.scope, n.tailOf, n.watch, callee.tame = p.scope, u.tailOf, p.watch, true
	p.reaching = append(p.reaching, n)
	if callee.kind == read {
		callee.ref.call = n
	}
	if !tail.IsNil() || callee.kind == read && callee.ref.name.variable == nil && callee.ref.name.bound == Operative {
		n.kind, n.parts, p.builds = operation, []*node{callee}, true
		return n
	}
	n.parts = p.partSlab.Take(1 + len(u.operands))
	n.parts[0] = callee
	p.enterRegion()
	for i, operand := range u.operands {
		n.parts[1+i] = p.expression(operand, nil)
	}
	p.leaveRegion()
	p.inline(n)
	return n
}

// inline decides whether a call of a function that is written in place needs a closure.
func (p *parser) inline(n *node) {
	if n.parts[0].kind != closure || !p.Optimize {
		return
	}
	f := n.parts[0].scope.function
	if !f.takes(len(n.parts)-1) || f.self.stores > 1 || f.self.checked {
		return
	}
	for _, r := range f.self.uses {
		if r.call == nil || r.call.kind != call || len(r.maybe) > 0 || !f.takes(len(r.call.parts)-1) ||
			!p.endsIn(r.call, f) {
			return
		}
	}
	f.inlined, f.tailOf = true, n.tailOf
}

// endsIn reports whether a call is in tail position of f.
func (p *parser) endsIn(call *node, f *function) bool {
	inner := call.tailOf
	for ; inner != nil && inner != f && inner.inlined; inner = inner.tailOf {
		p.work(1)
	}
	return inner == f
}

// maxFolded is the most operands that an operator is given two at a time.
const maxFolded = 8

func (p *parser) libraryCall(u use, signature *bytecode.Signature, tail value.Value) *node {
	if !tail.IsNil() {
		return p.misuse(u.Form, u.slot, ImproperCall)
	}
	var surplus []syntax.Form
	if taken := operandsTaken(u.slot); taken < len(u.operands) {
		u.operands, surplus = u.operands[:taken], u.operands[taken:]
	}
	n := p.node(slotCall, u.Form, u.slot)
	n.parts = p.expressions(u.operands)
	switch u.slot {
	case "eval", "eval!", "tail-eval":
		if p.builds = true; len(n.parts) == 1 {
			n.parts = append(n.parts, p.reach(environment, u.Form))
		}
	case "apply":
		if len(n.parts) > 0 {
			n.parts[0].tame = true
			n.parts[0] = p.reach(within, u.Form, n.parts[0])
		}
	case "wrap", "unwrap":
		p.operatives = append(p.operatives, n)
	case "Assoc.get", "Assoc.get-or", "Assoc.has?":
		p.lookups = append(p.lookups, n)
	}
	if p.Optimize && walkOperands(u.slot) > 0 {
		p.walks = append(p.walks, n)
	}
	if !bytecode.Within(len(n.parts), signature.Min, signature.Max) {
		n.parts = append([]*node{p.node(slotValue, u.Form, u.slot)}, n.parts...)
		n.kind, n.slot = call, ""
	}
	return p.ignoring(surplus, n)
}

func (p *parser) reach(k kind, form syntax.Form, parts ...*node) *node {
	n := p.node(k, form, "", parts...)
	n.scope, n.watch = p.scope, p.watch
	for _, part := range parts {
		n.assigns, n.end = part.assigns, part.end
	}
	p.reaching = append(p.reaching, n)
	return n
}

// operandsTaken returns how many operands a slot evaluates. A primitive ignores those that it does not need.
func operandsTaken(slot string) int {
	switch slot {
	case "first", "rest", "error", "symbol->str", "wrap", "unwrap", "eval!", BinaryPrefix + "~":
		return 1
	case "pair", "eq?", "same?", "=", "eval", "tail-eval":
		return 2
	}
	if strings.HasPrefix(slot, BinaryPrefix) {
		return 2
	}
	return bytecode.MaxSourceSize
}
