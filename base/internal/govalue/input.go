package govalue

import (
	"cmp"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Input converts Go data to the arguments of one program, reading only what the program takes. It is safe for
// concurrent use.
type Input struct {
	*bytecode.Input
	Language bytecode.Language
	// plans has a plan for each struct type met so far. Go programs have only so many types.
	plans atomic.Pointer[plan]
}

// plan says where the program's fields are in a struct.
type plan struct {
	// of is the type of the struct, or of a pointer to it.
	of        reflect.Type
	structure reflect.Type
	reads     []read
	next      *plan
}

// read is the way to one field.
type read struct {
	// kind is that of a field which can be loaded as it is from offset, and otherwise Invalid.
	kind   reflect.Kind
	offset uintptr
	// field is nil if the struct lacks it.
	field *field
}

// Append appends the program's arguments for the data.
func (in *Input) Append(m *value.Meter, args []value.Value, data any) ([]value.Value, error) {
	if in.Whole {
		v, err := in.whole(m, data)
		return append(args, v), err
	}
	if object, ok := data.(map[string]any); ok {
		return in.fromMap(m, args, object)
	}
	of := reflect.TypeOf(data)
	for p := in.plans.Load(); p != nil; p = p.next {
		if p.of == of {
			if at := address(data); at != nil {
				return in.fromStruct(m, args, p, at)
			}
		}
	}
	return in.fromAny(m, args, data)
}

// address returns the data word of an interface. For a pointer that is the pointer, and for a struct that is larger
// than a word it is the address of the struct. A plan is made for no other type.
func address(data any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&data))[1] }

func (in *Input) whole(m *value.Meter, data any) (value.Value, error) {
	e := encoder{meter: m, language: in.Language, declared: in.Fields}
	v, err := e.encode(reflect.ValueOf(data), value.KindNil)
	if err != nil || in.Language == bytecode.XLang {
		return v, err
	}
	// Nodes and JSON were taken as they are, so their fields may still lack their declared types.
	for i := 0; v.Match() != nil && i < len(in.Fields); i++ {
		f := &in.Fields[i]
		if f.Type == value.KindNil {
			continue
		}
		if n := v.Match().Child(f.Name); n != nil && n.Value().Kind() != f.Type {
			typed, err := declare(content(n), f.Type)
			if err != nil {
				return value.Nil, inMember(f.Name, err)
			}
			n.SetValue(typed)
		}
	}
	return named(m, ".arguments", v)
}

// named returns a Match of a node of that name with v as its content.
func named(m *value.Meter, name string, v value.Value) (value.Value, error) {
	if n := v.Match(); n != nil {
		n.SetName(name)
		return v, nil
	}
	return value.Match(value.NewNode(name, v)), m.Alloc(value.NodeSize)
}

func (in *Input) fromMap(m *value.Meter, args []value.Value, object map[string]any) ([]value.Value, error) {
	for i := range in.Fields {
		f := &in.Fields[i]
		item, found := object[f.Name]
		v, plain := Plain(item)
		if !found {
			v = value.Absent()
		} else if !plain || f.Nested || f.Type != value.KindNil && f.Type != v.Kind() {
			var err error
			if v, err = in.field(m, f, cmp.Or(reflect.ValueOf(item), nilItem)); err != nil {
				return nil, err
			}
		}
		args = append(args, v)
	}
	return args, nil
}

// fromStruct reads the struct at an address, whose type is the plan's. Each offset and kind came from that type.
func (in *Input) fromStruct(m *value.Meter, args []value.Value, p *plan, at unsafe.Pointer) ([]value.Value, error) {
	for i := range p.reads {
		var v value.Value
		switch r := &p.reads[i]; {
		case r.kind == reflect.String && len(*(*string)(unsafe.Add(at, r.offset))) <= value.MaxLength:
			v = value.String(*(*string)(unsafe.Add(at, r.offset)))
		case r.kind == reflect.Int:
			v = value.Long(int64(*(*int)(unsafe.Add(at, r.offset))))
		case r.kind == reflect.Float64:
			v = value.Double(*(*float64)(unsafe.Add(at, r.offset)))
		case r.kind == reflect.Bool:
			v = value.Bool(*(*bool)(unsafe.Add(at, r.offset)))
		case r.kind == reflect.Int64:
			v = value.Long(*(*int64)(unsafe.Add(at, r.offset)))
		case r.field == nil:
			v = value.Absent()
		default:
			var err error
			if v, err = in.field(m, &in.Fields[i], r.field.in(reflect.NewAt(p.structure, at).Elem())); err != nil {
				return nil, err
			}
		}
		args = append(args, v)
	}
	return args, nil
}

// fromAny takes data of any type by reflection, and leaves a plan for the next time if it can.
func (in *Input) fromAny(m *value.Meter, args []value.Value, data any) ([]value.Value, error) {
	x, err := concrete(reflect.ValueOf(data))
	if err != nil {
		return nil, err
	}
	member := func(string) reflect.Value { return reflect.Value{} }
	switch kind := x.Kind(); {
	case kind == reflect.Struct && len(fieldsOf(x.Type())) > 0:
		in.plan(reflect.TypeOf(data), x.Type())
		member = func(name string) reflect.Value {
			if f := fieldNamed(fieldsOf(x.Type()), name); f != nil {
				return f.in(x)
			}
			return reflect.Value{}
		}
	case kind == reflect.Map && x.Type().Key().Kind() == reflect.String:
		member = func(name string) reflect.Value { return x.MapIndex(reflect.ValueOf(name).Convert(x.Type().Key())) }
	case len(in.Fields) > 0:
		return in.fromWhole(m, args, data)
	}
	for i := range in.Fields {
		v, err := in.field(m, &in.Fields[i], member(in.Fields[i].Name))
		if err != nil {
			return nil, err
		}
		args = append(args, v)
	}
	return args, nil
}

// fromWhole converts all of the data and then finds the fields, for types that cannot be asked for one.
func (in *Input) fromWhole(m *value.Meter, args []value.Value, data any) ([]value.Value, error) {
	v, err := in.whole(m, data)
	if err != nil {
		return nil, err
	}
	if root := v.Match(); root != nil {
		return in.AppendNode(m, args, root)
	}
	for _, f := range in.Fields {
		item := value.Absent()
		for cell := v.Pair(); cell != nil && item.IsAbsent(); cell = cell.Rest.Pair() {
			if entry := cell.First.Pair(); entry != nil && entry.First.IsSymbol() && entry.First.Str() == f.Name {
				item = entry.Rest
			}
		}
		args = append(args, item)
	}
	return args, nil
}

// AppendNode appends a Hyperlambda program's arguments for input that is a node already. It copies what may change.
func (in *Input) AppendNode(m *value.Meter, args []value.Value, root *value.Node) ([]value.Value, error) {
	if in.Whole {
		return in.appendMatch(m, args, root)
	}
	for _, f := range in.Fields {
		switch n := root.Child(f.Name); {
		case n == nil:
			args = append(args, value.Absent())
		case f.Nested:
			var err error
			if args, err = in.appendMatch(m, args, n); err != nil {
				return nil, err
			}
		default:
			args = append(args, n.Value())
		}
	}
	return args, nil
}

func (in *Input) appendMatch(m *value.Meter, args []value.Value, n *value.Node) (_ []value.Value, err error) {
	if in.Changed {
		n, err = n.Copy(m)
	}
	return append(args, value.Match(n)), err
}

// field converts one field, which is absent if x is the zero Value.
func (in *Input) field(m *value.Meter, f *bytecode.Field, x reflect.Value) (value.Value, error) {
	if !x.IsValid() {
		return value.Absent(), nil
	}
	flat := in.Language == bytecode.Hyperlambda && !f.Nested
	e := encoder{meter: m, language: in.Language, shallow: flat && f.Type == value.KindNil}
	switch v, err := e.encode(x, f.Type); {
	case err != nil:
		return value.Nil, inMember(f.Name, err)
	case flat && v.Match() != nil:
		return v.Match().Value(), nil
	case flat || in.Language == bytecode.XLang:
		return v, nil
	default:
		return named(m, f.Name, v)
	}
}

// plan notes how to read a struct, if data of that type leads straight to it.
func (in *Input) plan(of, structure reflect.Type) {
	pointer := of.Kind() == reflect.Pointer && of.Elem() == structure
	if !pointer && (of != structure || of.Size() <= unsafe.Sizeof(uintptr(0))) {
		return
	}
	p := &plan{of: of, structure: structure, reads: make([]read, len(in.Fields)), next: in.plans.Load()}
	for i, f := range in.Fields {
		if found := fieldNamed(fieldsOf(structure), f.Name); found != nil {
			p.reads[i] = planRead(structure, found, f)
		}
	}
	in.plans.CompareAndSwap(p.next, p)
}

func planRead(t reflect.Type, found *field, wanted bytecode.Field) read {
	r := read{field: found}
	for _, i := range found.index {
		if t.Kind() != reflect.Struct {
			return r
		}
		r.offset, t = r.offset+t.Field(i).Offset, t.Field(i).Type
	}
	var natural value.Kind
	switch t.Kind() {
	case reflect.String:
		natural = value.KindString
	case reflect.Int, reflect.Int64:
		natural = value.KindLong
	case reflect.Float64:
		natural = value.KindDouble
	case reflect.Bool:
		natural = value.KindBool
	}
	if t != durationType && t != numberType && !wanted.Nested && (wanted.Type == value.KindNil || wanted.Type == natural) {
		r.kind = t.Kind()
	}
	return r
}
