package govalue

import (
	"cmp"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Input converts Go data to the arguments of one program, reading only what the program takes. It is safe for
// concurrent use.
type Input struct {
	*bytecode.Input
	Language bytecode.Language
	// plans has a plan for each struct type met so far. Go programs have only so many types.
	plans     atomic.Pointer[plan]
	types     map[string]value.Kind
	typesOnce sync.Once
}

// Quick fills in the arguments of a program that takes fields, one per field, if each is a scalar that needs no
// conversion. That costs no fuel. If it reports false, Append must be used.
func (in *Input) Quick(args []value.Value, data any) bool {
	if object, ok := data.(map[string]any); ok {
		return in.loadMap(args, object)
	}
	p, at := in.planFor(data)
	return p != nil && p.complete && p.load(args, at)
}

func (in *Input) loadMap(args []value.Value, object map[string]any) bool {
	fields := in.Fields
	args = args[:len(fields)]
	for i := range fields {
		f := &fields[i]
		item, found := object[f.Name]
		v, plain := value.Absent(), true
		// Calling Plain for the commonest types would add to the time of a small rule.
		switch x := item.(type) {
		case string:
			v, plain = value.String(x), len(x) <= value.MaxLength
		case int:
			v = value.Long(int64(x))
		case float64:
			v = value.Double(x)
		default:
			if found {
				v, plain = Plain(x)
			}
		}
		if args[i] = v; !plain || !takesAnyScalar(f) && found && !takesAsItIs(f, v.Kind()) {
			return false
		}
	}
	return true
}

func takesAnyScalar(f *bytecode.Field) bool { return !f.Nested && f.Type == value.KindNil }

func takesAsItIs(f *bytecode.Field, k value.Kind) bool {
	return takesAnyScalar(f) || !f.Nested && f.Type == k
}

// Append appends the program's arguments for the data.
func (in *Input) Append(m *value.Meter, args []value.Value, data any) ([]value.Value, error) {
	if in.Whole {
		v, err := in.whole(m, data)
		return append(args, v), err
	}
	if object, ok := data.(map[string]any); ok {
		return in.members(m, args, func(i int) reflect.Value {
			if item, found := object[in.Fields[i].Name]; found {
				return cmp.Or(reflect.ValueOf(item), nilItem)
			}
			return reflect.Value{}
		})
	}
	switch x, err := concrete(reflect.ValueOf(data)); {
	case err != nil:
		return nil, err
	case len(in.Fields) == 0:
		return args, nil
	case x.Kind() == reflect.Map && x.Type().Key().Kind() == reflect.String:
		return in.members(m, args, func(i int) reflect.Value {
			return x.MapIndex(reflect.ValueOf(in.Fields[i].Name).Convert(x.Type().Key()))
		})
	case x.Kind() == reflect.Struct && x.Type() != valueType:
		p, _ := in.planFor(data)
		if p == nil {
			p = in.plan(data, x.Type())
		}
		return in.members(m, args, func(i int) reflect.Value {
			if f := p.reads[i].field; f != nil {
				return f.in(x)
			}
			return reflect.Value{}
		})
	}
	return in.fromWhole(m, args, data)
}

// members appends each field. A member that is the zero Value is absent.
func (in *Input) members(m *value.Meter, args []value.Value, member func(int) reflect.Value) ([]value.Value, error) {
	for i := range in.Fields {
		v, err := in.field(m, &in.Fields[i], member(i))
		if err != nil {
			return nil, err
		}
		args = append(args, v)
	}
	return args, nil
}

func (in *Input) whole(m *value.Meter, data any) (value.Value, error) {
	e := encoder{meter: m, language: in.Language, declared: in.declared()}
	v, err := e.encode(reflect.ValueOf(data), value.KindNil)
	if err != nil || in.Language == bytecode.XLang {
		return v, err
	}
	// Nodes and JSON were taken as they are, so their fields may still lack their declared types.
	if root := v.Match(); root != nil && e.declared != nil {
		for n := range root.Children() {
			if kind := e.declared[n.Name()]; kind != value.KindNil && kind != n.Value().Kind() {
				typed, err := declare(content(n), kind)
				if err != nil {
					return value.Nil, inMember(n.Name(), err)
				}
				n.SetValue(typed)
			}
		}
	}
	return named(m, ".arguments", v)
}

// declared returns the types of the fields that have one.
func (in *Input) declared() map[string]value.Kind {
	in.typesOnce.Do(func() {
		for _, f := range in.Fields {
			if f.Type != value.KindNil && in.types == nil {
				in.types = map[string]value.Kind{f.Name: f.Type}
			} else if f.Type != value.KindNil {
				in.types[f.Name] = f.Type
			}
		}
	})
	return in.types
}

// named returns a Match of a node of that name with v as its content.
func named(m *value.Meter, name string, v value.Value) (value.Value, error) {
	if n := v.Match(); n != nil {
		n.SetName(name)
		return v, nil
	}
	return value.Match(value.NewNode(name, v)), m.Alloc(value.NodeSize)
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
			if err := m.Spend(1); err != nil {
				return nil, err
			}
			if entry := cell.First.Pair(); entry != nil && entry.First.IsSymbol() && entry.First.Str() == f.Name {
				item = entry.Rest
			}
		}
		args = append(args, item)
	}
	return args, nil
}

// fewFields is how many fields are worth finding by a search each.
const fewFields = 16

// AppendNode appends a Hyperlambda program's arguments for input that is a node already. It copies what may change.
func (in *Input) AppendNode(m *value.Meter, args []value.Value, root *value.Node) ([]value.Value, error) {
	if in.Whole {
		return in.appendMatch(m, args, root)
	}
	child := root.Child
	if len(in.Fields) > fewFields {
		if err := m.Spend(root.Len() * entryFuel); err != nil {
			return nil, err
		}
		byName := make(map[string]*value.Node, root.Len())
		for n := root.Last(); n != nil; n = n.Prev() {
			byName[n.Name()] = n
		}
		child = func(name string) *value.Node { return byName[name] }
	}
	for _, f := range in.Fields {
		switch n := child(f.Name); {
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
