package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Most references, such as .dp, are only followed with # where they are made, and so need not exist. Once one is used
// as a value, any value may be one. A reference leads only to a real node, from which no path may climb.

// references are the facts about those that are values.
type references struct {
	// exist is whether there may be any.
	exist bool
	// written is whether a slot changes something through one, and moved whether it moves or renames the target itself.
	written, moved bool
	// targets is the owner of all that they lead to.
	targets node
}

// referenceName is the name of a node that list unwrapping gives a reference.
const referenceName = "node_reference"

// refer makes n's value a reference to the one match of a path.
func (r *resolver) refer(n *node, path *value.Path) {
	if path == nil || n.variable {
		r.refuse(n, "%s needs an expression as its value", n.name)
	}
	f := r.find(n, path, toHold)
	item := r.run(bytecode.Select, f)
	if len(f.steps) > 0 {
		item = r.intrinsic("%one", item)
	}
	if f.owner == nil {
		f.owner = r.stray()
	}
	n.value, n.item = content{}, &found{owner: f.owner, start: item, depth: f.depth}
	n.patch()
}

// reference returns the reference that n holds, as a value.
func (r *resolver) reference(n *node) content {
	item := *n.item
	if owner := item.owner; r.outside != nil && owner.parent != nil && owner.parent != r.imports {
		r.refuse(n, "a reference to %s may outlast the loop or the slot", quoted(owner.name))
	}
	r.learn(&r.references.exist)
	if r.observe(item); r.references.moved {
		r.mustChange(n, item, 1)
	} else if r.references.written {
		r.mustChange(n, item, 0)
	}
	return computed(r.intrinsic("%reference", item.start))
}

// target returns what the iterator # finds from a known node.
func (r *resolver) target(n *node) found {
	if n.item != nil {
		return *n.item
	}
	c := r.raw(n)
	if !c.computed {
		return found{}
	}
	r.learn(&r.references.exist)
	return found{owner: &r.references.targets, start: r.intrinsic("%target", c.register)}
}

// private returns a value for the copy of a node, which gets a copy of what it refers to.
func (r *resolver) private(c content) operand {
	if c.computed && r.references.exist {
		return r.intrinsic("%private", c.register)
	}
	return r.operand(c)
}
