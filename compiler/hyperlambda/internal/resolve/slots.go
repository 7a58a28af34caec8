package resolve

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// slot compiles a statement that its signature describes.
func (r *resolver) slot(n *node) {
	s := n.signature
	if s.Subject == bytecode.OwnNode || s.Has(bytecode.Builds) || s.Has(bytecode.MakesPaths) && !convertsToData(n) {
		r.refuse(n, "%s works on the running tree, or makes code or references", n.name)
	}
	if n.name == "get-context" {
		r.needContexts(n)
	}
	if s.Has(bytecode.Pinnable) && r.scope.outer != nil {
		r.refuse(n, "%s asks for the vocabulary of its whitelist at run time", n.name)
	}
	if s.CountsChildren() && !bytecode.Within(len(r.written(n)), s.Min, s.Max) {
		r.refuse(n, "%s has the wrong number of children", n.name)
	}
	if s.Runs {
		r.operands(n.children)
	}
	slot := r.Capability(n.name)
	switch {
	case s.Result == bytecode.Updates:
		r.update(n, slot)
	case s.Has(bytecode.ChangesChildren) || s.Has(bytecode.ChangesSiblings):
		r.reshape(n, slot)
	case n.name == "get-value":
		r.assign(n, r.resolve(n), slot)
	case n.name == "get-nodes" && n.isSource():
		r.fetch(n, slot)
	default:
		args := r.childArguments(n, r.subject(n, make([]operand, 0, 4)))
		if least, most := s.Arity(); !bytecode.Within(len(args), least, most) {
			r.refuse(n, "%s has the wrong number of arguments", n.name)
		}
		r.conclude(n, r.Value(bytecode.CallSlot, slot, args...))
	}
	if s.Clears {
		r.clear(n)
	}
}

// isSource reports whether n is the last child of an add or its like, which takes its nodes at once.
func (n *node) isSource() bool {
	taker := n.parent.signature
	return taker != nil && taker.Children == bytecode.Grandchildren && taker.Clears && n.index == len(n.parent.children)-1 &&
		len(n.children)+len(n.tails) == 0 && n.value.literal.Path() != nil && !n.observed
}

// fetch compiles such a get-nodes. The copies are made where they are wanted, with no holder between.
func (r *resolver) fetch(n *node, slot bytecode.Cap) {
	t := tail{loop: r.loop}
	if f := r.matches(n, toRead); f.owner != nil {
		t.tree, t.action = r.run(bytecode.Select, f), bytecode.PlanCopy
	} else {
		t.tree = r.hold(f.nodes, exactly)
	}
	r.assign(n, content{}, slot)
	n.tails = append(n.tails, t)
}

// convertsToData reports whether n is a convert to a written type that is neither x nor node.
func convertsToData(n *node) bool {
	if n.name != "convert" || len(n.children) == 0 {
		return false
	}
	target := n.children[0].value.literal
	return target.IsString() && target.Str() != "x" && target.Str() != "node"
}

func (r *resolver) clear(n *node) {
	n.cleared, n.tails = true, nil
	n.patch()
}

// written returns the children of a statement that must have no others.
func (r *resolver) written(n *node) []*node {
	if len(n.tails) > 0 {
		r.refuse(n, "add gives %s children that are only known at run time", n.name)
	}
	return n.children
}

// literal returns the raw value of a statement whose meaning depends on it.
func (r *resolver) literal(n *node) value.Value {
	if n.value.computed || n.value.literal.Node() != nil {
		r.refuse(n, "the value of %s is only known at run time", n.name)
	}
	return n.value.literal
}

// subject appends the arguments that come from the statement's own value.
func (r *resolver) subject(n *node, args []operand) []operand {
	s := n.signature
	switch s.Subject {
	case bytecode.Resolved:
		args = append(args, r.operand(r.resolve(n)))
	case bytecode.FirstOperand:
		if !r.literal(n).IsNil() {
			args = append(args, r.operand(r.resolve(n)))
		}
	case bytecode.MatchedValuesIfChildless, bytecode.MatchedValues, bytecode.MatchedNodes:
		switch {
		case s.Subject == bytecode.MatchedValuesIfChildless && len(n.children) > 0:
		case s.Literal && n.value.literal.Path() == nil:
			args = append(args, r.operand(r.raw(n)))
		case s.Subject == bytecode.MatchedNodes:
			args = append(args, r.selection(r.matches(n, toRead)))
		default:
			args = append(args, r.valueSelection(n, r.matches(n, toCount)))
		}
	}
	if s.Labelled {
		label := value.Nil
		if path := n.source.Value().Path(); path != nil && path == n.value.literal.Path() {
			label = value.String(path.Steps[len(path.Steps)-1].Text)
		} else if n.value.literal.Path() != nil {
			r.refuse(n, "the expression of %s was replaced", n.name)
		}
		args = append(args, r.Constant(label))
	}
	return args
}

// childArguments appends the arguments that come from the statement's children.
func (r *resolver) childArguments(n *node, args []operand) []operand {
	switch s := n.signature; s.Children {
	case bytecode.Listed, bytecode.Dotted:
		for _, child := range r.written(n) {
			if s.Children == bytecode.Listed || r.is(child, ".") {
				args = append(args, r.operand(r.resolve(child)))
			}
		}
	case bytecode.Named:
		for name := range strings.SplitSeq(s.Names, " ") {
			if named := r.childrenNamed([]*node{n}, name, toRead); len(named) > 0 {
				args = append(args, r.operand(r.resolve(named[0])))
			} else {
				args = append(args, r.absent())
			}
		}
	case bytecode.Tree:
		args = append(args, r.holdChildren("", r.null(), resolving, n))
	case bytecode.RawTree:
		args = append(args, r.holdChildren("", r.null(), exactly, n))
	case bytecode.Grandchildren:
		args = append(args, r.grandchildren(n))
	}
	return args
}

func (r *resolver) grandchildren(n *node) operand {
	// Nothing can refer to what get-nodes has just copied.
	if only := n.children; len(only) == 1 && only[0].holder && n.signature.Clears && (!r.references.exist || only[0].name == "get-nodes") {
		return only[0].tree
	} else if r.references.exist {
		return r.holdChildren("", r.null(), exactly, n.children...)
	}
	return r.holdChildren("", r.null(), consuming, n.children...)
}

// conclude leaves a slot's result in its statement.
func (r *resolver) conclude(n *node, result operand) {
	switch s := n.signature; s.Result {
	case bytecode.SetsValue:
		r.assign(n, computed(result), 0)
	case bytecode.SetsNodes, bytecode.AddsNodes, bytecode.AddsItems:
		if !s.Clears && len(r.written(n)) > 0 {
			r.refuse(n, "%s adds to children of its own", n.name)
		}
		if s.Result == bytecode.AddsItems {
			if !n.observed {
				r.listed(n, result, r.stray(), true)
				return
			}
			result = r.intrinsic("%nodes", result)
		}
		r.become(n, result, s.Result == bytecode.SetsNodes)
	}
}

// become gives a statement the children of a holder, and perhaps its value.
func (r *resolver) become(n *node, holder operand, withValue bool) {
	if n.variable {
		r.refuse(n, "the result of %s is also written to from a branch or a loop", n.name)
	}
	r.clear(n)
	n.real, n.holder, n.holdsValue, n.tree, n.sealed, n.opaque = true, true, withValue, holder, false, false
}

// update compiles set-value, math.increment and their like.
func (r *resolver) update(n *node, slot bytecode.Cap) {
	f := r.matches(n, toRead)
	if len(f.nodes) == 1 {
		if target := f.nodes[0]; !target.real && (target.isField() || target.arguments != nil || target.lazy && target.role == data) {
			r.realize(f.nodes)
		}
		if target := f.nodes[0]; target.real && target.holdsValue {
			f = found{owner: target, start: target.tree}
		}
	}
	if f.owner != nil {
		r.mustChange(n, f, 0)
		r.Do(bytecode.CallEach, slot, r.childArguments(n, []operand{r.run(bytecode.Select, f)})...)
		return
	}
	for _, target := range f.nodes {
		r.prepareWrite(target)
	}
	var given content
	if len(n.children) > 0 {
		given = r.resolve(n.children[0])
	}
	if given.of != nil && len(f.nodes) > 1 {
		given = computed(r.Value(bytecode.Move, 0, given.register))
	}
	if len(f.nodes) == 0 {
		r.mention(n)
	}
	for _, target := range f.nodes {
		if n.name == "set-value" {
			r.assign(target, given, slot)
			continue
		}
		args := []operand{r.operand(r.plain(target)), r.operand(given)}[:1+min(len(n.children), 1)]
		for _, further := range n.children[min(len(n.children), 1):] {
			args = append(args, r.operand(r.resolve(further)))
		}
		r.assign(target, computed(r.Value(bytecode.CallSlot, slot, args...)), 0)
	}
}

// prepareWrite makes sure that assign can change the value of a known node from here.
func (r *resolver) prepareWrite(n *node) {
	switch {
	case n.role == body, n.running, n.item != nil, n.optional, n.real && n.holdsValue, n.lazy,
		n.form != formOther && n.form != formReturn && n.form != formAppend && !n.cleared:
		r.refuse(n, "the value of %s is changed, which steers how it runs", n.name)
	case !n.variable && !r.isStraight(n):
		r.promote(promotion{n, toVariable})
	}
	if r.references.exist {
		if _, looped := r.owner(n); looped {
			r.refuse(n, "a loop's body is given what may be a reference")
		}
	}
}

// reshape compiles add, set-name, remove-nodes and their like.
func (r *resolver) reshape(n *node, slot bytecode.Cap) {
	f := r.matches(n, toRead)
	if len(f.nodes) == 1 {
		switch target := f.nodes[0]; {
		case n.name == "add" && target.holder:
			f = found{owner: target, start: target.tree}
		case n.name == "add" && !target.lazy && (target.role == statement || target.isArgument()):
			r.addToCall(n, target, slot)
			return
		case n.name == "set-name" && target.isArgument() && !target.parent.runs && r.isStraight(target):
			r.rename(n, target, slot)
			return
		}
	}
	if len(f.nodes) > 0 {
		r.realize(f.nodes)
		if f = r.matches(n, toRead); len(f.nodes) == 1 && f.nodes[0].holder && n.name == "add" {
			f = found{owner: f.nodes[0], start: f.nodes[0].tree}
		} else if len(f.nodes) > 0 {
			r.refuse(n, "%s changes the result of a statement", n.name)
		}
	}
	if f.owner != nil {
		depth := 0
		if n.signature.Has(bytecode.ChangesSiblings) {
			depth = 1
		}
		if n.name == "set-name" && revisits(f.steps) {
			r.refuse(n, "set-name may change what its own path goes on to find")
		}
		r.mustChange(n, f, depth)
		r.reshaped(f.owner)
	}
	r.conclude(n, r.Value(bytecode.CallSlot, slot, r.childArguments(n, []operand{r.run(bytecode.Select, f)})...))
}

// revisits reports whether steps may test the name of a node that they have already given.
func revisits(steps []value.Step) bool {
	turns, tests := false, false
	for i := range steps {
		switch steps[i].Kind {
		case value.StepPrevious, value.StepNext, value.StepParent:
			turns = true
		case value.StepDescendants, value.StepOmitting:
			turns = turns || i < len(steps)-2
			tests = tests || steps[i].Kind == value.StepOmitting
		case value.StepNamed, value.StepNamedBy, value.StepAnyName:
			tests = true
		}
	}
	return turns && tests
}

// addToCall compiles an add that patches the arguments of a statement.
func (r *resolver) addToCall(n, target *node, slot bytecode.Cap) {
	if target.running || target.sealed || target.runs && !target.cleared {
		r.refuse(n, "add changes the statements of %s", target.name)
	}
	if r.isStraight(target) {
		added := r.grandchildren(n)
		r.Do(bytecode.CallMove, slot, added)
		target.tails = append(target.tails, tail{tree: added, loop: r.loop})
		target.patch()
		return
	}
	if b, _ := r.owner(target); len(target.tails) == 0 || target.tails[len(target.tails)-1].opened != b.current {
		r.promote(promotion{target, toTail})
	}
	r.Do(bytecode.CallSlot, slot, target.tails[len(target.tails)-1].tree, r.grandchildren(n))
}

// rename compiles a set-name that patches an argument of a statement.
func (r *resolver) rename(n, target *node, slot bytecode.Cap) {
	name := r.childArguments(n, nil)
	if len(name) == 0 {
		name = append(name, r.null())
	}
	target.newName = r.intrinsic("%name", name[0])
	r.Do(bytecode.CallMove, slot, target.newName)
	target.renamed, target.parent.renamedChild = true, true
	target.patch()
}

// log compiles log.info and its like. The slot takes the number of attributes, their names and values, and then the
// parts of the message.
func (r *resolver) log(n *node) {
	children := r.written(n)
	args := []operand{r.Constant(value.Int(0))}
	if n.runs {
		r.operands(children)
	} else {
		args[0] = r.Constant(value.Int(int32(len(children))))
	}
	for _, child := range children {
		if r.is(child); !n.runs {
			args = append(args, r.Constant(value.String(child.name)))
		}
		args = append(args, r.operand(r.resolve(child)))
	}
	if !n.runs {
		args = append(args, r.operand(r.resolve(n)))
	}
	r.Do(bytecode.CallSlot, r.Capability(n.name), args...)
	r.assign(n, content{}, 0)
	r.clear(n)
}
