package lib

import (
	"github.com/xlc-vm/xlc/base/internal/ranking"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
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
	before  vm.Callback
	builtin vm.Fast
}

const placeSize = 8

// Measure implements value.Object, for the places.
func (s *sorter) Measure(sizer *value.Sizer) { sizer.Bytes(2 * len(s.keys) * placeSize) }

// arrange lists the items in the order of their keys.
func (s *sorter) arrange(items []value.Value) (value.Value, error) {
	n := len(items)
	if s.builtin == vm.FastLess || s.builtin == vm.FastGreater {
		order, err := ranking.Order(&s.t.Meter, s.keys, s.builtin == vm.FastGreater)
		if err != nil {
			return value.Nil, err
		} else if order != nil {
			return tabulate(s.t, int64(n), func(i int64) value.Value { return items[order[i].Index] })
		}
	}
	if err := s.t.AllocEach(int64(n), 2*placeSize); err != nil {
		return value.Nil, err
	}
	s.t.Keep(value.Of(s))
	both := make([]int, 2*n)
	places, spare := both[:n], both[n:]
	for i := range places {
		places[i], spare[i] = i, i
	}
	if err := s.sort(places, spare); err != nil {
		return value.Nil, err
	}
	return tabulate(s.t, int64(n), func(i int64) value.Value { return items[places[i]] })
}

// sort orders places. At the start, spare has the same content.
func (s *sorter) sort(places, spare []int) error {
	if len(places) < 2 {
		return nil
	}
	half := len(places) / 2
	if err := s.sort(spare[:half], places[:half]); err != nil {
		return err
	}
	if err := s.sort(spare[half:], places[half:]); err != nil {
		return err
	}
	return s.merge(places, spare, half)
}

// merge merges the two sorted parts of from.
func (s *sorter) merge(out, from []int, half int) error {
	left, right := 0, half
	for left < half && right < len(from) {
		overtakes, err := s.precedes(s.keys[from[right]], s.keys[from[left]])
		if err != nil {
			return err
		}
		// This compiles without a branch on the answer, which cannot be predicted.
		takeRight := 0
		if overtakes {
			takeRight = 1
		}
		out[left+right-half] = from[left+(right-left)&-takeRight]
		left, right = left+1-takeRight, right+takeRight
	}
	copy(out[left+right-half:], from[left:half])
	copy(out[right:], from[right:])
	return nil
}

func (s *sorter) precedes(a, b value.Value) (bool, error) {
	if s.builtin != vm.FastLess {
		answer, err := s.before.Call(a, b)
		return object.Truth(answer), err
	}
	if err := s.t.Spend(4 * stepCost); err != nil {
		return false, err
	}
	return isLess(s.t, a, b)
}
