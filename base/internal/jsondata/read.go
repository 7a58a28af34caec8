package jsondata

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Fuel for a byte of JSON that is read, and for each value that is read or written.
const (
	byteFuel  = 1
	valueFuel = 24
)

// Nodes converts JSON to a Hyperlambda root of that name. A scalar is its value, and the content of an array or an
// object its children. Nothing in the tree shares memory with text.
func Nodes(m *value.Meter, name, text string) (*value.Node, error) {
	r := reader{meter: m}
	if err := r.open(text); err != nil {
		return nil, err
	}
	return r.tree(name, text, value.KindNil, nil)
}

// Value converts JSON to an x-lang value: an object is an association list with symbol keys, an array is a list, and
// null is nil. Nothing in the value shares memory with text.
func Value(m *value.Meter, text string) (value.Value, error) {
	r := reader{meter: m, language: bytecode.XLang}
	if err := r.open(text); err != nil {
		return value.Nil, err
	}
	return r.datum(value.KindNil, nil)
}

// reader converts the values at a cursor.
type reader struct {
	cursor
	meter    *value.Meter
	language bytecode.Language
	// share is whether strings may be parts of the text.
	share bool
	slab  value.Slab
	// items is a stack, with the content of the lists that are being read.
	items []value.Value
}

// types are the declared types of an object's members.
type types map[string]value.Kind

func (r *reader) open(text string) (err error) {
	if err = r.meter.Spend(len(text) * byteFuel); err == nil {
		r.cursor, err = open(text)
	}
	return err
}

// own returns a string that the run may keep.
func (r *reader) own(s string) (string, error) {
	if err := r.meter.Alloc(len(s)); err != nil || r.share {
		return s, err
	}
	return strings.Clone(s), nil
}

// scalar converts the value at the cursor, which gives null if it is an array or an object.
func (r *reader) scalar(declared value.Kind) (value.Value, error) {
	start := r.at
	return r.scalarOf(r.skip(), start, declared)
}

func (r *reader) scalarOf(raw string, start int, declared value.Kind) (v value.Value, err error) {
	switch raw[0] {
	case 'n':
	case 't', 'f':
		v, err = Convert(value.Bool(raw[0] == 't'), declared)
	case '"':
		var text string
		if text, err = r.own(r.unquote(raw)); err != nil {
			return value.Nil, err
		}
		v, err = Convert(value.String(text), declared)
	case '[', '{':
		if declared != value.KindNil {
			err = fmt.Errorf("an array or object is not a valid %s", declared)
		}
	default:
		v, err = number(raw, declared, r.language)
	}
	if err != nil {
		return value.Nil, errorAt(r.text, start, err.Error())
	}
	return v, nil
}

// inField adds a field's name to a fault in its value.
func inField(name string, err error) error {
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Message = "field " + value.Excerpt(name) + ": " + fault.Message
	}
	return err
}

// tree converts the value at the cursor, whose text is raw, to a root.
func (r *reader) tree(name, raw string, declared value.Kind, members types) (*value.Node, error) {
	r.slab = value.NewSlab(mostValues(raw))
	root, err := r.node(nil, name)
	if err == nil {
		err = r.fill(root, declared, members)
	}
	return root, err
}

func (r *reader) node(parent *value.Node, name string) (*value.Node, error) {
	if err := r.meter.Alloc(value.NodeSize); err != nil {
		return nil, err
	}
	return r.slab.Node(parent, name, value.Nil), nil
}

// fill gives a bare node the value at the cursor.
func (r *reader) fill(n *value.Node, declared value.Kind, members types) error {
	if err := r.meter.Spend(valueFuel); err != nil {
		return err
	}
	switch {
	case declared != value.KindNil || !opens(r.peek()):
		v, err := r.scalar(declared)
		n.SetValue(v)
		return err
	case r.peek() == '{':
		return r.fillObject(n, members)
	}
	n.SetShape(value.ShapeArray)
	for r.more() {
		item, err := r.node(n, ".")
		if err == nil {
			err = r.fill(item, value.KindNil, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) fillObject(n *value.Node, members types) error {
	n.SetShape(value.ShapeObject)
	var seen index[*value.Node]
	for r.more() {
		name, err := r.own(r.key())
		if err != nil {
			return err
		}
		member, repeated := seen.find(name)
		if repeated {
			member.Become(value.NewNode("", value.Nil))
		} else if member, err = r.node(n, name); err == nil {
			err = seen.add(r.meter, name, member)
		}
		if err != nil {
			return err
		}
		if err := r.fill(member, members[name], nil); err != nil {
			return members.blame(name, err)
		}
	}
	return nil
}

// blame names the member at fault, if it is one of the input's own fields.
func (t types) blame(name string, err error) error {
	if t == nil {
		return err
	}
	return inField(name, err)
}

// datum converts the value at the cursor for x-lang.
func (r *reader) datum(declared value.Kind, members types) (value.Value, error) {
	if err := r.meter.Spend(valueFuel); err != nil {
		return value.Nil, err
	}
	switch {
	case declared != value.KindNil || !opens(r.peek()):
		return r.scalar(declared)
	case r.peek() == '{':
		return r.associations(members)
	}
	mark := len(r.items)
	for r.more() {
		item, err := r.datum(value.KindNil, nil)
		if err == nil {
			err = r.meter.Alloc(value.PairSize + value.ValueSize)
		}
		if err != nil {
			return value.Nil, err
		}
		r.items = append(r.items, item)
	}
	defer r.drop(mark)
	return value.List(r.items[mark:], value.Nil), nil
}

func (r *reader) associations(members types) (value.Value, error) {
	mark := len(r.items)
	var seen index[int]
	for r.more() {
		name, err := r.own(r.key())
		if err == nil {
			err = r.meter.Alloc(2 * (value.PairSize + value.ValueSize))
		}
		if err != nil {
			return value.Nil, err
		}
		v, err := r.datum(members[name], nil)
		if err != nil {
			return value.Nil, members.blame(name, err)
		}
		if i, repeated := seen.find(name); repeated {
			r.items[i+1] = v
			continue
		}
		if err := seen.add(r.meter, name, len(r.items)); err != nil {
			return value.Nil, err
		}
		r.items = append(r.items, value.Symbol(name), v)
	}
	defer r.drop(mark)
	return value.Record(r.items[mark:]), nil
}

// drop takes the items since mark off the stack.
func (r *reader) drop(mark int) { r.items = slices.Delete(r.items, mark, len(r.items)) }
