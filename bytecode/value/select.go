package value

import (
	"errors"
	"slices"
)

// maxHops bounds a chain of expressions that lead to expressions, and so ends a cycle.
const maxHops = 10_000

var (
	// ErrNotPath is the failure of asking for the matches of a value that is no expression.
	ErrNotPath = errors.New("the value must be an expression, as in :x:@.name")

	errPathCycle   = errors.New("the expression leads back to itself")
	errRootSibling = errors.New("the expression asks for a sibling of a root")
)

// Resolve returns n's value, following expressions: no match gives null, and several fail.
func (n *Node) Resolve(m *Meter) (Value, error) {
	for range maxHops {
		if n.value.Path() == nil {
			return n.value, nil
		}
		selection, err := n.Select(m)
		if err == nil {
			n, err = selection.One()
		}
		if n == nil || err != nil {
			return Nil, err
		}
	}
	return Nil, errPathCycle
}

// Select returns the selection of the expression in n's value.
func (n *Node) Select(m *Meter) (Value, error) {
	return n.selectAs(m, n.value.Path())
}

// selectAs evaluates path as if n held it.
func (n *Node) selectAs(m *Meter, path *Path) (Value, error) {
	inner, err := n.resolveInner(m, path)
	if err != nil {
		return Nil, err
	}
	return Select(m, n, path.Steps, inner)
}

// Stream returns a cursor over the matches of the expression in n's value.
func (n *Node) Stream(m *Meter) (*Cursor, error) {
	inner, err := n.resolveInner(m, n.value.Path())
	if err != nil {
		return nil, err
	}
	return NewCursor(m, n, n.value.Path().Steps, inner)
}

// resolveInner returns the value of each inner expression of a path that n holds.
func (n *Node) resolveInner(m *Meter, path *Path) (values []Value, err error) {
	if path == nil {
		return nil, ErrNotPath
	}
	for i := range path.Steps {
		if inner := path.Steps[i].Inner; inner != nil {
			v, err := n.resolveAs(m, inner)
			if err != nil {
				return nil, err
			}
			values = append(values, v)
		}
	}
	return values, nil
}

// resolveAs resolves path as if n held it, from inside the evaluation of another path.
func (n *Node) resolveAs(m *Meter, path *Path) (Value, error) {
	if m.nesting > 2*MaxPathNesting {
		return Nil, errPathCycle
	}
	m.nesting++
	defer func() { m.nesting-- }()
	selection, err := n.selectAs(m, path)
	if err != nil {
		return Nil, err
	}
	found, err := selection.One()
	if found == nil {
		return Nil, err
	}
	return found.Resolve(m)
}

// Select applies steps to start, which may be nil, and returns the selection. There is an inner value for each step
// that has an inner path, in order.
func Select(m *Meter, start *Node, steps []Step, inner []Value) (Value, error) {
	// Most paths never have more than one node in hand, and need no cursor.
	n, work := start, 0
	for n != nil && len(steps) > 0 {
		step := &steps[0]
		if step.Kind == StepChildren {
			if len(steps) == 1 {
				return ChildrenOf(n), m.Spend(work)
			}
			name, ok := soughtName(&steps[1], inner)
			if !ok {
				break
			}
			child, unique, fuel, err := n.onlyChild(m, name)
			if err != nil {
				return Nil, err
			}
			if work += fuel; !unique {
				break
			}
			if steps[1].Inner != nil {
				inner = inner[1:]
			}
			n, steps = child, steps[2:]
			continue
		}
		if !step.movesOne() {
			break
		}
		next, passed, err := step.move(n)
		if err != nil {
			return Nil, err
		}
		n, steps, work = next, steps[1:], work+passed+1
	}
	if err := m.Spend(work); err != nil || n == nil || len(steps) == 0 {
		return Match(n), err
	}
	return gather(m, n, steps, inner)
}

// soughtName returns what a step that goes by name looks for, if that is a whole number or a short string.
func soughtName(step *Step, inner []Value) (name Value, ok bool) {
	if step.Kind == StepNamedBy && len(inner) > 0 {
		name = inner[0]
	} else if step.Kind == StepNamed {
		name = String(step.Name)
	}
	return name, name.IsWhole() || name.IsString() && name.Length() <= shortName
}

func gather(m *Meter, start *Node, steps []Step, inner []Value) (Value, error) {
	lastIsChildren := steps[len(steps)-1].Kind == StepChildren
	if lastIsChildren {
		steps = steps[:len(steps)-1]
	}
	cursor, err := NewCursor(m, start, steps, inner)
	if err != nil {
		return Nil, err
	}
	nodes, err := cursor.all(m)
	cursor.Recycle(m)
	if err != nil || !lastIsChildren {
		return Matches(nodes), err
	}
	if len(nodes) == 1 {
		return ChildrenOf(nodes[0]), nil
	}
	var children []*Node
	for _, parent := range nodes {
		if err := m.Alloc(parent.Len() * matchSize); err != nil {
			return Nil, err
		}
		children = slices.AppendSeq(children, parent.Children())
	}
	return Matches(children), nil
}

// matchSize is the charge for a place in a growing list of nodes.
const matchSize = 2 * wordSize

// movesOne reports whether the step leads from one node to at most one other.
func (s *Step) movesOne() bool {
	const kinds = 1<<StepParent | 1<<StepRoot | 1<<StepPrevious | 1<<StepNext | 1<<StepNearest | 1<<StepAncestor |
		1<<StepReference | 1<<StepIndex
	return kinds&(1<<s.Kind) != 0
}

// move applies a step that movesOne, and also returns the fuel for the nodes that it passed.
func (s *Step) move(n *Node) (to *Node, passed int, err error) {
	each := 1 + len(s.Name)/shortName
	switch s.Kind {
	case StepParent:
		return n.parent, 0, nil
	case StepReference:
		return n.value.Node(), 0, nil
	case StepPrevious, StepNext:
		switch {
		case n.parent == nil:
			return nil, 0, errRootSibling
		case s.Kind == StepPrevious:
			return n.prev, 0, nil
		case n.next == nil:
			return n.parent.first, 0, nil
		}
		return n.next, 0, nil
	case StepRoot:
		for ; n.parent != nil; n = n.parent {
			passed++
		}
	case StepNearest:
		name := NameOf(s.Name)
		for n = n.backwards(); n != nil && !n.name.Is(name); n = n.backwards() {
			passed += each
		}
	case StepAncestor:
		for n = n.parent; n != nil && n.Name() != s.Name; n = n.parent {
			passed += each
		}
	case StepIndex:
		if s.Index < 0 || int(s.Index) >= n.Len() {
			return nil, 0, nil
		}
		for n = n.first; passed < int(s.Index); n = n.next {
			passed++
		}
	}
	return n, passed, nil
}

// backwards returns the sibling before n, or else its parent.
func (n *Node) backwards() *Node {
	if prev := n.Prev(); prev != nil {
		return prev
	}
	return n.parent
}
