package value

import "unsafe"

// Sizer adds up the memory that is reachable from some values, counting what is shared once.
type Sizer struct {
	total   int64
	pending []Value
	// seen has a bit per word of each page met so far. Go does not move heap objects.
	seen     map[uintptr]*page
	last     *page
	lastPage uintptr
}

const (
	pageSize = 1 << 15
	wordSize = 8
	// Shorter text is counted at each use, since two such strings can start in one word.
	sharedText = 16
)

type page [pageSize / wordSize / 64]uint64

// Bytes counts memory that holds no values.
func (s *Sizer) Bytes(n int) { s.total += int64(n) }

// Add counts all that the values lead to.
func (s *Sizer) Add(values ...Value) {
	for _, v := range values {
		switch k := v.Kind(); {
		case v.p == nil || v.IsScalar():
		case k >= KindString && k <= KindGUID:
			s.Text(v.Str())
		case k == KindPair:
			if slab := slabOf(v.Pair(), place(v.n>>8)); s.first(unsafe.Pointer(&slab[0])) {
				s.pending = append(s.pending, v)
			}
		case k == KindNode || k == KindMatch || k == KindChildren:
			s.Node((*Node)(v.p))
		case s.first(v.p):
			s.pending = append(s.pending, v)
		}
	}
}

// Text counts a string.
func (s *Sizer) Text(text string) {
	if len(text) < sharedText || s.first(unsafe.Pointer(unsafe.StringData(text))) {
		s.Bytes(len(text))
	}
}

// Node counts the whole tree that n is in. A frozen tree belongs to a program or its host, not to a run.
func (s *Sizer) Node(n *Node) {
	if n != nil && !n.Frozen() && s.first(unsafe.Pointer(&slabOf(n, n.place)[0])) {
		s.pending = append(s.pending, Match(n))
	}
}

func (s *Sizer) first(p unsafe.Pointer) bool {
	address := uintptr(p)
	if number := address / pageSize; s.last == nil || number != s.lastPage {
		if s.seen == nil {
			s.seen = map[uintptr]*page{}
		}
		if s.last, s.lastPage = s.seen[number], number; s.last == nil {
			s.last = new(page)
			s.seen[number] = s.last
		}
	}
	word := address % pageSize / wordSize
	bits, bit := &s.last[word/64], uint64(1)<<(word%64)
	fresh := *bits&bit == 0
	*bits |= bit
	return fresh
}

// Total finishes the walk and returns the bytes found.
func (s *Sizer) Total() int64 {
	for len(s.pending) > 0 {
		v := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		s.open(v)
	}
	return s.total
}

func (s *Sizer) open(v Value) {
	switch v.Kind() {
	case KindPair:
		for _, pair := range slabOf(v.Pair(), place(v.n>>8)) {
			s.Bytes(PairSize)
			s.Add(pair.Rest, pair.First)
		}
	case KindMatch:
		slab := slabOf(v.Match(), v.Match().place)
		for i := range slab {
			n := &slab[i]
			if s.Bytes(NodeSize); n.index() != nil {
				s.Bytes(n.index().size())
			}
			s.Text(n.Name())
			s.Add(n.value)
			s.Node(n.parent)
			s.Node(n.next)
			s.Node(n.first)
		}
	case KindVector:
		s.Bytes((cap(v.Vector().Items) + 2) * ValueSize)
		s.Add(v.Vector().Items...)
	case KindCell:
		s.Bytes(ValueSize)
		s.Add(v.Cell().Value)
	case KindPath:
		s.Bytes(v.Path().Size())
	case KindMatches:
		for _, n := range v.matches() {
			s.Bytes(wordSize)
			s.Node(n)
		}
	case KindCursor:
		v.Cursor().measure(s)
	case KindObject, KindClosure, KindQueue:
		v.Object().Measure(s)
	default:
		s.Bytes(2 * ValueSize)
	}
}
