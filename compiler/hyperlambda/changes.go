package hyperlambda

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
)

// changes is what a program's statements may do to its code. Safety does not rest on it, since the runtime checks each
// block again. It decides what can be reported at compile time.
type changes struct {
	// code is whether a list of statements may change.
	code bool
	// renamed has the nodes that a set-name may reach, unless it may reach any.
	renamed    map[*value.Node]bool
	renamesAny bool
	// lists and values have the nodes whose children, and whose values, are known to be changed.
	lists, values map[*value.Node]bool
}

// Placeholders returns a test of whether a set-name in the code of a block may reach a statement of it. It takes time
// in proportion to the number of the block's descendants.
func Placeholders(block *value.Node, signatures bytecode.Signatures) func(*value.Node) bool {
	return newOutline(block, signatures).changes().mayRename
}

func (c *changes) mayRename(n *value.Node) bool { return c.renamesAny || c.renamed[n] }

// mayMend reports whether a statement of the wrong shape may have been put right by the time that it is reached.
func (c *changes) mayMend(n *value.Node) bool {
	for child := range n.Children() {
		if c.values[child] {
			return true
		}
	}
	return c.lists[n] || c.values[n] || c.lists[n.Parent()]
}

func (s statement) changesLists() bool {
	return s.slot.Powers&(bytecode.ChangesChildren|bytecode.ChangesSiblings) != 0 &&
		(s.slot.Name != "unwrap" || s.node.First() != nil)
}

// storesPaths reports whether the statement may give another one a new expression.
func (s statement) storesPaths() bool { return s.slot.Name == "set-x" || s.slot.Name == "unwrap" }

// refers reports whether the statement makes references to its matches.
func (s statement) refers() bool {
	return slices.Contains([]string{"reference", "for-each", "map", "filter", "include"}, s.slot.Name)
}

func (o *outline) changes() *changes {
	c := new(changes)
	if !o.builds && len(o.faults) == 0 && !slices.ContainsFunc(o.statements, statement.changesLists) {
		return c
	}
	c.renamed, c.lists, c.values = map[*value.Node]bool{}, map[*value.Node]bool{}, map[*value.Node]bool{}
	r := newReach(o)
	referring := r.settleReferences(o)
	// steered has the statements that may run with another expression than the one written.
	steered := map[*value.Node]bool{}
	for order, s := range o.statements {
		if s.storesPaths() || s.slot.Result == bytecode.Updates && len(o.faults) > 0 {
			for _, n := range r.matches(s.node, order).nodes {
				c.values[n], steered[n] = true, steered[n] || s.storesPaths()
			}
		}
	}
	if slices.ContainsFunc(referring, func(h holder) bool { return steered[h.node] }) {
		r.referable = anywhere
	}
	renames := 0
	for order, s := range o.statements {
		if s.slot.Name == "set-name" {
			renames++
		}
		if steered[s.node] && s.changesLists() {
			c.add(r, s, places{vague: anywhere})
		} else if s.changesLists() {
			c.add(r, s, r.matches(s.node, order))
		}
	}
	// A set-name that is written as data runs only if something builds code, and from a place that is not known.
	c.renamesAny = c.renamesAny || (o.builds || c.code) && r.renames > renames
	return c
}

// add notes what a statement does to the places that it reaches.
func (c *changes) add(r *reach, s statement, reached places) {
	siblings, renames := s.slot.Has(bytecode.ChangesSiblings), s.slot.Name == "set-name"
	if reached.vague&anywhere != 0 || siblings && reached.vague&(inList|atHead) != 0 {
		c.code, c.renamesAny = true, c.renamesAny || renames && reached.vague&(anywhere|inList) != 0
	}
	for _, n := range reached.nodes {
		if renames {
			c.renamed[n] = true
		}
		if siblings {
			n = n.Parent()
		}
		c.lists[n], c.code = true, c.code || r.live(n) && !r.lists[n].vocabulary
	}
}

// holder is a node with an expression, and the index of the statement that evaluates it.
type holder struct {
	node  *value.Node
	order int
}

// settleReferences works out where a # may lead, and returns the nodes that make references.
func (r *reach) settleReferences(o *outline) (referring []holder) {
	for order, s := range o.statements {
		if s.refers() {
			referring = append(referring, holder{s.node, order})
		}
	}
	for n := range o.blocks[0].node.Subtree() {
		r.budget += stepsPerNode
		switch n.Name() {
		case shape.NodeReference:
			referring = append(referring, holder{node: n})
		case "set-name":
			r.renames++
		}
	}
	for before := vagueness(0); r.referable != before; {
		before = r.referable
		for _, h := range referring {
			r.referable |= r.blur(r.matches(h.node, h.order))
		}
	}
	return referring
}
