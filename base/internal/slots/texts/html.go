package texts

import (
	"encoding/xml"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Package html is not used, since it writes other entities than .NET and reads those of HTML5 too.

func htmlEncode(m *value.Meter, s string) (string, error) {
	b := text.Builder{Meter: m}
	for b.Reserve(len(s)); s != "" && b.Spend(4); {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '<':
			b.Add("&lt;")
		case r == '>':
			b.Add("&gt;")
		case r == '&':
			b.Add("&amp;")
		case r == '"':
			b.Add("&quot;")
		case r == '\'' || 0xa0 <= r && r <= 0xff || r > 0xffff:
			b.Add("&#" + strconv.Itoa(int(r)) + ";")
		default:
			b.Add(s[:size])
		}
		s = s[size:]
	}
	return b.Text()
}

// longestEntity bounds the search for an entity's semicolon.
const longestEntity = 32

func htmlDecode(m *value.Meter, s string) (string, error) {
	b := text.Builder{Meter: m}
	for b.Reserve(len(s)); b.Spend(32); {
		i, err := text.Index(m, s, "&")
		if err != nil {
			return "", err
		} else if i < 0 {
			break
		}
		b.Add(s[:i])
		s = s[i+1:]
		name, _, closed := strings.Cut(s[:min(len(s), longestEntity)], ";")
		if character := entity(name); closed && character != "" {
			b.Add(character)
			s = s[len(name)+1:]
		} else {
			b.AddByte('&')
		}
	}
	b.Add(s)
	return b.Text()
}

// entity returns the character of a name such as amp or #x20, or "".
func entity(name string) string {
	digits, numeric := strings.CutPrefix(name, "#")
	switch {
	case name == "apos":
		return "'"
	case !numeric:
		return xml.HTMLEntity[name]
	}
	radix := 10
	if digits != "" && digits[0]|0x20 == 'x' {
		digits, radix = digits[1:], 16
	}
	if code, err := strconv.ParseUint(digits, radix, 31); err == nil && utf8.ValidRune(rune(code)) {
		return string(rune(code))
	}
	return ""
}
