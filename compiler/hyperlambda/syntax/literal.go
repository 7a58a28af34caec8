package syntax

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// value reads what follows the name of a node at that level and position.
func (r *reader) value(level int, position value.Position) (value.Value, error) {
	if r.atLineEnd() {
		return value.Nil, nil
	}
	kind, start := value.KindString, r.at+1
	text, err := r.field()
	if err == nil && r.peek() == ':' {
		var known bool
		if kind, known = value.KindNamed(text); !known {
			return value.Nil, r.refuse(start, "unknown type %s; put a value that contains a colon in quotes",
				value.Excerpt(text))
		}
		start = r.at + 1
		if text, err = r.field(); err == nil && r.peek() == ':' {
			err = r.refuse(r.at, "a second colon follows the type; put a value that contains a colon in quotes")
		}
	}
	switch {
	case err != nil:
		return value.Nil, err
	case kind == value.KindString:
		return value.String(strings.Clone(text)), nil
	case kind == value.KindPath:
		return r.path(text, start)
	case kind == value.KindNode:
		return r.nodeLiteral(text, level, position)
	}
	return r.literal(kind, text, start)
}

// field reads a colon and the text after it, which is quoted and ends the line, or else stops at the next colon.
func (r *reader) field() (string, error) {
	if r.at++; !r.atQuote() {
		return strings.TrimSpace(r.until(lineEnd | colon)), nil
	}
	text, err := r.quoted()
	if err == nil && !r.atLineEnd() {
		err = r.refuse(r.at, "expected the end of the line directly after the closing quote")
	}
	return text, err
}

func (r *reader) literal(kind value.Kind, text string, start int) (value.Value, error) {
	if err := r.meter.Spend(value.ParseCost(kind, text)); err != nil {
		return value.Nil, err
	}
	v, err := value.Parse(kind, text)
	if err != nil {
		return value.Nil, r.refuse(start, "%v", err)
	}
	return v, nil
}

func (r *reader) path(text string, start int) (value.Value, error) {
	known := &r.recent.paths[hash(text)%len(r.recent.paths)]
	if known.path.IsNil() || known.text != text {
		if err := r.meter.Alloc(value.MostPathSize(text)); err != nil {
			return value.Nil, err
		}
		text = r.own(text)
		path, err := r.literal(value.KindPath, text, start)
		if err != nil {
			return value.Nil, err
		}
		known.text, known.path = text, path
	}
	return known.path, nil
}

func (r *reader) nodeLiteral(source string, level int, position value.Position) (value.Value, error) {
	if r.outer > 0 {
		position = r.written
	}
	inner := reader{meter: r.meter, source: source, outer: r.outer + level + 1, written: position, added: r.added}
	root, err := inner.tree()
	r.added = inner.added
	return value.Reference(root), err
}

// recent holds names and expressions that have been read, one for each hash, so that most repeats cost no memory.
type recent struct {
	names [128]string
	paths [64]struct {
		text string
		path value.Value
	}
}

// intern is own for a name.
func (r *reader) intern(text string) string {
	known := &r.recent.names[hash(text)%len(r.recent.names)]
	if *known != text {
		*known = r.own(text)
	}
	return *known
}

// own returns a part of the source, in memory that the tree may hold on to.
func (r *reader) own(text string) string {
	if r.kept {
		return text
	}
	return strings.Clone(text)
}

// hash is quick rather than even: a collision costs only an allocation.
func hash(text string) int {
	n := len(text)
	if n == 0 {
		return 0
	}
	sample := uint32(text[n/4])<<24 | uint32(text[n/2])<<16 | uint32(text[n-1])<<8 | uint32(n)&0xFF
	return int(sample * 2654435761 >> 24)
}
