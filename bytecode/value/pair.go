package value

import "unsafe"

// Pair is a cell of an x-lang list. It never changes once a script can see it.
type Pair struct{ First, Rest Value }

// Cons makes a pair. The caller charges PairSize.
func Cons(first, rest Value) Value { return boxed(KindPair, &Pair{first, rest}) }

// Pair returns the pair that v holds, or nil.
func (v Value) Pair() *Pair { return unboxed[Pair](KindPair, v) }

// List makes a list of items that ends in tail. The caller charges PairSize for each item.
func List(items []Value, tail Value) Value {
	for len(items) > 0 {
		from := max(len(items)-slabLength, 0)
		slab := make([]Pair, len(items)-from)
		for i := len(slab) - 1; i >= 0; i-- {
			slab[i] = Pair{items[from+i], tail}
			tail = inSlab(slab, i)
		}
		items = items[:from]
	}
	return tail
}

// recordFlag marks a list that is known to be proper, and to have only pairs as elements.
const recordFlag = 1 << 16

// Record makes an association list of keys and values, which alternate. The caller charges PairSize for each of both.
func Record(halves []Value) (list Value) {
	for halves = halves[:len(halves)&^1]; len(halves) > 0; {
		from := max(len(halves)-slabLength, 0)
		slab := make([]Pair, len(halves)-from)
		for i := len(slab) - 2; i >= 0; i -= 2 {
			slab[i], slab[i+1] = Pair{inSlab(slab, i+1), list}, Pair{halves[from+i], halves[from+i+1]}
			list = inSlab(slab, i)
			list.n |= recordFlag
		}
		halves = halves[:from]
	}
	return list
}

// Entry looks for a key with those bits in a list, or the rest of a list, that Record made. It returns the first such
// entry and how many come before it, and otherwise nil.
func (v Value) Entry(bits uint64) (entry *Pair, before int64) {
	if v.n&recordFlag != 0 && v.holds(KindPair) {
		for link := (*Pair)(v.p); link != nil; link = (*Pair)(link.Rest.p) {
			if entry = (*Pair)(link.First.p); entry.First.n == bits {
				return entry, before
			}
			before++
		}
	}
	return nil, 0
}

// Blanks makes a list of up to 16 nils in one allocation, to be filled in. The caller charges PairSize for each.
func Blanks(count int) (list Value) {
	slab := make([]Pair, min(count, slabLength))
	for i := len(slab) - 1; i >= 0; i-- {
		slab[i].Rest, list = list, inSlab(slab, i)
	}
	return list
}

func inSlab(slab []Pair, index int) Value {
	return Value{unsafe.Pointer(&slab[index]), uint64(placeIn(index, len(slab)))<<8 | uint64(KindPair)}
}

// Pairs and nodes that are made together share an allocation, a slab. One of them keeps the whole slab alive, so each
// knows its place, and the Sizer counts them all.
const slabLength = 16

// place is an index in a slab, and the slab's length less one. The zero place is a lone allocation.
type place uint8

func placeIn(index, length int) place { return place(index<<4 | (length - 1)) }

// slabOf returns the slab of an element, which must have been given that place when it was allocated.
func slabOf[T any](element *T, p place) []T {
	start := unsafe.Add(unsafe.Pointer(element), -int(p>>4)*int(unsafe.Sizeof(*element)))
	return unsafe.Slice((*T)(start), p&15+1)
}
