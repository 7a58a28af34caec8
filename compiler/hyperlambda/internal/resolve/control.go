package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

// branch compiles code that may not run.
func (r *resolver) branch(compile func()) {
	r.block = r.blockSlab.New(block{outer: r.block})
	compile()
	r.block = r.block.outer
}

// body compiles n's children as a block. Afterwards nothing is known of them.
func (r *resolver) body(n *node) {
	at := r.At
	r.block = r.blockSlab.New(block{outer: r.block})
	n.block = r.block
	for i := 0; i < len(r.written(n)); i++ {
		if child := n.children[i]; child.role == statement {
			r.block.current, r.At = child, child.position()
			for _, p := range child.promotions {
				r.apply(p)
			}
			i += r.statement(child)
		}
	}
	n.block, n.sealed, r.block, r.At = nil, true, r.block.outer, at
}

// operands compiles the children of a slot that runs them for their values.
func (r *resolver) operands(children []*node) {
	at, exit := r.At, r.exit
	r.exit = noExit
	for i := 0; i < len(children); i++ {
		if children[i].role == statement {
			i += r.statement(children[i])
		}
	}
	r.At, r.exit = at, exit
}

// operandValue compiles one such child and resolves it.
func (r *resolver) operandValue(n *node) operand {
	if n.form == formIf || n.form == formTry {
		r.refuse(n, "%s is used as a condition", n.name)
	}
	r.operands([]*node{n})
	return r.operand(r.resolve(n))
}

// statement compiles n, and returns how many of the following siblings it has taken along.
func (r *resolver) statement(n *node) (taken int) {
	r.At, n.running = n.position(), true
	switch n.form {
	case formIf:
		taken = r.branches(n)
	case formSwitch:
		r.choice(n)
	case formWhile:
		r.while(n)
	case formForEach:
		r.forEach(n)
	case formCollect, formSort:
		r.iterate(n)
	case formLogic:
		r.logic(n)
	case formFirstValue:
		r.firstValue(n)
	case formBuilder:
		r.builder(n)
	case formAppend:
		r.appendText(n)
	case formTry:
		r.try(n)
	case formReturn:
		r.giveBack(n)
	case formDefine:
		r.define(n)
	case formCall:
		r.call(n)
	case formWhitelist:
		r.whitelist(n)
	case formUnwrap:
		r.unwrap(n)
	case formReference:
		r.mention(n)
		r.refer(n, r.literal(n).Path())
	case formLog:
		r.log(n)
	case formContext:
		r.context(n)
	case formOther:
		r.slot(n)
	default:
		r.refuse(n, "%s is out of place", n.name)
	}
	n.running = false
	return taken
}

// test compiles a condition that goes to a label if its truth is when. The jump carries slot.
func (r *resolver) test(n *node, when bool, to compiler.Label, slot bytecode.Cap) {
	at := r.At
	switch {
	case n.role != statement || n.observed || n.variable:
	case n.form == formLogic:
		r.At = n.position()
		r.shortCircuit(n, when, to, slot)
		r.At = at
		return
	case n.name == "not" && len(r.written(n)) == 1:
		r.At, n.running = n.position(), true
		r.mention(n)
		r.test(n.children[0], !when, to, slot)
		r.At, n.running, n.opaque, n.tested = at, false, true, true
		return
	}
	r.jumpOn(r.operandValue(n), when, to, slot)
}

func (r *resolver) jumpOn(v operand, when bool, to compiler.Label, slot bytecode.Cap) {
	op := bytecode.JumpUnless
	if when {
		op = bytecode.JumpIf
	}
	r.Jump(op, slot, to, v)
}

// shortCircuit compiles and or or as a test.
func (r *resolver) shortCircuit(n *node, when bool, to compiler.Label, slot bytecode.Cap) {
	children := r.written(n)
	if len(children) < 2 {
		r.refuse(n, "%s needs two or more children", n.name)
	}
	r.mention(n)
	n.running = true
	decides, skip, outer := n.name == "or", r.Label(), r.block
	for i, child := range children {
		switch {
		case i == len(children)-1 || decides == when:
			r.test(child, when, to, slot)
		default:
			r.test(child, decides, skip, 0)
		}
		r.block = r.blockSlab.New(block{outer: outer})
	}
	r.Place(skip)
	r.block, n.running, n.opaque, n.tested, n.sealed = outer, false, true, true, true
}

// logic compiles and or or for its value.
func (r *resolver) logic(n *node) {
	result, done := r.Value(bytecode.Move, 0, r.Constant(value.Bool(false))), r.Label()
	r.shortCircuit(n, false, done, 0)
	r.Move(result, r.Constant(value.Bool(true)))
	r.Place(done)
	r.assign(n, computed(result), 0)
}

// condition compiles the test of an if or a while, and returns the node whose children are the body.
func (r *resolver) condition(n *node, when bool, to compiler.Label) *node {
	slot := r.Capability(n.name)
	if !n.hasLambda() {
		r.jumpOn(r.operand(r.resolve(n)), when, to, slot)
		return n
	}
	if children := r.written(n); len(children) == 2 {
		for i, lambda := range children {
			if test := children[1-i]; lambda.role == body && test.role != body {
				r.test(test, when, to, slot)
				return lambda
			}
		}
	}
	r.refuse(n, "%s needs a condition and a .lambda", n.name)
	return nil
}

// branches compiles an if with its else-if and else.
func (r *resolver) branches(n *node) (taken int) {
	done, outer := r.Label(), r.block
	for ; ; taken++ {
		r.At, n.running = n.position(), true
		following := n.sibling(1)
		last := n.form == formElse || following == nil || following.form != formElseIf && following.form != formElse
		if n.form == formElse {
			r.mention(n)
			n.opaque = true
			r.body(n)
		} else {
			otherwise := r.Label()
			r.body(r.condition(n, false, otherwise))
			if !last {
				r.Jump(bytecode.Jump, 0, done)
			}
			r.Place(otherwise)
		}
		if n.running, n.opaque, n.sealed = false, true, true; last {
			break
		}
		n, r.block = following, r.blockSlab.New(block{outer: outer})
	}
	r.Place(done)
	r.block = outer
	return taken
}

// choice compiles switch.
func (r *resolver) choice(n *node) {
	cases, done := r.written(n), r.Label()
	labels, otherwise, tested := make([]compiler.Label, len(cases)), done, false
	subject := r.operand(r.resolve(n))
	r.Do(bytecode.CallMove, r.Capability(n.name), subject)
	r.branch(func() {
		for i, c := range cases {
			labels[i], r.At = r.Label(), c.position()
			if c.form != formCase || r.literal(c).IsNil() != (c.name == "default") || c.name == "default" && len(c.children) == 0 {
				r.refuse(c, "switch has the wrong shape")
			}
			if c.name == "case" {
				r.Jump(bytecode.JumpEqual, r.Capability(c.name), labels[i], subject, r.operand(r.resolve(c)))
				tested = true
			} else if r.mention(c); otherwise == done {
				otherwise = labels[i]
			}
		}
	})
	if !tested {
		r.refuse(n, "switch has no case")
	}
	r.Jump(bytecode.Jump, 0, otherwise)
	for i, c := range cases {
		if r.Place(labels[i]); len(c.children) > 0 {
			c.running = true
			r.body(c)
			r.Jump(bytecode.Jump, 0, done)
		}
	}
	r.Place(done)
	n.sealed = true
}

// firstValue compiles get-first-value.
func (r *resolver) firstValue(n *node) {
	slot, done, outer := r.Capability(n.name), r.Label(), r.block
	var result operand
	if n.value.literal.Path() != nil {
		result = r.Value(bytecode.CallSlot, slot, r.valueSelection(n, r.matches(n, toRead)))
	} else {
		result = r.Value(bytecode.CallMove, slot, r.operand(r.raw(n)))
	}
	for _, child := range r.written(n) {
		r.block = r.blockSlab.New(block{outer: outer})
		r.Jump(bytecode.JumpUnlessSame, 0, done, result, r.null())
		r.Move(result, r.operandValue(child))
	}
	r.Place(done)
	r.block = outer
	r.assign(n, computed(result), 0)
	r.clear(n)
}

// builder compiles strings.builder.
func (r *resolver) builder(n *node) {
	slot, outer, exit := r.Capability(n.name), r.buffer, r.exit
	buffer := r.Value(bytecode.CallSlot, slot)
	r.buffer, r.exit = &buffer, noExit
	r.body(n)
	r.buffer, r.exit = outer, exit
	r.assign(n, computed(r.Value(bytecode.CallSlot, slot, buffer)), 0)
}

func (r *resolver) appendText(n *node) {
	if r.buffer == nil {
		r.refuse(n, "%s is not written inside its strings.builder", n.name)
	}
	r.Do(bytecode.CallSlot, r.Capability(n.name), *r.buffer, r.operand(r.resolve(n)))
	r.assign(n, content{}, 0)
	r.clear(n)
}
