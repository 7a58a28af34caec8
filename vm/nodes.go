package vm

import "github.com/xlc-vm/xlc/bytecode/value"

// The steps that work on trees.

func stepsOf(path value.Value) []value.Step {
	if p := path.Path(); p != nil {
		return p.Steps
	}
	return nil
}

func selectNodes(t *Thread, args []value.Value) (value.Value, error) {
	return value.Select(&t.Meter, args[0].Match(), stepsOf(args[1]), args[2:])
}

func readNode(t *Thread, args []value.Value) (value.Value, error) {
	if args[1].IsNil() {
		return args[0].OneValue()
	}
	selection, err := selectNodes(t, args)
	if err != nil {
		return value.Nil, err
	}
	return selection.OneValue()
}

func walkNodes(t *Thread, args []value.Value) (value.Value, error) {
	start := args[0]
	if parent := start.ChildrenOf(); parent != nil {
		return value.Stamped(parent), nil
	} else if start.IsAbsent() {
		return start, nil
	}
	list := start.Vector()
	if start.Kind() == value.KindMatches {
		if err := t.Alloc((start.Count() + 2) * value.ValueSize); err != nil {
			return value.Nil, err
		}
		list = &value.Vector{Items: make([]value.Value, 0, start.Count())}
		for n := range start.Nodes() {
			list.Items = append(list.Items, value.Match(n))
		}
	}
	cursor, err := value.NewCursor(&t.Meter, start.Match(), stepsOf(args[1]), args[2:])
	if list != nil && err == nil {
		cursor.Over(list)
	}
	return value.OfCursor(cursor), err
}

func (t *Thread) advance(iterator, told value.Value) (item value.Value, more bool, err error) {
	if cursor := iterator.Cursor(); cursor != nil {
		if item, more := cursor.NextItem(); more {
			return item, true, t.Spend(1)
		}
		n, err := cursor.Next(&t.Meter)
		if n == nil {
			cursor.Recycle(&t.Meter)
		}
		return value.Match(n), n != nil, err
	}
	if it, ok := iterator.Object().(Iterator); ok {
		return it.Next(t, told)
	}
	if child, intact := iterator.ChildAfter(told); intact || iterator.IsAbsent() {
		return value.Match(child), child != nil, nil
	} else if iterator.ChildrenOf() != nil {
		return value.Nil, false, value.ErrListChanged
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

func copyNode(t *Thread, args []value.Value) (value.Value, error) {
	n := args[0].Match()
	if n == nil {
		return value.Absent(), nil
	}
	duplicate, err := n.Copy(&t.Meter)
	return value.Match(duplicate), err
}
