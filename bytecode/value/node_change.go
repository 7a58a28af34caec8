package value

func (n *Node) mustBeThawed() {
	if n.Frozen() {
		panic(ErrFrozen)
	}
}

// SetName renames n.
func (n *Node) SetName(name string) {
	n.mustBeThawed()
	if n.parent != nil {
		n.parent.flags &^= distinctFlag
	}
	if n.parent == nil || n.parent.index() == nil {
		n.name = NameOf(name)
		return
	}
	n.parent.index().remove(n)
	n.name = NameOf(name)
	n.parent.enter(n)
}

// SetValue replaces n's value.
func (n *Node) SetValue(v Value) {
	n.mustBeThawed()
	n.value.Set(v)
}

// SetOrigin replaces n's origin.
func (n *Node) SetOrigin(o *Origin) {
	n.mustBeThawed()
	n.origin, n.flags = o, n.flags&^indexedFlag
}

// SetShape records what n is as JSON.
func (n *Node) SetShape(s Shape) {
	n.mustBeThawed()
	n.flags = n.flags&^shapeFlags | uint8(s)&shapeFlags
}

// Append moves child to the end of n's children. The child must not be n or one of its ancestors.
func (n *Node) Append(child *Node) { n.InsertBefore(child, nil) }

// Add appends a new child and returns it. The caller charges NodeSize.
func (n *Node) Add(name string, v Value) *Node {
	n.mustBeThawed()
	child := NewNode(name, v)
	n.link(child)
	return child
}

// link appends a root that is known not to be frozen.
func (n *Node) link(child *Node) {
	n.chain(child)
	n.gained(child)
}

func (n *Node) chain(child *Node) {
	child.parent = n
	if first := n.first; first == nil {
		n.first, child.prev = child, child
	} else {
		child.prev, first.prev.next, first.prev = first.prev, child, child
	}
}

func (n *Node) gained(child *Node) {
	if n.count, n.changes, n.flags = n.count+1, n.changes+1, n.flags&^distinctFlag; n.flags&indexedFlag != 0 {
		n.enter(child)
	}
}

// InsertBefore moves child to the place before sibling, another of n's children, or to the end if sibling is nil.
func (n *Node) InsertBefore(child, sibling *Node) {
	n.mustBeThawed()
	child.Detach()
	if sibling == nil {
		n.link(child)
		return
	}
	child.parent, child.next, child.prev = n, sibling, sibling.prev
	if n.first == sibling {
		n.first = child
	} else {
		sibling.prev.next = child
	}
	sibling.prev = child
	n.gained(child)
}

// Detach makes n a root.
func (n *Node) Detach() {
	n.mustBeThawed()
	parent := n.parent
	if parent == nil {
		return
	}
	if n.next != nil {
		n.next.prev = n.prev
	} else {
		parent.first.prev = n.prev
	}
	if parent.first == n {
		parent.first = n.next
	} else {
		n.prev.next = n.next
	}
	n.parent, n.next, n.prev = nil, nil, nil
	parent.count--
	parent.changes++
	if x := parent.index(); x != nil {
		x.remove(n)
	}
}

// Clear detaches all of n's children.
func (n *Node) Clear() {
	for n.first != nil {
		n.first.Detach()
	}
}

// Adopt moves all the children of donor to the end of n's. The donor must not be one of n's ancestors.
func (n *Node) Adopt(donor *Node) {
	first := donor.first
	if donor == n || first == nil {
		return
	}
	n.mustBeThawed()
	donor.SetOrigin(donor.Origin()) // which drops any index
	for child := first; child != nil; child = first {
		first, child.next = child.next, nil
		n.link(child)
	}
	donor.first, donor.count, donor.changes = nil, 0, donor.changes+1
}

// Become gives n the value, shape and children of holder, in place of its own.
func (n *Node) Become(holder *Node) {
	n.Clear()
	n.Adopt(holder)
	n.SetValue(holder.value)
	n.SetShape(holder.Shape())
}

// Freeze makes the root n, and every tree that it refers to, safe to share between goroutines. It returns n.
func (n *Node) Freeze() *Node {
	for roots := []*Node{n}; len(roots) > 0; roots = roots[1:] {
		if roots[0].Frozen() {
			continue
		}
		for at := range roots[0].Subtree() {
			at.prepareSearches()
			at.flags |= frozenFlag
			if target := at.value.Node(); target != nil {
				roots = append(roots, target)
			}
		}
	}
	return n
}
