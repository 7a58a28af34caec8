package lib

import (
	"math"
	"math/bits"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// sorter is a stable merge sort. That calls the script's function about as seldom as any sort can, and ends whatever
// the function answers. It moves no values, only their places.
type sorter struct {
	value.Header
	t    *vm.Thread
	keys []value.Value
	// before is the script's function, and builtin the instruction that it agrees with, if any.
	before  value.Value
	builtin vm.Fast
	// ranked is whether the keys are numbers whose order is that of the ranks.
	ranked bool
}

type place struct {
	rank  int64
	index int
}

const placeSize = 16

// Measure implements value.Object, for the places.
func (s *sorter) Measure(sizer *value.Sizer) { sizer.Bytes(2 * len(s.keys) * placeSize) }

// arrange lists the items in the order of their keys.
func (s *sorter) arrange(items []value.Value) (value.Value, error) {
	n := len(items)
	if err := s.t.AllocEach(int64(n), 2*placeSize); err != nil {
		return value.Nil, err
	}
	s.t.Keep(value.Of(s))
	both := make([]place, 2*n)
	places, spare := both[:n], both[n:]
	var err error
	if least, digits := s.rank(places); s.ranked && n >= radix/2 && 3*digits <= 2*bits.Len(uint(n)) {
		places, err = s.distribute(places, spare, least, digits)
	} else {
		copy(spare, places)
		err = s.sort(places, spare)
	}
	if err != nil {
		return value.Nil, err
	}
	return tabulate(s.t, int64(n), func(i int64) value.Value { return items[places[i].index] })
}

// rank fills in the places. Under < or >, keys that are all integers or all floats then compare without a call.
// It returns the least rank, and how many digits the distance to the greatest has.
func (s *sorter) rank(places []place) (least int64, digits int) {
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	s.ranked = s.builtin == vm.FastLess || s.builtin == vm.FastGreater
	for i, key := range s.keys {
		rank := key.Int64()
		if key.IsDouble() && rank < 0 {
			rank = -(rank & math.MaxInt64)
		}
		if s.builtin == vm.FastGreater {
			rank = ^rank
		}
		places[i], least, most = place{rank, i}, min(least, rank), max(most, rank)
		s.ranked = s.ranked && value.SameTag(key, s.keys[0]) && (key.IsLong() || key.IsDouble() && !isNaN(key))
	}
	return least, (bits.Len64(uint64(most-least)) + digitBits - 1) / digitBits
}

const (
	digitBits = 8
	radix     = 1 << digitBits
)

// distribute is a radix sort, for ranks with few digits. The result is either of the two slices.
func (s *sorter) distribute(places, spare []place, least int64, digits int) ([]place, error) {
	for shift := 0; shift < digits*digitBits; shift += digitBits {
		if err := s.t.Spend(radix + stepCost*len(places)); err != nil {
			return nil, err
		}
		var starts [radix]int
		for _, p := range places {
			starts[uint8((p.rank-least)>>(shift&63))]++
		}
		total := 0
		for digit, count := range &starts {
			starts[digit], total = total, total+count
		}
		for _, p := range places {
			start := &starts[uint8((p.rank-least)>>(shift&63))]
			spare[*start] = p
			*start++
		}
		places, spare = spare, places
	}
	return places, nil
}

// sort orders places. At the start, spare has the same content.
func (s *sorter) sort(places, spare []place) error {
	const short = 12
	switch {
	case len(places) < 2:
		return nil
	case len(places) <= short && s.ranked:
		insertionSort(places)
		return s.t.Spend(4 * stepCost * len(places))
	}
	half := len(places) / 2
	if err := s.sort(spare[:half], places[:half]); err != nil {
		return err
	}
	if err := s.sort(spare[half:], places[half:]); err != nil {
		return err
	}
	if s.ranked {
		err := s.t.Spend(stepCost * len(places))
		if err == nil {
			mergeRanks(places, spare, half)
		}
		return err
	}
	return s.merge(places, spare[:half], spare[half:])
}

func insertionSort(places []place) {
	for i, p := range places {
		for ; i > 0 && p.rank < places[i-1].rank; i-- {
			places[i] = places[i-1]
		}
		places[i] = p
	}
}

// mergeRanks merges the two sorted parts of from. It is written to compile without a branch on the ranks.
func mergeRanks(out, from []place, half int) {
	left, right, filled := 0, half, 0
	for ; left < half && right < len(from); filled++ {
		takeRight := 0
		if from[right].rank < from[left].rank {
			takeRight = 1
		}
		out[filled] = from[left+(right-left)&-takeRight]
		left, right = left+1-takeRight, right+takeRight
	}
	filled += copy(out[filled:], from[left:half])
	copy(out[filled:], from[right:])
}

func (s *sorter) merge(out, left, right []place) error {
	for ; len(left) > 0 && len(right) > 0; out = out[1:] {
		overtakes, err := s.precedes(s.keys[right[0].index], s.keys[left[0].index])
		switch {
		case err != nil:
			return err
		case overtakes:
			out[0], right = right[0], right[1:]
		default:
			out[0], left = left[0], left[1:]
		}
	}
	copy(out[copy(out, left):], right)
	return nil
}

func (s *sorter) precedes(a, b value.Value) (bool, error) {
	if s.builtin != vm.FastLess {
		return holds(s.t, s.before, a, b)
	}
	if err := s.t.Spend(4 * stepCost); err != nil {
		return false, err
	}
	return isLess(s.t, a, b)
}
