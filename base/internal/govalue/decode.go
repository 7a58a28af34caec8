package govalue

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// What the meter is charged for Go's own memory: an interface with its content, an empty map, and an entry in one.
const (
	itemSize  = 40
	mapSize   = 336
	entrySize = 80
)

// Decode stores a script's value in target, which must be settable.
func Decode(m *value.Meter, language bytecode.Language, v value.Value, target reflect.Value) error {
	d := decoder{meter: m, language: language}
	return d.decode(v, target)
}

type decoder struct {
	meter    *value.Meter
	language bytecode.Language
	depth    int
}

// unwrap returns what a node stands for, or the data of an instance of a custom type. It follows node references,
// which are how Hyperlambda passes structures.
func unwrap(v value.Value) (value.Value, error) {
	for range bytecode.MaxNesting {
		if instance, ok := value.As[*object.Instance](v); ok {
			v = instance.Data
			continue
		}
		n := cmp.Or(v.Match(), v.Node())
		if n == nil {
			return v.OrNil(), nil
		}
		if v = content(n); v.Match() == n {
			return v, nil
		}
	}
	return value.Nil, tooDeep()
}

// shapeOf says whether an unwrapped value is an object, an array or neither, by the rules for writing JSON.
func (d *decoder) shapeOf(v value.Value) (value.Shape, error) {
	if n := v.Match(); n != nil {
		return shapeOfNode(n), d.meter.Spend(n.Len())
	}
	if v.Vector() != nil {
		return value.ShapeArray, nil
	}
	if v.Pair() == nil {
		return value.ShapeNone, nil
	}
	for ; !v.IsNil(); v = v.Pair().Rest {
		if cell := v.Pair(); cell == nil || cell.First.Pair() == nil || !cell.First.Pair().First.IsSymbol() {
			return value.ShapeArray, nil
		}
		if err := d.meter.Spend(1); err != nil {
			return value.ShapeNone, err
		}
	}
	return value.ShapeObject, nil
}

func shapeOfNode(n *value.Node) value.Shape {
	for child := range n.Children() {
		if child.Name() != "" && child.Name() != "." {
			return value.ShapeObject
		}
	}
	// An object's only names can be "" and ".", once each.
	if n.Shape() == value.ShapeObject && (n.Len() < 2 || n.Len() == 2 && n.First().Name() != n.Last().Name()) {
		return value.ShapeObject
	}
	return value.ShapeArray
}

// each visits the members or items of an unwrapped value, charging size for each.
func (d *decoder) each(v value.Value, shape value.Shape, size int, visit func(string, value.Value) error) error {
	if d.depth++; d.depth > bytecode.MaxNesting {
		return tooDeep()
	}
	defer func() { d.depth-- }()
	var child *value.Node
	var items []value.Value
	if n := v.Match(); n != nil {
		child, v = n.First(), value.Nil
	} else if vector := v.Vector(); vector != nil {
		items, v = vector.Items, value.Nil
	}
	for i := 0; child != nil || len(items) > 0 || !v.IsNil(); i++ {
		var name string
		var item value.Value
		switch cell := v.Pair(); {
		case child != nil:
			name, item, child = child.Name(), value.Match(child), child.Next()
		case len(items) > 0:
			item, items = items[0], items[1:]
		case cell == nil:
			return fault("cannot convert a dotted list, which ends in %s", value.Describe(v))
		case shape == value.ShapeObject:
			name, item, v = cell.First.Pair().First.Str(), cell.First.Pair().Rest, cell.Rest
		default:
			item, v = cell.First, cell.Rest
		}
		err := cmp.Or(d.meter.Spend(itemFuel), d.meter.Scan(len(name)), d.meter.Alloc(size))
		if err == nil {
			err = visit(name, item)
		}
		if err != nil && shape == value.ShapeObject {
			return inMember(name, err)
		} else if err != nil {
			return inItem(i, err)
		}
	}
	return nil
}

// repeated is the outcome of a name that an object has already had. In an association list the first entry counts.
func (d *decoder) repeated() error {
	if d.language == bytecode.XLang {
		return nil
	}
	return fault("the object has this name twice")
}

// natural converts a script's value to the Go type that suits it best. Integers give int64, floats float64, decimals
// json.Number, objects map[string]any and arrays []any.
func (d *decoder) natural(v value.Value) (any, error) {
	v, err := unwrap(v)
	if err != nil {
		return nil, err
	}
	switch shape, err := d.shapeOf(v); {
	case err != nil:
		return nil, err
	case shape == value.ShapeArray:
		items := []any{}
		err := d.each(v, shape, itemSize, func(_ string, item value.Value) error {
			x, err := d.natural(item)
			items = append(items, x)
			return err
		})
		return items, err
	case shape == value.ShapeObject:
		if err := d.meter.Alloc(mapSize); err != nil {
			return nil, err
		}
		members := map[string]any{}
		return members, d.each(v, shape, entrySize, func(name string, item value.Value) (err error) {
			if _, seen := members[name]; seen {
				return d.repeated()
			}
			members[name], err = d.natural(item)
			return err
		})
	}
	return d.naturalScalar(v)
}

func (d *decoder) decode(v value.Value, target reflect.Value) error {
	t := target.Type()
	switch t {
	case valueType:
		target.Set(reflect.ValueOf(v))
		return nil
	case rawType:
		text, err := jsondata.AppendResult(d.meter, nil, d.language, v)
		target.Set(reflect.ValueOf(json.RawMessage(text)))
		return err
	}
	v, err := unwrap(v)
	switch kind := t.Kind(); {
	case err != nil:
		return err
	case v.IsNil() && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Map || kind == reflect.Slice):
		target.SetZero()
		return nil
	case kind == reflect.Pointer:
		return d.pointee(v, target)
	case kind == reflect.Interface && t.NumMethod() == 0:
		x, err := d.natural(v)
		if err == nil {
			target.Set(reflect.ValueOf(x))
		}
		return err
	case IsScalar(t) && (kind != reflect.Slice || v.Kind() <= value.KindGUID):
		return d.scalar(v, target)
	}
	shape, err := d.shapeOf(v)
	// Nil is x-lang's empty object, and a node without children may be of either shape.
	empty := v.IsNil() && d.language == bytecode.XLang || v.Match() != nil && v.Match().Len() == 0
	switch kind := t.Kind(); {
	case err != nil:
		return err
	case kind == reflect.Struct && (shape == value.ShapeObject || empty):
		return d.structure(v, target)
	case kind == reflect.Map && (shape == value.ShapeObject || empty):
		return d.mapping(v, target)
	case (kind == reflect.Slice || kind == reflect.Array) && (shape != value.ShapeNone || empty):
		return d.sequence(v, target)
	}
	return mismatch(v, t)
}

func (d *decoder) pointee(v value.Value, target reflect.Value) error {
	if d.depth++; d.depth > 2*bytecode.MaxNesting {
		return tooDeep()
	}
	defer func() { d.depth-- }()
	if target.IsNil() {
		if err := d.meter.Alloc(int(target.Type().Elem().Size())); err != nil {
			return err
		}
		target.Set(reflect.New(target.Type().Elem()))
	}
	return d.decode(v, target.Elem())
}

// structure fills fields as encoding/json does: case does not matter, and other names are ignored. Null is the zero value.
func (d *decoder) structure(v value.Value, target reflect.Value) error {
	fields := fieldsOf(target.Type())
	seen := make([]bool, len(fields))
	return d.each(v, value.ShapeObject, 0, func(name string, item value.Value) error {
		at := -1
		for i := range fields {
			if fields[i].name == name || at < 0 && strings.EqualFold(fields[i].name, name) {
				at = i
			}
		}
		if err := d.meter.Spend(len(fields)); err != nil || at < 0 {
			return err
		}
		if seen[at] {
			return d.repeated()
		}
		seen[at] = true
		slot, err := d.reach(target, fields[at].index)
		if err != nil {
			return err
		}
		if inner, err := unwrap(item); err == nil && inner.IsNil() {
			slot.SetZero()
			return nil
		}
		return d.decode(item, slot)
	})
}

// reach returns a field, and makes the embedded structs on the way to it.
func (d *decoder) reach(x reflect.Value, index []int) (reflect.Value, error) {
	for _, i := range index {
		if x.Kind() == reflect.Pointer && x.IsNil() {
			if !x.CanSet() {
				return x, fault("cannot fill the embedded %s, which is nil and unexported", x.Type())
			}
			if err := d.meter.Alloc(int(x.Type().Elem().Size())); err != nil {
				return x, err
			}
			x.Set(reflect.New(x.Type().Elem()))
		}
		x = reflect.Indirect(x).Field(i)
	}
	return x, nil
}

func (d *decoder) mapping(v value.Value, target reflect.Value) error {
	t := target.Type()
	if err := d.meter.Alloc(mapSize); err != nil {
		return err
	}
	target.Set(reflect.MakeMap(t))
	return d.each(v, value.ShapeObject, entrySize+2*int(t.Elem().Size()), func(name string, item value.Value) error {
		key, element := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if !setKey(key, name) {
			return fault("the name is no key of a %s", t)
		}
		if target.MapIndex(key).IsValid() {
			return d.repeated()
		}
		err := d.decode(item, element)
		target.SetMapIndex(key, element)
		return err
	})
}

func setKey(key reflect.Value, name string) bool {
	switch {
	case key.Kind() == reflect.String:
		key.SetString(name)
		return true
	case key.CanInt():
		n, err := strconv.ParseInt(name, 10, key.Type().Bits())
		key.SetInt(n)
		return err == nil
	case key.CanUint():
		n, err := strconv.ParseUint(name, 10, key.Type().Bits())
		key.SetUint(n)
		return err == nil
	}
	return false
}

func (d *decoder) sequence(v value.Value, target reflect.Value) error {
	t, count := target.Type(), 0
	if t.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(t, 0, 0))
	}
	err := d.each(v, value.ShapeArray, 2*int(t.Elem().Size()), func(_ string, item value.Value) error {
		if count++; t.Kind() == reflect.Slice {
			target.Grow(1)
			target.SetLen(count)
		} else if count > t.Len() {
			return nil
		}
		return d.decode(item, target.Index(count-1))
	})
	if err == nil && count != target.Len() {
		return fault("expected %d items but got %d", target.Len(), count)
	}
	return err
}
