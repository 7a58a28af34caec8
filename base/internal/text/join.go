package text

import (
	"cmp"
	"strconv"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// JoinValues joins Hyperlambda values as text. Each may be a selection, which stands for the resolved values of its
// matches. A null is an empty item.
func JoinValues(m *value.Meter, selections []value.Value, separator string) (string, error) {
	if separator == "" {
		if short, ok := ConcatShort(selections); ok {
			return short, m.Alloc(len(short))
		}
	}
	// One pass measures and another writes, so that only the result is allocated.
	j := joiner{Builder: Builder{Meter: m}, separator: separator}
	if err := j.pass(selections); err != nil || !j.Reserve(j.size) {
		return "", cmp.Or(err, j.err)
	}
	j.writing, j.between = true, ""
	if err := j.pass(selections); err != nil {
		return "", err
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
	joined := make([]byte, 0, 128)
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

type joiner struct {
	Builder
	// between is what goes before the next item: nothing at first, and then the separator.
	separator, between string
	size               int
	writing            bool
}

func (j *joiner) pass(selections []value.Value) error {
	for _, selection := range selections {
		if err := selection.Resolved(j.Meter, j.item); err != nil {
			return err
		}
	}
	return nil
}

func (j *joiner) item(v value.Value) (err error) {
	if s := v.Str(); v.IsString() && len(j.between) == 1 && len(s) < 64 {
		if j.size += 1 + len(s); j.writing {
			j.AddByte(j.between[0])
			j.Add(s)
		}
		j.Spend(2)
		return j.err
	}
	s, digits := "", make([]byte, 0, longestWhole)
	if v.IsWhole() {
		digits = strconv.AppendInt(digits, v.Int64(), 10)
	} else if s, err = Of(j.Meter, v); err != nil {
		return err
	}
	size := len(j.between) + len(s) + len(digits)
	if j.writing {
		j.Add(j.between)
		j.Add(s)
		_, _ = j.Write(digits) // the error is kept
	}
	j.size, j.between = j.size+size, j.separator
	j.Spend(2 + len(digits) + size/64)
	return j.err
}
