package base

import (
	"cmp"
	"slices"
	"sync"

	"github.com/xlc-vm/xlc/base/internal/catalog"
	"github.com/xlc-vm/xlc/base/internal/effects"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/vm"
)

// Slot describes something that a script can call.
type Slot struct {
	Name string
	// Group is the group that grants the slot, without its @.
	Group string
	// Usage shows the arguments, where Signature cannot. Help is one line.
	Usage, Help string
	// Granted is whether the slot is in the base's vocabulary.
	Granted bool
	// Signature is what the compiler knows of the slot.
	Signature bytecode.Signature
}

// Slots returns every slot of a language that is built in or bound, granted or not, in order of name.
func (b *Base) Slots(language Language) []Slot {
	var slots []Slot
	for _, slot := range b.slots[language].All() {
		if !slot.Has(bytecode.Inherent) {
			signature := slot.Signature
			signature.Aliases = slices.Clone(signature.Aliases)
			slots = append(slots, Slot{slot.Name, slot.Group, slot.Usage, slot.Help, b.grants(slot), signature})
		}
	}
	slices.SortFunc(slots, func(a, b Slot) int { return cmp.Compare(a.Name, b.Name) })
	return slots
}

// slotTable has a base's slots of one language, granted or not: the catalogue, and what the base adds or replaces.
type slotTable struct {
	language Language
	// own are the bound slots.
	own *catalog.Table
	// effects, if not nil, gives the effect slots with the base's reach.
	effects func() *catalog.Table
}

// addSlots makes the slots that the options have asked for.
func (b *Base) addSlots() error {
	for _, language := range languages {
		table := &b.slots[language]
		if table.language = language; b.reached {
			table.effects = sync.OnceValue(func() *catalog.Table {
				return catalog.New(language, effects.Slots(b.reach, language))
			})
		}
		if len(b.bindings) == 0 {
			continue
		}
		slots := make([]vm.Slot, 0, len(b.bindings))
		for _, binding := range b.bindings {
			slot, err := binding.slot(language)
			if err != nil {
				return err
			}
			slots = append(slots, slot)
		}
		table.own = table.own.With(language, slots)
	}
	return nil
}

// Find returns the slot of that name, or nil.
func (t *slotTable) Find(name string) *vm.Slot {
	// No bound slot has the name of a built-in one.
	if slot := catalog.Of(t.language).Find(name); slot != nil {
		return t.reaching(slot)
	}
	return t.own.Find(name)
}

// All returns every slot.
func (t *slotTable) All() []*vm.Slot {
	slots := slices.Concat(catalog.Of(t.language).All(), t.own.All())
	for i, slot := range slots {
		slots[i] = t.reaching(slot)
	}
	return slots
}

// reaching returns the base's own version of a built-in slot if it has one, and otherwise the slot.
func (t *slotTable) reaching(slot *vm.Slot) *vm.Slot {
	if t.effects == nil || !effects.HasReach(slot) {
		return slot
	}
	return cmp.Or(t.effects().Find(slot.Name), slot)
}
