package jsondata

import (
	"encoding/binary"
	"strings"

	"github.com/tidwall/gjson"
)

// skim finds the wanted members of a record and shows that it is valid, in one pass. It knows only what most records
// are made of: names and strings without escapes, numbers without exponents, and the three words. Any other value goes
// to the validator, and so does the whole record if skim reports false.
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
		switch i = start; text[i] {
		case '"':
			if end := plainEnd(text, i+1); end < last && text[end] == '"' {
				i = end + 1
			}
		case 't':
			i = afterWord(text, i, "true")
		case 'f':
			i = afterWord(text, i, "false")
		case 'n':
			i = afterWord(text, i, "null")
		default:
			i = afterPlainNumber(text, i)
		}
		if i == start {
			if i = valueEnd(text, start); i > last || !gjson.Valid(text[start:i]) {
				return false
			}
		}
		if m.wanted != nil {
			*m.wanted = span{start, i}
		}
		if text[i] != ',' {
			d.skimmed = afterBlanks(text, i) == last
			return d.skimmed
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
	end := plainEnd(text, quote+1)
	if text[quote] != '"' || !strings.HasPrefix(text[end:], `":`) {
		return -1
	}
	m.length, m.short, m.wanted = 0, false, nil
	if name := text[i : end+2]; len(name) <= len(m.text) {
		m.length, m.short = copy(m.text[:], name), len(name) <= 16
		for w := range m.words {
			m.masks[w] = 1<<(8*max(len(name)-8*w, 0)) - 1
			m.words[w] = binary.LittleEndian.Uint64(m.text[8*w:]) & m.masks[w]
		}
	}
	if wanted, found := d.wanted.find(text[quote+1 : end]); found {
		m.wanted = &d.spans[wanted]
	}
	return end + 2
}

func afterBlanks(text string, i int) int {
	for text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n') {
		i++
	}
	return i
}

func afterWord(text string, i int, word string) int {
	if strings.HasPrefix(text[i:], word) {
		return i + len(word)
	}
	return i
}

// afterPlainNumber returns start unless a number without an exponent is there.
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
