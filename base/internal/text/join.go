package text

import (
	"strconv"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// JoinValues joins Hyperlambda values as text. Each may be a selection, which stands for the resolved values of its
// matches. A null is an empty item.
func JoinValues(m *value.Meter, selections []value.Value, separator string) (string, error) {
	if separator == "" {
		if joined, ok := ConcatShort(selections); ok {
			return joined, m.Alloc(len(joined))
		}
	}
	j := Joiner{Builder: Builder{Meter: m}, Separator: separator}
	for j.Pass() {
		for _, selection := range selections {
			j.Spend(2 * selection.Count())
			if err := selection.Resolved(m, j.value); err != nil {
				return "", err
			}
		}
	}
	return j.Text()
}

// longestWhole is the length of the smallest long.
const longestWhole = 20

// ConcatShort joins a few short strings and whole numbers, which is the common case, or reports false. The caller
// charges for the result.
func ConcatShort(values []value.Value) (string, bool) {
	if len(values) > 16 {
		return "", false
	}
	joined := make([]byte, 0, short)
	for _, v := range values {
		switch room := cap(joined) - len(joined); {
		case v.IsString() && len(v.Str()) <= room:
			joined = append(joined, v.Str()...)
		case v.IsWhole() && longestWhole <= room:
			joined = strconv.AppendInt(joined, v.Int64(), 10)
		default:
			return "", false
		}
	}
	return string(joined), true
}

// Joiner puts a separator between pieces. It is given them twice, in a loop over Pass: first to measure and then to
// write, so that only the result is allocated. Pieces that are few and short need only the first pass.
type Joiner struct {
	Builder
	Separator string
	// passes counts those that have begun, pieces those of this pass, and size their bytes with the separators.
	passes, pieces, size int
	// waiting[:filled] has short pieces that are not yet in the Builder.
	filled  int
	waiting [1024]byte
}

// Pass begins a pass, or reports that the text is complete or has failed.
func (j *Joiner) Pass() bool {
	if j.passes++; j.passes == 1 {
		return true
	} else if j.passes == 2 && j.Reserve(j.size) && j.filled < j.size {
		j.pieces, j.size, j.filled = 0, 0, 0
		return true
	}
	j.flush()
	return false
}

// Piece adds a piece. The caller charges for finding it.
func (j *Joiner) Piece(s string) {
	separator := j.Separator
	if j.pieces++; j.pieces == 1 {
		separator = ""
	}
	size := len(separator) + len(s)
	if j.size += size; j.passes > 1 && size > len(j.waiting)-j.filled {
		j.flush()
	}
	switch room := j.waiting[j.filled:]; {
	case size > len(room) && j.passes > 1:
		j.Add(separator)
		j.Add(s)
		j.Spend(size / copiedPerFuel)
	case size > len(room):
	case len(separator) == 1:
		room[0] = separator[0]
		j.filled += 1 + copy(room[1:], s)
	default:
		j.filled += copy(room, separator) + copy(room[len(separator):], s)
	}
}

// copiedPerFuel is the rate for filling memory that has been paid for, which lets the deadline be noticed meanwhile.
const copiedPerFuel = 32

func (j *Joiner) flush() {
	_, _ = j.Write(j.waiting[:j.filled]) // the error is kept
	j.Spend(j.filled / copiedPerFuel)
	j.filled = 0
}

func (j *Joiner) value(v value.Value) (err error) {
	switch s := v.Str(); {
	case v.IsString():
		j.Piece(s)
	case v.IsWhole():
		digits := strconv.AppendInt(make([]byte, 0, longestWhole), v.Int64(), 10)
		j.Piece(string(digits))
		j.Spend(len(digits))
	default:
		if s, err = Of(j.Meter, v); err != nil {
			return err
		}
		j.Piece(s)
	}
	return j.err
}
