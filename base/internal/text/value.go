package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Of reads a Hyperlambda value as text, in which null is empty.
func Of(m *value.Meter, v value.Value) (string, error) {
	if v.IsString() {
		return v.Str(), nil
	} else if v.Kind() == value.KindBytes {
		return Decode(m, v.Str())
	}
	s, err := value.AsText(v)
	if err != nil {
		return "", err
	}
	if err := m.Spend(2 * stepCost); err != nil {
		return "", err
	}
	return s, m.Alloc(len(s))
}

// Required is Of for a value that must not be null. What names it in the failure.
func Required(m *value.Meter, v value.Value, what string) (string, error) {
	if v.IsString() {
		return v.Str(), nil
	} else if v.OrNil().IsNil() {
		return "", fmt.Errorf("%s is null, or its expression matches nothing", what)
	}
	return Of(m, v)
}

// Result turns the outcome of an operation into that of a slot.
func Result(s string, err error) (value.Value, error) {
	if err != nil {
		return value.Nil, err
	}
	return value.String(s), nil
}

// Valid reports whether s is UTF-8.
func Valid(m *value.Meter, s string) (bool, error) {
	for s != "" {
		end := min(len(s), stride)
		for end < len(s) && end < stride+utf8.UTFMax && !utf8.RuneStart(s[end]) {
			end++
		}
		if err := m.Spend(end / 2); err != nil || !utf8.ValidString(s[:end]) {
			return false, err
		}
		s = s[end:]
	}
	return true, nil
}

// Decode reads bytes as UTF-8. Each byte that is not part of a character becomes U+FFFD.
func Decode(m *value.Meter, bytes string) (string, error) {
	if valid, err := Valid(m, bytes); valid || err != nil {
		return bytes, err
	}
	b := Builder{Meter: m}
	for _, r := range bytes {
		if b.AddRune(r); !b.Spend(characterCost) {
			break
		}
	}
	return b.Text()
}

// URLEncode escapes s for a query or a form, as .NET does.
func URLEncode(m *value.Meter, s string) (string, error) {
	const hex = "0123456789ABCDEF"
	b := Builder{Meter: m}
	b.Reserve(len(s))
	for i := 0; i < len(s) && b.Spend(4); i++ {
		switch c := s[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-_.!*()", c) >= 0:
			b.AddByte(c)
		case c == ' ':
			b.AddByte('+')
		default:
			b.AddByte('%')
			b.AddByte(hex[c>>4])
			b.AddByte(hex[c&15])
		}
	}
	return b.Text()
}

// URLDecode undoes URLEncode. A % without two hexadecimal digits stays, and bytes that are not UTF-8 fail.
func URLDecode(m *value.Meter, s string) (string, error) {
	b := Builder{Meter: m}
	b.Reserve(len(s))
	for i := 0; i < len(s) && b.Spend(4); i++ {
		c := s[i]
		if c == '+' {
			c = ' '
		} else if c == '%' && i+2 < len(s) && hexDigit(s[i+1])|hexDigit(s[i+2]) >= 0 {
			c = byte(hexDigit(s[i+1])<<4 | hexDigit(s[i+2]))
			i += 2
		}
		b.AddByte(c)
	}
	decoded, err := b.Text()
	if err != nil {
		return "", err
	}
	valid, err := Valid(m, decoded)
	if !valid && err == nil {
		err = fmt.Errorf("the escapes in %s are not UTF-8", value.Excerpt(s))
	}
	return decoded, err
}

func hexDigit(c byte) int { return strings.IndexByte("0123456789abcdef", byte(LowerASCII(rune(c)))) }
