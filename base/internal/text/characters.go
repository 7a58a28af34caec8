package text

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Unit is what lengths and offsets count. A byte that is not part of valid UTF-8 is one of any unit.
type Unit uint8

// The units.
const (
	Bytes Unit = iota
	CodePoints
	UTF16
)

// characterCost is the fuel for decoding and classifying one character beyond ASCII.
const characterCost = 8

// highBits has the bit of each byte in a word that ASCII does not use.
const highBits = 0x8080808080808080

func word(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// asciiPrefix returns how many bytes at the start of s are ASCII.
func asciiPrefix(s string) int {
	rest := s
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&highBits == 0 {
		rest = rest[32:]
	}
	for len(rest) >= 8 && word(rest)&highBits == 0 {
		rest = rest[8:]
	}
	for rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}

// Plain reports whether s is short and all ASCII, as most strings are. Then every unit is a byte, and the cost of a
// call covers a look at each.
func Plain(s string) bool {
	if len(s) <= 8 {
		return value.Ends(s)&highBits == 0
	} else if len(s) > short {
		return false
	}
	all := word(s[len(s)-8:])
	for ; len(s) > 8; s = s[8:] {
		all |= word(s)
	}
	return all&highBits == 0
}

// In returns the simplest unit that is the same as u within s.
func (u Unit) In(s string) Unit {
	if Plain(s) {
		return Bytes
	}
	return u
}

// Advance passes the first count units of s, or all of s if it is shorter, and returns the bytes and the units passed.
// It never stops inside a character, so in UTF16 it may pass one unit more.
func Advance(m *value.Meter, s string, count int, unit Unit) (bytes, units int, err error) {
	if unit == Bytes {
		bytes = max(0, min(count, len(s)))
		return bytes, bytes, nil
	}
	for bytes < len(s) && units < count && err == nil {
		plain := asciiPrefix(s[bytes:min(len(s), bytes+min(count-units, stride))])
		bytes, units = bytes+plain, units+plain
		fuel := plain / 8
		for ; fuel < stride && bytes < len(s) && units < count && s[bytes] >= utf8.RuneSelf; fuel += characterCost / 2 {
			_, size := utf8.DecodeRuneInString(s[bytes:])
			if bytes, units = bytes+size, units+1; size == utf8.UTFMax && unit == UTF16 {
				units++
			}
		}
		err = m.Spend(fuel)
	}
	return bytes, units, err
}

// Length returns the number of units in s.
func Length(m *value.Meter, s string, unit Unit) (int, error) {
	if Plain(s) {
		return len(s), nil
	}
	_, units, err := Advance(m, s, len(s), unit)
	return units, err
}

// Case is a case of letters.
type Case struct {
	// From is the first of the 26 letters of ASCII that change: 'a' or 'A'.
	From byte
	// Beyond changes the other characters. If it is nil they stay.
	Beyond func(rune) rune
}

func (c Case) ascii(b byte) byte {
	if b-c.From < 26 {
		return b ^ ('a' - 'A')
	}
	return b
}

// Rune returns r in that case.
func (c Case) Rune(r rune) rune {
	if r < utf8.RuneSelf {
		return rune(c.ascii(byte(r)))
	} else if c.Beyond == nil {
		return r
	}
	return c.Beyond(r)
}

// Text returns a copy of s in that case. Bytes that are not valid UTF-8 stay.
func (c Case) Text(m *value.Meter, s string) (string, error) {
	var room [short + utf8.UTFMax]byte
	if Plain(s) {
		changed := room[:len(s)]
		for i := range changed {
			changed[i] = c.ascii(s[i])
		}
		return string(changed), m.Alloc(len(s))
	}
	b := Builder{Meter: m}
	for b.Reserve(len(s)); s != "" && b.Spend(3*min(len(s), short)); {
		changed := room[:0]
		for s != "" && len(changed) < short {
			r, size := utf8.DecodeRuneInString(s)
			if size == 1 {
				changed = append(changed, c.ascii(s[0]))
			} else {
				changed = utf8.AppendRune(changed, c.Rune(r))
			}
			s = s[size:]
		}
		_, _ = b.Write(changed) // the error is kept
	}
	return b.Text()
}

// UpperASCII raises a letter of ASCII, and leaves any other character.
func UpperASCII(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}

// LowerASCII lowers a letter of ASCII, and leaves any other character.
func LowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r - 'A' + 'a'
	}
	return r
}

// Trim removes the characters that strip accepts from a side of s. Each question to strip must take constant time.
func Trim(m *value.Meter, s string, side Side, strip func(rune) bool) (string, error) {
	from, to := 0, len(s)
	for side&Start != 0 && from < to {
		r, size := utf8.DecodeRuneInString(s[from:])
		if !strip(r) {
			break
		} else if err := m.Spend(2 * size); err != nil {
			return "", err
		}
		from += size
	}
	for side&End != 0 && from < to {
		r, size := utf8.DecodeLastRuneInString(s[from:to])
		if !strip(r) {
			break
		} else if err := m.Spend(2 * size); err != nil {
			return "", err
		}
		to -= size
	}
	return Cut(m, s, from, to)
}

// Reverse returns the Bytes or the CodePoints of s in the opposite order.
func Reverse(m *value.Meter, s string, unit Unit) (string, error) {
	var room [short + utf8.UTFMax]byte
	b := Builder{Meter: m}
	for b.Reserve(len(s)); s != "" && b.Spend(3*min(len(s), short)); {
		reversed := room[:0]
		for s != "" && len(reversed) < short {
			if last := len(s) - 1; unit == Bytes || s[last] < utf8.RuneSelf {
				reversed, s = append(reversed, s[last]), s[:last]
			} else {
				_, size := utf8.DecodeLastRuneInString(s)
				reversed, s = append(reversed, s[len(s)-size:]...), s[:len(s)-size]
			}
		}
		_, _ = b.Write(reversed) // the error is kept
	}
	return b.Text()
}
