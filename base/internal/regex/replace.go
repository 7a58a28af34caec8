package regex

import (
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// What a $ can stand for, beside a group's number.
const (
	nothing = -1 - iota
	dollar
	textBefore
	textAfter
	wholeText
)

// Replace replaces each match, up to a limit, by a template in which $ is read as r's dialect says.
func (r *Regex) Replace(m *value.Meter, s, template string, limit int) (string, error) {
	b := text.Builder{Meter: m}
	copied, matched := 0, false
	err := r.Each(m, s, limit, func(match Match) error {
		if !matched {
			matched = b.Reserve(len(s))
		}
		b.Add(s[copied:match.Start()])
		copied = match.End()
		r.expand(&b, template, s, match)
		return b.Err()
	})
	if err != nil || !matched {
		return s, err
	}
	b.Add(s[copied:])
	return b.Text()
}

func (r *Regex) expand(b *text.Builder, template, s string, match Match) {
	for template != "" {
		plain, rest, found := strings.Cut(template, "$")
		if b.Add(plain); !b.Spend(8+len(plain)/8) || !found {
			return
		}
		meaning, length := r.reference(rest)
		b.Spend(length)
		switch meaning {
		case nothing:
		case dollar:
			b.AddByte('$')
		case textBefore:
			b.Add(s[:match.Start()])
		case textAfter:
			b.Add(s[match.End():])
		case wholeText:
			b.Add(s)
		default:
			if start, end, ok := match.Group(meaning); ok {
				b.Add(s[start:end])
			}
		}
		template = rest[length:]
	}
}

// maxReference bounds how far a $ looks ahead.
const maxReference = 256

// reference returns what a $ that is followed by s stands for, and how much of s belongs to it.
func (r *Regex) reference(s string) (meaning, length int) {
	s = s[:min(len(s), maxReference)]
	switch digits := leadingDigits(s); {
	case s == "":
	case s[0] == '$':
		return dollar, 1
	case r.dialect == XLang:
		if digits == "" {
			break
		} else if group := int(s[0] - '0'); group < r.groups {
			return group, 1
		}
		return nothing, 1
	case digits != "":
		if group, ok := r.group(digits); ok {
			return group, len(digits)
		}
	case s[0] == '{':
		if name, _, closed := strings.Cut(s[1:], "}"); closed {
			if group, ok := r.group(name); ok {
				return group, len(name) + 2
			}
		}
	default:
		if i := strings.IndexByte("&+`'_", s[0]); i >= 0 {
			return [...]int{0, r.groups - 1, textBefore, textAfter, wholeText}[i], 1
		}
	}
	return dollar, 0
}

// group finds a group by its name, or by its number as text.
func (r *Regex) group(name string) (number int, ok bool) {
	if leadingDigits(name) == "" {
		number, ok = r.names[name]
		return number, ok
	}
	number, err := strconv.Atoi(name)
	return number, err == nil && number < r.groups
}
