package value

import (
	"errors"
	"slices"
	"unsafe"
)

// ErrListChanged is the failure of a walk over children to which one was added, or from which one was removed.
var ErrListChanged = errors.New("a list of nodes was changed while it was being walked")

// Cursor finds the matches of a path on demand, so that each search sees the changes made since the last.
type Cursor struct {
	// last is the final stage. The zero stage stands before the first, and gives the start node.
	last   *stage
	stages []stage
	// list, if not nil, is what a cursor without steps goes through, and place how far it has come.
	list  *Vector
	place int
}

// stage is the progress of one step.
type stage struct {
	step *Step
	// at is the node last produced, from the walk that began at from.
	from, at *Node
	stamp    uint64
	// text is what a step with an inner path looks for: a string, a whole number or null.
	text Value
	// sought, unless it is null, is the name that the next step wants of the children that this one gives.
	sought Value
	// count is how many nodes the stage has been given.
	count int64
	more  *stageLists
}

type stageLists struct {
	// parents holds those already produced by a parent step.
	parents map[*Node]bool
	// open holds the lists that a walk over descendants is part-way through, outermost first.
	open []openList
}

type openList struct {
	parent *Node
	stamp  uint64
}

const stageSize = int(unsafe.Sizeof(stage{}))

// NewCursor starts the evaluation of steps from start, with inner values as for Select.
func NewCursor(m *Meter, start *Node, steps []Step, inner []Value) (*Cursor, error) {
	if err := m.Spend(cursorCost + len(steps)*stageCost); err != nil {
		return nil, err
	}
	c := m.spare
	if m.spare = nil; c == nil || cap(c.stages) <= len(steps) {
		c = &Cursor{stages: make([]stage, 0, max(len(steps)+1, 4))}
		if err := m.Alloc((cap(c.stages) + 1) * stageSize); err != nil {
			return nil, err
		}
	}
	c.stages = c.stages[:len(steps)+1]
	c.stages[0].from, c.last = start, &c.stages[len(steps)]
	for i := range steps {
		s := &c.stages[i+1]
		s.step = &steps[i]
		if s.step.Inner != nil && len(inner) > 0 {
			var err error
			// A number is likely to be compared with numbers, and so need not be printed.
			if s.text, inner = inner[0], inner[1:]; s.step.Kind != StepValuedBy || !s.text.IsWhole() {
				s.text, err = textOrNil(m, s.text)
			}
			if err != nil {
				return nil, err
			}
		}
		if name, ok := soughtName(s.step, []Value{s.text}); ok && i > 0 && steps[i-1].Kind == StepChildren {
			c.stages[i].sought = name
		}
	}
	return c, nil
}

func textOrNil(m *Meter, v Value) (Value, error) {
	if v.IsNil() || v.IsString() {
		return v, nil
	}
	if err := m.Alloc(printCost + len(v.Str())); err != nil {
		return Nil, err
	}
	text, err := AsText(v)
	return String(text), err
}

// printCost is the charge, in bytes, for turning a scalar into text.
const printCost = 64

// OfCursor makes a value of c.
func OfCursor(c *Cursor) Value { return boxed(KindCursor, c) }

// Cursor returns the cursor that v holds, or nil.
func (v Value) Cursor() *Cursor { return unboxed[Cursor](KindCursor, v) }

// NextSibling is Next for the common case, a path that ends in * and is part-way through a list. It is worth one unit
// of fuel. When it returns nil it has done nothing, and Next decides.
func (c *Cursor) NextSibling() *Node {
	s := c.last
	if s.at == nil || s.step.Kind != StepChildren || s.at.next == nil || s.from.Stamp() != s.stamp {
		return nil
	}
	s.at = s.at.next
	return s.at
}

// Over makes a cursor that has no steps give the items of a list.
func (c *Cursor) Over(list *Vector) { c.list, c.place = list, 0 }

// NextItem returns the next of those items, if there is one. It is worth one unit of fuel.
func (c *Cursor) NextItem() (item Value, more bool) {
	if c.list == nil || uint(c.place) >= uint(len(c.list.Items)) {
		return item, false
	}
	c.place++
	return c.list.Items[c.place-1], true
}

// Next returns the next match, or nil when there is no more.
func (c *Cursor) Next(m *Meter) (*Node, error) {
	if n := c.NextSibling(); n != nil {
		return n, m.Spend(1)
	}
	if s := c.last; len(c.stages) == 2 && s.step.Kind == StepChildren {
		// The path * needs no pulling: its one node is at hand, or has been gone through.
		if start := c.stages[0].from; start != nil {
			c.stages[0].from, s.from, s.at, s.stamp = nil, start, start.first, start.Stamp()
			return s.at, m.Spend(stageCost)
		} else if s.at == nil || s.from.Stamp() == s.stamp {
			return nil, m.Spend(stageCost)
		}
	}
	return c.pull(m, len(c.stages)-1)
}

// Recycle gives up a cursor, which has no more matches from then on, for the next NewCursor to use.
func (c *Cursor) Recycle(m *Meter) {
	clear(c.stages)
	c.stages, c.last, c.list, m.spare = c.stages[:1], &c.stages[0], nil, c
}

func (c *Cursor) all(m *Meter) (nodes []*Node, err error) {
	for {
		n, err := c.Next(m)
		if n == nil || err != nil {
			return nodes, err
		}
		if err := m.Alloc(matchSize); err != nil {
			return nil, err
		}
		nodes = append(nodes, n)
	}
}

// cursorCost is the fuel for starting a cursor, and stageCost that for one node passing one stage.
const cursorCost, stageCost = 8, 3

// pull returns the next node of stage i.
func (c *Cursor) pull(m *Meter, i int) (*Node, error) {
	s := &c.stages[i]
	if i == 0 {
		start := s.from
		s.from = nil
		return start, nil
	}
	for {
		if err := m.Spend(stageCost + len(s.step.Text)/shortName); err != nil {
			return nil, err
		}
		if s.at != nil {
			if n, err := s.resume(m); n != nil || err != nil {
				return n, err
			}
		}
		if s.satisfied() {
			return nil, nil
		}
		input, err := c.pull(m, i-1)
		if input == nil {
			return nil, err
		}
		s.count++
		if n, err := s.begin(m, input); n != nil || err != nil {
			return n, err
		}
	}
}

// satisfied reports whether the stage wants no more nodes.
func (s *stage) satisfied() bool {
	switch s.step.Kind {
	case StepRoot, StepNearest, StepAncestor:
		return s.count > 0
	case StepSlice:
		return s.step.Index < 0 || s.step.Count <= 0 || s.count >= int64(s.step.Index)+int64(s.step.Count)
	}
	return false
}

// begin returns the first node that the step makes of n, if any.
func (s *stage) begin(m *Meter, n *Node) (*Node, error) {
	switch step := s.step; step.Kind {
	case StepChildren:
		if s.from, s.at, s.stamp = n, n.first, n.Stamp(); !s.sought.IsNil() {
			return s.first(m)
		}
	case StepBackwards:
		s.at = n.backwards()
	case StepDescendants, StepOmitting:
		if s.more == nil {
			s.more = new(stageLists)
		}
		if !s.omits(n) {
			s.from, s.at = n, n
		}
	case StepParent:
		return s.newParent(m, n.parent)
	default:
		if step.movesOne() {
			to, passed, err := step.move(n)
			if err == nil {
				err = m.Spend(passed)
			}
			return to, err
		}
		if keep, err := s.keeps(m, n); !keep || err != nil {
			return nil, err
		}
		return n, nil
	}
	return s.at, nil
}

// first moves to the first child that may have the name sought.
func (s *stage) first(m *Meter) (*Node, error) {
	if s.from.IsNarrow() {
		s.at = s.at.keyed(NameOf(s.sought.Str()).key)
		return s.at, m.Spend(ChildCost)
	}
	found, unique, fuel, err := s.from.onlyChild(m, s.sought)
	if err != nil {
		return nil, err
	} else if unique {
		s.at = found
	}
	return s.at, m.Spend(fuel)
}

// another moves to the next one. The loop's body may have renamed any of them.
func (s *stage) another() *Node {
	if s.from.IsNarrow() {
		s.at = s.at.next.keyed(NameOf(s.sought.Str()).key)
	} else if found, known := s.from.QuickChild(s.sought); known && (found == nil || found == s.at) {
		s.at = nil
	} else {
		s.at = s.at.next
	}
	return s.at
}

func (s *stage) newParent(m *Meter, parent *Node) (*Node, error) {
	if parent == nil || parent == s.from || s.more != nil && s.more.parents[parent] {
		return nil, nil
	}
	if s.from == nil {
		s.from = parent
		return parent, nil
	}
	if s.more == nil {
		s.more = &stageLists{parents: map[*Node]bool{}}
	}
	s.more.parents[parent] = true
	return parent, m.Alloc(NodeSize)
}

// keeps applies a step that filters.
func (s *stage) keeps(m *Meter, n *Node) (bool, error) {
	switch step := s.step; step.Kind {
	case StepSlice:
		return s.count > int64(step.Index), nil
	case StepAnyName:
		return slices.Contains(step.Names, n.Name()), m.Spend(len(step.Names))
	case StepNamedBy:
		return !s.text.IsNil() && n.Name() == s.text.Str(), m.Scan(min(len(n.Name()), len(s.text.Str())))
	case StepValued:
		switch v := n.value; {
		case v.IsNil():
			return step.Name == "", nil
		case v.IsString():
			return v.Str() == step.Name, nil
		case v.IsWhole():
			var room digits
			return room.spell(v.Int64()) == step.Name, m.Scan(printCost)
		case v.Node() != nil:
			return false, nil
		}
		text := Format(n.value)
		return text == step.Name, m.Scan(printCost + len(text))
	case StepValuedBy:
		v, err := n.value, error(nil)
		if path := v.Path(); path != nil {
			v, err = n.resolveAs(m, path)
		}
		if err != nil {
			return false, err
		}
		return s.printsAs(m, v)
	}
	return n.Name() == s.step.Name, nil
}

// printsAs reports whether v, as text, is what the stage looks for.
func (s *stage) printsAs(m *Meter, v Value) (_ bool, err error) {
	if v.IsWhole() && s.text.IsWhole() {
		return v.Bits() == s.text.Bits(), nil
	}
	if s.text, err = textOrNil(m, s.text); err == nil {
		v, err = textOrNil(m, v)
	}
	if err != nil {
		return false, err
	}
	return v.IsNil() == s.text.IsNil() && v.Str() == s.text.Str(), m.Scan(min(len(v.Str()), len(s.text.Str())))
}

func (s *stage) omits(n *Node) bool { return s.step.Kind == StepOmitting && n.Name() == s.step.Name }

// resume continues a step that makes several nodes of one.
func (s *stage) resume(m *Meter) (*Node, error) {
	switch s.step.Kind {
	case StepChildren:
		if s.from.Stamp() != s.stamp {
			return nil, ErrListChanged
		}
		if !s.sought.IsNil() {
			return s.another(), nil
		}
		s.at = s.at.next
	case StepBackwards:
		s.at = s.at.backwards()
	default:
		return s.descend(m)
	}
	return s.at, nil
}

// descend moves to the next descendant in document order.
func (s *stage) descend(m *Meter) (*Node, error) {
	n, open := s.at.first, s.more.open
	if n != nil {
		open = append(open, openList{s.at, s.at.Stamp()})
	}
	for done := s.at; n == nil || s.omits(n); {
		if err := m.Spend(1 + len(s.step.Name)/shortName); err != nil {
			return nil, err
		}
		if n != nil {
			done = n
		}
		if len(open) == 0 {
			break
		}
		list := open[len(open)-1]
		if list.parent.Stamp() != list.stamp {
			return nil, ErrListChanged
		}
		if n = done.next; n == nil {
			done, open = list.parent, open[:len(open)-1]
		}
	}
	grown := cap(open) - cap(s.more.open)
	s.at, s.more.open = n, open
	return n, m.Alloc(grown * matchSize)
}

func (c *Cursor) measure(sizer *Sizer) {
	sizer.Add(OfVector(c.list))
	for i := range c.stages {
		s := &c.stages[i]
		sizer.Bytes(stageSize)
		sizer.Node(s.from)
		sizer.Node(s.at)
		sizer.Add(s.text, s.sought)
		if s.more == nil {
			continue
		}
		sizer.Bytes(cap(s.more.open)*matchSize + len(s.more.parents)*NodeSize)
		for parent := range s.more.parents {
			sizer.Node(parent)
		}
	}
}
