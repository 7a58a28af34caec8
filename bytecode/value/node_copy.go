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
	n := &s.nodes[s.used]
	n.name, n.value, n.place = name, v, placeIn(s.used, len(s.nodes))
	if s.used++; parent != nil {
		parent.mustBeThawed()
		parent.chain(n)
		parent.gained(n)
	}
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
	size := 0
	for at := n; at != nil; at = at.Following(n) {
		size++
	}
	if err := m.Alloc(size * NodeSize); err != nil {
		return nil, err
	}
	slab := NewSlab(size)
	var parent *Node
	for from := n; ; from = from.next {
		for {
			to := slab.Named(parent, from.name, from.value)
			to.origin, to.flags = from.Origin(), from.flags&shapeFlags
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
			if from.first == nil {
				for ; from != n && from.next == nil; from = from.parent {
					to = to.parent
				}
				if from == n {
					return to, nil
				}
				parent = to.parent
				break
			}
			parent, from = to, from.first
		}
	}
}
