// Package govalue converts between Go data and the values of scripts.
//
// Go data reaches a script as its JSON would: integers are longs, floats are doubles, structs and maps are objects,
// and slices are arrays. In Hyperlambda an object or array is a value.Match of a node; in x-lang it is an association
// list or a list. No method of the data is ever called. All work is charged to a meter, and nesting stops at
// bytecode.MaxNesting, so cyclic and endlessly shared data end cleanly.
package govalue

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// The Go types with a meaning of their own.
var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	numberType   = reflect.TypeFor[json.Number]()
	rawType      = reflect.TypeFor[json.RawMessage]()
	valueType    = reflect.TypeFor[value.Value]()
)

const (
	// itemFuel is the cost of converting one member or item, beyond its memory.
	itemFuel = 8
	// tick is the unit of Hyperlambda's dates and times.
	tick = time.Second / time.Duration(value.TicksPerSecond)
)

// Encode converts Go data. A Hyperlambda node that it gives is a new root without a name.
func Encode(m *value.Meter, language bytecode.Language, x any) (value.Value, error) {
	if v, ok := Plain(x); ok {
		return v, nil
	}
	return EncodeValue(m, language, reflect.ValueOf(x))
}

// EncodeValue is Encode for a reflect.Value.
func EncodeValue(m *value.Meter, language bytecode.Language, x reflect.Value) (value.Value, error) {
	e := encoder{meter: m, language: language}
	return e.encode(x, value.KindNil)
}

// Plain converts the commonest scalars, which are alike in both languages.
func Plain(x any) (v value.Value, ok bool) {
	switch x := x.(type) {
	case string:
		return value.String(x), len(x) <= value.MaxLength
	case int:
		return value.Long(int64(x)), true
	case float64:
		return value.Double(x), true
	case bool:
		return value.Bool(x), true
	case int64:
		return value.Long(x), true
	}
	return value.Nil, x == nil
}

// IsScalar reports whether every value of a Go type converts to a value without nodes.
func IsScalar(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t.Kind() {
	case reflect.Struct:
		return t == timeType
	case reflect.Slice:
		return t != rawType && t.Elem().Kind() == reflect.Uint8
	case reflect.Map, reflect.Array, reflect.Interface, reflect.Pointer:
		return false
	}
	return true
}

type encoder struct {
	meter    *value.Meter
	language bytecode.Language
	depth    int
	// declared are the types of the top-level fields.
	declared map[string]value.Kind
	// shallow makes every object and array null.
	shallow bool
	// items is a stack, with the content of the lists that are being made.
	items []value.Value
}

// concrete follows pointers and interfaces. It gives the zero Value for nil.
func concrete(x reflect.Value) (reflect.Value, error) {
	for steps := 0; x.Kind() == reflect.Pointer || x.Kind() == reflect.Interface; steps++ {
		if x = x.Elem(); steps == bytecode.MaxNesting {
			return x, tooDeep()
		}
	}
	return x, nil
}

// encode converts x, and gives it its declared type if it has one.
func (e *encoder) encode(x reflect.Value, declared value.Kind) (value.Value, error) {
	x, err := concrete(x)
	if err != nil {
		return value.Nil, err
	}
	if declared == value.KindNil {
		return e.natural(x)
	}
	if x.Kind() == reflect.String && declared != value.KindString {
		if err := e.meter.Spend(x.Len()); err != nil {
			return value.Nil, err
		}
	}
	if declared == value.KindDecimal && x.Kind() == reflect.String && x.Type() == numberType {
		return asFault(value.ParseDecimal(x.String()))
	}
	v, err := e.natural(x)
	if err != nil {
		return value.Nil, err
	}
	return declare(v, declared)
}

// declare converts a value to its declared type. A decimal has the digits that a double prints as.
func declare(v value.Value, declared value.Kind) (value.Value, error) {
	switch {
	case v.Match() != nil || v.Pair() != nil:
		return value.Nil, fault("an array or object is not a valid %s", declared)
	case declared == value.KindDecimal && v.IsDouble():
		return asFault(value.ParseDecimal(strconv.FormatFloat(v.Float64(), 'g', -1, 64)))
	}
	return asFault(jsondata.Convert(v, declared))
}

func (e *encoder) natural(x reflect.Value) (value.Value, error) {
	switch kind := x.Kind(); {
	case kind == reflect.Invalid:
		return value.Nil, nil
	case kind == reflect.Bool:
		return value.Bool(x.Bool()), nil
	case kind == reflect.Int64 && x.Type() == durationType && e.language == bytecode.Hyperlambda:
		return value.Time(x.Int() / int64(tick)), nil
	case x.CanInt():
		return value.Long(x.Int()), nil
	case x.CanUint() && x.Uint() <= math.MaxInt64:
		return value.Long(int64(x.Uint())), nil
	case x.CanUint():
		return e.json(strconv.FormatUint(x.Uint(), 10))
	case kind == reflect.Float32:
		return value.Double(widen(float32(x.Float()))), nil
	case kind == reflect.Float64:
		return value.Double(x.Float()), nil
	case kind == reflect.String && x.Type() == numberType:
		return e.json(cmp.Or(x.String(), "0"))
	case kind == reflect.String:
		return text(value.KindString, x.String())
	case kind == reflect.Struct:
		return e.structure(x)
	case (kind == reflect.Map || kind == reflect.Slice) && x.IsNil():
		return value.Nil, nil
	case kind == reflect.Map:
		return e.mapping(x)
	case kind == reflect.Slice && x.Type().Elem().Kind() == reflect.Uint8:
		return e.bytes(x)
	case kind == reflect.Slice || kind == reflect.Array:
		return e.collect(value.ShapeArray, x.Len(), func(i int) (string, reflect.Value) { return ".", x.Index(i) })
	}
	return value.Nil, fault("a script cannot be given a %s", x.Type())
}

// widen returns the double with the digits that f prints as, so that 0.1 stays 0.1.
func widen(f float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'g', -1, 32), 64)
	return wide
}

func text(kind value.Kind, s string) (value.Value, error) {
	if len(s) > value.MaxLength {
		return value.Nil, fault("text of %d bytes is too long", len(s))
	}
	return value.Text(kind, s), nil
}

func (e *encoder) bytes(x reflect.Value) (value.Value, error) {
	switch err := e.meter.Alloc(x.Len()); {
	case err != nil:
		return value.Nil, err
	case x.Type() == rawType:
		return e.json(string(x.Bytes()))
	case e.language == bytecode.XLang:
		return text(value.KindString, string(x.Bytes()))
	}
	return text(value.KindBytes, string(x.Bytes()))
}

func (e *encoder) json(text string) (v value.Value, err error) {
	if e.language == bytecode.XLang {
		v, err = jsondata.Value(e.meter, text)
	} else {
		var n *value.Node
		if n, err = jsondata.Nodes(e.meter, "", text); err == nil {
			v = content(n)
		}
	}
	if malformed, ok := errors.AsType[*jsondata.Error](err); ok {
		return value.Nil, fault("%s", malformed.Message)
	}
	return v, err
}

func (e *encoder) structure(x reflect.Value) (value.Value, error) {
	switch x.Type() {
	case valueType:
		v, _ := reflect.TypeAssert[value.Value](x)
		return e.private(v)
	case timeType:
		t, _ := reflect.TypeAssert[time.Time](x)
		if e.language == bytecode.XLang {
			return value.String(t.Format(time.RFC3339Nano)), nil
		}
		return asFault(value.Date(t, value.ZoneUTC))
	}
	fields := fieldsOf(x.Type())
	if len(fields) == 0 && marshals(x.Type()) {
		return value.Nil, fault("a %s has no exported field, and scripts reach no method: convert it first", x.Type())
	}
	return e.collect(value.ShapeObject, len(fields), func(i int) (string, reflect.Value) {
		return fields[i].name, fields[i].in(x)
	})
}

// marshals reports whether a type has content that only its methods show.
func marshals(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) ||
		pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// private returns a script's value that the host has passed back, with copies in place of its nodes.
func (e *encoder) private(v value.Value) (value.Value, error) {
	if n := cmp.Or(v.Match(), v.Node()); n != nil && e.language == bytecode.Hyperlambda {
		copied, err := n.Copy(e.meter)
		return value.Match(copied), err
	}
	if k := v.Kind(); e.language == bytecode.Hyperlambda && k > value.KindGUID {
		return value.Nil, fault("Hyperlambda cannot be given %s", value.Describe(v))
	}
	return v.OrNil(), nil
}

// entryFuel is the cost of taking an entry from a map and sorting it.
const entryFuel = 64

// mapping converts a map in order of its keys, so that runs are repeatable.
func (e *encoder) mapping(x reflect.Value) (value.Value, error) {
	if key := reflect.Zero(x.Type().Key()); key.Kind() != reflect.String && !key.CanInt() && !key.CanUint() {
		return value.Nil, fault("a script cannot be given a %s: keys must be strings or integers", x.Type())
	}
	if e.shallow {
		return value.Nil, nil
	}
	if err := e.meter.Spend(x.Len() * entryFuel); err != nil {
		return value.Nil, err
	}
	type entry struct {
		name string
		item reflect.Value
	}
	entries := make([]entry, 0, x.Len())
	if plain, ok := reflect.TypeAssert[map[string]any](x); ok {
		for name, item := range plain {
			entries = append(entries, entry{name, cmp.Or(reflect.ValueOf(item), nilItem)})
		}
	} else {
		for key, item := range x.Seq2() {
			entries = append(entries, entry{keyName(key), item})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	return e.collect(value.ShapeObject, len(entries), func(i int) (string, reflect.Value) {
		return entries[i].name, entries[i].item
	})
}

// nilItem is a member that is there, and nil.
var nilItem = reflect.ValueOf((*bool)(nil))

func keyName(key reflect.Value) string {
	switch {
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	}
	return key.String()
}

// collect makes an object or an array. A member that is the zero Value is left out.
func (e *encoder) collect(shape value.Shape, count int, member func(int) (string, reflect.Value)) (value.Value, error) {
	if e.shallow {
		return value.Nil, nil
	}
	if e.depth++; e.depth > bytecode.MaxNesting {
		return value.Nil, tooDeep()
	}
	size, mark := 2*value.PairSize, len(e.items)
	var holder *value.Node
	var slab value.Slab
	if e.language == bytecode.Hyperlambda {
		if err := e.meter.Alloc(value.NodeSize); err != nil {
			return value.Nil, err
		}
		size, slab = value.NodeSize, value.NewSlab(count+1)
		holder = slab.Node(nil, "", value.Nil)
		holder.SetShape(shape)
	}
	for i := range count {
		if err := cmp.Or(e.meter.Spend(itemFuel), e.meter.Alloc(size)); err != nil {
			return value.Nil, err
		}
		name, x := member(i)
		if !x.IsValid() {
			continue
		}
		var declared value.Kind
		if e.depth == 1 && shape == value.ShapeObject {
			declared = e.declared[name]
		}
		v, err := e.encode(x, declared)
		if err == nil {
			// The text is not copied, but the run may be all that keeps it alive.
			err = e.meter.Alloc(len(name) + len(v.Str()))
		}
		switch {
		case err != nil && shape == value.ShapeArray:
			return value.Nil, inItem(i, err)
		case err != nil:
			return value.Nil, inMember(name, err)
		case holder != nil && v.Match() != nil:
			v.Match().SetName(name)
			holder.Append(v.Match())
		case holder != nil:
			slab.Node(holder, name, v)
		case shape == value.ShapeObject:
			e.items = append(e.items, value.Symbol(name), v)
		default:
			e.items = append(e.items, v)
		}
	}
	if e.depth--; holder != nil {
		return value.Match(holder), nil
	}
	items := e.items[mark:]
	if e.items = e.items[:mark]; shape == value.ShapeObject {
		return value.Record(items), nil
	}
	return value.List(items, value.Nil), nil
}

// content returns a Match of n if it is an object or an array, and otherwise its value.
func content(n *value.Node) value.Value {
	if n.Len() > 0 || n.Value().IsNil() && n.Shape() != value.ShapeNone {
		return value.Match(n)
	}
	return n.Value()
}
