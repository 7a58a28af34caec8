package value

import (
	"errors"
	"iter"
)

// Node is a node of a Hyperlambda tree. Children are a linked list, so that stepping to a sibling, inserting and
// removing take constant time.
type Node struct {
	name          Name
	value         Value
	parent, first *Node
	next, prev    *Node // the first child's prev is the last child
	origin        *Origin
	count         uint32
	changes       uint16
	place         place
	flags         uint8
}

// Position is a place in source text. Both numbers count from 1; the zero Position is unknown.
type Position struct{ Line, Column int32 }

// Origin says where a node came from. It is immutable, and copies of the node share it.
type Origin struct {
	Position
	// Block is the function of the program that runs the node's children as they were compiled, or 0. It is a hint,
	// checked at each use.
	Block int32
	// Scope, if not nil, is the sandbox that the node came out of, and limits what it may call.
	Scope Object
}

// Shape is what a node was as JSON. It decides only where the children's names do not.
type Shape uint8

// The shapes.
const (
	ShapeNone Shape = iota
	ShapeArray
	ShapeObject
)

// A node's flags.
const (
	shapeFlags = 3
	frozenFlag = 4
	// distinctFlag marks a narrow node whose children are known to have different names.
	distinctFlag = 8
	indexedFlag  = 16
	// searchFlags count the searches of a wide node before it is indexed.
	searchedOnce = 32
	searchFlags  = 3 * searchedOnce
)

// ErrFrozen is the panic of a change to a frozen node. Compiled code never makes one, so it marks forged bytecode.
var ErrFrozen = errors.New("the program tried to change one of its own constants")

// NewNode makes a root. The caller charges NodeSize.
func NewNode(name string, v Value) *Node { return &Node{name: NameOf(name), value: v} }

// Reference makes a node value that refers to n, or null if n is nil.
func Reference(n *Node) Value { return boxed(KindNode, n) }

// Node returns the node that a reference refers to, or nil.
func (v Value) Node() *Node { return unboxed[Node](KindNode, v) }

// Name returns n's name.
func (n *Node) Name() string { return n.name.String() }

// Value returns n's raw value.
func (n *Node) Value() Value { return n.value }

// Origin returns where n came from, or nil.
func (n *Node) Origin() *Origin {
	if x := n.index(); x != nil {
		return x.origin
	}
	return n.origin
}

// Position returns where n was written, if that is known.
func (n *Node) Position() Position {
	if origin := n.Origin(); origin != nil {
		return origin.Position
	}
	return Position{}
}

// Shape returns what n was as JSON.
func (n *Node) Shape() Shape { return Shape(n.flags & shapeFlags) }

// Frozen reports whether n is part of a tree that runs share.
func (n *Node) Frozen() bool { return n.flags&frozenFlag != 0 }

// IsData reports whether a block skips n.
func (n *Node) IsData() bool { return n.name.key == 0 || *(*byte)(n.name.data) == '.' }

// Parent returns n's parent, or nil.
func (n *Node) Parent() *Node { return n.parent }

// First returns n's first child, or nil.
func (n *Node) First() *Node { return n.first }

// Last returns n's last child, or nil.
func (n *Node) Last() *Node {
	if n.first == nil {
		return nil
	}
	return n.first.prev
}

// Next returns the sibling after n, or nil.
func (n *Node) Next() *Node { return n.next }

// Prev returns the sibling before n, or nil.
func (n *Node) Prev() *Node {
	if n.parent == nil || n.parent.first == n {
		return nil
	}
	return n.prev
}

// Len returns the number of n's children.
func (n *Node) Len() int { return int(n.count) }

// Stamp changes when a child is added or removed, so that a walk over the children can notice.
func (n *Node) Stamp() uint64 { return uint64(n.count)<<16 | uint64(n.changes) }

// Child returns n's first child of that name, or nil. It takes time in proportion to Len.
func (n *Node) Child(name string) *Node {
	child, sought := n.first, NameOf(name)
	for child != nil && !child.name.Is(sought) {
		child = child.next
	}
	return child
}

// Children yields n's children. The one just yielded may be removed.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.first; child != nil; {
			next := child.next
			if !yield(child) {
				return
			}
			child = next
		}
	}
}

// Following returns the node after n in document order among top and its descendants, or nil.
func (n *Node) Following(top *Node) *Node {
	if n.first != nil {
		return n.first
	}
	return n.Beyond(top)
}

// Beyond is Following without n's own descendants.
func (n *Node) Beyond(top *Node) *Node {
	for ; n != top && n != nil; n = n.parent {
		if n.next != nil {
			return n.next
		}
	}
	return nil
}

// Subtree yields n and its descendants in document order, without recursion.
func (n *Node) Subtree() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil && yield(at); {
			at = at.Following(n)
		}
	}
}
