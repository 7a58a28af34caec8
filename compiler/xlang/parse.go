package xlang

import (
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// parser turns the forms of a unit into nodes, and holds what is found out about them.
type parser struct {
	*Options
	*workspace
	*lessons
	// site is nil for a whole program.
	site *Site
	main function
	err  error
	// mistaken is whether this pass has added to the lessons.
	mistaken bool

	scope   *scope
	watch   *watch
	regions []int32
	// clock puts references, definitions and scopes in the order of the source.
	clock, depth, assignments int32
	// size counts the elements of lists, and credit is the work that may still be done to resolve names.
	size, credit int
	at           value.Position

	references []*reference
	// reaching has the nodes that may hand their environment to other code: calls, evals and applies.
	reaching []*node
	// operatives has the nodes that may give an operative, and lookups those that may read a field of the input.
	operatives, lookups []*node
	// walks has the calls of slots that may become loops.
	walks     []*node
	functions []*function
	arguments *variable

	// builds is whether the unit has an operative or an eval, and loose whether an operative may be any callee.
	builds, loose bool
	// evaluates is whether it may call the eval method of a base.
	evaluates bool
	input     bytecode.Input
	notes     []bytecode.Note
}

// What an element of a list is charged, for all that is done to it until it is linked, and the work that it earns.
const (
	elementFuel   = 250
	elementSize   = 256
	elementCredit = 64
	startCredit   = 1 << 22
)

func (p *parser) refuse(format string, args ...any) {
	if p.err == nil {
		p.err = bytecode.Refuse(bytecode.Syntax, p.at, format, args...)
	}
}

// work accounts for steps whose number may grow faster than the source does.
func (p *parser) work(steps int) {
	if p.credit -= steps; p.credit < -startCredit {
		p.refuse("too many variables are used through too many nested scopes")
	} else if p.site != nil && p.err == nil {
		p.err = p.site.Meter.Spend(4 * steps)
	}
}

// elements returns those of a list, and its last tail.
func (p *parser) elements(list syntax.Form) (items []syntax.Form, tail value.Value) {
	count := 0
	for tail = list.Value; tail.Pair() != nil && p.err == nil; tail = tail.Pair().Rest {
		if count++; p.size+count > bytecode.MaxElements {
			p.refuse("the forms have more than %d elements", bytecode.MaxElements)
		} else if p.site != nil {
			if p.err = p.site.Meter.Spend(elementFuel); p.err == nil {
				p.err = p.site.Meter.Alloc(elementSize)
			}
		}
	}
	if p.err != nil {
		return nil, value.Nil
	}
	p.size, p.credit = p.size+count, p.credit+count*elementCredit
	var place *syntax.Place
	if list.Place != nil {
		place = list.Place.First
	}
	items, rest := p.formSlab.Take(count), list.Value
	for i := range items {
		if items[i], rest = (syntax.Form{Value: rest.Pair().First, Place: place}), rest.Pair().Rest; place != nil {
			place = place.Next
		}
	}
	return items, tail
}

// item returns the form at an index, or nil if there are too few.
func item(forms []syntax.Form, index int) syntax.Form {
	if index < len(forms) {
		return forms[index]
	}
	return syntax.Form{}
}

func from(forms []syntax.Form, index int) []syntax.Form { return forms[min(index, len(forms)):] }

func isSymbol(v value.Value, text string) bool { return v.IsSymbol() && v.Str() == text }

func (p *parser) node(k kind, form syntax.Form, slot string, parts ...*node) *node {
	n := p.nodeSlab.One()
	n.kind, n.form, n.slot, n.parts = k, form, slot, p.partSlab.Take(len(parts))
	copy(n.parts, parts)
	return n
}

func (p *parser) constant(v value.Value) *node { return p.node(constant, syntax.Form{Value: v}, "") }

// misuse returns a node that fails when it is reached.
func (p *parser) misuse(form syntax.Form, slot, format string, args ...any) *node {
	message := fmt.Sprintf(format, args...)
	p.notes = append(p.notes, bytecode.Note{Kind: bytecode.WrongShape, Message: message, Position: positionOf(form)})
	return p.node(sequence, form, slot, p.node(intrinsic, form, Fail, p.constant(value.String(message))))
}

func (p *parser) unit(form syntax.Form) {
	p.watch, p.at = p.watchSlab.One(), positionOf(form)
	p.references, p.regions = p.referenceList.Take(24)[:0], make([]int32, 0, 8)
	p.enterRegion()
	p.enterScope(value.Nil, &p.main)
	if p.site == nil {
		p.arguments = p.give(value.Symbol("arguments"))
	}
	switch p.declareHidden(); {
	case p.site == nil:
		forms, _ := p.elements(form)
		p.main.body = p.sequence(form, "", forms, nil)
	case p.site.Head != "":
		operands, tail := p.elements(form)
		form.Value = value.Cons(value.Symbol(p.site.Head), form.Value)
		p.main.body = p.special(use{Form: form, name: p.site.Head, operands: operands}, tail)
	default:
		p.main.body = p.expression(form, nil)
	}
	p.leaveScope()
	for _, r := range p.references {
		if r.store && r.library {
			if p.assigned == nil {
				p.assigned = map[string]bool{}
			}
			p.assigned[r.name.String()], p.mistaken = true, true
		}
	}
}

// descend enters a form, unless that is too deep or the unit has been refused. The caller then decrements depth.
func (p *parser) descend(form syntax.Form) bool {
	if p.at = positionOf(form); p.depth > bytecode.MaxNesting {
		p.refuse("forms are nested beyond the nesting limit of %d", bytecode.MaxNesting)
	}
	p.depth++
	return p.err == nil
}

// expression parses a form, whose value is the result of tailOf if that is not nil.
func (p *parser) expression(form syntax.Form, tailOf *function) *node {
	var n *node
	assignments := p.assignments
	switch {
	case !p.descend(form):
		n = p.constant(value.Nil)
	case form.Value.IsSymbol():
		n = p.symbol(form)
	case form.Value.Pair() != nil:
		n = p.combination(form, tailOf)
	default:
		n = p.node(constant, form, "")
	}
	p.depth--
	n.assigns, n.end = p.assignments != assignments, p.tick()
	return n
}

// skippable parses a form that may be skipped.
func (p *parser) skippable(form syntax.Form, tailOf *function) *node {
	p.enterRegion()
	defer p.leaveRegion()
	return p.expression(form, tailOf)
}

func (p *parser) expressions(forms []syntax.Form) []*node {
	nodes := p.partSlab.Take(len(forms))
	for i, form := range forms {
		nodes[i] = p.expression(form, nil)
	}
	return nodes
}

// ignoring returns n, along with forms that never run but must be verified like any others.
func (p *parser) ignoring(forms []syntax.Form, n *node) *node {
	if len(forms) == 0 {
		return n
	}
	p.enterRegion()
	defer p.leaveRegion()
	return p.node(choice, n.form, "", p.constant(value.Nil), p.sequence(forms[0], "", forms, nil), n)
}

func (p *parser) sequence(form syntax.Form, slot string, forms []syntax.Form, tailOf *function) *node {
	n := p.node(sequence, form, slot)
	if len(forms) == 0 {
		n.parts = []*node{p.constant(value.Nil)}
		return n
	}
	n.parts = p.partSlab.Take(len(forms))
	outer, quietFrom := p.watch, p.clock
	for i, form := range forms {
		if p.scope.parent == nil {
			p.watch = p.watchSlab.One()
		}
		var position *function
		if i == len(forms)-1 {
			position = tailOf
		}
		// A statement that is checked needs its own form, and the node's may be only a part of that.
		statement := p.expression(form, position)
		if n.parts[i] = statement; form.Value.Pair() != nil {
			n.parts[i] = p.node(checked, form, "", statement)
			n.parts[i].watch = p.watch
		}
		quietFrom = p.quiet(statement, quietFrom)
	}
	p.watch = outer
	return n
}

// quiet follows a run of definitions that run no code. A function made in such a run cannot be called before it ends,
// so it finds all their variables defined. The result is the clock at which the run started.
func (p *parser) quiet(statement *node, since int32) int32 {
	if statement.kind != definition || statement.parts[0].kind != closure && statement.parts[0].kind != constant {
		return p.clock
	}
	if v := statement.ref.variable; v.init == statement.parts[0] {
		v.quietFrom = since
	}
	return since
}

func (p *parser) symbol(form syntax.Form) *node {
	name := p.name(form.Value)
	n := p.node(read, form, "")
	switch n.ref = p.refer(name); {
	case !n.ref.library:
	case name.signature != nil && IsHostValue(name.signature):
		n.kind, n.slot = slotCall, name.signature.Name
	case name.signature != nil:
		if n.kind, n.slot = slotValue, name.signature.Name; usesEnvironment(n.slot) || n.slot == "wrap" {
			p.operatives = append(p.operatives, n)
		}
	case name.class && p.site != nil && p.site.Bare:
		n.kind, n.slot = slotValue, name.String()
	case name.class:
		n.kind, n.slot, n.parts = intrinsic, Class, []*node{p.constant(form.Value)}
	default:
		n.kind, n.form.Value = constant, value.Bool(name.String() == "#t")
	}
	return n
}

func usesEnvironment(slot string) bool { return IsSpecialForm(slot) || IsEval(slot) }
