package syntax

import (
	"iter"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// marks is a set of the characters that mean something in source.
type marks uint8

const (
	lineFeed marks = 1 << iota
	carriageReturn
	colon
	doubleQuote
	singleQuote
	backslash
	tab

	lineEnd = lineFeed | carriageReturn
)

var markOf = [256]marks{
	'\n': lineFeed, '\r': carriageReturn, ':': colon, '"': doubleQuote, '\'': singleQuote, '\\': backslash, '\t': tab,
}

// span returns the length of the start of text that has none of the marks.
func span(text string, stop marks) int {
	for i := range len(text) {
		if markOf[text[i]]&stop != 0 {
			return i
		}
	}
	return len(text)
}

// lineBreaks counts each LF, CRLF and lone CR.
func lineBreaks(text string) int {
	breaks := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		breaks += returns - strings.Count(text, "\r\n")
	}
	return breaks
}

// lines yields the parts of text between its line breaks.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			end := span(text, lineEnd)
			if !yield(text[:end]) || end == len(text) {
				return
			}
			if strings.HasPrefix(text[end:], "\r\n") {
				end++
			}
			text = text[end+1:]
		}
	}
}

// peek returns the next byte, or LF at the end of the source.
func (r *reader) peek() byte {
	if r.at < len(r.source) {
		return r.source[r.at]
	}
	return '\n'
}

func (r *reader) ahead(text string) bool { return strings.HasPrefix(r.source[r.at:], text) }

func (r *reader) atLineEnd() bool { return markOf[r.peek()]&lineEnd != 0 }

func (r *reader) atQuote() bool {
	return markOf[r.peek()]&(doubleQuote|singleQuote) != 0 || r.ahead(`@"`)
}

// until reads up to the first of the marks.
func (r *reader) until(stop marks) string {
	rest := r.source[r.at:]
	length := span(rest, stop)
	r.at += length
	return rest[:length]
}

func (r *reader) endLine() {
	if r.ahead("\r\n") {
		r.at++
	}
	r.at = min(r.at+1, len(r.source))
	r.line++
}

// quoted reads any of the three quoted forms. The text may share memory with the source.
func (r *reader) quoted() (text string, err error) {
	start, rest := r.at, r.source[r.at:]
	if rest[0] == '@' {
		text, err = r.verbatim()
	} else if end := 1 + span(rest[1:], markOf[rest[0]]|backslash|lineEnd); end < len(rest) && rest[end] == rest[0] {
		r.at += end + 1
		return rest[1:end], nil
	} else if text, rest, err = value.CutQuoted(rest); err != nil {
		return "", r.refuse(start, "%v", err)
	} else {
		r.at = len(r.source) - len(rest)
	}
	r.line += int32(lineBreaks(r.source[start:r.at]))
	return text, err
}

func (r *reader) verbatim() (string, error) {
	start := r.at
	for r.at += len(`@"`); ; r.at += len(`""`) {
		if r.until(doubleQuote); r.at == len(r.source) {
			return "", r.refuse(start, `the quote @" is never closed`)
		}
		if !r.ahead(`""`) {
			r.at++
			return strings.ReplaceAll(r.source[start+len(`@"`):r.at-1], `""`, `"`), nil
		}
	}
}
