package formats

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// What package csv takes: fuel per byte and per cell, and memory per cell of the record that it is reading.
const csvByteCost, csvCellCost, csvCellSize = 2, 32, 96

// csvOptions are the arguments that reading and writing share.
type csvOptions struct {
	null string
	// formulas is whether text that a spreadsheet would run is left as it is. Otherwise writing puts an apostrophe
	// before it, and reading takes that away.
	formulas bool
}

func csvOptionsOf(m *value.Meter, holder value.Value) (options csvOptions, err error) {
	options.null = "[NULL]"
	if n := option(holder, "formulas"); n != nil {
		options.formulas = value.Truth(n.Value())
	}
	if n := option(holder, "null-value"); n != nil && !n.Value().IsNil() {
		options.null, err = text.Of(m, n.Value())
	}
	return options, err
}

// guards reports whether a cell with this text needs an apostrophe. A signed number is no formula.
func (o csvOptions) guards(s string) bool {
	s = strings.TrimLeft(s, "'")
	if o.formulas || s == "" {
		return false
	} else if s[0] == '+' || s[0] == '-' {
		return strings.Trim(s[1:], "0123456789.") != ""
	}
	return strings.IndexByte("=@\t\r", s[0]) >= 0
}

func csvToLambda(t *vm.Thread, args []value.Value) (value.Value, error) {
	m := &t.Meter
	content, err := text.Required(m, args[0], "the CSV text")
	if err != nil {
		return value.Nil, err
	}
	r := csvReader{meter: m}
	if r.csvOptions, err = csvOptionsOf(m, args[1]); err != nil {
		return value.Nil, err
	}
	if err := r.open(content); err != nil {
		return value.Nil, err
	}
	root := value.NewNode("", value.Nil)
	root.SetShape(value.ShapeArray)
	for err = r.header(option(args[1], "types")); err == nil; {
		err = r.record(root)
	}
	if !errors.Is(err, io.EOF) {
		return value.Nil, err
	}
	return value.Match(root), m.Alloc(value.NodeSize)
}

type csvReader struct {
	csvOptions
	meter   *value.Meter
	input   source
	records *csv.Reader
	// size is the memory that the record being read may need, and paid the most that any has.
	size, paid int
	names      []string
	kinds      []value.Kind
}

func (r *csvReader) open(content string) error {
	lineFeed, err := text.Index(r.meter, content, "\n")
	if err == nil && lineFeed < 0 { // some spreadsheets end lines with CR alone
		content, err = text.Replace(r.meter, content, "\r", "\n")
	}
	r.input = source{rest: strings.TrimPrefix(content, "\uFEFF"), charge: r.charge}
	r.records = csv.NewReader(&r.input)
	r.records.FieldsPerRecord, r.records.ReuseRecord = -1, true
	return err
}

func (r *csvReader) charge(piece string) error {
	cells := countOf(piece, ",\n")
	r.size += 4*len(piece) + csvCellSize*cells
	owed := max(r.size-r.paid, 0)
	r.paid += owed
	return cmp.Or(r.meter.Spend(csvByteCost*len(piece)+csvCellCost*cells), r.meter.Alloc(owed))
}

func (r *csvReader) next() ([]string, error) {
	r.size = 0
	cells, err := r.records.Read()
	return cells, cmp.Or(r.input.err, err)
}

// cell returns the text of a cell, apart from the rest of its record.
func (r *csvReader) cell(s string) (string, error) {
	if strings.HasPrefix(s, "'") && r.guards(s) {
		s = s[1:]
	}
	return strings.Clone(s), r.meter.Alloc(len(s))
}

func (r *csvReader) header(types *value.Node) error {
	declared := map[string]value.Kind{}
	for column := range value.ChildrenOf(types).Nodes() {
		if column.Value().IsNil() {
			continue
		}
		kind, known := value.KindNamed(column.Value().Str())
		if !known || kind == value.KindPath || kind == value.KindNode {
			return fmt.Errorf("%s is not a type for the column %s",
				value.Describe(column.Value()), value.Excerpt(column.Name()))
		}
		if err := r.meter.Spend(csvCellCost + len(column.Name())); err != nil {
			return err
		}
		declared[column.Name()] = kind
	}
	cells, err := r.next()
	for i := 0; i < len(cells) && err == nil; i++ {
		var name string
		name, err = r.cell(cells[i])
		r.names, r.kinds = append(r.names, name), append(r.kinds, cmp.Or(declared[name], value.KindString))
	}
	return err
}

func (r *csvReader) record(root *value.Node) error {
	cells, err := r.next()
	if err != nil {
		return err
	}
	if len(cells) < len(r.names) {
		line, _ := r.records.FieldPos(0)
		return fmt.Errorf("the record on line %d has %d of the header's %d cells", line, len(cells), len(r.names))
	}
	if err := r.meter.Alloc((1 + len(r.names)) * value.NodeSize); err != nil {
		return err
	}
	slab := value.NewSlab(1 + len(r.names))
	record := slab.Node(root, ".", value.Nil)
	for i, name := range r.names {
		v := value.Nil
		if cells[i] != r.null {
			s, err := r.cell(cells[i])
			if err != nil {
				return err
			}
			if v, err = value.Parse(r.kinds[i], s); err != nil {
				line, _ := r.records.FieldPos(i)
				return fmt.Errorf("line %d, column %s: %w", line, value.Excerpt(name), err)
			}
		}
		slab.Node(record, name, v)
	}
	return nil
}

func lambdaToCSV(t *vm.Thread, args []value.Value) (value.Value, error) {
	options, err := csvOptionsOf(&t.Meter, args[1])
	if err != nil {
		return value.Nil, err
	}
	w := csvWriter{Builder: text.Builder{Meter: &t.Meter}, csvOptions: options}
	for record := range args[0].Nodes() {
		if w.columns == nil {
			err = w.header(record)
		}
		if err = cmp.Or(err, w.record(record)); err != nil {
			return value.Nil, err
		}
	}
	written, err := w.Text()
	holder := cmp.Or(w.columns, value.NewNode("", value.Nil))
	holder.SetValue(value.String(written))
	return value.Match(holder), err
}

// csvWriter quotes every string, which package csv cannot be asked to.
type csvWriter struct {
	text.Builder
	csvOptions
	// columns has a child per column, with the name of its type.
	columns *value.Node
}

func (w *csvWriter) header(record *value.Node) error {
	w.columns = value.NewNode("", value.Nil)
	for cell := range record.Children() {
		if err := w.Meter.Alloc(value.NodeSize); err != nil {
			return err
		}
		w.columns.Add(cell.Name(), value.Nil)
		w.cell(cell, cell.Name(), w.guards(cell.Name()), cell.Name() == "")
	}
	w.Add("\r\n")
	return w.Err()
}

func (w *csvWriter) record(record *value.Node) error {
	column := w.columns.First()
	for cell := record.First(); cell != nil && w.Err() == nil; cell = cell.Next() {
		v, err := cell.Resolve(w.Meter)
		switch {
		case err != nil:
			return err
		case v.Kind() == value.KindNode:
			return fmt.Errorf("cannot write %s in the column %s", value.Describe(v), value.Excerpt(cell.Name()))
		case v.IsNil():
			w.cell(cell, w.null, false, w.null == "" && record.Len() == 1)
		case w.Spend(len(v.Str())):
			s := value.Format(v)
			w.cell(cell, s, v.IsString() && w.guards(s), v.IsString())
		}
		if column != nil {
			if column.Value().IsNil() && !v.IsNil() {
				column.SetValue(value.String(v.Kind().String()))
			}
			column = column.Next()
		}
	}
	w.Add("\r\n")
	w.Spend(csvCellCost)
	return w.Err()
}

func (w *csvWriter) cell(n *value.Node, s string, guarded, quoted bool) {
	if n.Prev() != nil {
		w.AddByte(',')
	}
	if !w.Spend(csvCellCost + len(s)) {
		return
	}
	if quoted = quoted || strings.ContainsAny(s, ",\"\r\n"); quoted {
		w.AddByte('"')
	}
	if guarded {
		w.AddByte('\'')
	}
	for i := strings.IndexByte(s, '"'); i >= 0 && w.Spend(8); i = strings.IndexByte(s, '"') {
		w.Add(s[:i+1])
		w.AddByte('"')
		s = s[i+1:]
	}
	if w.Add(s); quoted {
		w.AddByte('"')
	}
}
