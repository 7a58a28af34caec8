package jsondata

import (
	"encoding/binary"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
)

// skim finds the wanted members of a record and shows that it is valid, in one pass. It knows only what most records
// are made of: ASCII strings without escapes, numbers without exponents, the three words, and arrays of those. Any other
// value goes to the validator, and so does the whole record if skim reports false.
func (d *Decoder) skim(text string) bool {
	// The closing brace stops every scan outside a string, so those need no test for the end of the text.
	last := len(text) - 1
	if last < 1 || text[0] != '{' || text[last] != '}' {
		return false
	}
	for i, count := 1, uint(0); ; i, count = i+1, count+1 {
		m := &d.members[min(count, uint(len(d.members))-1)]
		if rest := text[i:]; m.short && len(rest) >= 16 &&
			word(rest)&m.masks[0] == m.words[0] && word(rest[8:16])&m.masks[1] == m.words[1] || m.starts(rest) {
			i += m.length
		} else if i = d.learn(m, text, i); i < 0 {
			return false
		}
		start := afterBlanks(text, i)
		if text[start] == '[' {
			i = afterPlainArray(text, start)
		} else {
			i = afterPlainScalar(text, start)
		}
		if i == start {
			i = valueEnd(text, start)
			if i > last || check(text[start:i], bytecode.MaxNesting-1) != nil {
				return false
			}
			d.escapes = d.escapes || strings.IndexByte(text[start:i], '\\') >= 0
		}
		if m.wanted != nil {
			*m.wanted = span{start, i}
		}
		if text[i] != ',' {
			return afterBlanks(text, i) == last
		}
	}
}

// member is the name, up to its colon, at one place in the last record. The next is likely to have the same there.
type member struct {
	// The first length bytes of text are in use. If they are short, they are in words too, under the masks.
	text   [48]byte
	length int
	words  [2]uint64
	masks  [2]uint64
	short  bool
	// wanted is where the decoder notes the value, if it does.
	wanted *span
}

func (m *member) starts(text string) bool {
	return m.length > 0 && len(text) >= m.length && text[:m.length] == string(m.text[:m.length])
}

// learn reads the name at i into m, and returns the offset after its colon, or -1.
func (d *Decoder) learn(m *member, text string, i int) int {
	quote := afterBlanks(text, i)
	if text[quote] != '"' {
		return -1
	}
	end := afterPlainScalar(text, quote)
	name := text[quote+1 : max(end-1, quote+1)]
	if end == quote {
		if end = stringEnd(text, quote); check(text[quote:end], 0) != nil {
			return -1
		}
		name, d.escapes = unescape(text[quote:end]), true
	}
	if end == len(text) || text[end] != ':' {
		return -1
	}
	m.length, m.short, m.wanted = 0, false, nil
	// A name with an escape is read each time, since it must set d.escapes.
	if start := text[i : end+1]; len(start) <= len(m.text) && len(name) == end-quote-2 {
		m.length, m.short = copy(m.text[:], start), len(start) <= 16
		for w := range m.words {
			m.masks[w] = 1<<(8*max(m.length-8*w, 0)) - 1
			m.words[w] = binary.LittleEndian.Uint64(m.text[8*w:]) & m.masks[w]
		}
	}
	if wanted, found := d.wanted.find(name); found {
		m.wanted = &d.spans[wanted]
	}
	return end + 1
}

func afterBlanks(text string, i int) int {
	for text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n') {
		i++
	}
	return i
}

// afterPlainArray and the others like it return start unless what they know is there.
func afterPlainArray(text string, start int) int {
	for i := start + 1; ; i++ {
		item := afterBlanks(text, i)
		switch i = afterPlainScalar(text, item); {
		case i > item && text[i] == ',':
		case text[i] == ']' && (i > item || i == start+1):
			return i + 1
		default:
			return start
		}
	}
}

func afterPlainScalar(text string, start int) int {
	switch text[start] {
	case '"':
		if end := nextMark(text, start+1, tops); end < len(text) && text[end] == '"' {
			return end + 1
		}
		return start
	case 't':
		return afterWord(text, start, "true")
	case 'f':
		return afterWord(text, start, "false")
	case 'n':
		return afterWord(text, start, "null")
	}
	return afterPlainNumber(text, start)
}

func afterWord(text string, i int, word string) int {
	if strings.HasPrefix(text[i:], word) {
		return i + len(word)
	}
	return i
}

func afterPlainNumber(text string, start int) int {
	first := start
	if text[first] == '-' {
		first++
	}
	i := afterDigits(text, first)
	if i == first || text[first] == '0' && i > first+1 {
		return start
	}
	if point := i; text[point] == '.' {
		if i = afterDigits(text, point+1); i == point+1 {
			return start
		}
	}
	if text[i]|0x20 == 'e' {
		return start
	}
	return i
}

func afterDigits(text string, i int) int {
	for text[i]-'0' <= 9 {
		i++
	}
	return i
}
