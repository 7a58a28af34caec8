package texts

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func length(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, err := subject(t, args)
	if err != nil {
		return value.Nil, err
	}
	units, err := text.Length(&t.Meter, s, text.UTF16)
	return value.Int(int32(units)), err
}

func byteCount(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, err := subject(t, args)
	return value.Int(int32(len(s))), err
}

// substring takes the characters whose first unit is in the range, so that adjoining ranges never split, drop or
// repeat one.
func substring(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, err := subject(t, args)
	if err != nil {
		return value.Nil, err
	}
	start, err := value.AsInt(args[1])
	count := -1
	if err == nil && len(args) > 2 {
		count, err = value.AsInt(args[2])
	}
	if err != nil {
		return value.Nil, err
	}
	unit := text.UTF16.In(s)
	from, passed, err := text.Advance(&t.Meter, s, start, unit)
	switch {
	case err != nil:
		return value.Nil, err
	case start < 0 || passed < start:
		return value.Nil, fmt.Errorf("the start %d is outside the text", start)
	case count < -1:
		return value.Nil, fmt.Errorf("the length %d is negative", count)
	}
	size := len(s) - from
	if count >= 0 {
		if size, _, err = text.Advance(&t.Meter, s[from:], start+count-passed, unit); err != nil {
			return value.Nil, err
		}
	}
	return text.Result(text.Cut(&t.Meter, s, from, from+size))
}

// upper and lower leave the letters that .NET's invariant culture does.
var (
	upper = text.Case{From: 'a', Beyond: except(unicode.ToUpper, "ıſ")}
	lower = text.Case{From: 'A', Beyond: except(unicode.ToLower, "İ")}
)

func except(change func(rune) rune, kept string) func(rune) rune {
	return func(r rune) rune {
		if changed := change(r); changed != r && !strings.ContainsRune(kept, r) {
			return changed
		}
		return r
	}
}

func capitalize(m *value.Meter, s string) (string, error) {
	first, size := utf8.DecodeRuneInString(s)
	if upper.Rune(first) == first {
		return s, nil
	}
	return text.Concat(m, string(upper.Rune(first)), s[size:])
}

// set is some characters. Asking for one takes constant time.
type set struct {
	few  string
	many map[rune]bool
}

func setOf(m *value.Meter, characters string) (set, error) {
	const fewBytes, entrySize, entryCost = 128, 16, 16
	if len(characters) <= fewBytes {
		return set{few: characters}, nil
	}
	many := map[rune]bool{}
	for _, r := range characters {
		err := m.Spend(entryCost)
		if err == nil && !many[r] {
			many[r], err = true, m.Alloc(entrySize)
		}
		if err != nil {
			return set{}, err
		}
	}
	return set{many: many}, nil
}

func (s set) has(r rune) bool { return strings.ContainsRune(s.few, r) || s.many[r] }

func trimming(side text.Side) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		s, err := subject(t, args)
		if err != nil {
			return value.Nil, err
		}
		characters, err := optional(t, args, 1)
		if err != nil {
			return value.Nil, err
		} else if characters == "" {
			return text.Result(text.Trim(&t.Meter, s, side, unicode.IsSpace))
		}
		stripped, err := setOf(&t.Meter, characters)
		if err != nil {
			return value.Nil, err
		}
		return text.Result(text.Trim(&t.Meter, s, side, stripped.has))
	}
}

func replaceNotOf(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, characters, err := subjectAnd(t, args, "the list of characters to keep")
	if err != nil {
		return value.Nil, err
	}
	with, err := optional(t, args, 2)
	if err != nil {
		return value.Nil, err
	}
	kept, err := setOf(&t.Meter, characters)
	if err != nil {
		return value.Nil, err
	}
	b := text.Builder{Meter: &t.Meter}
	for b.Reserve(len(s)); s != "" && b.Spend(8); {
		r, size := utf8.DecodeRuneInString(s)
		if kept.has(r) {
			b.Add(s[:size])
		} else {
			b.Add(with)
		}
		s = s[size:]
	}
	return text.Result(b.Text())
}
