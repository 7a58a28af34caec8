// Package ranking sorts by keys that are plain numbers, for both languages, without comparing through a script.
package ranking

import (
	"math"
	"math/bits"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Place says which key has a place in the order.
type Place struct {
	rank  int64
	Index int
}

const (
	placeSize = 16
	stepCost  = 2
)

// Order sorts keys stably, if they are all ints and longs, or all doubles other than NaN, or all narrow decimals of one
// scale. Otherwise it returns nil.
func Order(m *value.Meter, keys []value.Value, descending bool) ([]Place, error) {
	n := len(keys)
	if err := m.AllocEach(int64(n), 2*placeSize); err != nil || n == 0 {
		return nil, err
	}
	both := make([]Place, 2*n)
	places, spare := both[:n], both[n:]
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for i, key := range keys {
		rank, ok := rankOf(key, keys[0])
		if !ok {
			return nil, nil
		}
		if descending {
			rank = ^rank
		}
		places[i], least, most = Place{rank, i}, min(least, rank), max(most, rank)
	}
	if digits := (bits.Len64(uint64(most-least)) + digitBits - 1) / digitBits; n >= radix/2 && 3*digits <= 2*bits.Len(uint(n)) {
		return distribute(m, places, spare, least, digits)
	}
	copy(spare, places)
	return places, mergeSort(m, places, spare)
}

// rankOf returns an integer that orders as the key does among keys like the first.
func rankOf(key, first value.Value) (int64, bool) {
	rank := key.Int64()
	if key.IsDouble() && first.IsDouble() {
		if rank < 0 {
			rank = -(rank & math.MaxInt64)
		}
		return rank, !math.IsNaN(key.Float64())
	}
	_, decimal := key.NarrowScale()
	return rank, key.IsWhole() && first.IsWhole() || decimal && value.SameTag(key, first)
}

const (
	digitBits = 8
	radix     = 1 << digitBits
)

// distribute is a radix sort, for ranks with few digits. The result is either of the two slices.
func distribute(m *value.Meter, places, spare []Place, least int64, digits int) ([]Place, error) {
	for shift := 0; shift < digits*digitBits; shift += digitBits {
		if err := m.Spend(radix + stepCost*len(places)); err != nil {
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

// mergeSort orders places. At the start, spare has the same content.
func mergeSort(m *value.Meter, places, spare []Place) error {
	const short = 12
	if len(places) <= short {
		insertionSort(places)
		return m.Spend(4 * stepCost * len(places))
	}
	half := len(places) / 2
	err := mergeSort(m, spare[:half], places[:half])
	if err == nil {
		err = mergeSort(m, spare[half:], places[half:])
	}
	if err == nil {
		err = m.Spend(stepCost * len(places))
	}
	if err == nil {
		mergeRanks(places, spare, half)
	}
	return err
}

func insertionSort(places []Place) {
	for i, p := range places {
		for ; i > 0 && p.rank < places[i-1].rank; i-- {
			places[i] = places[i-1]
		}
		places[i] = p
	}
}

// mergeRanks merges the two sorted parts of from. It is written to compile without a branch on the ranks.
func mergeRanks(out, from []Place, half int) {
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
