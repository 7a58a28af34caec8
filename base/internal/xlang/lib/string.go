package lib

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareStrings(c *catalogue) {
	c.fast(vm.FastEqualText, row{"str=?", "a:string b:string", "Tests whether two strings have the same content.", isEqual})
	c.add("", row{"symbol->str", "y:symbol", "Gives a symbol's name.", nameOf})
	declareStringClass(c, "Str", unit(text.CodePoints))
	declareStringClass(c, "Str8", unit(text.Bytes))
}

// unit is what a string class measures and indexes in.
type unit text.Unit

func declareStringClass(c *catalogue, class string, u unit) {
	const s, part, padding = "s:string", "part:string s:string", "width:int fill:char s:string"
	c.add(class,
		row{"length", s, "Gives the length.", u.length},
		row{"empty?", s, "Tests for the empty string.", test(func(v value.Value) bool { return v.Str() == "" })},
		row{"ref", "i:int s:string", "Gives a character; a negative index counts from the end.", u.ref},
		row{"sub", "from:int n:int s:string", "Gives n characters from an index.", u.sub},
		row{"slice", "from:int end:int s:string", "Gives the characters from one index up to another.", u.slice},
		row{"append", "s…", "Joins strings.", appendStrings},
		row{"str", "x…", "Joins any values, as display prints them.", display},
		row{"format", "template:string x…", "Fills each {} or {:>width.decimals} with a value.", u.format},
		row{"join", "separator:string list", "Joins a list of strings with a separator.", join},
		row{"split", "separator:string s:string", "Lists the pieces between separators.", u.split},
		row{"repeat", "n:int s:string", "Repeats a string.", repeatString},
		row{"make", "n:int [c:char]", "Repeats a character, or a space.", u.make},
		row{"includes?", part, "Tests whether a string contains another.", contains},
		row{"starts?", part, "Tests whether a string starts with another.", affix(strings.HasPrefix)},
		row{"ends?", part, "Tests whether a string ends with another.", affix(strings.HasSuffix)},
		row{"index-of", part, "Gives the index of the first occurrence, or nil.", u.index(text.Index)},
		row{"last-index-of", part, "Gives the index of the last occurrence, or nil.", u.index(text.LastIndex)},
		row{"replace", "old:string new:string s:string", "Replaces every occurrence.", replaceString},
		row{"reverse", s, "Reverses a string.", u.reverse},
		row{"upcase", s, "Raises the ASCII letters.", recase(text.Case{From: 'a'})},
		row{"downcase", s, "Lowers the ASCII letters.", recase(text.Case{From: 'A'})},
		row{"trim", s, "Strips white space from both ends.", trim(text.Both)},
		row{"trim-left", s, "Strips white space from the start.", trim(text.Start)},
		row{"trim-right", s, "Strips white space from the end.", trim(text.End)},
		row{"pad-left", padding, "Fills the start, up to a width.", u.pad(text.Start)},
		row{"pad-right", padding, "Fills the end, up to a width.", u.pad(text.End)},
		row{"->list", s, "Lists the characters.", u.characters(fromSequence)},
		row{"->str", "characters", "Makes a string of a list of characters.", u.fromCharacters},
		row{"->sym", s, "Gives the symbol of that name.", toSymbol},
		row{"for-each", "f s:string", "Calls f on each character.", u.characters(forEach)},
		row{"fold", "f initial s:string", "Combines the characters from the left.", u.characters(fold)},
	)
	declareOrderings(c, class, "a:string b:string", compareStrings)
}

func (u unit) isBytes() bool { return text.Unit(u) == text.Bytes }

// encode returns a character as text. In bytes, one below 256 is that byte.
func (u unit) encode(c value.Value) string {
	if u.isBytes() && code(c) <= 0xFF {
		return string([]byte{byte(code(c))})
	}
	return string(code(c))
}

func (u unit) length(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := text.Length(&t.Meter, args[0].Str(), text.Unit(u))
	return long(n), err
}

// offset returns where the character at an index starts, within the string.
func offset(t *vm.Thread, s string, index int64, u text.Unit) (int, error) {
	bytes, _, err := text.Advance(&t.Meter, s, int(max(0, min(index, int64(len(s))))), u)
	return bytes, err
}

func (u unit) ref(t *vm.Thread, args []value.Value) (value.Value, error) {
	index, s := args[0].Int64(), args[1].Str()
	if u.isBytes() || text.Plain(s) {
		if i, ok := position(index, len(s)); ok {
			return value.Char(rune(s[i])), nil
		}
		return value.Nil, errIndex
	}
	for end := len(s); index < 0; index++ {
		if err := t.Spend(stepCost); err != nil {
			return value.Nil, err
		}
		c, size := utf8.DecodeLastRuneInString(s[:end])
		if end -= size; size == 0 {
			return value.Nil, errIndex
		} else if index == -1 {
			return value.Char(c), nil
		}
	}
	start, err := offset(t, s, index, text.CodePoints)
	if err == nil && start == len(s) {
		err = errIndex
	}
	c, _ := utf8.DecodeRuneInString(s[start:])
	return value.Char(c), err
}

func (u unit) part(t *vm.Thread, from, n int64, s string) (value.Value, error) {
	counted := text.Unit(u).In(s)
	start, err := offset(t, s, from, counted)
	if err != nil {
		return value.Nil, err
	}
	size, err := offset(t, s[start:], n, counted)
	if err != nil {
		return value.Nil, err
	}
	return text.Result(text.Cut(&t.Meter, s, start, start+size))
}

func (u unit) sub(t *vm.Thread, args []value.Value) (value.Value, error) {
	return u.part(t, args[0].Int64(), args[1].Int64(), args[2].Str())
}

func (u unit) slice(t *vm.Thread, args []value.Value) (value.Value, error) {
	from := max(args[0].Int64(), 0)
	return u.part(t, from, distance(from, args[1].Int64()), args[2].Str())
}

// copiedPerFuel is the rate for filling memory that has been paid for, which lets the deadline be noticed meanwhile.
const copiedPerFuel = 32

func appendStrings(t *vm.Thread, args []value.Value) (value.Value, error) {
	size := 0
	for _, s := range args {
		if !s.IsString() {
			return value.Nil, errNotString.in("Str8.append")
		}
		size += len(s.Str())
	}
	const short = 1 << 16
	if len(args) == 2 && size <= short {
		return value.String(args[0].Str() + args[1].Str()), t.Alloc(size)
	} else if joined, ok := text.ConcatShort(args); ok {
		return value.String(joined), t.Alloc(size)
	}
	b := text.Builder{Meter: &t.Meter}
	for i := 0; i < len(args) && b.Reserve(size-b.Len()); i++ {
		b.Add(args[i].Str())
		b.Spend(len(args[i].Str()) / copiedPerFuel)
	}
	return text.Result(b.Text())
}

// display gives the text that displaying the values would print.
func display(t *vm.Thread, args []value.Value) (value.Value, error) {
	if err := t.Spend(4 * stepCost * len(args)); err != nil {
		return value.Nil, err
	}
	return text.Result(object.Text(t, object.Display, args...))
}

func join(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[1].Vector() != nil || args[1].IsString() {
		return value.Nil, errNotList
	}
	j := text.Joiner{Builder: text.Builder{Meter: &t.Meter}, Separator: args[0].Str()}
	for j.Pass() {
		pieces := over(t, args[1])
		for piece := range pieces.all() {
			if !piece.IsString() {
				return value.Nil, errNotString
			}
			j.Piece(piece.Str())
		}
		if pieces.err != nil {
			return value.Nil, cmp.Or(t.Halted(), error(errNotList))
		}
	}
	return text.Result(j.Text())
}

func (u unit) split(t *vm.Thread, args []value.Value) (_ value.Value, err error) {
	separator, s, out := args[0].Str(), args[1].Str(), builder{t: t}
	add := func(piece string) error { return out.add(value.String(piece)) }
	if separator != "" {
		err = text.Split(&t.Meter, s, []string{separator}, add)
		return out.list(), err
	}
	for at, size := 0, 1; at < len(s) && err == nil; at += size {
		if !u.isBytes() {
			_, size = utf8.DecodeRuneInString(s[at:])
		}
		var piece string
		if piece, err = text.Cut(&t.Meter, s, at, at+size); err == nil {
			err = add(piece)
		}
	}
	return out.list(), err
}

func repeatString(t *vm.Thread, args []value.Value) (value.Value, error) {
	return text.Result(text.Repeat(&t.Meter, args[1].Str(), args[0].Int64()))
}

func (u unit) make(t *vm.Thread, args []value.Value) (value.Value, error) {
	fill := " "
	if len(args) > 1 {
		fill = u.encode(args[1])
	}
	return text.Result(text.Repeat(&t.Meter, fill, args[0].Int64()))
}

func compareStrings(o ordering) vm.Func {
	compare := text.Compare
	if o.ignoreCase {
		compare = compareIgnoringCase
	}
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		sign, err := compare(&t.Meter, args[0].Str(), args[1].Str())
		return o.admits(sign), err
	}
}

func compareIgnoringCase(m *value.Meter, a, b string) (int, error) {
	for i := range min(len(a), len(b)) {
		sign := cmp.Compare(text.LowerASCII(rune(a[i])), text.LowerASCII(rune(b[i])))
		if err := m.Spend(1); sign != 0 || err != nil {
			return sign, err
		}
	}
	return cmp.Compare(len(a), len(b)), nil
}

func contains(t *vm.Thread, args []value.Value) (value.Value, error) {
	at, err := text.Index(&t.Meter, args[1].Str(), args[0].Str())
	return value.Bool(at >= 0), err
}

//go:noinline // or Go would inline nothing into the closure
func affix(has func(s, part string) bool) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if err := t.Scan(len(args[0].Str())); err != nil {
			return value.Nil, err
		}
		return value.Bool(has(args[1].Str(), args[0].Str())), nil
	}
}

//go:noinline // or Go would inline nothing into the closure
func (u unit) index(search func(m *value.Meter, s, part string) (int, error)) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		at, err := search(&t.Meter, args[1].Str(), args[0].Str())
		if at < 0 || err != nil {
			return value.Nil, err
		}
		at, err = text.Length(&t.Meter, args[1].Str()[:at], text.Unit(u))
		return long(at), err
	}
}

func replaceString(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Str() == "" {
		return value.Nil, object.Fail("value", "Str replace: empty search string")
	}
	return text.Result(text.Replace(&t.Meter, args[2].Str(), args[0].Str(), args[1].Str()))
}

func (u unit) reverse(t *vm.Thread, args []value.Value) (value.Value, error) {
	return text.Result(text.Reverse(&t.Meter, args[0].Str(), text.Unit(u)))
}

//go:noinline // or Go would inline nothing into the closure
func recase(c text.Case) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		return text.Result(c.Text(&t.Meter, args[0].Str()))
	}
}

//go:noinline // or Go would inline nothing into the closure
func trim(side text.Side) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		return text.Result(text.Trim(&t.Meter, args[0].Str(), side, isWhitespace))
	}
}

func (u unit) pad(side text.Side) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		return text.Result(text.Pad(&t.Meter, args[2].Str(), side, u.encode(args[1]), args[0].Int64(), text.Unit(u)))
	}
}

// characters makes a string method of a List method, whose last argument may be a string of code points already.
func (u unit) characters(method vm.Func) vm.Func {
	if !u.isBytes() {
		return method
	}
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		last := len(args) - 1
		s := args[last].Str()
		bytes, err := tabulate(t, int64(len(s)), func(i int64) value.Value { return value.Char(rune(s[i])) })
		if err != nil {
			return value.Nil, err
		}
		t.Keep(bytes)
		return method(t, append(args[:last:last], bytes))
	}
}

func charactersToText(t *vm.Thread, args []value.Value) (value.Value, error) {
	return unit(text.CodePoints).fromCharacters(t, args)
}

func (u unit) fromCharacters(t *vm.Thread, args []value.Value) (value.Value, error) {
	b, characters := text.Builder{Meter: &t.Meter}, over(t, args[0])
	for c := range characters.all() {
		if c.Kind() != value.KindChar {
			return value.Nil, errNotChar
		} else if code(c) < utf8.RuneSelf {
			b.AddByte(byte(code(c)))
		} else {
			b.Add(u.encode(c))
		}
	}
	s, err := b.Text()
	return value.String(s), cmp.Or(characters.err, err)
}

// longestSymbol bounds the time that eq? takes, which the VM's instruction does not charge for.
const longestSymbol = 1 << 12

func toSymbol(t *vm.Thread, args []value.Value) (value.Value, error) { return symbol(t, args[0].Str()) }

func symbol(t *vm.Thread, name string) (value.Value, error) {
	if len(name) > longestSymbol {
		return value.Nil, &fault{"value", "a symbol has at most 4096 bytes"}
	}
	return value.Symbol(name), t.Spend(min(len(name), vm.ShortText))
}
