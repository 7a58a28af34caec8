package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// tail is children that a node gains at run time, after its written ones.
type tail struct {
	// tree holds them; or if action is set, it is a selection for that step of a plan.
	tree   operand
	action byte
	// loop is where the tree was made. In any other loop it is used many times, and so must be copied.
	loop *block
	// opened is the statement during which add may append to the tree.
	opened *node
}

// copying says what becomes of the nodes that a plan is made from. It is a set.
type copying uint8

const (
	exactly copying = 0
	// resolving replaces each expression by its value.
	resolving copying = 1 << iota
	// standing makes nodes that stand for the known ones, and so share what they refer to.
	standing
	// consuming may take real children apart, since nothing will look at them again.
	consuming
	// moving is for nodes that would be moved, not copied.
	moving = standing | consuming
)

// plan collects the operands of a Build.
type plan struct {
	*resolver
	how      copying
	steps    []byte
	operands []operand
}

func (p *plan) step(action byte, operands ...operand) {
	p.steps, p.operands = append(p.steps, action), append(p.operands, operands...)
}

func (p *plan) emit() operand {
	steps := p.Constant(value.String(string(p.steps)))
	return p.Value(bytecode.Build, 0, append([]operand{steps}, p.operands...)...)
}

func (p *plan) open(name string, v operand) {
	p.step(bytecode.PlanOpen, p.Constant(value.String(name)), v)
}

// node adds a copy of n.
func (p *plan) node(n *node) {
	p.spend(n, 1)
	if !n.real && (n.isField() || n.arguments != nil || n.lazy) {
		p.realize([]*node{n})
	}
	if n.real && !n.holder && len(p.steps) > 0 {
		if p.how&standing != 0 && p.references.exist {
			p.refuse(n, "a path selects %s along with others, and it may hold a reference", quoted(n.name))
		}
		p.step(bytecode.PlanCopy, n.tree)
		return
	}
	if n.optional || n.block != nil {
		p.refuse(n, "%s is copied while it runs, or may not exist", n.name)
	}
	name, read := n.newName, p.plain
	if !n.renamed {
		name = p.Constant(value.String(n.name))
	}
	if p.how&resolving != 0 {
		read = p.resolve
	}
	if p.how&standing != 0 {
		p.step(bytecode.PlanOpen, name, p.operand(read(n)))
	} else {
		p.step(bytecode.PlanOpen, name, p.private(read(n)))
	}
	p.children(n)
	p.step(bytecode.PlanClose)
}

// children adds copies of n's children.
func (p *plan) children(n *node) {
	if !n.real && (n.arguments != nil || n.lazy) {
		p.realize([]*node{n})
	}
	if n.real {
		p.tail(tail{tree: n.tree, loop: p.loop}, n.holder && p.how&consuming != 0 && n.parent.name == "add")
		return
	}
	for _, child := range p.all(n, toUnwrap) {
		p.node(child)
	}
	for _, t := range n.tails {
		p.tail(t, p.how&consuming != 0)
	}
}

func (p *plan) tail(t tail, consume bool) {
	switch {
	case t.action != 0:
		p.step(t.action, t.tree)
	case consume && t.loop == p.loop:
		p.step(bytecode.PlanMove, t.tree)
	default:
		p.step(bytecode.PlanCopy, p.childrenSelection(t.tree))
	}
}

// hold emits a holder of copies of the nodes.
func (r *resolver) hold(nodes []*node, how copying) operand {
	p := plan{resolver: r, how: how}
	p.open("", r.null())
	for _, n := range nodes {
		p.node(n)
	}
	p.step(bytecode.PlanClose)
	return p.emit()
}

// holdChildren emits a node that has copies of the children of all the parents.
func (r *resolver) holdChildren(name string, v operand, how copying, parents ...*node) operand {
	p := plan{resolver: r, how: how}
	p.open(name, v)
	for _, parent := range parents {
		p.children(parent)
	}
	p.step(bytecode.PlanClose)
	return p.emit()
}

// selection emits a selection of real nodes for the matches, which are copies if the matches are known.
func (r *resolver) selection(f found) operand {
	switch {
	case f.owner != nil || len(f.nodes) == 0:
		return r.run(bytecode.Select, f)
	case len(f.nodes) > 1:
		return r.childrenSelection(r.hold(f.nodes, standing))
	}
	n := f.nodes[0]
	if n.isField() || n.arguments != nil || n.lazy && n.role == data {
		r.realize(f.nodes)
		return n.tree
	}
	p := plan{resolver: r, how: standing}
	p.node(n)
	return p.emit()
}

// valueSelection emits a selection for a slot that uses only the count and the values of the matches.
func (r *resolver) valueSelection(n *node, f found) operand {
	if f.owner != nil && len(f.steps) == 0 {
		return f.start
	} else if len(f.nodes) != 1 {
		return r.selection(f)
	}
	switch match := f.nodes[0]; {
	case match.isField():
		return r.fieldSelection(match)
	case match.optional:
		return r.selection(f)
	case n.name == "exists" || n.name == "not-exists" || n.name == "get-count":
		return r.null()
	default:
		return r.operand(r.plain(match))
	}
}
