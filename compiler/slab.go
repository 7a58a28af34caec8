package compiler

// Slab hands out parts of larger allocations. Its length is how much of the latest one is in use.
type Slab[T any] []T

const slabLength = 128

// Take returns that many zero items.
func (s *Slab[T]) Take(count int) []T {
	if count > slabLength {
		return make([]T, count)
	} else if count > cap(*s)-len(*s) {
		*s = make([]T, 0, max(min(4*cap(*s), slabLength), count, 8))
	}
	start, end := len(*s), len(*s)+count
	*s = (*s)[:end]
	return (*s)[start:end:end]
}

// One returns a zero item.
func (s *Slab[T]) One() *T { return &s.Take(1)[0] }

// New returns a copy of item.
func (s *Slab[T]) New(item T) *T {
	p := s.One()
	*p = item
	return p
}

// Reset takes back all the items, to hand them out again.
func (s *Slab[T]) Reset() {
	clear(*s)
	*s = (*s)[:0]
}
