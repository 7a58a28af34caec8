package validators

import (
	"fmt"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/regex"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// reading converts a value to the type that it is compared in.
type reading func(value.Value) (value.Value, error)

func asLong(v value.Value) (value.Value, error) {
	n, err := value.AsLong(v)
	return value.Long(n), err
}

// bounds are inclusive. One that was not given is Absent.
type bounds struct{ least, most value.Value }

func readBounds(t *vm.Thread, args []value.Value, read reading) (b bounds, err error) {
	b = bounds{args[2], args[3]}
	if err = t.Read(b.least, b.most); err != nil {
		return b, err
	}
	if !b.least.IsAbsent() {
		if b.least, err = read(b.least); err != nil {
			return b, fmt.Errorf("min: %w", err)
		}
	}
	if !b.most.IsAbsent() {
		if b.most, err = read(b.most); err != nil {
			return b, fmt.Errorf("max: %w", err)
		}
	}
	return b, nil
}

// demand returns the bound that v is beyond, or nothing. Absent is below everything.
func (b bounds) demand(v value.Value) string {
	if order, _ := value.Compare(v, b.least); order < 0 {
		return "at least " + value.Format(b.least)
	}
	if order, _ := value.Compare(v, b.most); order > 0 && !b.most.IsAbsent() {
		return "at most " + value.Format(b.most)
	}
	return ""
}

func between(t *vm.Thread, args []value.Value, read reading, what string) (value.Value, error) {
	b, err := readBounds(t, args, read)
	if err != nil {
		return value.Nil, err
	}
	return each(t, args, func(v value.Value) (string, error) {
		if err := t.Read(v); err != nil {
			return "", err
		}
		if converted, err := read(v); err == nil {
			return b.demand(converted), nil
		}
		return what, nil
	})
}

func integer(t *vm.Thread, args []value.Value) (value.Value, error) {
	return between(t, args, asLong, "a whole number")
}

func date(t *vm.Thread, args []value.Value) (value.Value, error) {
	return between(t, args, value.AsDate, "a date")
}

func length(t *vm.Thread, args []value.Value) (value.Value, error) {
	b, err := readBounds(t, args, asLong)
	if err != nil {
		return value.Nil, err
	}
	return each(t, args, func(v value.Value) (string, error) {
		s, err := text.Of(&t.Meter, v)
		if err != nil {
			return "", err
		}
		units, err := text.Length(&t.Meter, s, text.UTF16)
		if demand := b.demand(value.Long(int64(units))); demand != "" {
			return demand + " characters long", err
		}
		return "", err
	})
}

func enum(t *vm.Thread, args []value.Value) (value.Value, error) {
	return eachText(t, args, "one of the listed values", func(s string) (bool, error) {
		for _, option := range args[2:] {
			allowed, err := text.Of(&t.Meter, option)
			if err == nil {
				err = t.Spend(2 + min(len(s), len(allowed))/8)
			}
			if err != nil || s == allowed && !option.OrNil().IsNil() {
				return err == nil, err
			}
		}
		return false, nil
	})
}

func matching(t *vm.Thread, args []value.Value) (value.Value, error) {
	pattern, err := text.Required(&t.Meter, args[2], "the child named regex")
	if err == nil && len(pattern) <= regex.MaxPattern {
		err = t.Spend(2 * len(pattern))
		pattern = strictEnds(pattern)
	}
	if err != nil {
		return value.Nil, err
	}
	r, err := regex.Compile(&t.Meter, pattern, regex.DotNet)
	if err != nil {
		return value.Nil, err
	}
	return eachText(t, args, "of the form that the regex describes", func(s string) (bool, error) {
		return r.Matches(&t.Meter, s)
	})
}

// strictEnds turns each anchor $ into \z, since $ would let a last line feed through. A pattern that asks for
// multi-line mode is left as it is.
func strictEnds(pattern string) string {
	var strict []byte
	copied, class := 0, -1 // class is where the members of the open class start
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case class >= 0:
			if c == ']' && i > class {
				class = -1
			}
		case c == '[':
			class = len(pattern) - len(strings.TrimPrefix(pattern[i+1:], "^"))
		case strings.HasPrefix(pattern[i:], "(?") && strings.HasPrefix(strings.TrimLeft(pattern[i+2:], "insx"), "m"):
			return pattern
		case c == '$':
			strict, copied = append(append(strict, pattern[copied:i]...), `\z`...), i+1
		}
	}
	return string(strict) + pattern[copied:]
}

// spelled makes a slot of a test whose time is linear in the text.
func spelled(passes func(string) bool, what string) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		return eachText(t, args, what, func(s string) (bool, error) {
			if len(s) > longestAddress {
				return false, nil
			}
			if err := t.Spend(20 + 4*len(s)); err != nil {
				return false, err
			}
			return passes(s), nil
		})
	}
}
