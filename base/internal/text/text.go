// Package text holds the string operations that both languages share.
//
// Each one charges a meter in proportion to its work, and a long one charges in pieces, so that a run's deadline is
// noticed. No result keeps a much larger string alive, since the meter sees only a string's length.
package text

import (
	"fmt"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

const (
	// stride is how many bytes are worked through between two charges.
	stride = 1 << 16
	// small is the length of a string that its parts may keep alive.
	small = 32
	// short is the length up to which a string is worked on at one go, on the stack.
	short = 128
	// stepCost is the fuel for each match or piece, beyond that for its bytes.
	stepCost = 8
)

// ErrTooLong is the failure of a result that no string can hold, whatever the memory limit.
var ErrTooLong = fmt.Errorf("the text would be longer than %d bytes", value.MaxLength)

// alloc charges for a new string.
func alloc(m *value.Meter, length int) error {
	if err := m.Alloc(length); err != nil {
		return err
	}
	if length > value.MaxLength {
		return ErrTooLong
	}
	return nil
}

// Cut returns s[from:to] as a string that a script may keep.
func Cut(m *value.Meter, s string, from, to int) (string, error) {
	part := s[from:to]
	if len(part) == len(s) || len(s) <= small {
		return part, nil
	} else if len(part) > stride {
		b := Builder{Meter: m}
		b.Add(part)
		return b.Text()
	}
	if err := m.Alloc(len(part)); err != nil {
		return "", err
	}
	return clone(part), nil
}

func clone(s string) string {
	if len(s) == 1 {
		return string([]byte{s[0]}) // the runtime has a table of these
	}
	return strings.Clone(s)
}

// Cutter is Cut for many parts of one string, in order. Short neighbours share an allocation.
type Cutter struct {
	Text  string
	chunk string
	start int
}

// Cut returns c.Text[from:to] as a string that a script may keep.
func (c *Cutter) Cut(m *value.Meter, from, to int) (string, error) {
	if to-from > small/2 || to-from <= 1 || len(c.Text) <= small {
		return Cut(m, c.Text, from, to)
	}
	if from < c.start || to > c.start+len(c.chunk) {
		chunk, err := Cut(m, c.Text, from, min(from+small, len(c.Text)))
		if err != nil {
			return "", err
		}
		c.chunk, c.start = chunk, from
	}
	return c.chunk[from-c.start : to-c.start], nil
}

// Concat returns the parts one after another.
func Concat(m *value.Meter, parts ...string) (string, error) { return Join(m, parts, "") }

// Join returns the parts with a separator between each two.
func Join(m *value.Meter, parts []string, separator string) (string, error) {
	length := len(separator) * max(len(parts)-1, 0)
	for _, part := range parts {
		length += len(part)
	}
	if err := m.Spend(2 * len(parts)); err != nil {
		return "", err
	}
	b := Builder{Meter: m}
	b.Reserve(length)
	for i := 0; i < len(parts) && b.err == nil; i++ {
		if i > 0 && separator != "" {
			b.Add(separator)
		}
		b.Add(parts[i])
	}
	return b.Text()
}

// Repeat returns count copies of s, or none if count is negative.
func Repeat(m *value.Meter, s string, count int64) (string, error) {
	b := Builder{Meter: m}
	b.Reserve(repeated(s, count))
	b.repeat(s, count)
	return b.Text()
}

// repeated returns the length of count copies of s, without overflow.
func repeated(s string, count int64) int { return len(s) * int(max(0, min(count, value.MaxLength+1))) }

// Side is one end of a string, or both.
type Side uint8

// The sides.
const (
	Start Side = 1 << iota
	End
	Both = Start | End
)

// Pad adds copies of fill, which is one unit long, at the Start or the End of s until it is width units long.
func Pad(m *value.Meter, s string, side Side, fill string, width int64, unit Unit) (string, error) {
	length, err := Length(m, s, unit)
	if err != nil || int64(length) >= width {
		return s, err
	}
	missing := width - int64(length)
	b := Builder{Meter: m}
	b.Reserve(len(s) + repeated(fill, missing))
	if side == Start {
		b.repeat(fill, missing)
		b.Add(s)
	} else {
		b.Add(s)
		b.repeat(fill, missing)
	}
	return b.Text()
}

// Compare orders two strings by their bytes.
func Compare(m *value.Meter, a, b string) (int, error) {
	if err := m.Scan(min(len(a), len(b))); err != nil {
		return 0, err
	}
	return strings.Compare(a, b), nil
}
