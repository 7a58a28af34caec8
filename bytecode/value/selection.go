package value

import (
	"errors"
	"iter"
	"unsafe"
)

// A selection is a Value that stands for the matches of a path:
//
//   - Absent for none;
//   - Match for one;
//   - ChildrenOf for all the children of one node, which makes counting them and testing for any immediate;
//   - Matches for any other list;
//   - a Vector for a list that has no nodes of its own. Each item is a Match, or a value that stands for a leaf.
//
// Where the compiler has turned a node into a register, the selection is the register's value itself. That counts as
// one match, and has a value but no node.

// ErrSeveral is the failure of a path that must find at most one node.
var ErrSeveral = errors.New("the expression matches several nodes where one was expected")

// Match selects n, or nothing if n is nil.
func Match(n *Node) Value {
	if n == nil {
		return Absent()
	}
	return boxed(KindMatch, n)
}

// Match returns the node of a selection made by Match, or nil.
func (v Value) Match() *Node { return unboxed[Node](KindMatch, v) }

// ChildrenOf selects the children of parent.
func ChildrenOf(parent *Node) Value { return boxed(KindChildren, parent) }

// ChildrenOf returns the parent of a selection made by ChildrenOf, or nil.
func (v Value) ChildrenOf() *Node { return unboxed[Node](KindChildren, v) }

// Stamped returns a selection made by ChildrenOf as an iterator, which notices a change to the list.
func Stamped(parent *Node) Value {
	return Value{unsafe.Pointer(parent), parent.Stamp()<<8 | uint64(KindChildren)}
}

// ChildAfter returns the child that an iterator made by Stamped gives after an item, or first if that is no node. It
// reports false for any other value, and if the list has changed.
func (v Value) ChildAfter(item Value) (child *Node, intact bool) {
	if !v.holds(KindChildren) || v.n>>8 != (*Node)(v.p).Stamp() {
		return nil, false
	} else if item.holds(KindMatch) {
		return (*Node)(item.p).next, true
	}
	return (*Node)(v.p).first, true
}

// Matches selects the nodes.
func Matches(nodes []*Node) Value {
	switch len(nodes) {
	case 0:
		return Absent()
	case 1:
		return Match(nodes[0])
	}
	list := nodes
	return boxed(KindMatches, &list)
}

func (v Value) matches() []*Node {
	if list := unboxed[[]*Node](KindMatches, v); list != nil {
		return *list
	}
	return nil
}

// Count returns the number of matches in a selection.
func (v Value) Count() int {
	switch v.Kind() {
	case KindAbsent:
		return 0
	case KindChildren:
		return v.ChildrenOf().Len()
	case KindMatches:
		return len(v.matches())
	case KindVector:
		return len(v.Vector().Items)
	}
	return 1
}

// Nodes yields the nodes of a selection. The caller may remove the node just yielded, or add siblings next to it,
// which are not yielded.
func (v Value) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		list, n, left := v.matches(), v.Match(), v.Count()
		if parent := v.ChildrenOf(); parent != nil {
			n = parent.first
		}
		for i := range left {
			if list != nil {
				n = list[i]
			}
			if n == nil {
				return
			}
			next := n.next
			if !yield(n) {
				return
			}
			n = next
		}
	}
}

// Values yields the raw value of each match of a selection.
func (v Value) Values() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsLeaf() {
			yield(v)
			return
		}
		for _, item := range v.items() {
			if !yield(item.itemValue()) {
				return
			}
		}
		for n := range v.Nodes() {
			if !yield(n.value) {
				return
			}
		}
	}
}

func (v Value) items() []Value {
	if list := v.Vector(); list != nil {
		return list.Items
	}
	return nil
}

func (v Value) itemValue() Value {
	if n := v.Match(); n != nil {
		return n.value
	}
	return v
}

// Resolved calls visit with the resolved value of each match of a selection, until one of them fails.
func (v Value) Resolved(m *Meter, visit func(Value) error) error {
	if v.IsLeaf() {
		return visit(v)
	}
	if err := m.Spend(v.Count()); err != nil {
		return err
	}
	for _, item := range v.items() {
		if err := visit(item.itemValue()); err != nil {
			return err
		}
	}
	for n := range v.Nodes() {
		resolved, err := n.Resolve(m)
		if err == nil {
			err = visit(resolved)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// IsLeaf reports whether a selection is one match that is only a value.
func (v Value) IsLeaf() bool {
	const lists = 1<<KindAbsent | 1<<KindMatch | 1<<KindChildren | 1<<KindMatches | 1<<KindVector
	return uint64(lists)>>v.Kind()&1 == 0
}

// One returns the only node of a selection, nil if there is none, or ErrSeveral.
func (v Value) One() (*Node, error) {
	if v.Count() > 1 {
		return nil, ErrSeveral
	}
	if parent := v.ChildrenOf(); parent != nil {
		return parent.first, nil
	}
	return v.Match(), nil
}

// OneValue returns the raw value of the only match of a selection, null if there is none, or ErrSeveral.
func (v Value) OneValue() (Value, error) {
	if v.IsLeaf() {
		return v, nil
	}
	if items := v.items(); len(items) == 1 {
		return items[0].itemValue(), nil
	}
	n, err := v.One()
	if n == nil {
		return Nil, err
	}
	return n.value, nil
}

// IsSet reports whether a Hyperlambda result, which is a value or the Match of a node that holds one, ends its block.
func (v Value) IsSet() bool {
	if holder := v.Match(); holder != nil {
		return !holder.value.IsNil() || holder.first != nil
	}
	return !v.IsNil()
}
