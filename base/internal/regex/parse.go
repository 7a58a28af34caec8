package regex

import (
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// The limits on a pattern: its bytes, its groups inside one another, and its size with each repetition written out.
const (
	MaxPattern = 1 << 15
	maxNesting = 200
	maxSize    = 1 << 15
)

// flags are .NET's options, in the order of flagLetters.
type flags uint8

const (
	ignoreCase flags = 1 << iota
	multiline
	dotAll
	explicitCapture
	ignoreSpace

	flagLetters = "imsnx"
)

// parser reads a pattern into a tree whose literals are not characters, but indexes of classes or endOfLastLine.
// After a failure it has nothing left to read, so its loops end by themselves.
type parser struct {
	pattern, rest string
	xlang         bool
	flags         flags
	nesting, size int
	classes       []*class
	// literals finds the class of a character that has been seen before.
	literals map[rune]rune
	captures []*syntax.Regexp
	err      error
}

// endOfLastLine stands for .NET's $ outside multi-line mode, which regexp/syntax has no operator for.
const endOfLastLine = -1

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = &SyntaxError{value.Excerpt(p.pattern), len(p.pattern) - len(p.rest), fmt.Sprintf(format, args...)}
	}
	p.rest = ""
}

func (p *parser) refuse(feature string) {
	p.fail("%s not supported, so that matching takes linear time", feature)
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// until takes the text up to a closing mark, and the mark.
func (p *parser) until(mark string) string {
	inside, rest, found := strings.Cut(p.rest, mark)
	if p.rest = rest; !found {
		p.fail("a closing %s is missing", mark)
	}
	return inside
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 {
		p.fail("it ends too early")
	} else if p.xlang {
		r, size = rune(p.rest[0]), 1
	}
	p.rest = p.rest[size:]
	return r
}

func (p *parser) node(op syntax.Op, subs ...*syntax.Regexp) *syntax.Regexp {
	p.grow(1)
	return &syntax.Regexp{Op: op, Sub: subs}
}

func (p *parser) grow(size int) {
	if p.size += size; p.size > maxSize {
		p.fail("it is too large: with its repetitions written out it has more than %d parts", maxSize)
	}
}

func (p *parser) enter() {
	if p.nesting++; p.nesting > maxNesting {
		p.fail("it is nested more than %d deep", maxNesting)
	}
}

func (p *parser) alternatives() *syntax.Regexp {
	choices := []*syntax.Regexp{p.sequence()}
	for p.take("|") {
		choices = append(choices, p.sequence())
	}
	return p.node(syntax.OpAlternate, choices...)
}

func (p *parser) sequence() *syntax.Regexp {
	var parts []*syntax.Regexp
	for p.skipComments(); p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')'; p.skipComments() {
		before := p.size
		if _, _, found := p.quantifier(); found {
			p.fail("a repetition has nothing to repeat")
		} else if part := p.atom(); part != nil {
			parts = append(parts, p.repetition(part, p.size-before))
		}
	}
	return p.node(syntax.OpConcat, parts...)
}

func (p *parser) skipComments() {
	for spaced := p.flags&ignoreSpace != 0; !p.xlang; {
		if spaced {
			p.rest = strings.TrimLeft(p.rest, " \t\n\f\r")
		}
		switch {
		case p.take("(?#"):
			p.until(")")
		case spaced && p.take("#"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		default:
			return
		}
	}
}

func (p *parser) repetition(part *syntax.Regexp, size int) *syntax.Regexp {
	p.skipComments()
	least, most, found := p.quantifier()
	if !found {
		return part
	}
	if most >= 0 && most < least {
		p.fail("a repetition's bounds are in the wrong order")
	}
	p.grow(max(least-1, most-1, 0)*size + max(most-least, 0))
	repeated := p.node(syntax.OpRepeat, part)
	if repeated.Min, repeated.Max = least, most; p.take("?") {
		repeated.Flags = syntax.NonGreedy
	}
	return repeated
}

// quantifier takes a count, where a most of -1 is any number. A brace that starts none is an ordinary character.
func (p *parser) quantifier() (least, most int, found bool) {
	switch start := p.rest; {
	case p.take("*"):
		return 0, -1, true
	case p.take("+"):
		return 1, -1, true
	case p.take("?"):
		return 0, 1, true
	case p.take("{"):
		least = p.number()
		if most = least; p.take(",") {
			most = p.number()
		}
		if least >= 0 && p.take("}") {
			return least, most, true
		}
		p.rest = start
	}
	return 0, 0, false
}

// number takes decimal digits, and gives -1 if there are none.
func (p *parser) number() int {
	digits := leadingDigits(p.rest)
	if p.rest = p.rest[len(digits):]; digits == "" {
		return -1
	}
	n, _ := strconv.Atoi(digits) // the largest int on overflow
	return min(n, maxSize+1)
}

func leadingDigits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }

// atom returns nil for what only sets flags.
func (p *parser) atom() *syntax.Regexp {
	switch r := p.next(); {
	case r == '(':
		return p.group()
	case r == '[':
		return p.oneOf(p.bracket())
	case r == '.':
		excluded := &class{negated: true}
		if !p.xlang && p.flags&dotAll == 0 {
			excluded.addRange('\n', '\n')
		}
		return p.oneOf(excluded.finish())
	case r == '^' && p.flags&multiline != 0:
		return p.node(syntax.OpBeginLine)
	case r == '^':
		return p.node(syntax.OpBeginText)
	case r == '$' && p.flags&multiline != 0:
		return p.node(syntax.OpEndLine)
	case r == '$' && p.xlang:
		return p.node(syntax.OpEndText)
	case r == '$':
		return p.leaf(endOfLastLine)
	case r == '\\':
		return p.escape()
	default:
		return p.literal(r)
	}
}

func (p *parser) leaf(index rune) *syntax.Regexp {
	leaf := p.node(syntax.OpLiteral)
	leaf.Rune = append(leaf.Rune0[:0], index)
	return leaf
}

func (p *parser) oneOf(c *class) *syntax.Regexp {
	p.classes = append(p.classes, c)
	return p.leaf(rune(len(p.classes) - 1))
}

func (p *parser) newClass() *class { return &class{fold: p.flags&ignoreCase != 0} }

func (p *parser) literal(r rune) *syntax.Regexp {
	key := r<<1 | rune(p.flags&ignoreCase)
	if index, seen := p.literals[key]; seen {
		return p.leaf(index)
	}
	p.literals[key] = rune(len(p.classes))
	c := p.newClass()
	c.addRange(r, r)
	return p.oneOf(c.finish())
}

func (p *parser) group() *syntax.Regexp {
	outer, name, captures := p.flags, "", p.flags&explicitCapture == 0
	switch {
	case p.take("?=") || p.take("?!"):
		p.refuse("look-ahead is")
	case p.take("?<=") || p.take("?<!"):
		p.refuse("look-behind is")
	case p.take("?>"):
		p.refuse("atomic groups are")
	case p.take("?("):
		p.refuse("conditionals are")
	case p.take("?:"):
		captures = false
	case p.xlang:
	case p.take("?<"):
		name, captures = p.groupName(">"), true
	case p.take("?'"):
		name, captures = p.groupName("'"), true
	case p.take("?"):
		if captures = false; p.setFlags() == ')' {
			return nil
		}
	}
	group := p.node(syntax.OpConcat)
	if captures {
		group.Op, group.Name = syntax.OpCapture, name
		p.captures = append(p.captures, group)
	}
	p.enter()
	if group.Sub = append(group.Sub, p.alternatives()); !p.take(")") {
		p.fail("a closing ) is missing")
	}
	p.flags, p.nesting = outer, p.nesting-1
	return group
}

func (p *parser) groupName(mark string) string {
	name := p.until(mark)
	if strings.Contains(name, "-") {
		p.refuse("balancing groups are")
	} else if name == "" || leadingDigits(name) != "" || strings.TrimFunc(name, isWord) != "" {
		p.fail("a group's name must be a word that does not start with a digit")
	}
	return strings.Clone(name)
}

// setFlags takes options such as im-s, and returns the colon or parenthesis that ends them.
func (p *parser) setFlags() rune {
	for on := true; ; {
		r := p.next()
		switch i := strings.IndexRune(flagLetters, unicode.ToLower(r)); {
		case r == ':' || r == ')' || p.err != nil:
			return r
		case r == '-' || r == '+':
			on = r == '+'
		case i < 0:
			p.fail("(?%c starts no kind of group", r)
		case on:
			p.flags |= 1 << i
		default:
			p.flags &^= 1 << i
		}
	}
}
