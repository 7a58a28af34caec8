package hyper

import (
	"errors"
	"math"
	"math/bits"

	"github.com/xlc-vm/xlc/base/internal/ranking"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// sorter is a stable merge sort, turned inside out: it yields two nodes, and is told their order.
//
// It merges level by level, but cuts the list into runs of nearly equal length, as halving from the top would. That
// takes the fewest comparisons that merging can.
type sorter struct {
	value.Header
	items []value.Value
	// from is merged into to. Both hold indexes in items, which are moved without a write barrier.
	from, to []int32
	// The list is being merged into 1<<level runs, and run of them have been started.
	level, run int
	// The runs in hand are from[left:middle] and from[right:end], and out is the next place in to.
	left, middle, right, end, out int
	// sides is the pair that is yielded. Its first is the later node, so that only a negative order moves anything.
	sides value.Value
	asked bool
	// outcome is nil when listing.
	outcome *value.Node
}

// Measure implements value.Object.
func (s *sorter) Measure(sizer *value.Sizer) {
	sizer.Bytes(3*entrySize + sortedSize*len(s.from))
	sizer.Node(s.outcome)
	sizer.Add(s.items...)
}

// sortedSize is the bytes for an item and its two indexes.
const sortedSize = value.ValueSize + 8

func startSort(t *vm.Thread, selection value.Value) (vm.Iterator, error) {
	return newSorter(t, selection, false)
}

// sortNodes starts a sort for resolved code. With a second argument that is true, the outcome is a list of the originals.
func sortNodes(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, err := newSorter(t, args[0], len(args) > 1 && args[1].Bool())
	if err != nil {
		return value.Nil, err
	}
	return value.Of(s), nil
}

func newSorter(t *vm.Thread, selection value.Value, listing bool) (_ *sorter, err error) {
	if err := t.Alloc(3*entrySize + sortedSize*selection.Count()); err != nil {
		return nil, err
	}
	s := &sorter{items: make([]value.Value, 0, selection.Count()), sides: value.Cons(value.Nil, value.Nil)}
	if list := selection.Vector(); list != nil && listing {
		s.items = append(s.items, list.Items...)
	}
	for n := range selection.Nodes() {
		if !listing {
			if n, err = n.Copy(&t.Meter); err != nil {
				return nil, err
			}
		}
		s.items = append(s.items, value.Match(n))
	}
	count := len(s.items)
	indexes := make([]int32, 2*count)
	s.from, s.to = indexes[:count], indexes[count:]
	for i := range s.to {
		s.to[i] = int32(i)
	}
	s.level = bits.Len(uint(max(count-1, 0)))
	s.run = 1 << s.level
	if listing {
		return s, nil
	}
	if s.outcome, err = newHolder(t); err != nil {
		return nil, err
	}
	return s, takeShape(t, s.outcome, selection)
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
	pair.First.Set(s.items[s.from[s.right]])
	pair.Rest.Set(s.items[s.from[s.left]])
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
	items := s.items
	if s.items = nil; s.outcome != nil {
		for _, i := range s.to[:len(items)] {
			s.outcome.Append(items[i].Match())
		}
		return value.Match(s.outcome), false, t.Spend(2 * len(items))
	}
	sorted, err := newList(t, len(items))
	if err != nil {
		return value.Nil, false, err
	}
	for _, i := range s.to[:len(items)] {
		sorted.Items = append(sorted.Items, items[i])
	}
	return value.OfVector(sorted), false, nil
}

// sortByKey takes a sorter that has not begun, whose body subtracts what one path finds from each side, that path, and
// whether the order is descending. It finishes the sort if the keys are numbers for which that subtraction cannot fail.
// Otherwise it does nothing, and the body runs as it is written.
func sortByKey(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, ok := value.As[*sorter](args[0])
	if !ok || s.asked {
		return value.Nil, errOperand
	}
	keys, err := newList(t, len(s.items))
	if err != nil {
		return value.Nil, err
	}
	for _, key := range s.items {
		if path := args[1].Path(); path != nil {
			key, err = value.Select(&t.Meter, key.Match(), path.Steps, nil)
		}
		if err == nil {
			key, err = key.OneValue()
		}
		if err != nil || !subtractsSafely(key) {
			return value.Nil, t.Halted()
		}
		keys.Items = append(keys.Items, key)
	}
	order, err := ranking.Order(&t.Meter, keys.Items, args[2].Bool())
	if order != nil && err == nil {
		for i, place := range order {
			s.to[i] = int32(place.Index)
		}
		s.level, s.run = 0, 1
	}
	return value.Nil, err
}

// subtractsSafely reports whether the difference of two such numbers always has the sign of their order.
func subtractsSafely(key value.Value) bool {
	limit := int64(1) << 62
	switch {
	case key.IsDouble():
		return !math.IsInf(key.Float64(), 0)
	case key.Kind() == value.KindInt:
		limit = 1 << 30
	}
	return -limit < key.Int64() && key.Int64() < limit
}
