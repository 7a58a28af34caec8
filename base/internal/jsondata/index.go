package jsondata

import "github.com/xlc-vm/xlc/bytecode/value"

// index finds the members of an object by name. The first few need no allocation.
type index[T any] struct {
	count int
	names [16]string
	items [16]T
	rest  map[string]T
}

// What an entry of the map costs.
const (
	entrySize = 48
	entryFuel = 64
)

func (x *index[T]) find(name string) (item T, found bool) {
	for i, known := range x.names[:x.count] {
		if known == name {
			return x.items[i], true
		}
	}
	if x.rest != nil {
		item, found = x.rest[name]
	}
	return item, found
}

func (x *index[T]) add(m *value.Meter, name string, item T) error {
	if x.count < len(x.names) {
		x.names[x.count], x.items[x.count] = name, item
		x.count++
		return nil
	}
	if err := m.Alloc(entrySize); err != nil {
		return err
	}
	if x.rest == nil {
		x.rest = map[string]T{}
	}
	x.rest[name] = item
	return m.Spend(entryFuel)
}
