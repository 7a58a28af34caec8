package base

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// sourceText finds lines in a script.
type sourceText struct {
	language     Language
	name, source string
	// lines are those before offset.
	lines  []string
	offset int
}

func (s *sourceText) locate(at value.Position) Position {
	p := Position{File: s.name, Line: int(max(at.Line, 0)), Column: int(max(at.Column, 0))}
	for len(s.lines) < p.Line && s.offset < len(s.source) {
		s.lines = append(s.lines, s.nextLine())
	}
	if p.Line > 0 && p.Line <= len(s.lines) {
		p.Text = strings.TrimPrefix(strings.TrimSuffix(s.lines[p.Line-1], "\r"), "\uFEFF")
	}
	return p
}

// nextLine ends a line where the language's reader does: at LF, and in Hyperlambda at a lone CR too.
func (s *sourceText) nextLine() string {
	rest, ends := s.source[s.offset:], "\n"
	if s.language == Hyperlambda {
		ends = "\r\n"
	}
	end := strings.IndexAny(rest, ends)
	if end < 0 {
		end = len(rest)
	}
	if s.offset += end + 1; strings.HasPrefix(rest[end:], "\r\n") {
		s.offset++
	}
	return rest[:end]
}
