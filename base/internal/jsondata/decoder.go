package jsondata

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Decoder turns records into the arguments of one program. It serves one goroutine, record after record.
type Decoder struct {
	reader
	input bytecode.Input
	types types
	// wanted gives the place in spans of each name that is looked for. The input's fields come first.
	wanted index[int]
	spans  []span
	// members are what skim remembers.
	members [64]member
	args    []value.Value
}

// span is where a value is in the record. It is zero if the record lacks it.
type span struct{ start, end int }

// NewDecoder returns a decoder for a program's input. Raw gives the extra fields as well as the program's.
func NewDecoder(language bytecode.Language, input bytecode.Input, extra ...string) *Decoder {
	d := &Decoder{reader: reader{language: language, share: true}, input: input, types: types{}}
	for _, field := range input.Fields {
		d.want(field.Name)
		if field.Type != value.KindNil {
			d.types[field.Name] = field.Type
		}
	}
	for _, name := range extra {
		if _, known := d.wanted.find(name); !known {
			d.want(name)
		}
	}
	return d
}

func (d *Decoder) want(name string) {
	_ = d.wanted.add(value.Unmetered(), name, len(d.spans))
	d.spans = append(d.spans, span{})
}

// Arguments checks the whole record, and converts what the program takes of it. A fault in the record is an *Error.
// The slice is good until the next call. Strings in it are parts of record, and keep it alive.
func (d *Decoder) Arguments(m *value.Meter, record string) ([]value.Value, error) {
	d.meter, d.args, d.items = m, d.args[:0], d.items[:0]
	if err := d.locate(record); err != nil {
		clear(d.spans)
		return nil, err
	}
	if d.input.Whole {
		v, err := d.structure(".arguments", record, value.KindNil, d.types)
		d.args = append(d.args, v)
		return d.args, err
	}
	for i := range d.input.Fields {
		v, err := d.field(&d.input.Fields[i], d.spans[i])
		if err != nil {
			return nil, inField(d.input.Fields[i].Name, err)
		}
		d.args = append(d.args, v)
	}
	return d.args, nil
}

// locate checks the record and finds the wanted members. Of a repeated one, the last counts.
func (d *Decoder) locate(record string) (err error) {
	clear(d.spans)
	if err := d.meter.Spend(len(record) * byteFuel); err != nil {
		return err
	}
	if d.text, d.at, d.escapes = record, 0, false; d.skim(record) {
		return nil
	}
	if d.cursor, err = open(record); err != nil || d.peek() != '{' {
		return err
	}
	for c := d.cursor; c.more(); {
		name := c.key()
		start := c.at
		c.skip()
		if i, found := d.wanted.find(name); found {
			d.spans[i] = span{start, c.at}
		}
	}
	return nil
}

func (d *Decoder) field(field *bytecode.Field, at span) (value.Value, error) {
	switch raw := d.text[at.start:at.end]; {
	case raw == "":
		return value.Absent(), nil
	case d.language == bytecode.Hyperlambda && field.Nested, d.language == bytecode.XLang && opens(raw[0]):
		d.at = at.start
		return d.structure(field.Name, raw, field.Type, nil)
	default:
		return d.scalarOf(raw, at.start, field.Type)
	}
}

// structure converts all of the value at the cursor.
func (d *Decoder) structure(name, raw string, declared value.Kind, members types) (value.Value, error) {
	if d.language == bytecode.XLang {
		return d.datum(declared, members)
	}
	root, err := d.tree(name, raw, declared, members)
	return value.Match(root), err
}

// Raw returns the JSON text of a field of the last record, or "" if it had none or was malformed.
func (d *Decoder) Raw(name string) string {
	i, found := d.wanted.find(name)
	if !found {
		return ""
	}
	return d.text[d.spans[i].start:d.spans[i].end]
}

// Names yields the names in a record, if it is a well-formed object.
func Names(record string) iter.Seq[string] {
	return func(yield func(string) bool) {
		c, err := open(record)
		if err != nil || c.peek() != '{' {
			return
		}
		for c.more() && yield(c.key()) {
			c.skip()
		}
	}
}

// AppendLine appends valid JSON as it was written, or without its blanks if it has several lines.
func AppendLine(buf []byte, text string) []byte {
	text = strings.TrimPrefix(text, byteOrderMark)
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') < 0 {
		return append(buf, text...)
	}
	line := bytes.NewBuffer(buf)
	_ = json.Compact(line, []byte(text))
	return line.Bytes()
}
