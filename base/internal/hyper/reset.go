package hyper

import (
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// loopBody is a record of a loop's descendants, from which they are reset after each pass.
//
// A reset replaces them by fresh copies. Only a reference can tell a fresh node from an old one that was put right,
// so after a pass that made no reference the nodes are used again.
type loopBody struct {
	value.Header
	state *state
	loop  *value.Node
	// parts[0] is the loop itself. The children of each part are next to one another.
	parts []part
	// heads are the nodes, such as .dp, that are put first for a pass. The first used of them are in place.
	heads [3]*value.Node
	used  int
	// references is the state's count when the nodes were made, and exposed whether they may be known elsewhere anyway.
	references uint64
	exposed    bool
	hot
}

// part is what one node was, and the node that now stands for it.
type part struct {
	node         *value.Node
	name         string
	value        value.Value
	origin       *value.Origin
	first, count int32
	shape        value.Shape
}

const partSize = int(unsafe.Sizeof(part{}))

// Measure implements value.Object.
func (b *loopBody) Measure(s *value.Sizer) {
	s.Bytes(int(unsafe.Sizeof(*b)) + cap(b.parts)*partSize)
	for i := range b.parts {
		s.Node(b.parts[i].node)
		s.Text(b.parts[i].name)
		s.Add(b.parts[i].value)
	}
	for _, head := range b.heads {
		s.Node(head)
	}
	s.Add(b.args...)
}

// snapshot records the children of a loop, until the running slot returns.
func (s *state) snapshot(t *vm.Thread, loop *value.Node) (*loopBody, error) {
	size := loop.Size()
	if err := t.Alloc((size + 2) * partSize); err != nil {
		return nil, err
	}
	// A loop around this one cannot know what its items are.
	s.references++
	b := &loopBody{state: s, loop: loop, parts: append(make([]part, 0, size), part{node: loop}), exposed: true}
	t.Keep(value.Of(b))
	for i := 0; i < len(b.parts); i++ {
		parent := &b.parts[i]
		parent.first, parent.count = int32(len(b.parts)), int32(parent.node.Len())
		for n := parent.node.First(); n != nil; n = n.Next() {
			v, err := private(t, n.Value())
			if err != nil {
				return nil, err
			}
			b.parts = append(b.parts, part{node: n, name: n.Name(), value: v, origin: n.Origin(), shape: n.Shape()})
		}
	}
	return b, nil
}

// lend notes that the loop has an item in hand, which may be one of its own nodes.
func (b *loopBody) lend(item *value.Node) {
	for left := len(b.parts); item != nil && left > 0; item, left = item.Parent(), left-1 {
		if item.Parent() == b.loop {
			b.exposed = true
		}
	}
}

// head puts a node first in the body, for one pass.
func (b *loopBody) head(t *vm.Thread, name string, v value.Value) (n *value.Node, err error) {
	if n = b.heads[b.used]; n == nil {
		if n, err = newNode(t, name, v); err != nil {
			return nil, err
		}
		b.heads[b.used] = n
	}
	b.used++
	n.SetName(name)
	n.SetValue(v)
	b.loop.InsertBefore(n, b.loop.First())
	return n, nil
}

func (b *loopBody) reset(t *vm.Thread) error {
	if err := t.Spend(3 * (passCost + len(b.parts))); err != nil {
		return err
	}
	fresh := b.exposed || b.references != b.state.references
	for i, head := range b.heads[:b.used] {
		if !fresh && head.Parent() == b.loop && head.First() == nil && head.Shape() == value.ShapeNone {
			head.Detach()
		} else {
			b.heads[i] = nil
		}
	}
	b.used, b.references, b.exposed = 0, b.state.references, false
	var slab value.Slab
	if fresh {
		slab = value.NewSlab(len(b.parts) - 1)
	}
	for i := range b.parts {
		p := &b.parts[i]
		if i > 0 {
			if err := p.restore(t); err != nil {
				return err
			}
		}
		if children := b.parts[p.first : p.first+p.count]; fresh || !intact(p.node, children) {
			if err := relink(t, p.node, children, &slab, fresh); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *part) restore(t *vm.Thread) (err error) {
	n, v := p.node, p.value
	if v.Node() != nil {
		if v, err = private(t, v); err != nil {
			return err
		}
	}
	n.SetValue(v)
	if name := n.Name(); len(name) != len(p.name) || len(name) > vm.ShortText || name != p.name {
		n.SetName(p.name)
	}
	n.SetShape(p.shape)
	return nil
}

func intact(parent *value.Node, children []part) bool {
	n := parent.First()
	for i := range children {
		if n != children[i].node {
			return false
		}
		n = n.Next()
	}
	return n == nil
}

// relink gives a node its children back. One that has found a place elsewhere, as an argument or a result, stays there.
func relink(t *vm.Thread, parent *value.Node, children []part, slab *value.Slab, fresh bool) error {
	parent.Clear()
	for i := range children {
		child := &children[i]
		if !fresh && child.node.Parent() == nil {
			parent.Append(child.node)
			continue
		}
		if err := t.Alloc(value.NodeSize); err != nil {
			return err
		}
		child.node = slab.Node(parent, child.name, value.Nil)
		child.node.SetOrigin(child.origin)
	}
	return nil
}
