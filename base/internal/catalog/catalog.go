// Package catalog is the table of the slots that are built in, for each language.
package catalog

import (
	"slices"
	"sync"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/vm"
)

// Table is a set of slots of one language. It does not change once it is made.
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

// New makes a table from copies of the slots. An alias that is not listed as a slot of its own becomes one.
func New(language bytecode.Language, groups ...[]vm.Slot) *Table {
	slots := slices.Concat(groups...)
	t := &Table{make(map[string]*vm.Slot, len(slots)), make([]*vm.Slot, 0, len(slots))}
	for i := range slots {
		t.add(language, &slots[i])
	}
	for i := range slots {
		for at, name := range slots[i].Aliases {
			if t.byName[name] == nil {
				alias := slots[i]
				alias.Name, alias.Aliases = name, slices.Clone(alias.Aliases)
				alias.Aliases[at] = slots[i].Name
				t.add(language, &alias)
			}
		}
	}
	return t
}

func (t *Table) add(language bytecode.Language, slot *vm.Slot) {
	t.byName[slot.Name], t.all = slot, append(t.all, slot)
}

// Find returns the slot of that name, or nil.
func (t *Table) Find(name string) *vm.Slot { return t.byName[name] }

// All returns every slot, in the order listed. The caller must not change them.
func (t *Table) All() []*vm.Slot { return t.all }
