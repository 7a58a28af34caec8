package hyper

import (
	"errors"
	"math/bits"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// sorter is a stable merge sort, turned inside out: it yields two nodes, and is told their order.
//
// It merges level by level, but cuts the list into runs of nearly equal length, as halving from the top would. That
// takes the fewest comparisons that merging can.
type sorter struct {
	value.Header
	nodes []*value.Node
	// from is merged into to. Both hold indexes in nodes, which are moved without a write barrier.
	from, to []int32
	// The list is being merged into 1<<level runs, and run of them have been started.
	level, run int
	// The runs in hand are from[left:middle] and from[right:end], and out is the next place in to.
	left, middle, right, end, out int
	// sides is the pair that is yielded. Its first is the later node, so that only a negative order moves anything.
	sides   value.Value
	asked   bool
	outcome *value.Node
}

// Measure implements value.Object.
func (s *sorter) Measure(sizer *value.Sizer) {
	sizer.Bytes(3*entrySize + 2*pointerSize*len(s.from))
	sizer.Node(s.outcome)
	for _, n := range s.nodes {
		sizer.Node(n)
	}
}

func startSort(t *vm.Thread, selection value.Value) (vm.Iterator, error) {
	if err := t.Alloc(3*entrySize + 2*pointerSize*selection.Count()); err != nil {
		return nil, err
	}
	outcome, err := newHolder(t)
	if err != nil {
		return nil, err
	}
	s := &sorter{nodes: make([]*value.Node, 0, selection.Count()), sides: value.Cons(value.Nil, value.Nil), outcome: outcome}
	for original := range selection.Nodes() {
		duplicate, err := original.Copy(&t.Meter)
		if err != nil {
			return nil, err
		}
		s.nodes = append(s.nodes, duplicate)
	}
	count := len(s.nodes)
	indexes := make([]int32, 2*count)
	s.from, s.to = indexes[:count], indexes[count:]
	for i := range s.to {
		s.to[i] = int32(i)
	}
	s.level = bits.Len(uint(max(count-1, 0)))
	s.run = 1 << s.level
	return s, takeShape(t, outcome, selection)
}

// Next implements vm.Iterator.
func (s *sorter) Next(t *vm.Thread, order value.Value) (value.Value, bool, error) {
	if err := t.Spend(passCost); err != nil {
		return value.Nil, false, err
	}
	if s.asked {
		later := order.Int64() < 0
		if !order.IsWhole() {
			var err error
			if later, err = isNegative(order); err != nil {
				return value.Nil, false, err
			}
		}
		if later {
			s.to[s.out], s.right = s.from[s.right], s.right+1
		} else {
			s.to[s.out], s.left = s.from[s.left], s.left+1
		}
		s.out++
	}
	for s.left == s.middle || s.right == s.end {
		if !s.nextRun() {
			s.asked = false
			return s.finish(t)
		}
	}
	pair := s.sides.Pair()
	pair.First.Set(value.Match(s.nodes[s.from[s.right]]))
	pair.Rest.Set(value.Match(s.nodes[s.from[s.left]]))
	s.asked = true
	return s.sides, true, nil
}

var errNoOrder = errors.New("the body of sort must set .result to a number")

func isNegative(order value.Value) (bool, error) {
	if order.OrNil().IsNil() {
		return false, errNoOrder
	}
	if value.IsNumber(order) {
		sign, err := value.Compare(order, value.Int(0))
		return sign < 0, err
	}
	if len(order.Str()) > vm.ShortText {
		return false, errNoOrder
	}
	n, err := value.AsLong(order)
	return n < 0, err
}

// nextRun ends the merge in hand and starts the next. When there is none, to is in order.
func (s *sorter) nextRun() bool {
	for ; s.left < s.middle; s.left, s.out = s.left+1, s.out+1 {
		s.to[s.out] = s.from[s.left]
	}
	for ; s.right < s.end; s.right, s.out = s.right+1, s.out+1 {
		s.to[s.out] = s.from[s.right]
	}
	if s.run == 1<<s.level {
		if s.level == 0 {
			return false
		}
		s.from, s.to, s.level, s.run, s.out = s.to, s.from, s.level-1, 0, 0
	}
	count, halves := int64(len(s.from)), int64(2*s.run)
	s.left, s.middle = s.out, int((halves+1)*count>>(s.level+1))
	s.right, s.end = s.middle, int((halves+2)*count>>(s.level+1))
	s.run++
	return true
}

func (s *sorter) finish(t *vm.Thread) (value.Value, bool, error) {
	for _, i := range s.to[:len(s.nodes)] {
		s.outcome.Append(s.nodes[i])
	}
	err := t.Spend(2 * len(s.nodes))
	s.nodes = nil
	return value.Match(s.outcome), false, err
}
