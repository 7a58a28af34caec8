package text

import (
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Builder makes a string, and charges its Meter as it grows. After a charge has failed it ignores what is added, so a
// short run of additions needs only one check; a loop should look at Err. It must not be copied once used.
type Builder struct {
	Meter *value.Meter
	out   strings.Builder
	// paid is the length that has been charged for, which unlike a capacity is the same on every machine.
	paid int
	err  error
}

// Reserve makes room for n more bytes, and reports whether it could.
func (b *Builder) Reserve(n int) bool { return b.out.Len()+n <= b.paid || b.grow(n) }

func (b *Builder) grow(n int) bool {
	if b.err != nil {
		return false
	}
	held := b.out.String()
	size := len(held) + n
	if b.paid > 0 {
		size = max(size, short, min(2*b.paid, value.MaxLength))
	}
	if b.err = alloc(b.Meter, size-b.paid); b.err == nil && size > value.MaxLength {
		b.err = ErrTooLong
	}
	if b.err != nil {
		b.paid = -1
		return false
	}
	b.paid = size
	b.out.Reset()
	b.out.Grow(size)
	b.Add(held)
	return b.err == nil
}

// Add appends s.
func (b *Builder) Add(s string) {
	if len(s) > stride {
		b.addLong(s)
	} else if b.Reserve(len(s)) {
		b.out.WriteString(s)
	}
}

// addLong charges as it copies, since fresh memory is slow to fill.
func (b *Builder) addLong(s string) {
	for b.Reserve(len(s)) && s != "" {
		piece := min(len(s), stride)
		b.out.WriteString(s[:piece])
		s = s[piece:]
		b.Spend(piece / 16)
	}
}

// AddByte appends one byte.
func (b *Builder) AddByte(c byte) {
	if b.Reserve(1) {
		b.out.WriteByte(c)
	}
}

// AddRune appends a character as UTF-8.
func (b *Builder) AddRune(r rune) {
	var encoded [utf8.UTFMax]byte
	_, _ = b.Write(utf8.AppendRune(encoded[:0], r)) // the error is kept
}

// Write implements io.Writer.
func (b *Builder) Write(p []byte) (int, error) {
	if !b.Reserve(len(p)) {
		return 0, b.err
	}
	return b.out.Write(p)
}

// Spend charges fuel for the work of deciding what to add, and reports whether all is well.
func (b *Builder) Spend(fuel int) bool {
	if b.err == nil {
		if b.err = b.Meter.Spend(fuel); b.err != nil {
			b.paid = -1
		}
	}
	return b.err == nil
}

// repeat appends count copies of s, doubling what it has appended so far.
func (b *Builder) repeat(s string, count int64) {
	start := b.out.Len()
	end := start + repeated(s, count)
	for b.err == nil && b.out.Len() < end {
		b.Add(s[:min(len(s), end-b.out.Len())])
		s = b.out.String()[start:]
	}
}

// Len returns the number of bytes so far.
func (b *Builder) Len() int { return b.out.Len() }

// Err returns the first failure.
func (b *Builder) Err() error { return b.err }

// Text returns what was built, or the first failure.
func (b *Builder) Text() (string, error) {
	switch {
	case b.err != nil:
		return "", b.err
	case b.paid > 2*b.out.Len()+small:
		return strings.Clone(b.out.String()), nil
	}
	return b.out.String(), nil
}
