package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// content is a value: a literal, which may be an expression, or else what a register holds.
type content struct {
	literal  value.Value
	computed bool
	register operand
	// If the register is that of the variable of, the value is good while no more writes are made, within that loop.
	of     *node
	writes int
	loop   *block
}

func computed(register operand) content { return content{computed: true, register: register} }

func (r *resolver) operand(c content) operand {
	if c.computed {
		return c.register
	}
	return r.Constant(c.literal)
}

// raw returns n's value as it is stored.
func (r *resolver) raw(n *node) content {
	switch {
	case n.item != nil:
		return r.reference(n)
	case n.value.literal.Node() != nil:
		r.refuse(n, "%s has a node written as its value", quoted(n.name))
	case n.opaque && n.tested && !n.observed:
		r.learn(&n.observed)
		n.opaque = false
		return content{}
	case n.opaque:
		r.refuse(n, "a path reads the value that %s leaves in its own node", n.name)
	case !n.real && (n.arguments != nil || n.lazy && n.role == data):
		r.realize([]*node{n})
		return r.raw(n)
	case n.real && n.holdsValue:
		return computed(r.run(bytecode.Read, found{owner: n, start: n.tree}))
	case n.variable:
		return content{computed: true, register: n.value.register, of: n, writes: n.writes, loop: r.loop}
	case n.isField():
		return r.fieldValue(n)
	case n.value.of != nil && (n.value.of.writes != n.value.writes || n.value.loop != r.loop):
		r.learn(&n.snapshot)
	}
	c := n.value
	if c.of != nil {
		c.writes, c.loop = c.of.writes, r.loop
	}
	return c
}

// plain returns n's raw value, which must be no expression.
func (r *resolver) plain(n *node) content { return r.noPath(n, r.raw(n)) }

func (r *resolver) noPath(n *node, c content) content {
	if c.literal.Path() != nil {
		r.refuse(n, "the expression in %s is used as data; unwrap it first", quoted(n.name))
	}
	return c
}

func quoted(name string) string { return `"` + name + `"` }

// resolve returns n's value, following expressions.
func (r *resolver) resolve(n *node) content {
	c := r.raw(n)
	if path := c.literal.Path(); path != nil {
		return r.resolvePath(n, path)
	}
	return c
}

// maxChain bounds the expressions that lead to expressions, and so ends a cycle.
const maxChain = 50

func (r *resolver) resolvePath(holder *node, path *value.Path) content {
	if r.chain++; r.chain > maxChain {
		r.refuse(holder, "the expression leads through too many others")
	}
	c, known := r.failureField(holder, path)
	if !known {
		c = r.only(holder, path, r.resolve)
	}
	r.chain--
	return c
}

// only is single for a path. If that searches past a node that set-name has renamed, the run decides whether it stops
// there.
func (r *resolver) only(holder *node, path *value.Path, read func(*node) content) content {
	rival := holder.parent
	for rival != nil && rival.role == data && !rival.renamed {
		rival = rival.parent
	}
	if rival == nil || !rival.renamed || rival.supposed != nil || len(path.Steps) == 0 || path.Steps[0].Kind != value.StepNearest {
		return r.single(holder, r.find(holder, path, toRead), read)
	}
	name, result, stops, done := path.Steps[0].Name, r.Register(), r.Label(), r.Label()
	supposing := func(named bool) {
		rival.supposed = &supposition{name, named}
		r.branch(func() { r.Move(result, r.operand(r.noPath(holder, r.only(holder, path, read)))) })
	}
	r.Jump(bytecode.JumpEqual, 0, stops, rival.newName, r.Constant(value.String(name)))
	supposing(false)
	r.Jump(bytecode.Jump, 0, done)
	r.Place(stops)
	supposing(true)
	r.Place(done)
	rival.supposed = nil
	return computed(result)
}

// supposition says whether a renamed node has a name.
type supposition struct {
	name  string
	named bool
}

// single returns the value of the only match, taken by read if the match is known, or null if there is none.
func (r *resolver) single(holder *node, f found, read func(*node) content) content {
	switch {
	case f.owner != nil:
		return computed(r.run(bytecode.Read, f))
	case len(f.nodes) > 1:
		r.refuse(holder, "the expression matches several nodes")
	case len(f.nodes) == 1:
		return read(f.nodes[0])
	}
	return content{}
}

// assign makes c the value of n. The call that does so is recorded by slot, if that is not zero.
func (r *resolver) assign(n *node, c content, slot bytecode.Cap) {
	op := bytecode.CallMove
	if slot == 0 {
		op = bytecode.Move
	}
	n.patch()
	switch n.opaque = false; {
	case n.variable:
		if c.literal.Path() != nil {
			r.refuse(n, "an expression is stored in a variable")
		}
		r.Emit(op, slot, n.value.register, 0, r.operand(c))
		n.writes++
	case c.of != nil && n.snapshot:
		n.value = computed(r.Value(op, slot, c.register))
	default:
		if n.value = c; slot != 0 {
			r.Do(op, slot, r.operand(c))
		}
	}
}

// block is a stretch of code that runs as a whole or not at all, failures and returns aside.
type block struct {
	outer *block
	// current is the statement of this block that is being compiled.
	current *node
}

// owner returns the innermost block that n is in, and whether a loop that has yet to start lies between.
func (r *resolver) owner(n *node) (b *block, looped bool) {
	for at := n.parent; at != nil && n != r.root; at = at.parent {
		if at.block != nil {
			return at.block, looped
		}
		if at.form == formDefine {
			r.refuse(n, "the body of %s is changed before it runs", at.name)
		}
		looped = looped || at.loops()
	}
	r.refuse(n, "a root is changed")
	return nil, false
}

// isStraight reports whether a write to n happens exactly once for each time that n is made.
func (r *resolver) isStraight(n *node) bool {
	b, _ := r.owner(n)
	return b == r.block
}

// promotion gives a node a place at run time.
type promotion struct {
	node *node
	to   promoted
}

type promoted uint8

const (
	toVariable promoted = iota
	toTree
	// toTail gives the node a list that add can append to.
	toTail
)

// promote makes a promotion here, if here is reached once for each time that the node is made. Otherwise it belongs
// before the statement that holds the branch or the loop, which takes another pass.
func (r *resolver) promote(p promotion) {
	b, looped := r.owner(p.node)
	if looped {
		r.refuse(p.node, "a loop's body is changed from outside it")
	}
	if b != r.block {
		b.current.promotions = append(b.current.promotions, p)
		r.learned = true
	}
	r.apply(p)
}

func (r *resolver) apply(p promotion) {
	switch n := p.node; {
	case n.real || n.top().real:
	case p.to == toVariable && !n.variable:
		n.value = computed(r.Value(bytecode.Move, 0, r.operand(r.plain(n))))
		n.variable = true
		n.patch()
	case p.to == toTree:
		n.tree = r.plant(n)
		n.real, n.holdsValue, n.variable = true, true, false
		n.patch()
	case p.to == toTail:
		b, _ := r.owner(n)
		n.tails = append(n.tails, tail{tree: r.hold(nil, exactly), loop: r.loop, opened: b.current})
		n.patch()
	}
}

// plant emits the real tree for a data node.
func (r *resolver) plant(n *node) operand {
	if n.patched {
		p := plan{resolver: r, how: standing}
		p.node(n)
		return p.emit()
	}
	for written := range n.source.Subtree() {
		if k := written.Value().Kind(); k == value.KindPath || k == value.KindNode {
			r.refuse(n, "%s is used as data, but holds an expression or a reference", n.name)
		}
	}
	constant, _ := n.source.Copy(value.Unmetered()) // which cannot fail without references
	shared := r.Constant(value.Match(constant.Freeze()))
	if !n.changed {
		return shared
	}
	return r.Value(bytecode.Copy, 0, shared)
}

// realize puts known nodes, all of one piece of data, into a real tree.
func (r *resolver) realize(nodes []*node) {
	n := nodes[0]
	top := n.top()
	for _, other := range nodes {
		if other.top() != top {
			r.refuse(other, "a path selects from several places, and the selection depends on the run")
		}
	}
	switch {
	case n.real || top.real:
		r.refuse(n, "the result of %s is used as a node", n.name)
	case n.isField():
		r.nest(n)
	case n.arguments != nil:
		r.learn(&n.arguments.whole)
		n.real, n.holdsValue, n.tree = true, true, r.absent()
	case n.lazy:
		r.learn(&n.observed)
		n.real, n.holdsValue, n.holder, n.tree = true, true, n.role == statement, r.absent()
		n.list = nil
	case top.role != data || top.source == nil || top.parent == nil || top.parent.block == nil:
		r.refuse(n, "code, or an argument of a statement, is used as data")
	default:
		r.promote(promotion{top, toTree})
	}
}

// mustChange records that a slot changes the matches of f, at that depth or below.
func (r *resolver) mustChange(n *node, f found, depth int) {
	if r.observe(f); f.owner == &r.references.targets {
		if r.learn(&r.references.written); f.depth < depth {
			r.learn(&r.references.moved)
		}
		return
	} else if f.depth < depth {
		r.refuse(n, "%s changes which nodes a block has, or their names", n.name)
	}
	if f.owner.isField() {
		f.owner.parent.changed = true
	}
	if f.owner.tree.IsRegister() && !f.owner.shared {
		f.owner.changed = true
	} else {
		r.learn(&f.owner.changed)
	}
}
