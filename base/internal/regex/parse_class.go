package regex

import (
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// escape reads what follows a backslash outside brackets.
func (p *parser) escape() *syntax.Regexp {
	switch {
	case p.take("b"):
		return p.node(syntax.OpWordBoundary)
	case p.take("B"):
		return p.node(syntax.OpNoWordBoundary)
	case p.xlang:
	case p.take("A"):
		return p.node(syntax.OpBeginText)
	case p.take("z"):
		return p.node(syntax.OpEndText)
	case p.take("Z"):
		return p.leaf(endOfLastLine)
	case p.take("G"):
		p.refuse(`\G is`)
	case p.take("k") || p.rest != "" && '1' <= p.rest[0] && p.rest[0] <= '9':
		p.refuse("back-references are")
	}
	if c := p.newClass(); p.shorthand(c) {
		return p.oneOf(c.finish())
	}
	return p.literal(p.escapedCharacter())
}

// shorthand adds an escape such as \d or \p{Lu} to c, if one follows the backslash.
func (p *parser) shorthand(c *class) bool {
	start := p.rest
	letter := p.next()
	negated := letter < 'a'
	switch letter {
	case 'd', 'D':
		c.addProperty(digitBytes, property{unicode.IsDigit, negated})
	case 'w', 'W':
		c.addProperty(wordBytes, property{isWord, negated})
	case 's', 'S':
		ascii := spaceBytes
		if p.xlang {
			ascii = xlangSpaceBytes
		}
		c.addProperty(ascii, property{unicode.IsSpace, negated})
	case 'p', 'P':
		if !p.xlang {
			p.category(c, negated)
			break
		}
		fallthrough
	default:
		p.rest = start
		return false
	}
	return true
}

func (p *parser) category(c *class, negated bool) {
	if !p.take("{") {
		p.fail(`\p needs a category in braces, as in \p{Lu}`)
	}
	name := p.until("}")
	table := unicode.Categories[name]
	if table == nil {
		p.fail("%s is not a general category such as L or Nd; block names are not supported", value.Excerpt(name))
		return
	}
	c.addProperty(asciiOf(table), property{func(r rune) bool { return unicode.Is(table, r) }, negated})
}

// escapedCharacter reads what follows a backslash as one character.
func (p *parser) escapedCharacter() rune {
	start, r := p.rest, p.next()
	if p.xlang {
		return r
	}
	switch control := strings.IndexRune("abtnvfr", r); {
	case control >= 0:
		return '\a' + rune(control)
	case r == 'e':
		return 0x1b
	case r == 'x':
		return p.hex(2)
	case r == 'u':
		if r = p.hex(4); utf16.IsSurrogate(r) && p.take(`\u`) {
			r = utf16.DecodeRune(r, p.hex(4))
		}
	case r == 'c':
		return p.next() & 0x1f
	case '0' <= r && r <= '7':
		digits := min(len(start)-len(strings.TrimLeft(start, "01234567")), 3)
		code, _ := strconv.ParseUint(start[:digits], 8, 16)
		p.rest = start[digits:]
		return rune(code & 0xff)
	case isWord(r):
		p.fail(`\%c is not an escape`, r)
	}
	return r
}

func (p *parser) hex(digits int) rune {
	code, err := strconv.ParseUint(p.rest[:min(digits, len(p.rest))], 16, 16)
	if err != nil || len(p.rest) < digits {
		p.fail("the escape needs %d hexadecimal digits", digits)
		return 0
	}
	p.rest = p.rest[digits:]
	return rune(code)
}

// bracket reads what follows a [.
func (p *parser) bracket() *class {
	c := p.newClass()
	c.negated = p.take("^")
	for first := true; p.err == nil && (first || !p.take("]")); first = false {
		switch {
		case p.rest == "":
			p.fail("a closing ] is missing")
		case !first && !p.xlang && p.take("-["):
			p.enter()
			if c.except = p.bracket(); !strings.HasPrefix(p.rest, "]") {
				p.fail("a subtraction must be the last thing in its brackets")
			}
			p.nesting--
		default:
			p.member(c)
		}
	}
	return c.finish()
}

// member adds a character, a range or a shorthand to c.
func (p *parser) member(c *class) {
	low, single := p.character(c)
	if !single {
		return
	}
	high := low
	if !strings.HasPrefix(p.rest, "-]") && (p.xlang || !strings.HasPrefix(p.rest, "-[")) && p.take("-") {
		if high, single = p.character(c); !single || high < low {
			p.fail("a range must run from one character to a later one")
		}
	}
	c.addRange(low, high)
}

// character reads one character in brackets, or else adds a shorthand to c.
func (p *parser) character(c *class) (r rune, single bool) {
	if !p.take(`\`) {
		return p.next(), true
	} else if p.shorthand(c) {
		return 0, false
	}
	return p.escapedCharacter(), true
}
