// Package catalog is the table of the slots that are built in, for each language.
package catalog

import (
	"slices"
	"sync"

	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/vm"
)

// Table is a set of slots of one language. It does not change once it is made. A nil Table is empty.
type Table struct {
	byName map[string]*vm.Slot
	all    []*vm.Slot
}

var builtIn = [...]func() *Table{
	bytecode.Hyperlambda: sync.OnceValue(func() *Table { return New(bytecode.Hyperlambda, hyperlambdaGroups()...) }),
	bytecode.XLang:       sync.OnceValue(func() *Table { return New(bytecode.XLang, xlangGroups()...) }),
}

// Of returns the slots that are built into a language.
func Of(language bytecode.Language) *Table { return builtIn[language]() }

// New makes a table, which takes over the slots. An alias that is not listed as a slot of its own becomes one.
func New(language bytecode.Language, groups ...[]vm.Slot) *Table {
	count := 0
	for _, slots := range groups {
		count += len(slots)
	}
	t := &Table{make(map[string]*vm.Slot, count), make([]*vm.Slot, 0, count+count/8)}
	for _, slots := range groups {
		for i := range slots {
			t.put(&slots[i])
		}
	}
	for _, slot := range t.all {
		for at, name := range slot.Aliases {
			if t.byName[name] == nil {
				alias := *slot
				alias.Name, alias.Aliases = name, slices.Clone(alias.Aliases)
				alias.Aliases[at] = slot.Name
				t.put(&alias)
			}
		}
	}
	if language == bytecode.Hyperlambda {
		for _, slot := range t.all {
			hyper.Adapt(slot)
		}
	}
	return t
}

func (t *Table) put(slot *vm.Slot) {
	t.byName[slot.Name], t.all = slot, append(t.all, slot)
}

// With returns a table of the slots, whose names must differ, and of those of t that have other names.
func (t *Table) With(language bytecode.Language, slots []vm.Slot) *Table {
	with := New(language, slots)
	for _, slot := range t.All() {
		if with.byName[slot.Name] == nil {
			with.put(slot)
		}
	}
	return with
}

// Find returns the slot of that name, or nil.
func (t *Table) Find(name string) *vm.Slot {
	if t == nil {
		return nil
	}
	return t.byName[name]
}

// All returns every slot, in the order listed. The caller must not change them.
func (t *Table) All() []*vm.Slot {
	if t == nil {
		return nil
	}
	return t.all
}

// Groups are the groups that slots belong to, listed so that naming one does not take a table.
var Groups = []string{"pure", "print", "clock", "random", "stdin", "read", "write", "net", "config", "host"}
