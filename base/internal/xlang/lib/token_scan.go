package lib

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// The tokenizer's lower half, in which the types of a base compete for each token.

type tokenKind uint8

const (
	noToken tokenKind = iota
	blankToken
	openToken
	closeToken
	dotToken
	integerToken
	literalToken // a string or a character
	symbolToken
	customToken
)

// claim is a type's bid for the bytes that come next.
type claim struct {
	kind tokenKind
	// points is the token's length, negated for a weak claim.
	points int
	// owner has the token's handlers, if there are any.
	owner *object.Type
}

// beats reports whether c wins against a claim of a type that was registered earlier.
func (c claim) beats(earlier claim) bool {
	return c.points > max(earlier.points, 0) || c.points < 0 && earlier.points == 0
}

const tokenCost, tokenByteCost = 16, 2

// token reads one token, and its value if it has one.
func (b *buffer) token(t *vm.Thread) (kind tokenKind, v value.Value, err error) {
	b.reading = false
	best, err := b.contest(t)
	if err != nil || best.points == 0 {
		return noToken, value.Nil, err
	}
	b.start, b.end = b.next, min(b.next+max(best.points, -best.points), len(b.text))
	b.next = b.end
	if read := best.owner.Handler(object.OnRead); !read.IsNil() {
		b.reading = true
		v, err = t.Call(read, value.Of(b))
		b.reading = false
		return customToken, v, err
	}
	if best.kind == customToken {
		return blankToken, value.Nil, nil
	} else if best.kind < dotToken {
		return best.kind, value.Nil, nil
	}
	if v, err = bufferText(t, b); err != nil {
		return noToken, value.Nil, err
	}
	switch best.kind {
	case integerToken:
		v, err = textToInteger(t, v, 0)
	case literalToken:
		v, err = literal(t, v.Str())
	default:
		v, err = symbol(t, v.Str())
	}
	return best.kind, v, err
}

func literal(t *vm.Thread, source string) (value.Value, error) {
	if err := cmp.Or(t.Spend(readCost), t.Alloc(len(source))); err != nil {
		return value.Nil, err
	}
	form, err := syntax.NewReader(source).Next()
	if err != nil {
		return value.Nil, unreadable(err)
	}
	return form.Value, nil
}

// contest returns the winning claim, which has no points if there is none.
func (b *buffer) contest(t *vm.Thread) (best claim, err error) {
	if err := t.Spend(tokenCost); err != nil || b.next == len(b.text) {
		return best, err
	}
	bid := func(y *object.Type) {
		if err = t.Spend(stepCost); err == nil && !y.Handler(object.OnAnalyse).IsNil() {
			c := claim{kind: customToken, owner: y}
			if c.points, err = b.attempt(t, y.Handler(object.OnAnalyse)); c.beats(best) {
				best = c
			}
		}
	}
	if b.base.Origin != object.Tokenizer {
		if best, err = b.builtinClaim(t); !best.owner.Handler(object.OnAnalyse).IsNil() {
			best = claim{}
		}
		for k := object.IntegerType; k <= object.CharacterType && err == nil; k++ {
			bid(b.base.Handlers(k.Handle()))
		}
	}
	for types := b.base.CustomTypes(); len(types) > 0 && err == nil; types = types[1:] {
		bid(types[0])
	}
	if best.kind == symbolToken && err == nil {
		best.points, err = b.symbolLength(t)
	}
	return best, err
}

// attempt runs a type's states from the next byte on, and returns the score that they reach, or 0.
func (b *buffer) attempt(t *vm.Thread, state value.Value) (points int, err error) {
	b.start, b.end, b.score.points = b.next, b.next, 0
	for b.end < len(b.text) {
		b.end++
		state, err = t.Call(state, value.Of(b), value.Of(b.score), long(int(b.text[b.end-1])))
		if err != nil || !object.Truth(state) {
			return 0, err
		} else if state == value.Of(b.score) {
			return b.score.points, nil
		}
	}
	return order(long(b.score.points), long(0)) * (b.end - b.start), nil
}

// builtinClaim returns the bid of a bare child's own syntax.
func (b *buffer) builtinClaim(t *vm.Thread) (c claim, err error) {
	rest := b.text[b.next:]
	// upTo returns where a run of bytes ends, that starts with the text from.
	upTo := func(from string, in func(byte) bool) (end int) {
		end, err = text.Span(&t.Meter, from, tokenByteCost, in)
		return len(rest) - len(from) + end
	}
	digitBelow := func(radix int) func(byte) bool { return func(c byte) bool { return digitValue(c) < radix } }
	of := func(k object.Builtin) *object.Type { return b.base.Handlers(k.Handle()) }
	switch unsigned := skipSign(rest); {
	case isBlankByte(rest[0]):
		c = claim{blankToken, upTo(rest, isBlankByte), nil}
	case rest[0] == ';':
		c = claim{blankToken, min(upTo(rest, func(c byte) bool { return c != '\n' })+1, len(rest)), nil}
	case rest[0] == '(':
		c = claim{openToken, 1, nil}
	case rest[0] == ')':
		c = claim{closeToken, 1, nil}
	case rest[0] == '"':
		c = claim{literalToken, upTo(rest[1:], insideString()) + 1, of(object.StringType)}
		if c.points > len(rest) {
			// A string that never ends claims the rest, but weakly.
			c.points = -len(rest)
		}
	case strings.HasPrefix(rest, `#\`):
		_, size := utf8.DecodeRuneInString(rest[2:])
		name := upTo(rest[2:], func(c byte) bool { return isLower(rune(c)) })
		c = claim{literalToken, max(2+size, name), of(object.CharacterType)}
	case len(unsigned) > 2 && strings.EqualFold(unsigned[:2], "0x") && digitValue(unsigned[2]) < 16:
		c = claim{integerToken, upTo(unsigned[2:], digitBelow(16)), of(object.IntegerType)}
	case unsigned != "" && isDigit(rune(unsigned[0])):
		c = claim{integerToken, upTo(unsigned, digitBelow(10)), of(object.IntegerType)}
	case rest[0] == '.' && endsSymbol(rest[1:]):
		c = claim{dotToken, 1, nil}
	default:
		// The length of a weak claim matters only once it has won.
		c = claim{symbolToken, -1, of(object.SymbolType)}
	}
	return c, err
}

func isBlankByte(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

// insideString returns a test for the bytes after an opening quote, in order, that fails at the closing one.
func insideString() func(byte) bool {
	escaped := false
	return func(c byte) bool {
		inside := escaped || c != '"'
		escaped = !escaped && c == '\\'
		return inside
	}
}

func endsSymbol(rest string) bool { return rest == "" || strings.IndexByte(blanks+"();", rest[0]) >= 0 }

// symbolLength finds where a symbol would end: at the built-in syntax, or where a delimit handler says.
func (b *buffer) symbolLength(t *vm.Thread) (int, error) {
	start, types := b.next, b.base.CustomTypes()
	for end := start; ; end++ {
		if endsSymbol(b.text[end:]) {
			return end - start, nil
		} else if err := t.Spend(tokenByteCost + stepCost*len(types)); err != nil {
			return 0, err
		}
		for _, y := range types {
			if delimit := y.Handler(object.OnDelimit); !delimit.IsNil() {
				b.start, b.end = start, end+1
				if stop, err := holds(t, delimit, value.Of(b)); stop || err != nil {
					return max(min(b.end, end+1)-start, 0), err
				}
			}
		}
	}
}
