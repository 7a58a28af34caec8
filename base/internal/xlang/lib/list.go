package lib

import (
	"math"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// declareListParts declares the List methods that make lists and take them apart.
func declareListParts(c *catalogue) {
	// The instructions for second and third charge nothing for their steps.
	at := func(index int) vm.Func {
		return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
			p := args[0].Pair()
			for i := 0; i < index && p != nil; i++ {
				p = p.Rest.Pair()
			}
			if p == nil {
				return value.Nil, errIndex
			}
			return p.First, nil
		}
	}
	c.add("List", row{"second", "l:list", "Gives the second element.", at(1)})[0].Fast = vm.FastItem1
	c.add("List", row{"third", "l:list", "Gives the third element.", at(2)})[0].Fast = vm.FastItem2
	c.add("List", row{"empty?", "x", "Tests for nil.", test(value.Value.IsNil)})[0].Fast = vm.FastIsNil
	c.add("List", row{"prepend", "x list", "Puts x in front.", pair})[0].Fast = vm.FastCons
	c.add("List",
		row{"of", "x…", "Makes a list.", list},
		row{"from-seq", "sequence", "Lists the elements of a list, a vector or a string.", fromSequence},
		row{"range", "from:int end:int", "Lists the integers up to end, which is left out.", listRange},
		row{"repeat", "n:int x", "Lists x, n times.", repeat},
		row{"list?", "x", "Tests for a proper list or nil.", isList},
		row{"length", "sequence", "Counts the elements.", length},
		row{"ref", "i:int l:list", "Gives an element; a negative index counts from the end.", listRef},
		row{"last", "l:list", "Gives the last element.", lastElement},
		row{"init", "l:list", "Lists all but the last element.", listInit},
		row{"append", "list…", "Joins lists.", listAppend},
		row{"reverse", "sequence", "Lists the elements backwards.", reverse},
		row{"flatten", "list", "Lists the leaves at every depth.", flatten},
		row{"take", "n:int l:list", "Lists the first n elements.", take},
		row{"drop", "n:int l:list", "Gives what follows the first n elements.", drop},
		row{"split-at", "n:int l:list", "Lists what take and drop give.", splitAt},
		row{"slice", "from:int end:int l:list", "Lists the elements from one index up to another.", listSlice},
		row{"sub", "from:int n:int l:list", "Lists n elements from an index.", listSub},
		row{"chunk", "n:int list", "Cuts a list into runs of n.", chunk},
		row{"intersperse", "separator list", "Puts a separator between neighbours.", intersperse},
		row{"update", "i:int x list", "Copies a list with one element replaced.", update},
		row{"adjust", "i:int f list", "Copies a list with f applied to one element.", adjust},
		row{"insert", "i:int x list", "Copies a list with x before an index.", insert},
		row{"remove", "from:int n:int list", "Copies a list without n elements.", remove},
	)
}

func fromSequence(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Pair() != nil {
		return args[0], nil
	} else if v := args[0].Vector(); v != nil {
		return listOf(t, v.Items...)
	}
	out := builder{t: t}
	err := out.addAll(args[0])
	return out.list(), err
}

// distance returns how far end is beyond from, or 0, without overflow.
func distance(from, end int64) int64 {
	if from >= end {
		return 0
	}
	return int64(min(uint64(end-from), math.MaxInt64))
}

func listRange(t *vm.Thread, args []value.Value) (value.Value, error) {
	from := args[0].Int64()
	return tabulate(t, distance(from, args[1].Int64()), func(i int64) value.Value { return value.Long(from + i) })
}

func repeat(t *vm.Thread, args []value.Value) (value.Value, error) {
	return tabulate(t, args[0].Int64(), func(int64) value.Value { return args[1] })
}

// skip returns what follows the first n pairs of a list, or its last tail.
func skip(t *vm.Thread, n int64, list value.Value) (value.Value, error) {
	for p := list.Pair(); p != nil && n > 0; p, n = list.Pair(), n-1 {
		if err := t.Spend(stepCost); err != nil {
			return value.Nil, err
		}
		list = p.Rest
	}
	return list, nil
}

func isList(t *vm.Thread, args []value.Value) (value.Value, error) {
	tail, err := skip(t, math.MaxInt64, args[0])
	return value.Bool(tail.IsNil()), err
}

func length(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := count(t, args[0])
	return long(n), err
}

func listRef(t *vm.Thread, args []value.Value) (value.Value, error) {
	return element(t, args[0].Int64(), args[1])
}

func lastElement(t *vm.Thread, args []value.Value) (value.Value, error) {
	return element(t, -1, args[0])
}

func element(t *vm.Thread, index int64, list value.Value) (value.Value, error) {
	if index < 0 {
		n, err := count(t, list)
		if err != nil {
			return value.Nil, err
		}
		index += int64(n)
	}
	tail, err := skip(t, index, list)
	switch {
	case err != nil:
		return value.Nil, err
	case index < 0 || tail.Pair() == nil:
		return value.Nil, errIndex
	}
	return tail.Pair().First, nil
}

// part lists up to n elements from an index.
func part(t *vm.Thread, from, n int64, list value.Value) (value.Value, error) {
	tail, err := skip(t, from, list)
	if err != nil {
		return value.Nil, err
	}
	out, c := builder{t: t}, cursor{t: t, rest: tail}
	err = out.addSome(&c, n)
	return out.list(), err
}

func listInit(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := count(t, args[0])
	if err != nil {
		return value.Nil, err
	} else if n == 0 {
		return value.Nil, errEmpty
	}
	return part(t, 0, int64(n-1), args[0])
}

func take(t *vm.Thread, args []value.Value) (value.Value, error) {
	return part(t, 0, args[0].Int64(), args[1])
}

func drop(t *vm.Thread, args []value.Value) (value.Value, error) {
	return skip(t, args[0].Int64(), args[1])
}

func splitAt(t *vm.Thread, args []value.Value) (value.Value, error) {
	front, c := builder{t: t}, over(t, args[1])
	if err := front.addSome(&c, args[0].Int64()); err != nil {
		return value.Nil, err
	}
	return listOf(t, front.list(), c.rest)
}

func listSlice(t *vm.Thread, args []value.Value) (value.Value, error) {
	from := max(args[0].Int64(), 0)
	return part(t, from, distance(from, args[1].Int64()), args[2])
}

func listSub(t *vm.Thread, args []value.Value) (value.Value, error) {
	return part(t, args[0].Int64(), args[1].Int64(), args[2])
}

// listAppend copies every list but the last, which the result shares.
func listAppend(t *vm.Thread, args []value.Value) (value.Value, error) {
	if len(args) == 0 {
		return value.Nil, nil
	}
	out, last := builderFor(t, args[0]), len(args)-1
	for _, list := range args[:last] {
		if err := out.addAll(list); err != nil {
			return value.Nil, err
		}
	}
	return out.onto(args[last]), nil
}

func reverse(t *vm.Thread, args []value.Value) (value.Value, error) {
	var items [slab]value.Value
	reversed, free, c := value.Nil, slab, over(t, args[0])
	for item := range c.all() {
		if free == 0 {
			if err := t.Alloc(slab * value.PairSize); err != nil {
				return value.Nil, err
			}
			reversed, free = value.List(items[:], reversed), slab
		}
		free--
		items[free] = item
	}
	if c.err != nil {
		return value.Nil, c.err
	}
	return value.List(items[free:], reversed), t.Alloc((slab - free) * value.PairSize)
}

func flatten(t *vm.Thread, args []value.Value) (value.Value, error) {
	// tails are the rests of the lists that have been entered.
	out, tails, deepest := builder{t: t}, append(make([]value.Value, 0, slab), args[0]), slab
	for len(tails) > 0 {
		top, err := &tails[len(tails)-1], t.Spend(2*stepCost)
		switch p := top.Pair(); {
		case err != nil:
		case p == nil:
			if tails = tails[:len(tails)-1]; !top.IsNil() {
				err = out.add(*top)
			}
		case p.First.Pair() == nil:
			*top, err = p.Rest, out.add(p.First)
		default:
			*top = p.Rest
			if tails = append(tails, p.First); len(tails) > deepest {
				deepest, err = len(tails), t.Alloc(object.Size)
			}
		}
		if err != nil {
			return value.Nil, err
		}
	}
	return out.list(), nil
}

func chunk(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Int64() <= 0 {
		return value.Nil, &fault{"value", "size must be positive"}
	}
	out, c := builder{t: t}, over(t, args[1])
	for {
		run := builder{t: t}
		if err := run.addSome(&c, args[0].Int64()); err != nil || run.last == nil {
			return out.list(), err
		}
		if err := out.add(run.list()); err != nil {
			return value.Nil, err
		}
	}
}

func intersperse(t *vm.Thread, args []value.Value) (value.Value, error) {
	out, c := builder{t: t}, over(t, args[1])
	for item := range c.all() {
		if out.last != nil {
			if err := out.add(args[0]); err != nil {
				return value.Nil, err
			}
		}
		if err := out.add(item); err != nil {
			return value.Nil, err
		}
	}
	return out.list(), c.err
}

// edit copies the elements before an index, and continues with what change makes of the rest.
func edit(t *vm.Thread, args []value.Value, change func(tail value.Value) (value.Value, error)) (value.Value, error) {
	front, c := builder{t: t}, cursor{t: t, rest: args[2]}
	if err := front.addSome(&c, args[0].Int64()); err != nil {
		return value.Nil, err
	}
	tail, err := change(c.rest)
	return front.onto(tail), err
}

func replaceElement(t *vm.Thread, args []value.Value, f func(old value.Value) (value.Value, error)) (value.Value, error) {
	return edit(t, args, func(tail value.Value) (value.Value, error) {
		if args[0].Int64() < 0 || tail.Pair() == nil {
			return value.Nil, errIndex
		}
		item, err := f(tail.Pair().First)
		if err != nil {
			return value.Nil, err
		}
		return cons(t, item, tail.Pair().Rest)
	})
}

func update(t *vm.Thread, args []value.Value) (value.Value, error) {
	return replaceElement(t, args, func(value.Value) (value.Value, error) { return args[1], nil })
}

func adjust(t *vm.Thread, args []value.Value) (value.Value, error) {
	return replaceElement(t, args, func(old value.Value) (value.Value, error) { return t.Call(args[1], old) })
}

func insert(t *vm.Thread, args []value.Value) (value.Value, error) {
	return edit(t, args, func(tail value.Value) (value.Value, error) { return cons(t, args[1], tail) })
}

func remove(t *vm.Thread, args []value.Value) (value.Value, error) {
	return edit(t, args, func(tail value.Value) (value.Value, error) { return skip(t, args[1].Int64(), tail) })
}
