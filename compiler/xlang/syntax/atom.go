package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
func isHex(c byte) bool   { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f' }
func isLower(c byte) bool { return c >= 'a' && c <= 'z' }

func (r *Reader) skip(class func(byte) bool) {
	for class(r.peek(0)) {
		r.offset++
	}
}

func (r *Reader) atom(at value.Position) (value.Value, error) {
	switch c, next := r.peek(0), r.peek(1); {
	case c == '"':
		return r.text(at)
	case c == '#' && next == '\\':
		return r.character(at)
	case c == '#' && next == '/':
		return r.regex(at)
	case isDigit(c), (c == '+' || c == '-') && isDigit(next):
		return r.number(at)
	}
	start := r.offset
	for !endsSymbol(r.peek(0)) {
		r.offset++
	}
	return value.Symbol(r.source[start:r.offset]), nil
}

func (r *Reader) number(at value.Position) (value.Value, error) {
	start, base := r.offset, 10
	if !isDigit(r.peek(0)) {
		r.offset++
	}
	if r.peek(0) == '0' && r.peek(1)|0x20 == 'x' && isHex(r.peek(2)) {
		r.offset, base = r.offset+2, 0
		r.skip(isHex)
	} else if r.skip(isDigit); r.peek(0) == '.' && isDigit(r.peek(1)) {
		r.offset++
		r.skip(isDigit)
		f, err := strconv.ParseFloat(r.source[start:r.offset], 64)
		if err != nil {
			return value.Nil, refuse(at, "this number is too large for a float")
		}
		return value.Double(f), nil
	}
	n, err := strconv.ParseInt(r.source[start:r.offset], base, 64)
	if err != nil {
		return value.Nil, refuse(at, "this integer does not fit in 64 bits")
	}
	return value.Long(n), nil
}

// delimited returns the text up to the next end byte that no backslash protects, and moves past that byte.
func (r *Reader) delimited(end byte) (text string, closed bool) {
	for start := r.offset; r.offset < len(r.source); r.offset++ {
		switch r.source[r.offset] {
		case end:
			r.offset++
			return strings.ReplaceAll(r.source[start:r.offset-1], "\r\n", "\n"), true
		case '\\':
			r.offset++
		}
	}
	r.offset = len(r.source)
	return "", false
}

func (r *Reader) text(at value.Position) (value.Value, error) {
	r.offset++
	raw, closed := r.delimited('"')
	if !closed {
		return value.Nil, unfinished(at, "string")
	}
	var text strings.Builder
	text.Grow(len(raw))
	for {
		plain, escape, found := strings.Cut(raw, `\`)
		if text.WriteString(plain); !found {
			return value.String(text.String()), nil
		}
		c, length := unescape(escape)
		text.WriteByte(c)
		raw = escape[length:]
	}
}

// unescape returns the byte that the text after a backslash stands for, and how much of the text that takes.
func unescape(text string) (c byte, length int) {
	if i := strings.IndexByte(`"\ntr0`, text[0]); i >= 0 {
		return "\"\\\n\t\r\x00"[i], 1
	}
	if len(text) >= 3 && text[0] == 'x' {
		if code, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return byte(code), 3
		}
	}
	return '\\', 0
}

func (r *Reader) regex(at value.Position) (value.Value, error) {
	r.offset += 2
	pattern, closed := r.delimited('/')
	if !closed {
		return value.Nil, unfinished(at, "regex")
	}
	return value.Text(value.KindRegex, strings.Clone(pattern)), nil
}

var namedChars = [...]struct {
	name string
	code rune
}{
	{"null", 0}, {"alarm", 7}, {"backspace", 8}, {"tab", 9}, {"newline", 10}, {"return", 13}, {"escape", 27},
	{"space", 32}, {"delete", 127},
}

// CharName returns the name that a character is written with, or "" if it has none.
func CharName(code rune) string {
	for _, named := range namedChars {
		if named.code == code {
			return named.name
		}
	}
	return ""
}

func (r *Reader) character(at value.Position) (value.Value, error) {
	if r.offset += 2; r.offset == len(r.source) {
		return value.Nil, unfinished(at, "character")
	}
	if start := r.offset; isLower(r.peek(0)) && isLower(r.peek(1)) {
		r.skip(isLower)
		for _, named := range namedChars {
			if named.name == r.source[start:r.offset] {
				return value.Char(named.code), nil
			}
		}
		return value.Nil, refuse(at, "read: unknown character name")
	}
	if r.peek(0) == '\r' && r.peek(1) == '\n' {
		r.offset++
	}
	code, size := utf8.DecodeRuneInString(r.source[r.offset:])
	if r.offset += size; code == utf8.RuneError && size == 1 {
		return value.Nil, refuse(at, "this character is not valid UTF-8")
	}
	return value.Char(code), nil
}
