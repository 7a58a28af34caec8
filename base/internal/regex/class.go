package regex

import (
	"unicode"
	"unicode/utf8"
)

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c/64]>>(c%64)&1 != 0 }

func (s *byteSet) addRange(low, high rune) {
	for word := low / 64; word <= min(high, 255)/64; word++ {
		s[word] |= ^uint64(0) << max(low-64*word, 0) & (^uint64(0) >> max(64*word+63-high, 0))
	}
}

func (s *byteSet) add(other *byteSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *byteSet) invert() {
	for i := range s {
		s[i] = ^s[i]
	}
}

// class is a set of characters. Unicode's tables are consulted while matching and never expanded, which keeps
// compiling cheap.
type class struct {
	// bytes decides for ASCII, and for every byte in a dialect that matches bytes. The rest is for other characters.
	bytes         byteSet
	ranges        [][2]rune
	properties    []property
	negated, fold bool
	except        *class
}

type property struct {
	has     func(rune) bool
	negated bool
}

func (c *class) addRange(low, high rune) {
	if c.bytes.addRange(low, high); high >= utf8.RuneSelf {
		c.ranges = append(c.ranges, [2]rune{low, high})
	}
}

func (c *class) addProperty(ascii byteSet, p property) {
	if p.negated {
		ascii.invert()
	}
	c.bytes.add(&ascii)
	c.properties = append(c.properties, p)
}

// finish applies folding, negation and subtraction to the bytes.
func (c *class) finish() *class {
	if c.fold {
		const letters = 1<<26 - 1
		either := (c.bytes[1]>>('A'-64) | c.bytes[1]>>('a'-64)) & letters
		c.bytes[1] |= either<<('A'-64) | either<<('a'-64)
	}
	if c.negated {
		c.bytes.invert()
	}
	if c.except != nil {
		for i, word := range c.except.bytes {
			c.bytes[i] &^= word
		}
	}
	return c
}

// has decides for a character beyond ASCII, and adds the fuel that it took to work.
func (c *class) has(r rune, work *int) bool {
	found := c.lists(r, work)
	if c.fold {
		for other := unicode.SimpleFold(r); other != r && !found; other = unicode.SimpleFold(other) {
			found = other >= utf8.RuneSelf && c.lists(other, work)
		}
	}
	return found != c.negated && (c.except == nil || !c.except.has(r, work))
}

func (c *class) lists(r rune, work *int) bool {
	*work += 8 + len(c.ranges) + 16*len(c.properties)
	for _, bounds := range c.ranges {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	for _, p := range c.properties {
		if p.has(r) != p.negated {
			return true
		}
	}
	return false
}

// The ASCII members of \d, \w and \s.
var (
	digitBytes      = byteSet{0x03ff << 48}
	wordBytes       = byteSet{0x03ff << 48, 0x07fffffe87fffffe}
	spaceBytes      = byteSet{1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r'}
	xlangSpaceBytes = byteSet{1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r'}
)

func isWord(r rune) bool { return unicode.In(r, unicode.L, unicode.Mn, unicode.Nd, unicode.Pc) }

// asciiOf returns the ASCII members of a table.
func asciiOf(table *unicode.RangeTable) (set byteSet) {
	for _, span := range table.R16[:table.LatinOffset] {
		for r := rune(span.Lo); r <= rune(span.Hi) && r < utf8.RuneSelf; r += rune(span.Stride) {
			set.addRange(r, r)
		}
	}
	return set
}
