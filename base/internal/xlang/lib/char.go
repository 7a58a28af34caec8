package lib

import (
	"cmp"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareChar(c *catalogue) {
	class := func(holds func(rune) bool) vm.Func {
		return test(func(v value.Value) bool { return holds(code(v)) })
	}
	mapping := func(f func(rune) rune) vm.Func {
		return pure(func(args []value.Value) value.Value { return value.Char(f(code(args[0]))) })
	}
	c.add("Char",
		row{"->int", "c:char", "Gives the code point.", floatToInt},
		row{"from-int", "n:int", "Gives the character of a code point.", charFromInt},
		row{"alphabetic?", "c:char", "Tests for an ASCII letter.", class(isLetter)},
		row{"numeric?", "c:char", "Tests for an ASCII digit.", class(isDigit)},
		row{"upper-case?", "c:char", "Tests for an upper-case ASCII letter.", class(isUpper)},
		row{"lower-case?", "c:char", "Tests for a lower-case ASCII letter.", class(isLower)},
		row{"whitespace?", "c:char", "Tests for a space, a tab, LF, CR or FF.", class(isWhitespace)},
		row{"upcase", "c:char", "Raises an ASCII letter.", mapping(text.UpperASCII)},
		row{"downcase", "c:char", "Lowers an ASCII letter.", mapping(text.LowerASCII)},
	)
	declareOrderings(c, "Char", "a:char b:char", func(_ *vm.Thread, a, b value.Value, ignoreCase bool) (int, error) {
		if ignoreCase {
			return cmp.Compare(text.LowerASCII(code(a)), text.LowerASCII(code(b))), nil
		}
		return cmp.Compare(code(a), code(b)), nil
	})
}

// declareOrderings declares =?, <? and so on, and the same with ci in front.
func declareOrderings(c *catalogue, class, usage string,
	compare func(t *vm.Thread, a, b value.Value, ignoreCase bool) (int, error),
) {
	for _, o := range [...]struct {
		name, help  string
		least, most int
	}{
		{"=?", "Tests whether a equals b", 0, 0}, {"<?", "Tests whether a comes before b", -1, -1},
		{">?", "Tests whether a comes after b", 1, 1}, {"<=?", "Tests whether a comes no later than b", -1, 0},
		{">=?", "Tests whether a comes no earlier than b", 0, 1},
	} {
		run := func(ignoreCase bool) vm.Func {
			return func(t *vm.Thread, args []value.Value) (value.Value, error) {
				sign, err := compare(t, args[0], args[1], ignoreCase)
				return value.Bool(sign >= o.least && sign <= o.most), err
			}
		}
		c.add(class,
			row{o.name, usage, o.help + ".", run(false)},
			row{"ci" + o.name, usage, o.help + ", ignoring ASCII case.", run(true)},
		)
	}
}

func code(c value.Value) rune { return rune(c.Int64()) }

func isUpper(c rune) bool      { return c >= 'A' && c <= 'Z' }
func isLower(c rune) bool      { return c >= 'a' && c <= 'z' }
func isLetter(c rune) bool     { return isUpper(c) || isLower(c) }
func isDigit(c rune) bool      { return c >= '0' && c <= '9' }
func isWhitespace(c rune) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }

func charFromInt(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if n := args[0].Int64(); n < 0 || n > utf8.MaxRune {
		return value.Nil, &fault{"value", "not a code point"}
	}
	return value.Char(code(args[0])), nil
}
