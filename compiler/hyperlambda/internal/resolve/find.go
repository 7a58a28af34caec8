package resolve

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// found is the matches of a path: nodes that are known now, or else what is left of the path for the run.
type found struct {
	nodes []*node

	// owner, if not nil, is the node in whose real tree the matches are.
	owner *node
	start operand
	steps []value.Step
	inner []operand
	// depth is the least distance of a match below the top of that tree.
	depth int
	// list is the statement whose list the matches come from, and whole whether start is that list itself.
	list  *node
	whole bool
	// leaves is whether start, or an item of it, may be a value that stands for a node.
	leaves bool
}

// purpose is what the matches are wanted for, where that changes how a path may be followed.
type purpose uint8

const (
	toRead purpose = iota
	// toUnwrap has no use for nodes that hold no expression, and so none for real ones.
	toUnwrap
	// toHold needs real nodes.
	toHold
	// toIterate needs real nodes, or a list.
	toIterate
	// toSort takes copies, or a list.
	toSort
	// toCount uses only the number of matches and their values, so a list will do.
	toCount
)

// matches follows the expression that holder holds.
func (r *resolver) matches(holder *node, why purpose) found {
	path := holder.value.literal.Path()
	if path == nil || holder.opaque {
		r.refuse(holder, "%s needs an expression as its value", holder.name)
	}
	return r.find(holder, path, why)
}

func (r *resolver) find(holder *node, path *value.Path, why purpose) found {
	var inner []operand
	for i := range path.Steps {
		if nested := path.Steps[i].Inner; nested != nil {
			inner = append(inner, r.operand(r.resolvePath(holder, nested)))
		}
	}
	for {
		f, again := r.follow(holder, path.Steps, inner, why)
		if again {
			continue
		}
		if why != toHold && why != toIterate || len(f.nodes) == 0 {
			return f
		}
		r.realize(f.nodes)
	}
}

// follow takes as many steps as can be taken now. It asks to be called again after making some node real.
func (r *resolver) follow(holder *node, steps []value.Step, inner []operand, why purpose) (f found, again bool) {
	nodes := append(r.lists.Take(1)[:0], holder)
	for len(steps) > 0 && len(nodes) > 0 {
		r.spend(holder, len(nodes))
		step, n := &steps[0], nodes[0]
		down := step.Kind == value.StepChildren || step.Kind == value.StepIndex || step.Kind == value.StepDescendants ||
			step.Kind == value.StepOmitting
		byValue := step.Kind == value.StepValued || step.Inner != nil
		named := step.Kind == value.StepChildren && len(steps) > 1 && steps[1].Kind == value.StepNamed
		switch single := len(nodes) == 1; {
		case single && step.Kind == value.StepReference:
			if f = r.target(n); f.owner == nil {
				return f, false
			}
			return r.below(f, steps[1:], inner), false
		case single && n.list != nil && step.Kind == value.StepChildren && len(steps) == 1 && why >= toIterate:
			return *n.list, false
		case single && n.arguments != nil && !n.arguments.whole && named && steps[1].Name != "" && steps[1].Name != ".":
			nodes[0], steps = r.field(n, steps[1].Name), steps[2:]
			continue
		case single && n.real && (down || byValue):
			if named && n.arguments != nil {
				n.arguments.read(steps[1].Name)
			}
			if n.holder && step.Kind != value.StepChildren && step.Kind != value.StepIndex {
				r.refuse(holder, "%s is applied to the result of %s itself", step.Text, n.name)
			}
			return r.below(found{owner: n, start: n.tree}, steps, inner), false
		case byValue, down && r.hidesChildren(nodes, why):
			r.realize(nodes)
			return found{}, true
		case named:
			nodes, steps = r.childrenNamed(nodes, steps[1].Name, why), steps[2:]
			continue
		}
		nodes, steps = r.step(nodes, step, why), steps[1:]
	}
	if len(nodes) == 1 && nodes[0].real && !nodes[0].holder {
		return found{owner: nodes[0], start: nodes[0].tree}, false
	}
	return found{nodes: nodes}, false
}

// hidesChildren reports whether one of the nodes has children that would be known if it were real.
func (r *resolver) hidesChildren(nodes []*node, why purpose) bool {
	return slices.ContainsFunc(nodes, func(n *node) bool {
		return !n.real && (n.arguments != nil || n.isField() || n.lazy)
	}) && why != toUnwrap
}

// below leaves steps for the run, having made sure that they stay inside the real tree.
func (r *resolver) below(f found, steps []value.Step, inner []operand) found {
	if f.leaves && len(steps) > 0 && steps[0].Kind != value.StepChildren && steps[0].Kind != value.StepIndex {
		r.observe(f)
	}
	floor := 0
	if f.owner.holder && f.list == nil {
		floor = 1
	}
	for i := range steps {
		leaves := false
		switch steps[i].Kind {
		case value.StepChildren, value.StepIndex:
			f.depth++
		case value.StepNamed:
			// Below the top, since only the top has the owner's name.
			if f.depth == 0 && f.list == nil && f.owner.source != nil && steps[i].Name != f.owner.name {
				f.depth = 1
			}
		case value.StepReference:
			if r.references.exist {
				r.observe(f)
				f.owner, f.list, f.depth, floor = &r.references.targets, nil, 0, 0
			}
		case value.StepParent:
			f.depth--
			leaves = f.depth < floor
		case value.StepPrevious, value.StepNext:
			leaves = f.depth < 1
		case value.StepRoot, value.StepBackwards, value.StepNearest, value.StepAncestor:
			leaves = true
		}
		if leaves {
			r.observe(f)
			r.refuse(f.owner, "%s may lead out of the data below %s", steps[i].Text, f.owner.name)
		}
	}
	f.steps, f.inner = steps, inner
	return f
}

// childrenOf returns the children that n is known to have.
func (r *resolver) childrenOf(n *node, why purpose) []*node {
	hidden := n.real || n.arguments != nil || n.isField() || n.lazy
	switch {
	case n.sealed, why != toUnwrap && (hidden || len(n.tails) > 0):
		r.refuse(n, "a path looks into %s, whose children are only known at run time", n.name)
	case n.cleared, hidden:
		return nil
	case n.inserting:
		return slices.Concat(n.inserted, n.children)
	}
	return n.children
}

// all is childrenOf for a step that goes by place, and so must know that each child is there.
func (r *resolver) all(n *node, why purpose) []*node {
	if n.inserting && slices.ContainsFunc(n.inserted, func(c *node) bool { return c.optional }) {
		r.refuse(n, "a path goes by place among nodes that may or may not begin with .arguments")
	}
	children := r.childrenOf(n, why)
	r.spend(n, 1+len(n.inserted)*len(children))
	return children
}

func (r *resolver) childrenNamed(parents []*node, name string, why purpose) (nodes []*node) {
	for _, parent := range parents {
		if parent.renamedChild {
			r.refuse(parent, "a path goes by name among nodes that set-name has renamed")
		}
		if !parent.inserting && len(r.childrenOf(parent, why)) == 0 {
			continue
		}
		if inserted := parent.before(name, 0); inserted != nil {
			nodes = append(nodes, inserted)
		}
		for _, i := range parent.named(name, make([]int, 0, 8)) {
			nodes = append(nodes, parent.children[i])
		}
	}
	return nodes
}

func (r *resolver) is(n *node, names ...string) bool {
	if s := n.supposed; s != nil && len(names) == 1 && names[0] == s.name {
		return s.named
	} else if n.renamed {
		r.refuse(n, "a path goes by name among nodes that set-name has renamed")
	}
	return slices.Contains(names, n.name)
}

// parentOf returns n's parent, or nil for a root.
func (r *resolver) parentOf(n *node) *node {
	switch {
	case n.optional:
		r.refuse(n, "a path leads on from %s, which may not exist", n.name)
	case n == r.root && r.imports != nil, n.parent == nil && n != r.root:
		r.refuse(n, "a path leads out of the code that is being resolved")
	case n == r.root:
		return nil
	}
	return n.parent
}

// step applies one iterator to known nodes.
func (r *resolver) step(nodes []*node, step *value.Step, why purpose) (next []*node) {
	switch first := nodes[0]; step.Kind {
	case value.StepNearest:
		return one(nodes, r.nearest(first, step.Name))
	case value.StepRoot:
		for parent := r.parentOf(first); parent != nil; parent = r.parentOf(first) {
			first = parent
		}
		return one(nodes, first)
	case value.StepAncestor:
		for first = r.parentOf(first); first != nil && !r.is(first, step.Name); {
			first = r.parentOf(first)
		}
		return one(nodes, first)
	case value.StepSlice:
		from := min(int(step.Index), len(nodes))
		if from < 0 || step.Count < 0 {
			return nil
		}
		return nodes[from:min(from+int(step.Count), len(nodes))]
	}
	for _, n := range nodes {
		next = r.stepFrom(next, n, step, why)
		r.spend(n, len(next)/16)
	}
	return next
}

func one(reuse []*node, n *node) []*node {
	if n == nil {
		return nil
	}
	return append(reuse[:0], n)
}

func (r *resolver) stepFrom(next []*node, n *node, step *value.Step, why purpose) []*node {
	switch step.Kind {
	case value.StepNamed, value.StepAnyName:
		if step.Kind == value.StepNamed && r.is(n, step.Name) || r.is(n, step.Names...) {
			next = append(next, n)
		}
	case value.StepChildren:
		next = append(next, r.all(n, why)...)
	case value.StepIndex:
		if children := r.all(n, toRead); step.Index >= 0 && int(step.Index) < len(children) {
			next = append(next, children[step.Index])
		}
	case value.StepDescendants, value.StepOmitting:
		if step.Kind == value.StepDescendants || !r.is(n, step.Name) {
			next = append(next, n)
			for _, child := range r.all(n, why) {
				next = r.stepFrom(next, child, step, why)
			}
		}
	case value.StepParent:
		if parent := r.parentOf(n); parent != nil && !slices.Contains(next, parent) {
			next = append(next, parent)
		}
	case value.StepPrevious, value.StepNext:
		next = append(next, r.neighbour(n, step.Kind == value.StepNext))
	default:
		r.refuse(n, "the iterator %s is applied to code, or to several written nodes", step.Text)
	}
	return next
}

func (r *resolver) neighbour(n *node, forward bool) *node {
	parent, distance := r.parentOf(n), -1
	if parent == nil {
		r.refuse(n, "a path asks for a sibling of a root")
	}
	if forward {
		distance = 1
	}
	if sibling := n.sibling(distance); sibling != nil && n.index >= 0 {
		return sibling
	}
	siblings := r.all(parent, toRead)
	return siblings[(slices.Index(siblings, n)+distance+len(siblings))%len(siblings)]
}

// nearest is the iterator @name.
func (r *resolver) nearest(n *node, name string) *node {
	if n.index < 0 || n.optional {
		r.refuse(n, "a path searches backwards from %s", n.name)
	}
	for ; n != r.root; n = n.parent {
		r.spend(n, 1)
		if n.parent == nil {
			r.refuse(n, "a path leads out of the code that is being resolved")
		}
		if n.parent.renamedChild && slices.ContainsFunc(n.parent.children[:n.index], func(c *node) bool { return c.renamed }) {
			r.refuse(n, "a path goes by name among nodes that set-name has renamed")
		}
		if sibling := n.parent.before(name, n.index); sibling != nil {
			return sibling
		}
		if r.is(n.parent, name) {
			return n.parent
		}
	}
	if r.imports != nil {
		return r.imported(name)
	}
	return nil
}

// run emits the rest of a path, as a Select, a Read or a Walk.
func (r *resolver) run(op bytecode.Op, f found) operand {
	if f.owner == nil {
		f.start = r.absent()
	}
	if f.leaves && len(f.steps) == 0 && !f.whole && op != bytecode.Read {
		r.observe(f)
	}
	path := value.Nil
	if len(f.steps) > 0 {
		path = value.OfPath(&value.Path{Steps: f.steps})
	} else if op == bytecode.Select {
		return f.start
	}
	return r.Value(op, 0, append([]operand{f.start, r.Constant(path)}, f.inner...)...)
}

// childrenSelection selects the children of a real node.
func (r *resolver) childrenSelection(tree operand) operand {
	return r.Value(bytecode.Select, 0, tree, r.Constant(everyChild))
}

var everyChild = value.OfPath(&value.Path{Steps: []value.Step{{Kind: value.StepChildren, Text: "*", Name: "*"}}})
