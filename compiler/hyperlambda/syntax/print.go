package syntax

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Options says how nodes are printed.
type Options struct {
	// LineEnd follows each line. It is CRLF if empty.
	LineEnd string
	// Comments prints a childless node named .. that holds a string as a comment.
	Comments bool
}

const (
	// maxReferenceNesting ends a cycle. Each reference doubles the quotes inside it, so no useful text is deeper.
	maxReferenceNesting = 20
	// piece is how many bytes are worked on between two charges.
	piece = 1 << 16
	// scalarCost is the fuel for formatting a number or a date, and scalarSize the bytes that it may take.
	scalarCost, scalarSize = 30, 40
)

var (
	errReferenceNesting = fmt.Errorf("cannot print a node reference that contains itself, or is more than %d deep",
		maxReferenceNesting)
	errTooLong = fmt.Errorf("the printed text would be longer than %d bytes", value.MaxLength)
)

// Append prints the selected nodes, each at level 0 and with its descendants, at the end of buf. It charges the meter
// for the text. To print a tree as the source that it was read from, select value.ChildrenOf(root).
func Append(m *value.Meter, buf []byte, selection value.Value, o Options) ([]byte, error) {
	o.LineEnd = cmp.Or(o.LineEnd, "\r\n")
	p := printer{Options: o, meter: m, buf: buf}
	for top := range selection.Nodes() {
		p.tree(top)
		if p.err != nil {
			return buf, p.err
		}
	}
	return p.buf, nil
}

// printer writes nothing more once it has an error.
type printer struct {
	Options
	meter *value.Meter
	buf   []byte
	err   error
	// references counts those that are being printed inside one another.
	references int
}

func (p *printer) spend(fuel int) bool {
	if p.err == nil {
		p.err = p.meter.Spend(fuel)
	}
	return p.err == nil
}

// reserve makes room for that many more bytes. What is charged is the buffer's growth.
func (p *printer) reserve(size int) bool {
	if p.err != nil || size <= cap(p.buf)-len(p.buf) {
		return p.err == nil
	}
	if size > value.MaxLength-len(p.buf) {
		p.err = errTooLong
		return false
	}
	capacity := max(len(p.buf)+size, min(2*cap(p.buf), cap(p.buf)/4*5+piece), 128)
	if p.err = p.meter.Alloc(capacity - cap(p.buf)); p.err == nil {
		p.buf = append(make([]byte, 0, capacity), p.buf...)
	}
	return p.err == nil
}

func (p *printer) write(text string) {
	if p.reserve(len(text)) {
		p.buf = append(p.buf, text...)
	}
}

func (p *printer) indent(level int) {
	const spaces = "                                                                "
	if width := level * indentWidth; p.spend(lineCost+level) && p.reserve(width) {
		for ; width > 0; width -= len(spaces) {
			p.buf = append(p.buf, spaces[:min(width, len(spaces))]...)
		}
	}
}

func (p *printer) tree(top *value.Node) {
	for n, level := top, 0; p.err == nil; {
		if p.Comments && p.references == 0 && n.Name() == commentName && n.Value().IsString() && n.Len() == 0 {
			p.comment(n.Value().Str(), level)
		} else {
			p.indent(level)
			p.name(n)
			p.value(n.Value().OrNil())
			p.write(p.LineEnd)
		}
		if n.First() != nil {
			n, level = n.First(), level+1
			continue
		}
		for n != top && n.Next() == nil {
			n, level = n.Parent(), level-1
		}
		if n == top {
			return
		}
		n = n.Next()
	}
}

// survey returns the marks in text, and whether it has a CRLF.
func (p *printer) survey(text string) (found marks, crlf bool) {
	for from := 0; from < len(text) && p.spend(min(len(text)-from, piece)); from += piece {
		part := text[from:min(from+piece+1, len(text))]
		for i := range len(part) {
			found |= markOf[part[i]]
		}
		crlf = crlf || found&lineEnd == lineEnd && strings.Contains(part, "\r\n")
	}
	return found, crlf
}

func (p *printer) name(n *value.Node) {
	name := n.Name()
	switch found, _ := p.survey(name); {
	case found&lineFeed != 0:
		p.verbatim(name)
	case found&(doubleQuote|colon|carriageReturn) != 0, strings.HasSuffix(name, " "), startsOtherwise(name):
		p.quote(name, doubleQuote|backslash|carriageReturn)
	case name == "" && n.Value().OrNil().IsNil():
		p.write(`""`)
	default:
		p.write(name)
	}
}

// startsOtherwise reports whether the reader would take the start of a bare name for something else.
func startsOtherwise(name string) bool {
	return name != "" && (name[0] == ' ' || markOf[name[0]]&(tab|singleQuote) != 0 ||
		strings.HasPrefix(name, "//") || strings.HasPrefix(name, "/*") || strings.HasPrefix(name, byteOrderMark))
}

func (p *printer) value(v value.Value) {
	kind := v.Kind()
	if kind == value.KindNil {
		return
	}
	p.write(":")
	if kind == value.KindString || kind == value.KindSymbol || kind == value.KindRegex {
		p.text(v.Str())
		return
	}
	p.write(kind.String())
	p.write(":")
	switch {
	case p.err != nil:
	case kind == value.KindNode:
		p.reference(v.Node())
	case kind > value.KindNode:
		p.err = fmt.Errorf("cannot print %s as Hyperlambda", value.Describe(v))
	case value.IsNumber(v) || kind == value.KindBool || kind == value.KindTime:
		if p.spend(scalarCost) && p.reserve(scalarSize) {
			p.buf = value.AppendFormat(p.buf, v)
		}
	default:
		size := 2 * len(v.Str())
		if path := v.Path(); path != nil {
			size = path.Size()
		}
		if p.err = p.meter.Alloc(scalarSize + size); p.spend(3 * scalarCost) {
			p.text(value.Format(v))
		}
	}
}

func (p *printer) text(text string) {
	switch found, crlf := p.survey(text); {
	case crlf:
		p.verbatim(text)
	case found != 0 || len(strings.TrimSpace(text)) != len(text):
		p.quote(text, lineEnd|tab|backslash|doubleQuote)
	default:
		p.write(text)
	}
}

var escapeOf = [...]byte{'\n': 'n', '\r': 'r', '\t': 't', '\\': '\\', '"': '"'}

func (p *printer) quote(text string, escaped marks) {
	p.write(`"`)
	for text != "" && p.spend(2*min(len(text), piece)) && p.reserve(2*min(len(text), piece)) {
		part := text[:min(len(text), piece)]
		for _, c := range []byte(part) {
			if markOf[c]&escaped != 0 {
				p.buf, c = append(p.buf, '\\'), escapeOf[c]
			}
			p.buf = append(p.buf, c)
		}
		text = text[len(part):]
	}
	p.write(`"`)
}

func (p *printer) verbatim(text string) {
	p.write(`@"`)
	start := len(p.buf)
	p.write(text)
	p.closeVerbatim(start)
}

func (p *printer) reference(target *value.Node) {
	if target.Len() == 0 {
		p.write(`""`)
		return
	}
	if p.references == maxReferenceNesting {
		p.err = errReferenceNesting
		return
	}
	p.write(`@"`)
	start := len(p.buf)
	p.references++
	for child := target.First(); child != nil && p.err == nil; child = child.Next() {
		p.tree(child)
	}
	p.references--
	p.closeVerbatim(start)
}

// closeVerbatim doubles the quotes that were written from start on, and closes the string.
func (p *printer) closeVerbatim(start int) {
	from := len(p.buf)
	if !p.spend((from - start) / 8) {
		return
	}
	quotes := bytes.Count(p.buf[start:], []byte{'"'})
	if !p.reserve(quotes) {
		return
	}
	p.buf = p.buf[:from+quotes]
	for quotes > 0 && p.spend(min(from-start, piece)) {
		for _, c := range slices.Backward(p.buf[max(start, from-piece):from]) {
			from--
			if p.buf[from+quotes] = c; c == '"' {
				quotes--
				p.buf[from+quotes] = c
			}
		}
	}
	p.write(`"`)
}

func (p *printer) comment(text string, level int) {
	line := func(mark, text string) {
		p.indent(level)
		p.write(mark)
		p.write(text)
		p.write(p.LineEnd)
	}
	p.write(p.LineEnd)
	// Text with */ in it could end a block early, and turn the rest of itself into code.
	found, _ := p.survey(text)
	block, mark := found&lineEnd != 0, "// "
	for part := range lines(text) {
		if block = block && p.spend(lineCost) && !closesComment(part); !block {
			break
		}
	}
	if block {
		line("/*", "")
		mark = " * "
	}
	for part := range lines(text) {
		if line(mark, part); p.err != nil {
			return
		}
	}
	if block {
		line(" */", "")
	}
}
