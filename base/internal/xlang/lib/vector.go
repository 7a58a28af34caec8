package lib

import (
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

// build makes a vector of n elements.
func build(t *vm.Thread, n int64, element func(index int) (value.Value, error)) (value.Value, error) {
	if n < 0 {
		return value.Nil, &fault{"value", "negative length"}
	}
	v, err := newVector(t, n)
	for i := 0; err == nil && i < len(v.Items); i++ {
		if v.Items[i], err = element(i); err == nil {
			err = t.Spend(1)
		}
	}
	return value.OfVector(v), err
}

func vectorOf(t *vm.Thread, args []value.Value) (value.Value, error) {
	return build(t, int64(len(args)), func(i int) (value.Value, error) { return args[i], nil })
}

func vectorFromList(t *vm.Thread, args []value.Value) (value.Value, error) {
	v, err := gather(t, args[0])
	return value.OfVector(v), err
}

func vectorMake(t *vm.Thread, args []value.Value) (value.Value, error) {
	x := args[1]
	return build(t, args[0].Int64(), func(int) (value.Value, error) { return x, nil })
}

func vectorBuild(t *vm.Thread, args []value.Value) (value.Value, error) {
	f := t.Callback(args[1], 1)
	defer f.End()
	return build(t, args[0].Int64(), func(i int) (value.Value, error) { return f.Call(long(i), value.Nil) })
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
