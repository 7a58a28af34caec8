package bytecode

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Lines is source text, split so that a position can be shown.
type Lines []string

// SourceLines splits source at LF, CRLF or CR, and drops a byte order mark.
func SourceLines(source string) Lines {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
	return strings.Split(strings.ReplaceAll(source, "\r", "\n"), "\n")
}

// At returns the line of that number, counting from 1, or nothing if there is none.
func (l Lines) At(number int32) string {
	if number < 1 || int(number) > len(l) {
		return ""
	}
	return l[number-1]
}

// Shorten cuts text after at most that many bytes, between characters, and marks the cut.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for most > 0 && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:most] + "…"
}

// Printable makes a script's text safe to show on a terminal: a tab becomes a space, and any other control character,
// invisible character or invalid byte becomes its Go escape.
func Printable(text string) string {
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case strconv.IsGraphic(r) && (r != utf8.RuneError || size > 1):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return b.String()
}
