package lib

import (
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// declareListOrder declares the List methods that compare elements.
func declareListOrder(c *catalogue) {
	c.add("List",
		row{"index-of", "x sequence", "Gives the index of the first element that is equal? to x, or nil.", indexOf},
		row{"includes?", "x sequence", "Tests whether an element is equal? to x.", includes},
		row{"min", "list", "Gives the smallest element.", extremeElement(less)},
		row{"max", "list", "Gives the largest element.", extremeElement(greater)},
		row{"sort", "before? sequence", "Sorts, keeping the order of equals.", sort},
		row{"sort-by", "f sequence", "Sorts by the keys that f gives, keeping the order of equals.", sortBy},
		row{"uniq", "list", "Keeps the first of each run of equal? neighbours.", uniq},
		row{"uniq-by", "f list", "Keeps the first of each run of neighbours whose keys are equal?.", uniqBy},
		row{"distinct", "list", "Keeps the first of all equal? elements.", distinct},
		row{"group-by", "f list", "Lists (key element…) for each key that f gives.", groupBy},
	)
}

func indexOf(t *vm.Thread, args []value.Value) (value.Value, error) {
	_, index, err := search(t, args[1], func(item value.Value) (bool, error) { return equal(t, args[0], item) })
	return index, err
}

func includes(t *vm.Thread, args []value.Value) (value.Value, error) {
	index, err := indexOf(t, args)
	return value.Bool(!index.IsNil()), err
}

func extremeElement(beats relation) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		c := over(t, args[0])
		seed, err := seeded(&c)
		if err != nil {
			return value.Nil, err
		}
		best := hold(t, seed)
		for item := range c.all {
			if best.Value, err = better(t, beats, item, best.Value); err != nil {
				return value.Nil, err
			}
		}
		return best.Value, c.err
	}
}

func sort(t *vm.Thread, args []value.Value) (value.Value, error) {
	items, err := gather(t, args[1])
	if err != nil {
		return value.Nil, err
	}
	s := sorter{t: t, keys: items.Items, before: args[0], builtin: instructionOf(args[0])}
	return s.arrange(items.Items)
}

// withKeys copies the sequence args[1], and gives what the function args[0] makes of each element.
func withKeys(t *vm.Thread, args []value.Value) (items, keys []value.Value, err error) {
	all, err := gather(t, args[1])
	if err != nil {
		return nil, nil, err
	}
	made, err := build(t, int64(len(all.Items)), func(i int) (value.Value, error) { return t.Call(args[0], all.Items[i]) })
	if err != nil {
		return nil, nil, err
	}
	return all.Items, made.Vector().Items, nil
}

func sortBy(t *vm.Thread, args []value.Value) (value.Value, error) {
	items, keys, err := withKeys(t, args)
	if err != nil {
		return value.Nil, err
	}
	s := sorter{t: t, keys: keys, builtin: vm.FastLess}
	return s.arrange(items)
}

// firstOfRuns keeps each item whose key is not equal? to the one before.
func firstOfRuns(t *vm.Thread, items, keys []value.Value) (value.Value, error) {
	out := builder{t: t}
	for i, item := range items {
		repeated, err := false, t.Spend(stepCost)
		if i > 0 && err == nil {
			repeated, err = equal(t, keys[i-1], keys[i])
		}
		if !repeated && err == nil {
			err = out.add(item)
		}
		if err != nil {
			return value.Nil, err
		}
	}
	return out.list(), nil
}

func uniq(t *vm.Thread, args []value.Value) (value.Value, error) {
	items, err := gather(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	return firstOfRuns(t, items.Items, items.Items)
}

func uniqBy(t *vm.Thread, args []value.Value) (value.Value, error) {
	items, keys, err := withKeys(t, args)
	if err != nil {
		return value.Nil, err
	}
	return firstOfRuns(t, items, keys)
}

func distinct(t *vm.Thread, args []value.Value) (value.Value, error) {
	seen := set{t: t, byContent: true}
	return transform(t, args[0], func(item value.Value) (value.Value, error) {
		earlier, err := seen.find(item, true)
		return only(item, earlier < 0, err)
	})
}

func groupBy(t *vm.Thread, args []value.Value) (value.Value, error) {
	items, keys, err := withKeys(t, args)
	if err != nil {
		return value.Nil, err
	}
	var groups []builder
	seen := set{t: t}
	for i, key := range keys {
		number, err := seen.find(key, true)
		if number < 0 && err == nil {
			number, groups = len(groups), append(groups, builder{t: t})
			if err = t.Alloc(object.Size); err == nil {
				err = groups[number].add(key)
			}
		}
		if err == nil {
			err = groups[number].add(items[i])
		}
		if err != nil {
			return value.Nil, err
		}
	}
	return tabulate(t, int64(len(groups)), func(i int64) value.Value { return groups[i].list() })
}
