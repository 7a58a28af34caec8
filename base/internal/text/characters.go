package text

import (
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

// asciiPrefix returns how many bytes at the start of s are ASCII.
func asciiPrefix(s string) int {
	rest := s
	for len(rest) >= 8 {
		word := uint64(rest[0]) | uint64(rest[1])<<8 | uint64(rest[2])<<16 | uint64(rest[3])<<24 |
			uint64(rest[4])<<32 | uint64(rest[5])<<40 | uint64(rest[6])<<48 | uint64(rest[7])<<56
		if word&0x8080808080808080 != 0 {
			break
		}
		rest = rest[8:]
	}
	for rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(s) - len(rest)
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
	if len(s) <= small && asciiPrefix(s) == len(s) {
		return len(s), nil
	}
	_, units, err := Advance(m, s, len(s), unit)
	return units, err
}

// Map returns s with each character replaced by what change gives for it. Bytes that are not valid UTF-8 stay.
func Map(m *value.Meter, s string, change func(rune) rune) (string, error) {
	const piece = 128
	b := Builder{Meter: m}
	for b.Reserve(len(s)); s != "" && b.Spend(3*min(len(s), piece)); {
		changed := make([]byte, 0, piece+utf8.UTFMax)
		for s != "" && len(changed) < piece {
			r, size := utf8.DecodeRuneInString(s)
			if size == 1 && r == utf8.RuneError {
				changed = append(changed, s[0])
			} else {
				changed = utf8.AppendRune(changed, change(r))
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
	b := Builder{Meter: m}
	for b.Reserve(len(s)); s != "" && b.Spend(3); {
		size := 1
		if unit != Bytes {
			_, size = utf8.DecodeLastRuneInString(s)
		}
		b.Add(s[len(s)-size:])
		s = s[:len(s)-size]
	}
	return b.Text()
}
