package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// repeat compiles code that may run many times.
func (r *resolver) repeat(compile func()) {
	outer := r.loop
	r.branch(func() {
		r.loop = r.block
		compile()
	})
	r.loop = outer
}

// while puts the test after the body, so that a pass takes one jump.
func (r *resolver) while(n *node) {
	top, test := r.Label(), r.Label()
	r.Jump(bytecode.Jump, 0, test)
	r.Place(top)
	r.repeat(func() {
		from := r.Len()
		lambda := r.condition(n, true, top)
		condition := r.Cut(from)
		for _, child := range n.children {
			if lambda != n && child.role == statement {
				// The registers of the test are not kept through the body.
				child.state = state{opaque: true, sealed: true, patched: true}
			}
		}
		r.body(lambda)
		r.Place(test)
		r.Paste(condition)
	})
	n.opaque, n.sealed = true, true
}

// point makes a node that the slot inserts, such as .dp, refer to an item.
func (r *resolver) point(n *node, name string, item operand, from found) {
	if from.owner == nil {
		from.owner = r.stray()
	}
	r.insert(n, name).item = &found{owner: from.owner, start: item, depth: from.depth, list: from.list, leaves: from.leaves && len(from.steps) == 0}
}

// stray returns an owner for nodes that belong to no tree that the code can name.
func (r *resolver) stray() *node { return &node{name: "an item"} }

func (r *resolver) forEach(n *node) {
	f := r.matches(n, toIterate)
	r.walk(n, f, func(item operand) {
		r.point(n, ".dp", item, f)
		r.body(n)
	})
}

// walk compiles a loop over matches. Each search must see the changes made since the last. But the way to a list of
// children need be found only once, unless the body may change it.
func (r *resolver) walk(n *node, f found, pass func(item operand)) {
	if n.streamed || !leadsToChildren(f.steps) {
		r.passesOver(n, r.Register(), r.run(bytecode.Walk, f), r.null(), pass)
		return
	}
	children, before := r.Value(bytecode.Walk, 0, r.run(bytecode.Select, f), r.null()), r.reshapesOf(f.owner)
	item := r.Value(bytecode.Move, 0, r.null())
	if r.passesOver(n, item, children, item, pass); len(f.steps) > 1 && r.reshapesOf(f.owner) != before {
		r.learn(&n.streamed)
	}
}

// leadsToChildren reports whether a path goes down by names and indexes, and ends in *.
func leadsToChildren(steps []value.Step) bool {
	for len(steps) > 1 {
		if steps[0].Kind == value.StepIndex {
			steps = steps[1:]
		} else if name := steps[1].Kind; steps[0].Kind == value.StepChildren && (name == value.StepNamed || name == value.StepNamedBy) {
			steps = steps[2:]
		} else {
			return false
		}
	}
	return len(steps) == 1 && steps[0].Kind == value.StepChildren
}

// reshapesOf counts the statements so far that may have added, removed or renamed a node of the owner's tree.
func (r *resolver) reshapesOf(owner *node) int {
	if r.references.exist || r.outside != nil {
		return r.reshapes // since two owners may then have one tree
	}
	return owner.reshapes
}

func (r *resolver) reshaped(owner *node) {
	owner.reshapes++
	r.reshapes++
}

// passesOver compiles a loop over an iterator, and returns item, which holds its outcome afterwards.
func (r *resolver) passesOver(n *node, item, iterator, told operand, pass func(item operand)) operand {
	top, done := r.Label(), r.Label()
	r.Place(top)
	r.Emit(bytecode.Next, 0, item, int32(done), iterator, told)
	r.repeat(func() { pass(item) })
	r.Jump(bytecode.Jump, r.Capability(n.name), top)
	r.Place(done)
	return item
}

// comparison compiles the body of sort, which leaves .result in the register result.
func (r *resolver) comparison(n *node, lhs, rhs, result operand, items found) {
	verdict, outer := r.insert(n, ".result"), r.exit
	r.Move(result, r.null())
	verdict.value, verdict.variable, r.exit = computed(result), true, noExit
	r.point(n, ".lhs", lhs, items)
	r.point(n, ".rhs", rhs, items)
	r.body(n)
	r.exit = outer
}
