package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// unwrap compiles the slot of that name.
func (r *resolver) unwrap(n *node) {
	lists := false
	if option := r.childrenNamed([]*node{n}, "apply-lists", toRead); len(option) > 0 {
		if lists = option[0].value.literal.Bool(); !option[0].value.literal.IsBool() {
			r.refuse(n, "apply-lists is only known at run time")
		}
	}
	f := r.matches(n, toUnwrap)
	if len(f.inner) > 0 {
		r.run(bytecode.Select, f) // for its failures: real nodes hold no expression
	}
	for _, target := range f.nodes {
		path := target.value.literal.Path()
		if path == nil || target.real && target.holdsValue {
			continue
		}
		if r.prepareWrite(target); !r.isStraight(target) {
			r.refuse(n, "unwrap reaches out of its branch or loop")
		}
		if !lists {
			r.assign(target, r.only(target, path, r.raw), 0)
			continue
		}
		if target.role != data || target.real {
			r.refuse(n, "unwrap appends to a statement")
		}
		tails := len(target.tails)
		if r.unwrapList(target, path); len(target.tails) > tails && target.tails[tails].action != 0 {
			// The nodes may change before the target is used, so they are copied now.
			target.tails[tails] = tail{tree: r.childrenSelection(r.holdTail(target.tails[tails])), action: bytecode.PlanCopy}
		}
	}
	r.mention(n)
}

// holdTail emits a holder of copies of a tail's nodes.
func (r *resolver) holdTail(t tail) operand {
	p := plan{resolver: r}
	p.open("", r.null())
	p.tail(t, false)
	p.step(bytecode.PlanClose)
	return p.emit()
}

// dropLists makes the copies that unwrapLists has put off, for an argument whose children nothing reads. They can still
// fail, on a reference that contains itself.
func (r *resolver) dropLists(n *node) {
	if !r.references.exist {
		return
	}
	for _, t := range n.tails {
		switch t.action {
		case bytecode.PlanCopy:
			r.holdTail(t)
		case bytecode.PlanCopySeveral:
			// A node that was given a value had only one match.
			single := r.Label()
			r.Jump(bytecode.JumpUnlessSame, 0, single, r.operand(r.raw(n)), r.null())
			r.holdTail(t)
			r.Place(single)
		}
	}
	for _, child := range r.childrenOf(n, toUnwrap) {
		r.dropLists(child)
	}
}

// unwrapLists does to n's descendants what yield and execute do, just before they are consumed.
func (r *resolver) unwrapLists(n *node) {
	for _, child := range r.childrenOf(n, toUnwrap) {
		if path := child.value.literal.Path(); path != nil {
			r.unwrapList(child, path)
		}
		r.unwrapLists(child)
	}
}

func (r *resolver) unwrapList(n *node, path *value.Path) {
	if r.is(n, referenceName) {
		r.refer(n, path)
		return
	}
	f := r.find(n, path, toRead)
	var c content
	switch {
	case f.owner != nil && path.Steps[len(path.Steps)-1].Kind == value.StepChildren:
		n.tails = append(n.tails, tail{tree: r.run(bytecode.Select, f), action: bytecode.PlanCopy})
	case f.owner != nil && len(f.steps) > 0:
		selection := r.run(bytecode.Select, f)
		n.tails = append(n.tails, tail{tree: selection, action: bytecode.PlanCopySeveral})
		c = computed(r.intrinsic("%value", selection))
	case len(f.nodes) > 1 || len(f.nodes) == 1 && path.Steps[len(path.Steps)-1].Kind == value.StepChildren:
		n.tails = append(n.tails, tail{tree: r.hold(f.nodes, exactly), loop: r.loop})
	default:
		c = r.single(n, f, r.raw)
	}
	r.assign(n, c, 0)
}
