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
// Text that skim, if there is one, knows to be valid is spared the validator.
func open(text string, skim func(string) bool) (cursor, error) {
	text = strings.TrimPrefix(text, byteOrderMark)
	c := cursor{text: text, escapes: strings.IndexByte(text, '\\') >= 0}
	// The validator recurses without a limit, and looks at neither the encoding nor the pairing of surrogates.
	if at := tooDeep(text); at >= 0 {
		return c, errorAt(text, at, fmt.Sprintf("the nesting limit of %d levels was passed", bytecode.MaxNesting))
	}
	if !utf8.ValidString(text) {
		return c, errorAt(text, InvalidUTF8(text), "the text is not UTF-8; save it in that encoding")
	}
	if (skim == nil || !skim(text)) && !gjson.Valid(text) {
		return c, explain(text)
	}
	if c.escapes {
		if at := loneSurrogate(text); at >= 0 {
			return c, errorAt(text, at, "the escape "+text[at:at+escapeLength]+" is half of a surrogate pair")
		}
	}
	c.skipSpace()
	return c, nil
}

// explain finds the fault in text that the validator refused, since it gives no reason.
func explain(text string) error {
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

// tooDeep returns the offset of the bracket that passes the nesting limit, or -1.
func tooDeep(text string) int {
	if len(text) <= bytecode.MaxNesting || brackets(text) <= bytecode.MaxNesting {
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
			if depth++; depth > bytecode.MaxNesting {
				return i
			}
		}
	}
	return -1
}

func brackets(text string) int { return strings.Count(text, "[") + strings.Count(text, "{") }

// InvalidUTF8 returns the offset of the first byte that is not part of a character, or -1.
func InvalidUTF8(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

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
