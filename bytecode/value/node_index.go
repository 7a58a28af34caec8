package value

import "unsafe"

// Scripts use a node's children as a dictionary, so a wide node that is often searched by name gets an index. It takes
// the place of the node's origin, which few nodes could otherwise afford a word for.
type index struct {
	// Origin comes first, so that its address is the index's. It is never handed out.
	Origin
	origin *Origin
	byName map[string]namesakes
	// last is the child found last, since a script often tests for a name and then uses it.
	last *Node
}

// namesakes are the children of one name. The node is known only if there has never been another.
type namesakes struct {
	only  *Node
	count int
}

const (
	// narrowNode is the most children that are quicker to scan than to look up.
	narrowNode = 12
	// indexEntrySize is the charge in bytes for a child's place in an index.
	indexEntrySize = 64
)

// ChildCost is the fuel for finding a child by its name, in a narrow node or an index.
const ChildCost = 4

// index returns n's index, or nil. The flag is set only while origin points to one.
func (n *Node) index() *index {
	if n.flags&indexedFlag == 0 {
		return nil
	}
	return (*index)(unsafe.Pointer(n.origin))
}

func (n *Node) makeIndex() {
	x := &index{origin: n.origin, byName: map[string]namesakes{}}
	for child := n.first; child != nil; child = child.next {
		x.add(child)
	}
	n.origin, n.flags = &x.Origin, n.flags|indexedFlag
}

func (x *index) add(child *Node) {
	x.last = nil
	if len(child.name) > shortName {
		return
	}
	if others := x.byName[child.name].count; others > 0 {
		x.byName[child.name] = namesakes{count: others + 1}
	} else {
		x.byName[child.name] = namesakes{child, 1}
	}
}

func (x *index) remove(child *Node) {
	x.last = nil
	if len(child.name) > shortName {
		return
	}
	if count := x.byName[child.name].count; count > 1 {
		x.byName[child.name] = namesakes{count: count - 1}
	} else {
		delete(x.byName, child.name)
	}
}

// IsNarrow reports whether finding one of n's children by name is a scan, for ChildCost.
func (n *Node) IsNarrow() bool { return n.count <= narrowNode }

// Distinct reports whether n's children are known to have different names, so that a scan can stop at the first.
func (n *Node) Distinct() bool { return n.flags&distinctFlag != 0 }

// IndexedChild returns the one child of a short name, or nil for none, if n has an index that can tell. That is worth
// ChildCost.
func (n *Node) IndexedChild(name string) (found *Node, known bool) {
	x := n.index()
	if x == nil {
		return nil, false
	}
	if x.last != nil && SameText(x.last.name, name) {
		return x.last, true
	}
	entry := x.byName[name]
	if !n.Frozen() {
		x.last = entry.only
	}
	return entry.only, entry.only != nil || entry.count == 0
}

// onlyChild returns n's child of a short name, or nil, and the fuel for finding it. It reports false for several.
func (n *Node) onlyChild(m *Meter, name string) (found *Node, unique bool, fuel int, err error) {
	if !n.IsNarrow() {
		if n.flags&(indexedFlag|frozenFlag) == 0 {
			if n.flags&searchFlags != searchFlags {
				n.flags += searchedOnce
			} else if err = m.Alloc(n.Len() * indexEntrySize); err == nil {
				n.makeIndex()
			}
		}
		if found, known := n.IndexedChild(name); known {
			return found, true, ChildCost, nil
		}
	}
	if fuel = n.Len(); n.IsNarrow() {
		fuel = ChildCost
	}
	for child := n.first; child != nil; child = child.next {
		if len(child.name) == len(name) && SameText(child.name, name) {
			if found != nil || n.Distinct() {
				return child, found == nil, fuel, err
			}
			found = child
		}
	}
	return found, true, fuel, err
}

// prepareSearches does for a node that is being frozen what no run may do afterwards.
func (n *Node) prepareSearches() {
	if n.IsNarrow() {
		child := n.first
		for child != nil && len(child.name) <= shortName && n.Child(child.name) == child {
			child = child.next
		}
		if child == nil {
			n.flags |= distinctFlag
		}
	} else if n.index() == nil && n.first.name != n.first.next.name {
		n.makeIndex()
	}
}
