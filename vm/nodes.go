package vm

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// The steps that work on trees.

// find evaluates a path for Select, Read or Walk.
func (t *Thread) find(op bytecode.Op, args []value.Value) (value.Value, error) {
	var steps []value.Step
	if path := args[1].Path(); path != nil {
		steps = path.Steps
	}
	if op == bytecode.Walk {
		cursor, err := value.NewCursor(&t.Meter, args[0].Match(), steps, args[2:])
		return value.OfCursor(cursor), err
	}
	selection, err := value.Select(&t.Meter, args[0].Match(), steps, args[2:])
	if op == bytecode.Select || err != nil {
		return selection, err
	}
	return selection.OneValue()
}

func (t *Thread) advance(iterator, told value.Value) (item value.Value, more bool, err error) {
	if cursor := iterator.Cursor(); cursor != nil {
		n, err := cursor.Next(&t.Meter)
		return value.Match(n), n != nil, err
	}
	if it, ok := iterator.Object().(Iterator); ok {
		return it.Next(t, told)
	}
	return value.Nil, false, errOperand
}

// update stores in each node of the selection args[0] what the slot makes of its value.
func (t *Thread) update(slot *Slot, args []value.Value) error {
	selection := args[0]
	if slot.Func == nil {
		return errOperand
	}
	if err := t.Spend(selection.Count() * (slotCost + slot.Cost)); err != nil {
		return err
	}
	for n := range selection.Nodes() {
		args[0] = n.Value()
		updated, err := slot.Func(t, args)
		if err != nil {
			return err
		}
		n.SetValue(updated)
	}
	return nil
}

func (t *Thread) copy(original value.Value) (value.Value, error) {
	n := original.Match()
	if n == nil {
		return value.Absent(), nil
	}
	duplicate, err := n.Copy(&t.Meter)
	return value.Match(duplicate), err
}

func (t *Thread) build(plan string, operands []value.Value) (value.Value, error) {
	count := strings.Count(plan, string(bytecode.PlanOpen))
	if err := t.Alloc(count*value.NodeSize + len(plan)); err != nil {
		return value.Nil, err
	}
	slab := value.NewSlab(count)
	var open *value.Node
	for i := range len(plan) {
		switch action := plan[i]; {
		case action == bytecode.PlanOpen && len(operands) >= 2:
			open = slab.Node(open, operands[0].Str(), operands[1].OrNil())
			operands = operands[2:]
		case open == nil:
			return value.Nil, errOperand
		case action == bytecode.PlanClose:
			if open.Parent() == nil {
				return value.Match(open), nil
			}
			open = open.Parent()
		case len(operands) > 0:
			if err := t.splice(open, action, operands[0]); err != nil {
				return value.Nil, err
			}
			operands = operands[1:]
		}
	}
	return value.Nil, errOperand
}

func (t *Thread) splice(into *value.Node, action byte, operand value.Value) error {
	switch {
	case action == bytecode.PlanCopySeveral && operand.Count() < 2:
		return nil
	case action == bytecode.PlanCopy || action == bytecode.PlanCopySeveral:
		return into.AppendCopies(&t.Meter, operand)
	}
	donor := operand.Match()
	if action != bytecode.PlanMove || donor == nil || donor.Parent() != nil {
		return errOperand
	}
	if err := t.Spend(2 * donor.Len()); err != nil {
		return err
	}
	into.Adopt(donor)
	return nil
}
