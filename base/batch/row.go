package batch

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

var errEncoding = errors.New("the text is not UTF-8; save it in that encoding, which Excel calls CSV UTF-8")

// splitRow appends the cells of a row. It differs from encoding/csv in taking a quote inside a plain cell as text while
// it stays strict about quoted cells, and in needing no allocation.
func splitRow(cells []string, row string, delimiter byte, padded bool) ([]string, error) {
	for {
		start := 0
		for start < len(row) && row[start] == ' ' && delimiter != ' ' {
			start++
		}
		var cell string
		if start < len(row) && row[start] == '"' {
			if cell, row = cutQuoted(row[start+1:]); delimiter != ' ' {
				row = strings.TrimLeft(row, " ")
			}
			if row != "" && row[0] != delimiter {
				return cells, fmt.Errorf("cell %d has text after its closing quote; inside quotes, write a quote twice",
					len(cells)+1)
			}
		} else {
			end := start
			for end < len(row) && row[end] != delimiter {
				end++
			}
			if cell, row = row[:end], row[end:]; padded {
				cell = strings.TrimRight(cell[start:], " ")
			}
		}
		if cells = append(cells, cell); row == "" {
			return cells, nil
		}
		row = row[1:]
	}
}

// cutQuoted returns the content of a cell that starts after an opening quote, and what follows the closing one.
func cutQuoted(row string) (cell, rest string) {
	for end := 0; ; end += 2 {
		quote := strings.IndexByte(row[end:], '"')
		if quote < 0 {
			return row, ""
		}
		if end += quote; !strings.HasPrefix(row[end:], `""`) {
			return strings.ReplaceAll(strings.ReplaceAll(row[:end], `""`, `"`), "\r\n", "\n"), row[end+1:]
		}
	}
}

// rowDecoder turns the rows of tables into a program's arguments.
type rowDecoder struct {
	*plan
	table *table
	// cells are those of the last row. There are none if it was malformed.
	cells []string
	args  []value.Value
	// guesses has, for each of the script's fields, the narrowest type of its cells so far.
	guesses []value.Kind
}

func (d *rowDecoder) split(row string) (err error) {
	t := d.table
	switch d.cells, err = splitRow(d.cells[:0], row, t.delimiter, t.padded); {
	case !utf8.ValidString(row):
		err = errEncoding
	case err != nil:
	case len(d.cells) < t.least || len(d.cells) > len(t.names):
		err = fmt.Errorf("the row has %d cells, but the header has %d", len(d.cells), len(t.names))
	case len(t.names) > 1 && strings.TrimPrefix(row, byteOrderMark) == t.header:
		err = errors.New("the row repeats the header")
	default:
		for len(d.cells) < len(t.names) {
			d.cells = append(d.cells, "")
		}
		return nil
	}
	d.cells = d.cells[:0]
	return err
}

// arguments is jsondata.Decoder.Arguments for a row, which is an object with a member for each column.
func (d *rowDecoder) arguments(m *value.Meter, row string) ([]value.Value, error) {
	if err := d.split(row); err != nil {
		return nil, err
	}
	if err := m.Alloc(len(row)); err != nil {
		return nil, err
	}
	d.guessTypes()
	d.args = d.args[:0]
	for i, field := range d.input.Fields {
		v, err := d.field(i)
		if err != nil {
			return nil, err
		}
		if field.Nested && !d.input.Whole && d.language == bytecode.Hyperlambda && !v.IsAbsent() {
			v = value.Match(value.NewNode(field.Name, v))
		}
		d.args = append(d.args, v)
	}
	if !d.input.Whole {
		return d.args, nil
	}
	if err := m.AllocEach(int64(len(d.cells)), value.NodeSize); err != nil {
		return nil, err
	}
	return append(d.args[:0], d.whole(d.args)), nil
}

// whole returns the row as an object, given the values of the plan's fields.
func (d *rowDecoder) whole(fields []value.Value) value.Value {
	t := d.table
	values := make([]value.Value, len(d.cells))
	for i, cell := range d.cells {
		values[i] = value.String(cell)
	}
	for i, v := range fields {
		if column := t.columns[i]; column >= 0 {
			values[column] = v
		}
	}
	slab := value.NewSlab(len(values) + 1)
	var root *value.Node
	if d.language == bytecode.Hyperlambda {
		root = slab.Node(nil, ".arguments", value.Nil)
		root.SetShape(value.ShapeObject)
	}
	entries := values[:0]
	for i, v := range values {
		switch {
		case t.unnamed[i] && d.cells[i] == "":
		case root != nil:
			slab.Node(root, t.names[i], v)
		default:
			entries = append(entries, value.Cons(value.Symbol(t.names[i]), v))
		}
	}
	if root != nil {
		return value.Match(root)
	}
	return value.List(entries, value.Nil)
}

// field returns the value of one of the plan's names in the last row.
func (d *rowDecoder) field(i int) (value.Value, error) {
	column := d.table.columns[i]
	if column < 0 || len(d.cells) == 0 {
		return value.Absent(), nil
	}
	v, err := d.convert(d.cells[column], d.types[i])
	if err != nil {
		return value.String(d.cells[column]), fmt.Errorf("column %s: %w", value.Excerpt(d.names[i]), err)
	}
	return v, nil
}

func (d *rowDecoder) convert(cell string, kind value.Kind) (_ value.Value, err error) {
	if kind == value.KindNil || kind == value.KindString && cell != "" {
		return value.String(cell), nil
	}
	if cell = strings.TrimSpace(cell); cell == "" {
		return value.Nil, nil
	}
	if jsondata.IsNumeric(kind) {
		if cell, err = d.plainNumber(cell, kind); err != nil {
			return value.Nil, err
		}
	}
	return jsondata.Convert(value.String(cell), kind)
}

// plainNumber rewrites a number with a decimal point and no grouping. It never guesses what a mark means.
func (d *rowDecoder) plainNumber(cell string, kind value.Kind) (string, error) {
	if d.DecimalMark == 0 {
		// Semicolons are the sign of a place that writes a thousand as 1.000.
		if strings.Contains(cell, ",") || d.table.delimiter == ';' && len(cell) >= len("1.000") && isGrouped(cell, ".") {
			return "", fmt.Errorf("%s is ambiguous as a %s; pass --decimal-mark , if a comma marks decimals, "+
				"or --decimal-mark . if a point does", value.Excerpt(cell), kind)
		}
		return cell, nil
	}
	whole, fraction, hasFraction := strings.Cut(cell, string(d.DecimalMark))
	for _, mark := range [...]string{",", ".", " ", "\u00A0", "\u202F", "'", "’"} {
		if isGrouped(whole, mark) {
			whole = strings.ReplaceAll(whole, mark, "")
			break
		}
	}
	switch {
	case strings.ContainsAny(whole, ",.") || strings.ContainsAny(fraction, ",."):
		return "", fmt.Errorf("%s is not a valid %s with --decimal-mark %c", value.Excerpt(cell), kind, d.DecimalMark)
	case hasFraction:
		return whole + "." + fraction, nil
	}
	return whole, nil
}

// isGrouped reports whether text is an integer with that mark between its thousands.
func isGrouped(text, mark string) bool {
	group, rest, found := strings.Cut(strings.TrimLeft(text, "+-"), mark)
	if !found || len(group) > 3 || !isDigits(group) || group[0] == '0' {
		return false
	}
	for group := range strings.SplitSeq(rest, mark) {
		if len(group) != 3 || !isDigits(group) {
			return false
		}
	}
	return true
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
