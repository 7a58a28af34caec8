package govalue

import (
	"reflect"
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// plan says where a program's fields are in one type of struct.
//
// The use of unsafe here rests on this: a plan is kept only for an interface's dynamic type whose data word is the
// address of the struct, it is used only for that same type, and each offset and kind came from reflection on it.
type plan struct {
	of    unsafe.Pointer
	reads []read
	// complete is whether load can read every field.
	complete bool
	next     *plan
}

// read is the way to one field.
type read struct {
	kind   reflect.Kind
	offset uintptr
	// field is nil if the struct lacks it, and then kind is Invalid.
	field *field
}

// words returns an interface's type word and data word. For a pointer the latter is the pointer, and for a struct
// that is larger than a word it is the struct's address.
func words(data any) (of, at unsafe.Pointer) {
	both := (*[2]unsafe.Pointer)(unsafe.Pointer(&data))
	return both[0], both[1]
}

// planFor returns the plan for the data and the address of its struct, or nil.
func (in *Input) planFor(data any) (*plan, unsafe.Pointer) {
	of, at := words(data)
	for p := in.plans.Load(); p != nil && at != nil; p = p.next {
		if p.of == of {
			return p, at
		}
	}
	return nil, nil
}

// load reads the fields of a complete plan. It fails only for a string that is too long.
func (p *plan) load(args []value.Value, at unsafe.Pointer) bool {
	reads := p.reads
	args = args[:len(reads)]
	for i := range reads {
		switch field := unsafe.Add(at, reads[i].offset); reads[i].kind {
		case reflect.String:
			if len(*(*string)(field)) > value.MaxLength {
				return false
			}
			args[i] = value.String(*(*string)(field))
		case reflect.Int:
			args[i] = value.Long(int64(*(*int)(field)))
		case reflect.Int32:
			args[i] = value.Long(int64(*(*int32)(field)))
		case reflect.Int64:
			args[i] = value.Long(*(*int64)(field))
		case reflect.Float64:
			args[i] = value.Double(*(*float64)(field))
		case reflect.Bool:
			args[i] = value.Bool(*(*bool)(field))
		default:
			args[i] = value.Absent()
		}
	}
	return true
}

// plan finds the fields in the struct that the data leads to, and keeps the plan if it leads straight there.
func (in *Input) plan(data any, structure reflect.Type) *plan {
	p := &plan{reads: make([]read, len(in.Fields)), complete: true, next: in.plans.Load()}
	for i := range in.Fields {
		r := &p.reads[i]
		if r.field = fieldNamed(fieldsOf(structure), in.Fields[i].Name); r.field != nil {
			p.complete = r.locate(structure, &in.Fields[i]) && p.complete
		}
	}
	t := reflect.TypeOf(data)
	if t.Kind() == reflect.Pointer && t.Elem() == structure || t == structure && t.Size() > unsafe.Sizeof(p) {
		p.of, _ = words(data)
		in.plans.CompareAndSwap(p.next, p)
	}
	return p
}

// locate finds the field's offset in a struct, and reports whether load gives it as it is wanted.
func (r *read) locate(t reflect.Type, wanted *bytecode.Field) bool {
	for _, i := range r.field.index {
		if t.Kind() != reflect.Struct {
			return false
		}
		r.offset, t = r.offset+t.Field(i).Offset, t.Field(i).Type
	}
	switch r.kind = t.Kind(); r.kind {
	case reflect.String:
		return t != numberType && takesAsItIs(wanted, value.KindString)
	case reflect.Int, reflect.Int32, reflect.Int64:
		return t != durationType && takesAsItIs(wanted, value.KindLong)
	case reflect.Float64:
		return takesAsItIs(wanted, value.KindDouble)
	case reflect.Bool:
		return takesAsItIs(wanted, value.KindBool)
	}
	return false
}
