package hyperlambda

import (
	"math"
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
)

// reach follows paths through the tree as it is written, to find what they may match when it runs.
//
// Only live lists, those of code that has yet to end, and their children are told apart. They stay as written until
// the first change to one, which is all that is asked about.
type reach struct {
	lists map[*value.Node]list
	// referable is where a reference may lead.
	referable vagueness
	// order is the index of the statement whose path is being followed.
	order int
	// budget is how many more nodes may be looked at, which keeps the time linear. Then any path leads anywhere.
	budget int
	// renames counts the nodes called set-name, in code or not.
	renames int
}

// list is a block, a statement that holds blocks, or the vocabulary of a whitelist.
type list struct {
	end                int
	copied, vocabulary bool
}

const (
	stepsPerNode = 64
	// farAway is how far back a variable is looked for, before it is just taken to be one.
	farAway = 32
)

// places are the nodes that a path may match.
type places struct {
	nodes []*value.Node
	vague vagueness
}

// vagueness is a set of kinds of place.
type vagueness uint8

const (
	inList   vagueness = 1 << iota // the child of a live list, and not one itself
	inData                         // at least one level below that
	deeper                         // at least two
	deepest                        // at least three, or in another tree
	atHead                         // a node such as .dp, which the runtime puts first in a live list
	anywhere                       // any node

	belowList = inData | deeper | deepest
)

func newReach(o *outline) *reach {
	r := &reach{lists: make(map[*value.Node]list, len(o.blocks)), referable: deepest, budget: 64 * stepsPerNode}
	for _, b := range o.blocks {
		r.lists[b.node] = list{end: b.end, copied: b.copied}
	}
	for _, s := range o.statements {
		l, found := r.lists[s.node]
		if !found && !slices.Contains([]string{"switch", "join", "context", "whitelist"}, s.slot.Name) {
			continue
		}
		r.lists[s.node] = list{end: s.end, copied: l.copied}
		if s.slot.Name == "whitelist" {
			if vocabulary := s.node.Child("vocabulary"); vocabulary != nil {
				r.lists[vocabulary] = list{end: s.end, vocabulary: true}
			}
		}
	}
	// A block that is only known at run time has code around it, which paths may pass through.
	for n, left := o.blocks[0].node, farAway; n != nil && left > 0; n, left = n.Parent(), left-1 {
		r.lists[n] = list{end: math.MaxInt}
	}
	return r
}

func (r *reach) live(n *value.Node) bool { return r.lists[n].end > r.order }

// matches returns what the expression of a statement, or of a node inside one, may match.
func (r *reach) matches(n *value.Node, order int) places {
	path := n.Value().Path()
	if path == nil {
		return places{}
	}
	r.order = order
	at := places{nodes: []*value.Node{n}}
	for i := range path.Steps {
		step := &path.Steps[i]
		next := places{vague: r.vagueStep(step, at.vague)}
		for _, from := range at.nodes {
			if r.budget--; r.budget < 0 {
				return places{vague: anywhere}
			}
			r.step(step, from, &next)
		}
		at = next
	}
	return at
}

// blur forgets which nodes the places are.
func (r *reach) blur(p places) vagueness {
	if slices.ContainsFunc(p.nodes, r.live) {
		return anywhere
	}
	if len(p.nodes) > 0 || p.vague&atHead != 0 {
		return p.vague&^atHead | inList
	}
	return p.vague
}

// add adds n, which may be nil, to the places.
func (r *reach) add(to *places, n *value.Node) {
	switch r.budget--; {
	case n == nil:
	case r.live(n) || r.live(n.Parent()):
		to.nodes = append(to.nodes, n)
	default:
		to.vague |= inData
	}
}

func (r *reach) vagueStep(step *value.Step, from vagueness) vagueness {
	if from == 0 || from&anywhere != 0 {
		return from
	}
	switch step.Kind {
	case value.StepChildren, value.StepIndex:
		return from.down()
	case value.StepDescendants, value.StepOmitting:
		return from | from.down()
	case value.StepReference:
		return r.referable
	case value.StepNamed:
		if !isHead(step.Name) {
			return from &^ atHead
		}
	case value.StepPrevious, value.StepNext:
		if from&^belowList != 0 {
			return anywhere
		}
	case value.StepParent:
		if from&^belowList != 0 {
			return anywhere
		}
		return from >> 1
	case value.StepRoot, value.StepBackwards, value.StepNearest, value.StepAncestor:
		return anywhere
	}
	return from
}

// down returns where the children of such places are.
func (v vagueness) down() vagueness {
	if v&atHead != 0 {
		v |= inList
	}
	return v<<1&belowList | v&deepest
}

func (r *reach) step(step *value.Step, n *value.Node, to *places) {
	switch step.Kind {
	case value.StepChildren, value.StepIndex, value.StepDescendants, value.StepOmitting:
		r.descend(step, n, to)
	case value.StepParent:
		r.add(to, r.parent(n))
	case value.StepPrevious, value.StepNext:
		r.sibling(step, n, to)
	case value.StepRoot:
		for ; r.parent(n) != nil; n = n.Parent() {
			r.budget--
		}
		r.add(to, n)
	case value.StepBackwards, value.StepNearest, value.StepAncestor:
		r.lookBack(step, n, to)
	case value.StepReference:
		to.vague |= r.referable
	case value.StepNamed:
		if n.Name() == step.Name {
			r.add(to, n)
		}
	case value.StepAnyName:
		if r.budget -= len(step.Names); slices.Contains(step.Names, n.Name()) {
			r.add(to, n)
		}
	default:
		r.add(to, n)
	}
}

// parent returns the parent that n has when it runs.
func (r *reach) parent(n *value.Node) *value.Node {
	if r.lists[n].copied && r.live(n) {
		return nil
	}
	return n.Parent()
}

func (r *reach) descend(step *value.Step, n *value.Node, to *places) {
	deep := step.Kind == value.StepDescendants || step.Kind == value.StepOmitting
	if deep {
		r.add(to, n)
	}
	if !r.live(n) {
		to.vague |= inData
		return
	}
	shift, index := heads(n), int(step.Index)
	if shift > 0 && (step.Kind != value.StepIndex || index < shift) {
		to.vague |= atHead
	}
	for child := n.First(); child != nil && r.budget >= 0; child, index = child.Next(), index-1 {
		switch {
		case deep:
			r.descend(step, child, to)
		case step.Kind == value.StepChildren || index >= 0 && index <= shift:
			r.add(to, child)
		case index < 0:
			return
		default:
			r.budget--
		}
	}
	if r.budget < 0 {
		to.vague |= anywhere
	}
}

func (r *reach) sibling(step *value.Step, n *value.Node, to *places) {
	parent := n.Parent()
	if parent == nil {
		return
	}
	sibling, wrapped := n.Next(), parent.First()
	if step.Kind == value.StepPrevious {
		sibling, wrapped = n.Prev(), parent.Last()
	}
	if sibling == nil {
		if sibling = wrapped; r.live(parent) && heads(parent) > 0 {
			to.vague |= atHead
		}
	}
	r.add(to, sibling)
}

func (r *reach) lookBack(step *value.Step, n *value.Node, to *places) {
	all, name := step.Kind == value.StepBackwards, step.Name
	if all || isHead(name) {
		to.vague |= atHead
	}
	variable := step.Kind == value.StepNearest && name != "" && name[0] == '.' &&
		name != shape.Lambda && name != shape.Catch && name != shape.Finally
	for passed := 0; r.budget >= 0; passed++ {
		if r.budget--; step.Kind != value.StepAncestor && n.Prev() != nil {
			n = n.Prev()
		} else if n = n.Parent(); n == nil {
			return
		}
		switch {
		case all:
			r.add(to, n)
		case n.Name() == name:
			r.add(to, n)
			return
		case variable && passed == farAway:
			to.vague |= inList
			return
		}
	}
	to.vague |= anywhere
}

// heads returns how many nodes the runtime may put before the children of a list.
func heads(n *value.Node) int {
	switch n.Name() {
	case "sort":
		return 3
	case "", "for-each", "map", "filter", "include", "slots.create", "function", shape.Catch:
		return 1
	}
	return 0
}

func isHead(name string) bool {
	return slices.Contains([]string{shape.Arguments, ".dp", ".result", ".lhs", ".rhs"}, name)
}
