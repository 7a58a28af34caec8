package value

import (
	"math/bits"
	"unsafe"
)

// Scripts use a node's children as a dictionary, so a wide node that is often searched by name gets an index. It takes
// the place of the node's origin, which few nodes could otherwise afford a word for.
type index struct {
	// Origin comes first, so that its address is the index's. It is never handed out.
	Origin
	origin *Origin
	// table is a hash table with open addressing, whose length is a power of two. An entry stays until it is rebuilt.
	table []namesakes
	// room is how many more entries it can take.
	room int
}

// namesakes are the children whose names have one key. The node is known only if there has not been another.
type namesakes struct {
	key   uint64
	only  *Node
	count uint32
	used  bool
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
	length := 1 << bits.Len(uint(n.Len()*3/2))
	x := &index{origin: n.Origin(), table: make([]namesakes, length), room: length * 3 / 4}
	for child := n.first; child != nil; child = child.next {
		x.add(child)
	}
	n.origin, n.flags = &x.Origin, n.flags|indexedFlag
}

func (x *index) size() int { return len(x.table) * int(unsafe.Sizeof(namesakes{})) }

// entry returns the place of a key, which is unused if the table lacks it.
func (x *index) entry(key uint64) *namesakes {
	for at := mix(key); ; at++ {
		if entry := &x.table[at&uint64(len(x.table)-1)]; entry.key == key || !entry.used {
			return entry
		}
	}
}

func (x *index) add(child *Node) {
	entry := x.entry(child.name.key)
	if !entry.used {
		entry.key, entry.used, x.room = child.name.key, true, x.room-1
	}
	if entry.count++; entry.count > 1 {
		child = nil
	}
	entry.only = child
}

func (x *index) remove(child *Node) {
	entry := x.entry(child.name.key)
	entry.only, entry.count = nil, entry.count-1
}

// enter updates the index of n, which has one, for a child that is new or has a new name.
func (n *Node) enter(child *Node) {
	if x := n.index(); x.room > 0 {
		x.add(child)
	} else {
		n.makeIndex()
	}
}

// IsNarrow reports whether finding one of n's children by name is a scan, for ChildCost.
func (n *Node) IsNarrow() bool { return n.count <= narrowNode }

// Distinct reports whether n's children are known to have names with different keys, so that a scan can stop at the first.
func (n *Node) Distinct() bool { return n.flags&distinctFlag != 0 }

// QuickChild returns the one child that a whole number or a short string names, or nil for none, if that can be told
// for ChildCost.
func (n *Node) QuickChild(sought Value) (found *Node, known bool) {
	var room digits
	text := sought.Str()
	if sought.IsWhole() {
		text = room.spell(sought.Int64())
	} else if !sought.IsString() || len(text) > shortName {
		return nil, false
	}
	if name, x := NameOf(text), n.index(); n.IsNarrow() {
		return n.scan(name)
	} else if x != nil {
		entry := x.entry(name.key)
		return entry.only, entry.count == 0 || entry.only != nil && entry.only.name.Is(name)
	}
	return nil, false
}

// scan returns n's child of a name, or nil. It reports false for several, and for one that only has the name's key.
func (n *Node) scan(name Name) (found *Node, unique bool) {
	for child := n.first; child != nil; child = child.next {
		if child.name.key == name.key {
			if found != nil {
				return nil, false
			} else if found = child; n.Distinct() {
				break
			}
		}
	}
	return found, found == nil || found.name.Is(name)
}

// onlyChild is scan for a whole number or a short string. It also returns the fuel, and indexes a wide node that is often searched.
func (n *Node) onlyChild(m *Meter, name Value) (found *Node, unique bool, fuel int, err error) {
	if !n.IsNarrow() && n.flags&(indexedFlag|frozenFlag) == 0 {
		if n.flags&searchFlags != searchFlags {
			n.flags += searchedOnce
		} else if err = m.Alloc(n.Len() * indexEntrySize); err == nil {
			n.makeIndex()
		}
	}
	if found, unique = n.QuickChild(name); unique {
		return found, unique, ChildCost, err
	}
	found, unique = n.scan(NameOf(Format(name)))
	return found, unique, max(n.Len(), ChildCost), err
}

// keyed returns the first of n, which may be nil, and the siblings after it whose name has that key.
func (n *Node) keyed(key uint64) *Node {
	for n != nil && n.name.key != key {
		n = n.next
	}
	return n
}

// prepareSearches does for a node that is being frozen what no run may do afterwards.
func (n *Node) prepareSearches() {
	if n.IsNarrow() {
		child := n.first
		for child != nil && child.name.isShort() && n.first.keyed(child.name.key) == child {
			child = child.next
		}
		if child == nil {
			n.flags |= distinctFlag
		}
	} else if n.index() == nil && !n.first.name.Is(n.first.next.name) {
		n.makeIndex()
	}
}
