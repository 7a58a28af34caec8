package hyper

import (
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Where resolved code only goes through the result of a slot, that result is a value.Vector of values and of nodes that
// have not been copied. These are the parts of the language that work on such lists.

func newList(t *vm.Thread, room int) (*value.Vector, error) {
	if err := t.Alloc((room + 2) * value.ValueSize); err != nil {
		return nil, err
	}
	return &value.Vector{Items: make([]value.Value, 0, room)}, nil
}

// listFor returns an empty list with room for the matches of a selection.
func listFor(t *vm.Thread, args []value.Value) (value.Value, error) {
	list, err := newList(t, args[0].Count())
	return value.OfVector(list), err
}

func listItem(t *vm.Thread, args []value.Value) (value.Value, error) {
	if list := args[0].Vector(); list != nil {
		return args[0], list.Extend(&t.Meter, args[1])
	}
	return value.Nil, errOperand
}

// listMapped adds to a list what map makes of the result of a pass.
func listMapped(t *vm.Thread, args []value.Value) (value.Value, error) {
	list := args[0].Vector()
	if list == nil || args[1].IsLeaf() && !args[1].IsNil() {
		return listItem(t, args)
	}
	made, err := newHolder(t)
	if err == nil {
		err = acceptMapped(t, made, nil, args[1])
	}
	if err != nil {
		return value.Nil, err
	}
	for n := made.First(); n != nil && err == nil; n = n.Next() {
		err = list.Extend(&t.Meter, value.Match(n))
	}
	return args[0], err
}

// holderOfItems returns a holder with a nameless child for each value of a list.
func holderOfItems(t *vm.Thread, args []value.Value) (value.Value, error) {
	list := args[0].Vector()
	if list == nil {
		return value.Nil, errOperand
	}
	if err := t.Alloc((len(list.Items) + 1) * value.NodeSize); err != nil {
		return value.Nil, err
	}
	slab := value.NewSlab(len(list.Items) + 1)
	holder := slab.Node(nil, "", value.Nil)
	for _, item := range list.Items {
		slab.Node(holder, "", item)
	}
	return value.Match(holder), nil
}
