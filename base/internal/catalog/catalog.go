// Package catalog is the table of the slots that are built in, for each language.
package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/vm"
)

// Table is a set of slots of one language. It does not change once it is made. A nil Table is empty.
type Table struct {
	byName map[string]*vm.Slot
	all    []*vm.Slot
	// groups has each group once.
	groups []string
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
	t := &Table{byName: make(map[string]*vm.Slot, len(slots)), all: make([]*vm.Slot, 0, len(slots))}
	for i := range slots {
		t.put(&slots[i])
	}
	for i := range slots {
		for at, name := range slots[i].Aliases {
			if t.byName[name] == nil {
				alias := slots[i]
				alias.Name, alias.Aliases = name, slices.Clone(alias.Aliases)
				alias.Aliases[at] = slots[i].Name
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
	if !slices.Contains(t.groups, slot.Group) {
		t.groups = append(t.groups, slot.Group)
	}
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

// Covers reports whether entry is a group, as in @pure, or a prefix, as in math.*, that some slot belongs to.
func (t *Table) Covers(entry string) bool {
	if group, ok := strings.CutPrefix(entry, "@"); ok {
		return t != nil && group != "" && slices.Contains(t.groups, group)
	}
	return strings.HasSuffix(entry, ".*") && slices.ContainsFunc(t.All(), func(slot *vm.Slot) bool {
		return strings.HasPrefix(slot.Name, entry[:len(entry)-1])
	})
}
