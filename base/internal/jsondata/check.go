// Package jsondata is the one place where JSON is read and written.
//
// Reading takes two passes. The first, by gjson's validator, decides whether a text is strict JSON. A cursor
// then steps over the text, which it can trust, and converts only what is wanted: all of it for Nodes and Value, and
// the fields that a program reads for a Decoder. For a plain record the Decoder does both in one pass: see skim.go.
//
// AppendNodes and AppendResult write. All work is charged to a meter, and nesting stops at bytecode.MaxNesting.
package jsondata

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/xlc-vm/xlc/bytecode"
)

// Error is a fault in input: text that is not JSON, or a value that its type cannot hold.
type Error struct {
	Message string
	// Line and Column are the place in the text. They count from 1, columns in characters.
	Line, Column int
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s, at line %d, column %d of the JSON", e.Message, e.Line, e.Column)
}

func errorAt(text string, offset int, message string) error {
	before := text[:max(offset, 0)]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{message, strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1}
}

const byteOrderMark = "\uFEFF"

// open checks that text is strict JSON, and returns a cursor at its value. A byte order mark is ignored.
func open(text string) (cursor, error) {
	text = strings.TrimPrefix(text, byteOrderMark)
	c := cursor{text: text, escapes: strings.IndexByte(text, '\\') >= 0}
	if explain := check(text, bytecode.MaxNesting); explain != nil {
		return c, explain(text)
	}
	c.skipSpace()
	return c, nil
}

// check returns nil for strict JSON of at most that many levels, and otherwise what will explain the fault.
func check(text string, levels int) (explain func(string) error) {
	// The validator recurses without a limit, and looks at neither the encoding nor the pairing of surrogates.
	switch {
	case tooDeep(text, levels) >= 0:
		return nestingFault
	case !utf8.ValidString(text):
		return encodingFault
	case !gjson.Valid(text):
		return syntaxFault
	case loneSurrogate(text) >= 0:
		return surrogateFault
	}
	return nil
}

func nestingFault(text string) error {
	const levels = bytecode.MaxNesting
	return errorAt(text, tooDeep(text, levels), fmt.Sprintf("the nesting limit of %d levels was passed", levels))
}

func encodingFault(text string) error {
	at := 0
	for r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError || size > 1; {
		at += size
		r, size = utf8.DecodeRuneInString(text[at:])
	}
	return errorAt(text, at, "the text is not UTF-8; save it in that encoding")
}

func surrogateFault(text string) error {
	at := loneSurrogate(text)
	return errorAt(text, at, "the escape "+text[at:at+escapeLength]+" is half of a surrogate pair")
}

// syntaxFault asks the standard library, since the validator gives no reason.
func syntaxFault(text string) error {
	var syntax *json.SyntaxError
	switch err := json.Unmarshal([]byte(text+" "), new(struct{})); {
	case strings.TrimSpace(text) == "":
		return errorAt(text, 0, "invalid JSON: the text is empty")
	case !errors.As(err, &syntax) || int(syntax.Offset) > len(text):
		return errorAt(text, len(text), "invalid JSON: the text ends too soon")
	}
	at := int(syntax.Offset) - 1
	message := syntax.Error()
	if r, size := utf8.DecodeRuneInString(text[at:]); size > 1 { // the library names only its first byte
		message = strings.Replace(message, strconv.QuoteRune(rune(text[at])), strconv.QuoteRune(r), 1)
	}
	return errorAt(text, at, "invalid JSON: "+message)
}

// tooDeep returns the offset of the bracket that passes that many levels, or -1.
func tooDeep(text string, levels int) int {
	if len(text) <= levels || brackets(text) <= levels {
		return -1
	}
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth++; depth > levels {
				return i
			}
		}
	}
	return -1
}

func brackets(text string) int { return strings.Count(text, "[") + strings.Count(text, "{") }

const escapeLength = len(`\u0000`)

// loneSurrogate returns the offset in valid JSON of an escape that is no character, or -1.
func loneSurrogate(text string) int {
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '\\')
		if next < 0 {
			return -1
		}
		at += next
		switch first := escapedUnit(text[at:]); {
		case !utf16.IsSurrogate(first):
			at += 2
		case utf16.DecodeRune(first, escapedUnit(text[at+escapeLength:])) == unicode.ReplacementChar:
			return at
		default:
			at += 2 * escapeLength
		}
	}
}

// escapedUnit returns the code of the \u escape that text starts with, or 0.
func escapedUnit(text string) rune {
	if !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(text[2:escapeLength], 16, 16)
	return rune(unit)
}
