package value

import "errors"

// maxReferenceNesting bounds the references that a copy follows inside one another, and so ends a cycle.
const maxReferenceNesting = 1000

var errReferenceCycle = errors.New("cannot copy a node reference that contains itself, or is nested too deeply")

// Slab hands out new nodes from few allocations. Nodes that will be dropped together should come from one Slab.
type Slab struct {
	// nodes is the latest allocation, of which used are handed out, and left how many more are expected after it.
	nodes      []Node
	used, left int
}

// NewSlab prepares for about count nodes. The caller charges NodeSize for each.
func NewSlab(count int) Slab { return Slab{left: count} }

// Node makes a node, as the last child of parent unless that is nil.
func (s *Slab) Node(parent *Node, name string, v Value) *Node {
	return s.Named(parent, NameOf(name), v)
}

// Named is Node for a name that is at hand as a Name.
func (s *Slab) Named(parent *Node, name Name, v Value) *Node {
	if s.used == len(s.nodes) {
		s.grow()
	}
	n := s.take()
	if n.name, n.value = name, v; parent != nil {
		parent.mustBeThawed()
		parent.chain(n)
		parent.gained(n)
	}
	return n
}

func (s *Slab) take() *Node {
	n := &s.nodes[s.used]
	n.place = placeIn(s.used, len(s.nodes))
	s.used++
	return n
}

func (s *Slab) grow() {
	if s.used = 0; s.left <= 1 {
		s.nodes = new([1]Node)[:] // which Go does faster than make
		return
	}
	s.nodes = make([]Node, min(s.left, slabLength))
	s.left -= len(s.nodes)
}

// Copy returns a deep, parentless duplicate of n that is not frozen. The targets of references are copied too.
func (n *Node) Copy(m *Meter) (*Node, error) { return n.copy(m, 0) }

func (n *Node) copy(m *Meter, nesting int) (*Node, error) {
	size := n.Size()
	if err := m.Alloc(size * NodeSize); err != nil {
		return nil, err
	}
	slab := NewSlab(size)
	return slab.copy(m, n, nesting)
}

// Size counts n and its descendants.
func (n *Node) Size() (count int) {
	for at := n; at != nil; at = at.Following(n) {
		count++
	}
	return count
}

// AppendCopies appends copies of the selected nodes to n. If they are all the children of one node, and all that n
// has, n takes that node's shape too: so an empty array stays one.
func (n *Node) AppendCopies(m *Meter, selection Value) error {
	if parent := selection.ChildrenOf(); parent != nil && n.first == nil {
		n.SetShape(parent.Shape())
	}
	n.mustBeThawed()
	var slab Slab
	for original := range selection.Nodes() {
		size := original.Size()
		if err := m.Alloc(size * NodeSize); err != nil {
			return err
		}
		slab.left += size
	}
	// The copies wait in a chain of their own, since n may be among the originals or their descendants.
	var first, last *Node
	for original := range selection.Nodes() {
		duplicate, err := slab.copy(m, original, 0)
		if err != nil {
			return err
		} else if last == nil {
			first = duplicate
		} else {
			last.next = duplicate
		}
		last = duplicate
	}
	for duplicate := first; duplicate != nil; duplicate = first {
		first, duplicate.next = duplicate.next, nil
		n.link(duplicate)
	}
	return nil
}

// copy makes a duplicate of n, whose own nodes have been paid for.
func (s *Slab) copy(m *Meter, n *Node, nesting int) (*Node, error) {
	var parent *Node
	for from := n; ; {
		if s.used == len(s.nodes) {
			s.grow()
		}
		to := s.take()
		to.name, to.value, to.origin, to.count = from.name, from.value, from.Origin(), from.count
		if to.flags = from.flags & (shapeFlags | distinctFlag); parent != nil {
			parent.chain(to)
		}
		if target := from.value.Node(); target != nil {
			if nesting == maxReferenceNesting {
				return nil, errReferenceCycle
			}
			private, err := target.copy(m, nesting+1)
			if err != nil {
				return nil, err
			}
			to.value = Reference(private)
		}
		if from.first != nil {
			parent, from = to, from.first
			continue
		}
		for ; from != n && from.next == nil; from = from.parent {
			to = to.parent
		}
		if from == n {
			return to, nil
		}
		parent, from = to.parent, from.next
	}
}
