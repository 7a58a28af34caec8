// Package syntax reads Hyperlambda source into a tree of nodes, and prints nodes as source.
//
// A line is three spaces per level, then a comment or one of name, name:text and name:type:text. What is printed reads
// back the same, except that a date prints to the millisecond and a reference as its target's children.
package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

const (
	indentWidth   = 3
	byteOrderMark = "\ufeff"
	// commentName is the name of a node that holds a comment.
	commentName = ".."

	originSize = 32
	originSlab = 16
	// lineCost is the fuel for reading or printing a line, beyond that for its bytes.
	lineCost = 20
)

// Parse returns a root whose children are the top-level nodes of source. Every node below the root has an Origin of
// its own, and none shares memory with source; equal expressions may share one Path. A fault in the text is reported
// as bytecode.Diagnostics, and any other error is the meter's.
func Parse(m *value.Meter, source string) (*value.Node, error) {
	return (&reader{meter: m}).parse(source)
}

// ParseKept is Parse, without limits, for a source that is kept as long as the tree. Names and expressions share its
// memory.
func ParseKept(source string) (*value.Node, error) {
	return (&reader{meter: value.Unmetered(), kept: true}).parse(source)
}

// ParseWithComments is Parse that also makes a node named .. of each comment.
func ParseWithComments(m *value.Meter, source string) (*value.Node, error) {
	return (&reader{meter: m, comments: true}).parse(source)
}

func (r *reader) parse(source string) (*value.Node, error) {
	if len(source) > bytecode.MaxSourceSize {
		return nil, bytecode.Refuse(bytecode.Syntax, value.Position{Line: 1, Column: 1},
			"the source is larger than the size limit of %d bytes", bytecode.MaxSourceSize)
	}
	r.source = strings.TrimPrefix(source, byteOrderMark)
	return r.tree()
}

type reader struct {
	meter  *value.Meter
	source string
	// comments is whether they become nodes, and kept whether the tree may share the memory of the source.
	comments, kept bool
	// at is the offset of the next byte, which is in the line of that number.
	at   int
	line int32
	// lines is how many the source has, and added how many nodes have been made of it.
	lines, added int
	// outer is how many levels enclose the source of a node literal, and written is where the outermost one stands.
	outer   int
	written value.Position

	nodes   value.Slab
	origins []value.Origin
	recent  recent
}

func (r *reader) tree() (*value.Node, error) {
	// Whatever is cloned from the source is paid for here.
	if err := r.meter.Alloc(len(r.source) + value.NodeSize); err != nil {
		return nil, err
	}
	if err := r.checkEncoding(); err != nil {
		return nil, err
	}
	r.line, r.lines = 1, lineBreaks(strings.TrimRight(r.source, "\r\n"))+1
	r.nodes = value.NewSlab(r.lines + 1)
	// open has the root, and then the last node of each level.
	open := append(make([]*value.Node, 0, 8), r.nodes.Node(nil, "", value.Nil))
	for r.at < len(r.source) {
		start := r.at
		var err error
		if open, err = r.readLine(open); err != nil {
			return nil, err
		}
		r.endLine()
		if err := r.meter.Spend(lineCost + r.at - start); err != nil {
			return nil, err
		}
	}
	return open[0], nil
}

func (r *reader) checkEncoding() error {
	s := r.source
	if strings.HasPrefix(s, "\xff\xfe") || strings.HasPrefix(s, "\xfe\xff") ||
		len(s) >= 4 && (s[0] == 0 && s[2] == 0 || s[1] == 0 && s[3] == 0) {
		return r.refuse(0, "the source looks like UTF-16; save it as UTF-8")
	}
	if utf8.ValidString(s) {
		return nil
	}
	for at, c := range s {
		if c == utf8.RuneError && !strings.HasPrefix(s[at:], string(utf8.RuneError)) {
			return r.refuse(at, "the byte 0x%02X is not valid UTF-8; save the source as UTF-8", s[at])
		}
	}
	return nil
}

// readLine reads up to the end of a line, and returns the levels that are then open.
func (r *reader) readLine(open []*value.Node) ([]*value.Node, error) {
	start := r.at
	for r.peek() == ' ' {
		r.at++
	}
	if r.peek() == '\t' {
		if tab := r.at; strings.Trim(r.until(lineEnd), " \t") != "" {
			return nil, r.refuse(tab, "the line is indented with a tab; use three spaces per level")
		}
	}
	if r.atLineEnd() {
		return open, nil
	}
	level, err := r.level(r.at-start, len(open)-1)
	if err != nil {
		return nil, err
	}
	position := value.Position{Line: r.line, Column: int32(r.at-start) + 1}
	if r.ahead("//") || r.ahead("/*") {
		text, err := r.comment()
		if err == nil && r.comments {
			_, err = r.add(open[level], commentName, value.String(text), position)
		}
		return open, err
	}
	name, err := r.name()
	if err != nil {
		return nil, err
	}
	v, err := r.value(level, position)
	if err != nil {
		return nil, err
	}
	n, err := r.add(open[level], name, v, position)
	return append(open[:level+1], n), err
}

// level returns the level of the line whose indentation has just been read.
func (r *reader) level(spaces, deepest int) (int, error) {
	level := spaces / indentWidth
	switch {
	case spaces > 0 && deepest == 0:
		return 0, r.refuse(r.at, "the line is indented, but no node above it can be its parent")
	case spaces%indentWidth != 0:
		return 0, r.refuse(r.at, "the line's indentation is %d wide; use three spaces per level", spaces)
	case level > deepest:
		return 0, r.refuse(r.at, "the line is indented by %d spaces, but at most %d fit here; use three per level",
			spaces, deepest*indentWidth)
	case r.outer+level >= bytecode.MaxNesting:
		return 0, r.refuse(r.at, "the source is nested deeper than the nesting limit of %d", bytecode.MaxNesting)
	}
	return level, nil
}

func (r *reader) add(parent *value.Node, name string, v value.Value, position value.Position) (*value.Node, error) {
	if r.added++; r.added > bytecode.MaxElements {
		return nil, r.refuse(r.at, "the source has more nodes than the limit of %d", bytecode.MaxElements)
	}
	if err := r.meter.Alloc(value.NodeSize + originSize); err != nil {
		return nil, err
	}
	if len(r.origins) == 0 {
		r.origins = make([]value.Origin, min(originSlab, max(r.lines-int(r.line)+1, 1)))
	}
	if r.outer > 0 {
		position = r.written
	}
	n := r.nodes.Node(parent, name, v)
	r.origins[0].Position = position
	n.SetOrigin(&r.origins[0])
	r.origins = r.origins[1:]
	return n, nil
}

func (r *reader) name() (string, error) {
	if !r.atQuote() {
		return r.intern(r.until(lineEnd | colon)), nil
	}
	name, err := r.quoted()
	if err == nil && !r.atLineEnd() && r.peek() != ':' {
		err = r.refuse(r.at, "expected a colon or the end of the line after the quoted name")
	}
	return r.intern(name), err
}

// comment reads a comment up to the end of its last line. It returns the text only if comments are kept.
func (r *reader) comment() (string, error) {
	start, block := r.at, r.ahead("/*")
	line := r.until(lineEnd)
	if !block {
		if !r.comments {
			return "", nil
		}
		return strings.Clone(strings.TrimSpace(line[2:])), nil
	}
	if at := strings.Index(line, " */ "); at >= 0 && !closesComment(line) {
		return "", r.refuse(start+at+len(" */ "), "expected the end of the line after */")
	}
	for ; !closesComment(line); line = r.until(lineEnd) {
		if r.at == len(r.source) {
			return "", r.refuse(start, "the comment is never closed; expected a line that ends in */")
		}
		r.endLine()
	}
	if !r.comments {
		return "", nil
	}
	return blockText(r.source[start+2 : r.at]), r.meter.Alloc(r.at - start)
}

func closesComment(line string) bool {
	return strings.HasSuffix(strings.TrimRight(line, " \t"), "*/")
}

// blockText returns the text of a block comment, given all that follows its /*.
func blockText(comment string) string {
	var b strings.Builder
	for line := range lines(strings.TrimSuffix(strings.TrimRight(comment, " \t/"), "*")) {
		b.WriteString(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "*"), " "))
		b.WriteString("\r\n")
	}
	return strings.Clone(strings.TrimSpace(b.String()))
}

// refuse reports a fault at an offset in the source.
func (r *reader) refuse(offset int, format string, args ...any) error {
	before := r.source[:offset]
	column := utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:]) + 1
	position := value.Position{Line: int32(lineBreaks(before)) + 1, Column: int32(column)}
	if r.outer > 0 {
		format, args = "in line %d of a node literal: "+format, append([]any{position.Line}, args...)
		position = r.written
	}
	return bytecode.Refuse(bytecode.Syntax, position, format, args...)
}
