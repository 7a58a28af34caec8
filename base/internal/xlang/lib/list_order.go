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
		row{"min", "list", "Gives the smallest element.", least.element},
		row{"max", "list", "Gives the largest element.", greatest.element},
		row{"sort", "before? sequence", "Sorts, keeping the order of equals.", sort},
		row{"sort-by", "f sequence", "Sorts by the keys that f gives, keeping the order of equals.", sortBy},
		row{"uniq", "list", "Keeps the first of each run of equal? neighbours.", uniq},
		row{"uniq-by", "f list", "Keeps the first of each run of neighbours whose keys are equal?.", uniqBy},
		row{"distinct", "list", "Keeps the first of all equal? elements.", distinct},
		row{"group-by", "f list", "Lists (key element…) for each key that f gives.", groupBy},
	)
}

func indexOf(t *vm.Thread, args []value.Value) (value.Value, error) {
	sought, i, c := args[0], 0, over(t, args[1])
	for item := range c.all() {
		if !unlike(sought, item) {
			if found, err := equal(t, sought, item); found || err != nil {
				return long(i), err
			}
		}
		i++
	}
	return value.Nil, c.err
}

func includes(t *vm.Thread, args []value.Value) (value.Value, error) {
	index, err := indexOf(t, args)
	return value.Bool(!index.IsNil()), err
}

func (e extreme) element(t *vm.Thread, args []value.Value) (value.Value, error) {
	c := over(t, args[0])
	seed, err := seeded(&c)
	if err != nil {
		return value.Nil, err
	}
	best := hold(t, seed)
	for item := range c.all() {
		if best.Value, err = e.of(t, []value.Value{best.Value, item}); err != nil {
			return value.Nil, err
		}
	}
	return best.Value, c.err
}

func sort(t *vm.Thread, args []value.Value) (value.Value, error) {
	items, err := gather(t, args[1])
	if err != nil {
		return value.Nil, err
	}
	s := sorter{t: t, keys: items.Items, before: t.Callback(args[0], 2), builtin: instructionOf(args[0])}
	defer s.before.End()
	return s.arrange(items.Items)
}

// withKeys copies the sequence args[1], and gives what the function args[0] makes of each element.
func withKeys(t *vm.Thread, args []value.Value) (items, keys []value.Value, err error) {
	all, err := gather(t, args[1])
	if err != nil {
		return nil, nil, err
	}
	made, err := newVector(t, int64(len(all.Items)))
	if err != nil {
		return nil, nil, err
	}
	f := t.Callback(args[0], 1)
	defer f.End()
	for i := 0; i < len(all.Items) && err == nil; i++ {
		made.Items[i], err = f.Call(all.Items[i], value.Nil)
	}
	return all.Items, made.Items, err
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

// grouping has a list for each key that has been seen, which starts with the key.
type grouping struct {
	value.Header
	seen   set
	groups []builder
}

// Measure implements value.Object. The lists are kept by their builders.
func (g *grouping) Measure(s *value.Sizer) { s.Bytes(2 * object.Size * (1 + len(g.groups))) }

func (g *grouping) add(t *vm.Thread, key, item value.Value) error {
	number, err := g.seen.find(key, true)
	if number < 0 && err == nil {
		number, g.groups = len(g.groups), append(g.groups, builder{t: t})
		if err = g.groups[number].add(key); err == nil {
			err = t.Alloc(object.Size)
		}
	}
	if err != nil {
		return err
	}
	return g.groups[number].add(item)
}

func groupBy(t *vm.Thread, args []value.Value) (value.Value, error) {
	g, c := &grouping{seen: set{t: t}}, over(t, args[1])
	t.Keep(value.Of(g))
	f := t.Callback(args[0], 1)
	defer f.End()
	for item := range c.all() {
		key, err := f.Call(item, value.Nil)
		if err == nil {
			err = g.add(t, key, item)
		}
		if err != nil {
			return value.Nil, err
		}
	}
	if c.err != nil {
		return value.Nil, c.err
	}
	return tabulate(t, int64(len(g.groups)), func(i int64) value.Value { return g.groups[i].list() })
}
