package xlang

import (
	"math"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// specialForm returns the parser of a special form, or nil.
func specialForm(name string) func(*parser, use) *node {
	switch name {
	case "lit":
		return (*parser).lit
	case "quasi":
		return (*parser).quasi
	case "do", "begin":
		return (*parser).do
	case "%seq":
		return (*parser).seq
	case "if":
		return (*parser).branch
	case "when", "unless":
		return (*parser).when
	case "and", "or":
		return (*parser).logic
	case "match", "cond":
		return (*parser).cond
	case "case":
		return (*parser).cases
	case "def":
		return (*parser).def
	case "set!":
		return (*parser).set
	case "fn":
		return (*parser).fn
	case "op":
		return (*parser).op
	case "let":
		return (*parser).let
	case "letrec":
		return (*parser).letrec
	case "guard":
		return (*parser).guard
	case "method-ref":
		return (*parser).methodRef
	}
	return nil
}

func (p *parser) special(u use, tail value.Value) *node {
	if !tail.IsNil() {
		return p.misuse(u.Form, u.slot, ImproperCall)
	}
	return specialForm(u.name)(p, u)
}

// expected returns the failure of a special form that is not written as it should be.
func (p *parser) expected(u use, shape string) *node {
	return p.misuse(u.Form, u.slot, "%s: expected (%s %s)", u.name, u.name, shape)
}

func (p *parser) lit(u use) *node {
	n := p.node(constant, item(u.operands, 0), u.slot)
	if n.form.Place == nil {
		n.form.Place = u.Place
	}
	return n
}

func (p *parser) do(u use) *node { return p.sequence(u.Form, u.slot, u.operands, u.tailOf) }

func (p *parser) seq(u use) *node {
	both := [...]syntax.Form{item(u.operands, 0), item(u.operands, 1)}
	return p.ignoring(from(u.operands, 2), p.sequence(u.Form, u.slot, both[:], u.tailOf))
}

func (p *parser) branch(u use) *node {
	test := p.expression(item(u.operands, 0), nil)
	then, otherwise := p.skippable(item(u.operands, 1), u.tailOf), p.skippable(item(u.operands, 2), u.tailOf)
	return p.ignoring(from(u.operands, 3), p.node(choice, u.Form, u.slot, test, then, otherwise))
}

// arm parses a body that may be skipped.
func (p *parser) arm(u use, forms []syntax.Form) *node {
	p.enterRegion()
	defer p.leaveRegion()
	return p.sequence(u.Form, "", forms, u.tailOf)
}

func (p *parser) when(u use) *node {
	test := p.expression(item(u.operands, 0), nil)
	then, otherwise := p.arm(u, from(u.operands, 1)), p.constant(value.Nil)
	if u.name == "unless" {
		then, otherwise = otherwise, then
	}
	return p.node(choice, u.Form, u.slot, test, then, otherwise)
}

func (p *parser) logic(u use) *node {
	n, empty := p.node(conjunction, u.Form, u.slot), value.Bool(true)
	if u.name == "or" {
		n.kind, empty = disjunction, value.Nil
	}
	if len(u.operands) == 0 {
		return p.node(sequence, u.Form, u.slot, p.constant(empty))
	}
	n.parts = p.partSlab.Take(len(u.operands))
	for i, operand := range u.operands {
		var tailOf *function
		if i == len(u.operands)-1 {
			tailOf = u.tailOf
		}
		n.parts[i] = p.skippable(operand, tailOf)
	}
	return n
}

// clause returns the elements of a clause, or nil if it is not a list of at least one.
func (p *parser) clause(form syntax.Form) []syntax.Form {
	if forms, tail := p.elements(form); tail.IsNil() && len(forms) > 0 {
		return forms
	}
	return nil
}

func (p *parser) cond(u use) *node {
	n := p.node(choice, u.Form, u.slot)
	for _, form := range u.operands {
		var test, result *node
		switch clause := p.clause(form); {
		case clause == nil:
			test, result = p.constant(value.Bool(true)), p.expected(u, "(test form…)…")
		case u.name == "match":
			test = p.skippable(clause[0], nil)
			result = p.ignoring(from(clause, 2), p.skippable(item(clause, 1), u.tailOf))
		case isSymbol(clause[0].Value, "else"):
			test, result = p.constant(value.Bool(true)), p.arm(u, clause[1:])
		case len(clause) == 3 && isSymbol(clause[1].Value, "=>"):
			test = p.node(keep, form, "", p.skippable(clause[0], nil))
			result = p.node(call, form, "", p.skippable(clause[2], nil), p.node(kept, form, "", test))
		default:
			test, result = p.skippable(clause[0], nil), p.arm(u, clause[1:])
		}
		n.parts = append(n.parts, test, result)
	}
	return p.finishChoice(n)
}

// finishChoice adds the result for when no test holds. A last test that always does is left out.
func (p *parser) finishChoice(n *node) *node {
	if count := len(n.parts); count > 0 {
		if test := n.parts[count-2]; test.kind == constant && test.slot == "" && test.form.Value.Bool() {
			n.parts = append(n.parts[:count-2], n.last())
			return n
		}
	}
	n.parts = append(n.parts, p.constant(value.Nil))
	return n
}

// KeyOf returns what case compares by identity: the integer that a character or a whole float equals, or else v.
func KeyOf(v value.Value) value.Value {
	switch f := v.Float64(); {
	case v.Kind() == value.KindChar:
		return value.Long(v.Int64())
	case v.IsDouble() && f == math.Trunc(f) && f >= -1<<63 && f < 1<<63:
		return value.Long(int64(f))
	}
	return v
}

func (p *parser) cases(u use) *node {
	key := p.node(keep, u.Form, "", p.expression(item(u.operands, 0), nil))
	n, numeric := p.node(choice, u.Form, u.slot), false
	for _, form := range from(u.operands, 1) {
		clause := p.clause(form)
		datums, tail := p.elements(item(clause, 0))
		switch {
		case isSymbol(tail, "else") && len(datums) == 0:
			n.parts = append(n.parts, p.constant(value.Bool(true)), p.arm(u, clause[1:]))
		case clause == nil || !tail.IsNil():
			n.parts = append(n.parts, p.constant(value.Bool(true)), p.expected(u, "value ((datum…) form…)…"))
		default:
			test := p.node(among, form, "", p.node(kept, form, "", key))
			for _, datum := range datums {
				datum.Value = KeyOf(datum.Value)
				numeric = numeric || datum.Value.IsLong()
				test.parts = append(test.parts, p.node(constant, datum, ""))
			}
			n.parts = append(n.parts, test, p.arm(u, clause[1:]))
		}
	}
	if numeric {
		key.parts[0] = p.node(intrinsic, u.Form, CaseKey, key.parts[0])
	}
	return p.node(sequence, u.Form, "", key, p.finishChoice(n))
}

func (p *parser) methodRef(u use) *node {
	class, method := item(u.operands, 0).Value, item(u.operands, 1).Value
	if len(u.operands) != 2 || !method.IsSymbol() {
		return p.expected(u, "Class name")
	}
	receiver := p.expression(u.operands[0], nil)
	if receiver.kind == intrinsic && receiver.slot == Class {
		if signature := p.Signatures(class.Str() + "." + method.Str()); signature != nil {
			return p.node(sequence, u.Form, u.slot, p.node(slotValue, u.Form, signature.Name))
		}
	}
	return p.node(sequence, u.Form, u.slot, p.node(intrinsic, u.Form, Method, receiver, p.constant(method)))
}

func (p *parser) quasi(u use) *node {
	return p.node(sequence, u.Form, u.slot, p.template(item(u.operands, 0), 1))
}

// marker returns the head of a two-element list if it is one that changes the level of a template.
func marker(v value.Value) string {
	if pair := v.Pair(); pair != nil && pair.First.IsSymbol() && pair.Rest.Pair() != nil && pair.Rest.Pair().Rest.IsNil() {
		if head := pair.First.Str(); head == "quasi" || head == "unquote" || head == "unquote-splicing" {
			return head
		}
	}
	return ""
}

func (p *parser) template(form syntax.Form, level int) *node {
	defer func() { p.depth-- }()
	if !p.descend(form) || form.Value.Pair() == nil {
		return p.node(constant, form, "")
	}
	assignments := p.assignments
	forms, tail := p.elements(form)
	n := p.node(intrinsic, form, Template, p.constant(value.Nil))
	last := p.node(constant, syntax.Form{Value: tail, Place: form.Place}, "")
	var plan []byte
	for i, rest := 0, form.Value; i < len(forms); i, rest = i+1, rest.Pair().Rest {
		step, head := byte(','), marker(rest)
		var part *node
		switch {
		case head == "unquote-splicing" && level == 1:
			return p.misuse(form, "", "quasi: unquote-splicing must be an element of a list")
		case head == "unquote" && level == 1 && i == 0:
			return p.expression(forms[1], nil)
		case head == "unquote" && level == 1:
			last, forms = p.expression(forms[i+1], nil), nil
			continue
		case head == "quasi":
			level++
		case head != "":
			level--
		}
		if level == 1 && marker(forms[i].Value) == "unquote-splicing" {
			spliced, _ := p.elements(forms[i])
			step, part = '@', p.expression(item(spliced, 1), nil)
		} else {
			part = p.template(forms[i], level)
		}
		plan, n.parts = append(plan, step), append(n.parts, part)
	}
	n.parts[0].form.Value, n.parts = value.String(string(plan)), append(n.parts, last)
	n.assigns = p.assignments != assignments
	return n
}
