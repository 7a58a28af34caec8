package lib

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareVector(c *catalogue) {
	access := c.add("Vector",
		row{"ref", "i:int v:vector", "Gives an element; a negative index counts from the end.", vectorRef},
		row{"set!", "i:int x v:vector", "Replaces an element, and gives the vector.", vectorSet},
	)
	access[0].Fast, access[1].Fast = vm.FastElement, vm.FastSetElement
	c.add("Vector",
		row{"of", "x…", "Makes a vector.", vectorOf},
		row{"from-list", "list", "Makes a vector of a list's elements.", vectorFromList},
		row{"make", "n:int x", "Makes a vector that holds x, n times.", vectorMake},
		row{"build", "n:int f", "Makes a vector of f of each index below n.", vectorBuild},
		row{"length", "v:vector", "Counts the elements.", length},
		row{"->list", "v:vector", "Lists the elements.", fromSequence},
		row{"vector?", "x", "Tests for a vector.", isKind(value.KindVector)},
	)
}

// blank is newVector for a length that a script has given.
func blank(t *vm.Thread, length value.Value) (*value.Vector, error) {
	if length.Int64() < 0 {
		return nil, &fault{"value", "negative length"}
	}
	return newVector(t, length.Int64())
}

func vectorOf(t *vm.Thread, args []value.Value) (value.Value, error) {
	v, err := newVector(t, int64(len(args)))
	if err == nil {
		copy(v.Items, args)
	}
	return value.OfVector(v), err
}

func vectorFromList(t *vm.Thread, args []value.Value) (value.Value, error) {
	v, err := gather(t, args[0])
	return value.OfVector(v), err
}

func vectorMake(t *vm.Thread, args []value.Value) (value.Value, error) {
	v, err := blank(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	x := args[1]
	for part := range slices.Chunk(v.Items, pollEvery) {
		if err := t.Spend(len(part)); err != nil {
			return value.Nil, err
		}
		for i := range part {
			part[i] = x
		}
	}
	return value.OfVector(v), nil
}

func vectorBuild(t *vm.Thread, args []value.Value) (value.Value, error) {
	v, err := blank(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	f := t.Callback(args[1], 1)
	defer f.End()
	for i := 0; i < len(v.Items) && err == nil; i++ {
		v.Items[i], err = f.Call(long(i), value.Nil)
	}
	return value.OfVector(v), err
}

func vectorRef(_ *vm.Thread, args []value.Value) (value.Value, error) {
	items := args[1].Vector().Items
	if i, ok := position(args[0].Int64(), len(items)); ok {
		return items[i], nil
	}
	return value.Nil, errIndex
}

func vectorSet(_ *vm.Thread, args []value.Value) (value.Value, error) {
	items := args[2].Vector().Items
	if i, ok := position(args[0].Int64(), len(items)); ok {
		items[i].Set(args[1])
		return args[2], nil
	}
	return value.Nil, errIndex
}
