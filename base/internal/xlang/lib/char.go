package lib

import (
	"cmp"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareChar(c *catalogue) {
	c.add("Char",
		row{"->int", "c:char", "Gives the code point.", floatToInt},
		row{"from-int", "n:int", "Gives the character of a code point.", charFromInt},
		row{"alphabetic?", "c:char", "Tests for an ASCII letter.", charTest(isLetter)},
		row{"numeric?", "c:char", "Tests for an ASCII digit.", charTest(isDigit)},
		row{"upper-case?", "c:char", "Tests for an upper-case ASCII letter.", charTest(isUpper)},
		row{"lower-case?", "c:char", "Tests for a lower-case ASCII letter.", charTest(isLower)},
		row{"whitespace?", "c:char", "Tests for a space, a tab, LF, CR or FF.", charTest(isWhitespace)},
		row{"upcase", "c:char", "Raises an ASCII letter.", charMapping(text.UpperASCII)},
		row{"downcase", "c:char", "Lowers an ASCII letter.", charMapping(text.LowerASCII)},
	)
	declareOrderings(c, "Char", "a:char b:char", compareChars)
}

//go:noinline // or Go would inline nothing into the closure
func charTest(holds func(rune) bool) vm.Func {
	return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
		return value.Bool(holds(code(args[0]))), nil
	}
}

//go:noinline // or Go would inline nothing into the closure
func charMapping(f func(rune) rune) vm.Func {
	return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
		return value.Char(f(code(args[0]))), nil
	}
}

// ordering is a test of whether comparing two values gives from least to most.
type ordering struct {
	least, most int
	ignoreCase  bool
}

func (o ordering) admits(sign int) value.Value { return value.Bool(sign >= o.least && sign <= o.most) }

// declareOrderings declares =?, <? and so on, and the same with ci in front.
func declareOrderings(c *catalogue, class, usage string, compare func(ordering) vm.Func) {
	for _, o := range [...]struct {
		name, help  string
		least, most int
	}{
		{"=?", "Tests whether a equals b", 0, 0}, {"<?", "Tests whether a comes before b", -1, -1},
		{">?", "Tests whether a comes after b", 1, 1}, {"<=?", "Tests whether a comes no later than b", -1, 0},
		{">=?", "Tests whether a comes no earlier than b", 0, 1},
	} {
		c.add(class,
			row{o.name, usage, o.help + ".", compare(ordering{o.least, o.most, false})},
			row{"ci" + o.name, usage, o.help + ", ignoring ASCII case.", compare(ordering{o.least, o.most, true})},
		)
	}
}

func compareChars(o ordering) vm.Func {
	return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
		a, b := code(args[0]), code(args[1])
		if o.ignoreCase {
			a, b = text.LowerASCII(a), text.LowerASCII(b)
		}
		return o.admits(cmp.Compare(a, b)), nil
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
