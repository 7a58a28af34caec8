package govalue

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// field is a field of a struct, or of one embedded in it, that scripts may see.
type field struct {
	name   string
	index  []int
	tagged bool
}

var fieldCache sync.Map // reflect.Type to []field

// fieldsOf returns the fields of a struct under the names that encoding/json gives them, in order of declaration.
func fieldsOf(t reflect.Type) []field {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]field)
	}
	fields := dominant(candidates(t, nil, []reflect.Type{t}))
	fieldCache.Store(t, fields)
	return fields
}

// candidates lists the fields of t, which is embedded at index within the enclosing structs.
func candidates(t reflect.Type, index []int, enclosing []reflect.Type) []field {
	var fields []field
	for i := range t.NumField() {
		f := t.Field(i)
		tag, at, target := f.Tag.Get("json"), append(slices.Clip(index), i), f.Type
		name, _, _ := strings.Cut(tag, ",")
		if target.Kind() == reflect.Pointer {
			target = target.Elem()
		}
		switch kind := target.Kind(); {
		case tag == "-" || kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer:
		case f.Anonymous && name == "" && kind == reflect.Struct && target != timeType:
			if !slices.Contains(enclosing, target) {
				fields = append(fields, candidates(target, at, append(slices.Clip(enclosing), target))...)
			}
		case f.IsExported():
			fields = append(fields, field{cmp.Or(name, f.Name), at, name != ""})
		}
	}
	return fields
}

// dominant keeps, for each name, the least deeply embedded field, or the tagged one among several. A tie keeps none.
func dominant(fields []field) []field {
	rank := func(f field) int {
		if f.tagged {
			return 2 * len(f.index)
		}
		return 2*len(f.index) + 1
	}
	byName := map[string][]int{}
	for _, f := range fields {
		byName[f.name] = append(byName[f.name], rank(f))
	}
	return slices.DeleteFunc(fields, func(f field) bool {
		ranks := byName[f.name]
		slices.Sort(ranks)
		return rank(f) != ranks[0] || len(ranks) > 1 && ranks[1] == ranks[0]
	})
}

// fieldNamed returns the field of that name, or nil.
func fieldNamed(fields []field, name string) *field {
	for i := range fields {
		if fields[i].name == name {
			return &fields[i]
		}
	}
	return nil
}

// in returns the field within a struct, or the zero Value if it is behind a nil embedded pointer.
func (f *field) in(x reflect.Value) reflect.Value {
	if len(f.index) == 1 {
		return x.Field(f.index[0])
	}
	found, _ := x.FieldByIndexErr(f.index)
	return found
}
