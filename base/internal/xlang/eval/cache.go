package eval

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// cache has the forms that a base has run lately. It finds one that is run again by its identity, and one that an
// operative builds anew for each call by its shape.
type cache struct {
	// latest is kept apart, so that a base that runs one form needs no maps.
	latest  *compiled
	same    map[source]*compiled
	similar map[uint64]*compiled
	size    int
}

// source identifies a form by its parts, so that one made by putting a head on old operands is known again.
type source struct {
	first, rest value.Value
	head        string
	framed      bool
}

// compiled is a form that is ready to run, wherever names are bound as they were.
type compiled struct {
	source
	main value.Value
	// quoted are the pairs of the form that the code gives as data.
	quoted   []*value.Pair
	answers  []answer
	loose    bool
	expiries int
	// cost is the fuel for using it again.
	cost int
}

type answer struct {
	name    value.Value
	binding xlang.Binding
}

const (
	// cacheSize is the most bytes of compiled forms that a base keeps.
	cacheSize = 2 << 20
	// shapeSize is the most pairs that are hashed, and that are compared.
	shapeSize = 128
)

// find returns code for the form, or nil. A limit that is reached meanwhile fails the next charge.
func (c *cache) find(t *vm.Thread, s source) *compiled {
	if c.latest == nil || c.latest.source == s {
		return c.latest
	} else if found := c.same[s]; found != nil {
		return found
	}
	hash, pairs := s.shape()
	_ = t.Spend(reuseCost + 8*pairs)
	for _, found := range [...]*compiled{c.latest, c.similar[hash]} {
		budget := shapeSize
		if found != nil && found.head == s.head && found.framed == s.framed && !found.quotesItself() &&
			found.fits(found.first, s.first, &budget) && found.fits(found.rest, s.rest, &budget) {
			return found
		}
	}
	return nil
}

func (c *cache) add(code *compiled, size int) {
	if c.size += size; c.size > cacheSize {
		*c = cache{size: size}
	}
	if old := c.latest; old != nil {
		if c.same == nil {
			c.same, c.similar = map[source]*compiled{}, map[uint64]*compiled{}
		}
		hash, _ := old.shape()
		c.same[old.source], c.similar[hash] = old, old
	}
	c.latest = code
}

// shape hashes the start of a form, and says how many pairs that took. It depends on no address.
func (s source) shape() (hash uint64, pairs int) {
	pending := append(make([]value.Value, 0, shapeSize+2), s.rest, s.first)
	for len(pending) > 0 && pairs < shapeSize {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		bits := v.Bits()
		if p := v.Pair(); p != nil {
			pending, bits, pairs = append(pending, p.Rest, p.First), 1, pairs+1
		}
		hash = (hash ^ bits ^ hash>>29) * 0x9E3779B97F4A7C15
	}
	return hash, pairs
}

// quotesItself reports whether the whole form may be given as data, or it quotes too much to search.
func (c *compiled) quotesItself() bool {
	return len(c.quoted) > fewBindings || slices.ContainsFunc(c.quoted, func(p *value.Pair) bool {
		return p.First == c.first && p.Rest == c.rest
	})
}

// fits reports whether the code would do the same if a part of its form were another.
func (c *compiled) fits(part, other value.Value, budget *int) bool {
	for ; part != other; part, other = part.Pair().Rest, other.Pair().Rest {
		if part.Pair() == nil || other.Pair() == nil {
			return len(part.Str()) <= vm.ShortText && value.Same(part, other)
		}
		if *budget--; *budget < 0 || slices.Contains(c.quoted, part.Pair()) ||
			!c.fits(part.Pair().First, other.Pair().First, budget) {
			return false
		}
	}
	return true
}
