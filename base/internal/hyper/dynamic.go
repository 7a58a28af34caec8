package hyper

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// dynamicSlot is a function that a script has defined. It runs in the scope where that happened.
type dynamicSlot struct {
	body    *value.Node
	scope   *scope
	program *vm.Program
	hot
}

func dynamicSlots() []vm.Slot {
	create := control("slots.create", 0, createSlot, "name; statements", "Defines a dynamic slot.")
	create.Aliases = []string{"function"}
	return []vm.Slot{
		create,
		control("slots.get", 0, getSlot, "name", "A copy of the body of a dynamic slot."),
		control("slots.exists", 0, slotExists, "name", "Whether there is a dynamic slot of that name."),
		control("slots.delete", 0, deleteSlot, "name", "Removes a dynamic slot."),
		control("slots.vocabulary", 0, listSlots, "[text]", "Lists the dynamic slots that may be called here."),
	}
}

// find returns the dynamic slot that a name means in c, or nil.
func (c *scope) find(name string) *dynamicSlot {
	for ; c != nil; c = c.outer {
		if slot := c.slots[name]; slot != nil {
			return slot
		}
	}
	return nil
}

// signals reports whether code in c may call the dynamic slot of that name.
func (c *scope) signals(t *vm.Thread, name string) (bool, error) {
	if c.outer != nil {
		// At worst the name is matched against every entry.
		if err := t.Spend(len(c.vocabulary.Key()) / 8 * (1 + len(name)/8)); err != nil {
			return false, err
		}
	}
	return c.vocabulary.Signals(name), nil
}

var errComputedName = errors.New("the name of a dynamic slot cannot be an expression; unwrap it first")

func createSlot(t *vm.Thread, n *value.Node) error {
	if n.Value().Path() != nil {
		return errComputedName
	}
	name, err := resolveName(t, n)
	if err != nil {
		return err
	}
	if err := t.Alloc(2 * entrySize); err != nil {
		return err
	}
	body, err := n.Copy(&t.Meter)
	if err != nil {
		return err
	}
	s := stateOf(t)
	if s.scope.slots == nil {
		s.scope.slots = map[string]*dynamicSlot{}
	}
	s.scope.slots[name] = &dynamicSlot{body: body, scope: s.scope, program: s.program}
	return nil
}

func getSlot(t *vm.Thread, n *value.Node) error {
	name, err := resolveName(t, n)
	if err != nil {
		return err
	}
	slot := stateOf(t).scope.slots[name]
	if slot == nil {
		return fmt.Errorf("%w named %s that was defined here", errNoSlot, value.Excerpt(name))
	}
	body, err := copies(t, value.ChildrenOf(slot.body))
	if err == nil {
		n.Become(body)
	}
	return err
}

func slotExists(t *vm.Thread, n *value.Node) error {
	name, err := resolveName(t, n)
	if err != nil {
		return err
	}
	c := stateOf(t).scope
	permitted, err := c.signals(t, name)
	n.SetValue(value.Bool(c.slots[name] != nil || permitted && (c.find(name) != nil || lent(t, name) != nil)))
	return err
}

func deleteSlot(t *vm.Thread, n *value.Node) error {
	name, err := resolveName(t, n)
	if err != nil {
		return err
	}
	delete(stateOf(t).scope.slots, name)
	err = t.Spend(2 * n.Len())
	Deliver(n, value.Nil)
	return err
}

func listSlots(t *vm.Thread, n *value.Node) error {
	part, err := resolveText(t, n)
	if err != nil {
		return err
	}
	all, current := runtimeOf(t).all(), stateOf(t).scope
	var names []string
	for _, slot := range all {
		if slot.Group == hostGroup && lent(t, slot.Name) != nil {
			names = append(names, slot.Name)
		}
	}
	work := len(all)
	for c := current; c != nil; c = c.outer {
		for name := range c.slots {
			names, work = append(names, name), work+entrySize+len(name)/4
		}
	}
	if err := t.Spend(work * bits.Len(uint(len(names)+1))); err != nil {
		return err
	}
	slices.Sort(names)
	listed := names[:0]
	for _, name := range slices.Compact(names) {
		permitted, err := current.signals(t, name)
		at := -1
		if permitted {
			at, err = text.Index(&t.Meter, name, part)
		}
		if err != nil {
			return err
		}
		if at >= 0 {
			listed = append(listed, name)
		}
	}
	holder, err := holderOfNames(t, listed)
	if err == nil {
		n.Adopt(holder)
		n.SetValue(value.Nil)
		n.SetShape(holder.Shape())
	}
	return err
}

func listVocabulary(t *vm.Thread, n *value.Node) error {
	const costEach = 200
	prefix, err := resolveText(t, n)
	if err != nil {
		return err
	}
	all, vocabulary := runtimeOf(t).all(), Vocabulary(t)
	if err := t.Spend(len(all) * costEach * vocabulary.Depth()); err != nil {
		return err
	}
	var names []string
	for _, slot := range all {
		if strings.HasPrefix(slot.Name, prefix) && !slot.Has(bytecode.Inherent) && vocabulary.Grants(&slot.Signature) {
			names = append(names, slot.Name)
		}
	}
	dots := func(name string) int { return min(strings.Count(name, "."), 1) }
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(dots(a)-dots(b), strings.Compare(a, b)) })
	holder, err := holderOfNames(t, names)
	if err == nil {
		n.Become(holder)
	}
	return err
}
