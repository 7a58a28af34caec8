package jsondata

import (
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Options say how AppendNodes writes.
type Options struct {
	// Indent puts each member or item on a line of its own.
	Indent bool
	// Resolve follows expressions from where they stand. Otherwise they are written as strings.
	Resolve bool
}

// AppendNodes appends the JSON that lambda2json gives for a selection, such as value.ChildrenOf(n).
func AppendNodes(m *value.Meter, buf []byte, selection value.Value, options Options) ([]byte, error) {
	w := writer{Options: options, meter: m, buf: buf}
	err := w.nodes(selection, shapeOf(selection))
	return w.buf, err
}

// shapeOf returns the shape of the node whose children are selected, if they are all of one node's.
func shapeOf(selection value.Value) value.Shape {
	if selection.Kind() != value.KindChildren {
		return value.ShapeNone
	}
	for first := range selection.Nodes() {
		return first.Parent().Shape()
	}
	var empty value.Node
	_ = empty.AppendCopies(nil, selection) // takes the shape, and has nothing to copy
	return empty.Shape()
}

// AppendResult appends the JSON of a program's result.
//
// In Hyperlambda that is a scalar, or a value.Match of the node that holds what was returned. In x-lang an association
// list with symbol keys is an object, in which the first entry of a name counts, and any other list or vector an array.
func AppendResult(m *value.Meter, buf []byte, language bytecode.Language, result value.Value) ([]byte, error) {
	w := writer{meter: m, buf: buf}
	var err error
	switch k := result.Kind(); {
	case language == bytecode.XLang:
		err = w.datum(result)
	case k == value.KindMatch:
		err = w.node(result.Match())
	case k == value.KindNode:
		err = w.node(result.Node())
	default:
		err = w.scalar(result)
	}
	return w.buf, err
}

type writer struct {
	Options
	meter *value.Meter
	buf   []byte
	depth int
}

func (w *writer) begin(bracket byte) error {
	if w.depth++; w.depth > bytecode.MaxNesting {
		return fmt.Errorf("cannot write JSON of data that contains itself, or passes the nesting limit of %d levels",
			bytecode.MaxNesting)
	}
	w.buf = append(w.buf, bracket)
	return w.meter.Alloc(2)
}

// next starts a member or an item.
func (w *writer) next() error {
	if !opens(w.buf[len(w.buf)-1]) {
		w.buf = append(w.buf, ',')
	}
	if err := w.meter.Spend(valueFuel); err != nil {
		return err
	}
	return w.newLine()
}

func (w *writer) newLine() error {
	if !w.Indent {
		return w.meter.Alloc(1)
	}
	if err := w.meter.Alloc(3 + 2*w.depth); err != nil {
		return err
	}
	w.buf = append(w.buf, '\n')
	for range w.depth {
		w.buf = append(w.buf, "  "...)
	}
	return nil
}

func (w *writer) end(bracket byte) (err error) {
	if w.depth--; !opens(w.buf[len(w.buf)-1]) {
		err = w.newLine()
	}
	w.buf = append(w.buf, bracket)
	return err
}

func (w *writer) key(name string) error {
	if err := w.next(); err != nil {
		return err
	}
	err := w.text(name)
	if w.buf = append(w.buf, ':'); w.Indent {
		w.buf = append(w.buf, ' ')
	}
	return err
}

func (w *writer) node(n *value.Node) (err error) {
	v := n.Value()
	if n.Len() > 0 || v.IsNil() && n.Shape() != value.ShapeNone {
		return w.nodes(value.ChildrenOf(n), n.Shape())
	}
	if w.Resolve {
		if v, err = n.Resolve(w.meter); err != nil {
			return err
		}
	}
	if v.Kind() == value.KindChar {
		return unwritable(v)
	}
	return w.scalar(v)
}

func (w *writer) nodes(selection value.Value, shape value.Shape) error {
	if err := w.meter.Spend(selection.Count()); err != nil {
		return err
	}
	if isObject(selection, shape) {
		return w.members(selection)
	}
	if err := w.begin('['); err != nil {
		return err
	}
	for n := range selection.Nodes() {
		if err := w.next(); err != nil {
			return err
		}
		if err := w.node(n); err != nil {
			return err
		}
	}
	return w.end(']')
}

// isObject reports whether nodes are members rather than items. The shape decides where their names do not.
func isObject(selection value.Value, shape value.Shape) bool {
	var empty, dots int
	for n := range selection.Nodes() {
		switch n.Name() {
		case "":
			empty++
		case ".":
			dots++
		default:
			return true
		}
	}
	if empty+dots == 0 {
		return shape != value.ShapeArray
	}
	return shape == value.ShapeObject && empty <= 1 && dots <= 1
}

func (w *writer) members(selection value.Value) error {
	if err := w.begin('{'); err != nil {
		return err
	}
	var seen index[struct{}]
	for n := range selection.Nodes() {
		if _, repeated := seen.find(n.Name()); repeated {
			return fmt.Errorf("cannot write JSON of an object that has the name %s twice", value.Excerpt(n.Name()))
		}
		if err := seen.add(w.meter, n.Name(), struct{}{}); err != nil {
			return err
		}
		if err := w.key(n.Name()); err != nil {
			return err
		}
		if err := w.node(n); err != nil {
			return err
		}
	}
	return w.end('}')
}

func (w *writer) datum(v value.Value) error {
	if vector := v.Vector(); vector != nil {
		return w.array(vector.Items, value.Nil)
	}
	if v.Pair() == nil {
		return w.scalar(v)
	}
	for rest := v; !rest.IsNil(); rest = rest.Pair().Rest {
		if err := w.meter.Spend(1); err != nil {
			return err
		}
		if cell := rest.Pair(); cell == nil || cell.First.Pair() == nil || !cell.First.Pair().First.IsSymbol() {
			return w.array(nil, v)
		}
	}
	return w.associations(v)
}

// array writes a vector's items or a list's.
func (w *writer) array(items []value.Value, list value.Value) error {
	err := w.begin('[')
	for err == nil && (len(items) > 0 || !list.IsNil()) {
		var item value.Value
		if len(items) > 0 {
			item, items = items[0], items[1:]
		} else if cell := list.Pair(); cell != nil {
			item, list = cell.First, cell.Rest
		} else {
			return fmt.Errorf("cannot write JSON of a dotted list, which ends in %s", value.Describe(list))
		}
		if err = w.next(); err == nil {
			err = w.datum(item)
		}
	}
	if err != nil {
		return err
	}
	return w.end(']')
}

func (w *writer) associations(list value.Value) error {
	if err := w.begin('{'); err != nil {
		return err
	}
	var seen index[struct{}]
	for cell := list.Pair(); cell != nil; cell = cell.Rest.Pair() {
		entry := cell.First.Pair()
		name := entry.First.Str()
		if _, shadowed := seen.find(name); shadowed {
			if err := w.meter.Spend(valueFuel + len(name)); err != nil {
				return err
			}
			continue
		}
		if err := seen.add(w.meter, name, struct{}{}); err != nil {
			return err
		}
		if err := w.key(name); err != nil {
			return err
		}
		if err := w.datum(entry.Rest); err != nil {
			return err
		}
	}
	return w.end('}')
}
