// Package syntax reads x-lang source text into values, and remembers where each one stood.
//
// A byte order mark is skipped, and CRLF reads as LF, inside strings too. Symbols share the memory of the source.
package syntax

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Form is a value that stands for code. Place is nil if it was not read from text.
type Form struct {
	Value value.Value
	Place *Place
}

// Place says where a value stood. The places of a list's elements are linked as its pairs are.
type Place struct {
	value.Position
	// First is the place of a list's first element, and Next that of the element after this one.
	First, Next *Place
	// HoldsVector is whether the value is a vector or has one inside, and so can be changed.
	HoldsVector bool
}

// Reader reads the forms of a text, one at a time.
type Reader struct {
	source string
	offset int
	// at is the position of the byte at counted.
	at      value.Position
	counted int
	// forms is how many have been begun, at any depth.
	forms int
	// items holds the elements of the lists that are open.
	items []value.Value
	// places is the latest of the allocations that places come from, as far as it is in use.
	places []Place
}

// NewReader returns a reader at the start of source.
func NewReader(source string) *Reader {
	r := new(Reader)
	r.Reset(source)
	return r
}

// Reset puts r at the start of source. It reuses the memory of the places that it has given, but not of the values.
func (r *Reader) Reset(source string) {
	if cap(r.items) > slabLength {
		r.items = nil
	}
	clear(r.items[:cap(r.items)])
	clear(r.places)
	start := len(source) - len(strings.TrimPrefix(source, "\uFEFF"))
	*r = Reader{
		source: source, offset: start, counted: start, at: value.Position{Line: 1, Column: 1},
		items: r.items[:0], places: r.places[:0],
	}
}

// ReadAll returns the list of the forms in source.
func ReadAll(source string) (Form, error) { return NewReader(source).All() }

// All returns the list of the forms that are left.
func (r *Reader) All() (Form, error) {
	all := r.open(r.position())
	for {
		form, err := r.Next()
		if errors.Is(err, io.EOF) {
			return r.close(all, Form{}), nil
		} else if err != nil {
			return Form{}, err
		}
		r.add(&all, form)
	}
}

// Next returns the next form, or io.EOF. Any other error is a bytecode.Diagnostics.
func (r *Reader) Next() (Form, error) {
	if len(r.source) > bytecode.MaxSourceSize {
		return Form{}, refuse(r.at, "the source is larger than the limit of %d bytes", bytecode.MaxSourceSize)
	}
	if !r.skipBlanks() {
		return Form{}, io.EOF
	}
	return r.form(0)
}

// Offset returns how many bytes of the source have been read.
func (r *Reader) Offset() int { return r.offset }

// Unterminated starts the message for a text that ends inside a form.
const Unterminated = "Unterminated input"

// Unfinished reports whether err says only that the text ended inside a form, so that more text could mend it.
func Unfinished(err error) bool {
	faults, _ := errors.AsType[bytecode.Diagnostics](err)
	return len(faults) == 1 && faults[0].Kind == bytecode.Syntax && strings.HasPrefix(faults[0].Message, Unterminated)
}

func refuse(at value.Position, format string, args ...any) error {
	return bytecode.Refuse(bytecode.Syntax, at, format, args...)
}

func unfinished(at value.Position, what string) error {
	return refuse(at, "%s: this %s is not finished", Unterminated, what)
}

// position returns where the reader is. Columns count characters.
func (r *Reader) position() value.Position {
	for ; r.counted < r.offset; r.counted++ {
		if c := r.source[r.counted]; c == '\n' {
			r.at = value.Position{Line: r.at.Line + 1, Column: 1}
		} else if utf8.RuneStart(c) {
			r.at.Column++
		}
	}
	return r.at
}

// slabLength is the most places in one allocation.
const slabLength = 64

func (r *Reader) place(at value.Position) *Place {
	if len(r.places) == cap(r.places) {
		r.places = make([]Place, 0, min(max((len(r.source)-r.offset)/4+4, 2*cap(r.places)), slabLength))
	}
	r.places = append(r.places, Place{Position: at})
	return &r.places[len(r.places)-1]
}

// peek returns the byte that far ahead, or a space beyond the end.
func (r *Reader) peek(ahead int) byte {
	if r.offset+ahead < len(r.source) {
		return r.source[r.offset+ahead]
	}
	return ' '
}

func isBlank(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func endsSymbol(c byte) bool {
	return isBlank(c) || c == '(' || c == ')' || c == ';' || c == '\'' || c == '`' || c == ','
}

// skipBlanks moves past white space and comments, and reports whether any text is left.
func (r *Reader) skipBlanks() bool {
	for comment := false; r.offset < len(r.source); r.offset++ {
		c := r.source[r.offset]
		if comment = c == ';' || comment && c != '\n' && c != '\r'; !comment && !isBlank(c) {
			return true
		}
	}
	return false
}

func (r *Reader) form(depth int) (Form, error) {
	at := r.position()
	if depth > bytecode.MaxNesting {
		return Form{}, refuse(at, "forms are nested beyond the nesting limit of %d", bytecode.MaxNesting)
	}
	if r.forms++; r.forms > bytecode.MaxElements {
		return Form{}, refuse(at, "the source has more forms than the limit of %d", bytecode.MaxElements)
	}
	switch c, next := r.peek(0), r.peek(1); {
	case c == '(':
		return r.list(at, depth, false)
	case c == '#' && next == '(':
		r.offset++
		return r.list(at, depth, true)
	case c == ')':
		r.offset++
		return Form{}, refuse(at, "this ) closes nothing")
	case c == '\'':
		return r.quoted(at, depth, 1, "lit")
	case c == '`':
		return r.quoted(at, depth, 1, "quasi")
	case c == ',' && next == '@':
		return r.quoted(at, depth, 2, "unquote-splicing")
	case c == ',':
		return r.quoted(at, depth, 1, "unquote")
	}
	atom, err := r.atom(at)
	return Form{atom, r.place(at)}, err
}

// openList is a list whose elements are still being read.
type openList struct {
	start       int
	place, last *Place
}

func (r *Reader) open(at value.Position) openList {
	if r.items == nil {
		r.items = make([]value.Value, 0, 16)
	}
	return openList{start: len(r.items), place: r.place(at)}
}

func (l *openList) link(next *Place) {
	if l.last == nil {
		l.place.First = next
	} else {
		l.last.Next = next
	}
	l.last = next
}

func (r *Reader) add(l *openList, item Form) {
	r.items = append(r.items, item.Value)
	l.link(item.Place)
	l.place.HoldsVector = l.place.HoldsVector || item.Place.HoldsVector
}

func (r *Reader) close(l openList, tail Form) Form {
	if tail.Place != nil {
		l.place.HoldsVector = l.place.HoldsVector || tail.Place.HoldsVector
		if tail.Value.Pair() != nil {
			l.link(tail.Place.First)
		}
	}
	list := value.List(r.items[l.start:], tail.Value)
	r.items = r.items[:l.start]
	return Form{list, l.place}
}

func (r *Reader) quoted(at value.Position, depth, markLength int, name string) (Form, error) {
	if r.offset += markLength; !r.skipBlanks() {
		return Form{}, unfinished(at, "quotation")
	}
	form, err := r.form(depth + 1)
	if err != nil {
		return Form{}, err
	}
	l := r.open(at)
	r.add(&l, Form{value.Symbol(name), r.place(at)})
	r.add(&l, form)
	return r.close(l, Form{}), nil
}

func (r *Reader) list(at value.Position, depth int, vector bool) (Form, error) {
	l := r.open(at)
	var tail Form
	var dot value.Position
	for r.offset++; r.skipBlanks(); {
		switch c, dotted := r.peek(0), dot.Line > 0; {
		case c == ')' && dotted == (tail.Place != nil):
			if r.offset++; vector {
				return r.closeVector(l), nil
			}
			return r.close(l, tail), nil
		case c == ')' || tail.Place != nil:
			return Form{}, refuse(dot, "a dot must be followed by one form and then )")
		case c == '.' && endsSymbol(r.peek(1)):
			if dot = r.position(); dotted || vector || l.last == nil {
				return Form{}, refuse(dot, "a dot may stand only before the last form of a list")
			}
			r.offset++
		default:
			item, err := r.form(depth + 1)
			if err != nil {
				return Form{}, err
			} else if dotted {
				tail = item
			} else {
				r.add(&l, item)
			}
		}
	}
	return Form{}, unfinished(at, "list")
}

func (r *Reader) closeVector(l openList) Form {
	vector := &value.Vector{Items: append([]value.Value(nil), r.items[l.start:]...)}
	r.items, l.place.HoldsVector = r.items[:l.start], true
	return Form{value.OfVector(vector), l.place}
}
