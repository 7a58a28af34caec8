package jsondata

import (
	"math/bits"
	"strings"

	"github.com/tidwall/gjson"
)

// cursor steps over text that is known to be valid JSON, so none of its moves can fail.
type cursor struct {
	text string
	at   int
	// escapes is whether there is a backslash anywhere in the text.
	escapes bool
}

func (c *cursor) peek() byte { return c.text[c.at] }

func (c *cursor) skipSpace() {
	for c.text[c.at] <= ' ' {
		c.at++
	}
}

// more moves from an opening bracket, or from the end of an item, to the next item. After the last it moves past the
// closing bracket, and reports false.
func (c *cursor) more() bool {
	c.skipSpace()
	if !closes(c.peek()) {
		c.at++
		if c.skipSpace(); !closes(c.peek()) {
			return true
		}
	}
	c.at++
	return false
}

// Square and curly brackets differ in one bit.
func opens(b byte) bool  { return b|0x20 == '{' }
func closes(b byte) bool { return b|0x20 == '}' }

// key returns the name of a member, and moves to its value.
func (c *cursor) key() string {
	start := c.at
	c.at = stringEnd(c.text, start)
	quoted := c.text[start:c.at]
	c.skipSpace()
	c.at++
	c.skipSpace()
	return c.unquote(quoted)
}

func (c *cursor) unquote(quoted string) string {
	if c.escapes {
		return unescape(quoted)
	}
	return quoted[1 : len(quoted)-1]
}

func unescape(quoted string) string { return gjson.Parse(quoted).Str }

// skip moves past a value, and returns its text.
func (c *cursor) skip() string {
	start := c.at
	c.at = valueEnd(c.text, start)
	return c.text[start:c.at]
}

// valueEnd returns the offset after the value that starts at i. In text that is not valid, it is some offset up to
// the end.
func valueEnd(text string, i int) int {
	if text[i] == '"' {
		return stringEnd(text, i)
	}
	if !opens(text[i]) {
		for i < len(text) && text[i] > ' ' && text[i] != ',' && !closes(text[i]) {
			i++
		}
		return i
	}
	for depth := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			i = stringEnd(text, i) - 1
		case opens(b):
			depth++
		case closes(b):
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func stringEnd(text string, i int) int {
	for i = nextMark(text, i+1, 0); i < len(text); i = nextMark(text, i+2, 0) {
		if text[i] == '"' {
			return i + 1
		}
	}
	return len(text)
}

// Words with the same bits in each byte.
const ones, tops = 0x0101010101010101, 0x8080808080808080

// nextMark returns the offset of the first quote, backslash or control character from i, or the length of text. If wide
// is tops, it stops at a byte beyond ASCII too.
func nextMark(text string, i int, wide uint64) int {
	// Eight bytes are tested at once. Subtracting sets the top bit of each byte that was below the subtrahend.
	for ; i+8 <= len(text); i += 8 {
		w := word(text[i : i+8])
		if found := (((w^ones*'"')-ones)|((w^ones*'\\')-ones)|(w-ones*' '))&^w&tops | w&wide; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for ; i < len(text); i++ {
		if b := text[i]; b == '"' || b == '\\' || b < ' ' || b&byte(wide) != 0 {
			return i
		}
	}
	return len(text)
}

// word compiles to one load.
func word(s string) uint64 {
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// mostValues bounds the number of values in a JSON text.
func mostValues(text string) int { return 1 + strings.Count(text, ",") + brackets(text) }
