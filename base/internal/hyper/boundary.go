package hyper

import (
	"errors"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// mark is what nodes keep of the sandbox that they came out of. It is immutable.
type mark struct {
	value.Header
	vocabulary *capcheck.Vocabulary
	// origin is shared by all the nodes that have the mark.
	origin value.Origin
}

// Measure implements value.Object.
func (m *mark) Measure(s *value.Sizer) { s.Bytes(2*entrySize + vocabularySize(m.vocabulary)) }

// markFor returns the mark of a vocabulary. The state keeps it, since the memory meter does not look at origins.
func (s *state) markFor(t *vm.Thread, vocabulary *capcheck.Vocabulary) (*mark, error) {
	if err := t.Alloc(2*entrySize + vocabularySize(vocabulary)); err != nil {
		return nil, err
	}
	m := s.marks[vocabulary.Key()]
	if m == nil {
		m = &mark{vocabulary: vocabulary}
		m.origin.Scope = value.Of(m).Object()
		if s.marks == nil {
			s.marks = map[string]*mark{}
		}
		s.marks[vocabulary.Key()] = m
	}
	return m, nil
}

// exporter copies nodes so that the copies lead nowhere: each expression is resolved where it stands, and each
// reference gets a target of its own.
type exporter struct {
	t *vm.Thread
	// from is the state whose current scope the nodes leave, or nil if they stay in it.
	from *state
	// met is the last mark that a node had already, and merged what it became.
	met, merged *mark
	nesting     int
}

const maxReferenceNesting = 1000

var errReferenceCycle = errors.New("cannot copy a node reference that contains itself, or is nested too deeply")

// valueOf returns what stands for a node's value.
func (e *exporter) valueOf(n *value.Node) (value.Value, error) {
	v, err := n.Resolve(&e.t.Meter)
	if err != nil || v.Node() == nil {
		return v, err
	}
	if e.nesting++; e.nesting > maxReferenceNesting {
		return value.Nil, errReferenceCycle
	}
	target, err := e.tree(v.Node())
	e.nesting--
	return value.Reference(target), err
}

// holder returns a new root with copies of the selected nodes.
func (e *exporter) holder(selection value.Value) (*value.Node, error) {
	holder, err := newHolder(e.t)
	if err != nil {
		return nil, err
	}
	if err := takeShape(e.t, holder, selection); err != nil {
		return nil, err
	}
	for original := range selection.Nodes() {
		duplicate, err := e.tree(original)
		if err != nil {
			return nil, err
		}
		holder.Append(duplicate)
	}
	return holder, nil
}

func (e *exporter) tree(top *value.Node) (*value.Node, error) {
	size := top.Size()
	if err := e.t.Alloc(size * value.NodeSize); err != nil {
		return nil, err
	}
	slab := value.NewSlab(size)
	// Each node is copied below the copy of its parent, which is found by climbing from the last pair.
	var root, last, lastCopy *value.Node
	for n := range top.Subtree() {
		v, err := e.valueOf(n)
		if err != nil {
			return nil, err
		}
		origin, err := e.originOf(n)
		if err != nil {
			return nil, err
		}
		for last != nil && last != n.Parent() {
			last, lastCopy = last.Parent(), lastCopy.Parent()
		}
		last, lastCopy = n, slab.Node(lastCopy, n.Name(), v)
		lastCopy.SetOrigin(origin)
		if lastCopy.SetShape(n.Shape()); root == nil {
			root = lastCopy
		}
	}
	return root, nil
}

// originOf returns the origin for a node's copy. One that has been through several sandboxes is limited by them all.
func (e *exporter) originOf(n *value.Node) (_ *value.Origin, err error) {
	if e.from == nil {
		return n.Origin(), nil
	}
	c := e.from.scope
	if c.mark == nil {
		if c.mark, err = e.from.markFor(e.t, c.vocabulary); err != nil {
			return nil, err
		}
	}
	earlier, ok := markOf(n).(*mark)
	if !ok || earlier == c.mark {
		return &c.mark.origin, nil
	}
	if earlier != e.met {
		both := earlier.vocabulary.Intersect(c.mark.vocabulary)
		if err := checkDepth(e.t, both); err != nil {
			return nil, err
		}
		if e.merged, err = e.from.markFor(e.t, both); err != nil {
			return nil, err
		}
		e.met = earlier
	}
	return &e.merged.origin, nil
}

// private returns v, with a copy in place of any node that it refers to or holds.
func private(t *vm.Thread, v value.Value) (value.Value, error) {
	if target := v.Node(); target != nil {
		duplicate, err := target.Copy(&t.Meter)
		return value.Reference(duplicate), err
	}
	if holder := v.Match(); holder != nil {
		duplicate, err := holder.Copy(&t.Meter)
		return value.Match(duplicate), err
	}
	return v, nil
}
