package lib

import (
	"slices"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// declareListCalls declares the List methods that call a function on elements, or go through several lists in step.
func declareListCalls(c *catalogue) {
	total := func(op operator, identity int64) vm.Func {
		return func(t *vm.Thread, args []value.Value) (value.Value, error) {
			return op.over(over(t, args[0]), value.Long(identity))
		}
	}
	looping(c.add("List",
		row{"map", "f sequence more…", "Lists f of each element, or of those of several lists in step.", listMap},
		row{"for-each", "f sequence more…", "Calls f on each element, or on those of several lists in step.", forEach},
		row{"flat-map", "f sequence", "Joins the lists that f gives.", flatMap},
		row{"filter", "p sequence", "Lists the elements that pass.", filter(true)},
		row{"reject", "p sequence", "Lists the elements that fail.", filter(false)},
		row{"fold", "f initial sequence", "Combines from the left, calling (f so-far element).", fold},
		row{"any?", "p sequence", "Tests whether an element passes.", quantifier(true, true)},
		row{"all?", "p sequence", "Tests whether every element passes.", quantifier(false, false)},
		row{"none?", "p sequence", "Tests whether no element passes.", quantifier(true, false)},
		row{"count-if", "p sequence", "Counts the elements that pass.", countIf},
		row{"find", "p sequence", "Gives the first element that passes, or nil.", find},
	))
	c.add("List",
		row{"partition", "p list", "Lists what filter and reject give.", partition},
		row{"fold-right", "f initial sequence", "Combines from the right, calling (f so-far element).", foldRight},
		row{"reduce", "f sequence", "Folds, starting with the first element.", reduce},
		row{"scan", "f initial sequence", "Lists every value of a fold.", scan},
		row{"sum", "sequence", "Adds the elements.", total(plus, 0)},
		row{"product", "sequence", "Multiplies the elements.", total(times, 1)},
		row{"find-index", "p sequence", "Gives the index of the first element that passes, or nil.", findIndex},
		row{"take-while", "p l:list", "Lists the leading elements that pass.", leading(take)},
		row{"drop-while", "p l:list", "Gives what follows the leading elements that pass.", leading(drop)},
		row{"times", "n:int f", "Lists f of each index below n.", listTimes},
		row{"iterate", "f n:int x", "Lists x, f of x, f of that, and so on: n in all.", iterate},
		row{"unfold", "stop? f next seed", "Lists f of each seed until stop? holds.", unfold},
		row{"zip", "a b", "Pairs the elements of two lists.", zip},
		row{"zip-with", "f a b", "Lists f of the elements of two lists in step.", zipWith},
		row{"interleave", "a b", "Takes elements from two lists in turn.", interleave},
		row{"unzip", "pairs", "Lists the firsts and the rests.", unzip},
		row{"transpose", "rows", "Lists the columns.", transpose},
	)
}

// inStep visits the first elements of some sequences, then the second ones, and so on until one ends.
func inStep(t *vm.Thread, sequences []value.Value, visit func(items []value.Value) error) error {
	const cursorSize = 96
	// For the memory meter, the vector is large enough to stand for the cursors too.
	room, err := newVector(t, int64(len(sequences)*(1+cursorSize/value.ValueSize)))
	if err != nil {
		return err
	}
	cursors, items := make([]cursor, len(sequences)), room.Items[:len(sequences)]
	for i, sequence := range sequences {
		cursors[i] = over(t, sequence)
	}
	for len(items) > 0 && err == nil {
		for i := range cursors {
			var more bool
			if items[i], more = cursors[i].next(); !more {
				return cursors[i].err
			}
		}
		err = visit(items)
	}
	return err
}

// combine lists what f makes of the elements of some sequences in step.
func combine(t *vm.Thread, sequences []value.Value, f vm.Func) (value.Value, error) {
	out := builder{t: t}
	err := inStep(t, sequences, func(items []value.Value) error {
		result, err := f(t, items)
		if err != nil {
			return err
		}
		return out.add(result)
	})
	return out.list(), err
}

func listMap(t *vm.Thread, args []value.Value) (value.Value, error) {
	switch len(args) {
	case 2:
		f := t.Callback(args[0], 1)
		defer f.End()
		return transform(t, args[1], func(item value.Value) (value.Value, error) { return f.Call(item, value.Nil) })
	case 3:
		return zipWith(t, args)
	}
	return combine(t, args[1:], func(t *vm.Thread, items []value.Value) (value.Value, error) {
		return t.Call(args[0], items...)
	})
}

func forEach(t *vm.Thread, args []value.Value) (value.Value, error) {
	f := args[0]
	if len(args) > 2 {
		return value.Nil, inStep(t, args[1:], func(items []value.Value) error {
			_, err := t.Call(f, items...)
			return err
		})
	}
	c, visit := over(t, args[1]), t.Callback(f, 1)
	defer visit.End()
	for item := range c.all() {
		if _, err := visit.Call(item, value.Nil); err != nil {
			return value.Nil, err
		}
	}
	return value.Nil, c.err
}

func flatMap(t *vm.Thread, args []value.Value) (value.Value, error) {
	out, c := builder{t: t}, over(t, args[1])
	for item := range c.all() {
		items, err := t.Call(args[0], item)
		if err == nil {
			err = out.addAll(items)
		}
		if err != nil {
			return value.Nil, err
		}
	}
	return out.list(), c.err
}

// sift adds each element to one of two lists, either of which may be nil, as it passes or fails.
func sift(predicate value.Value, c cursor, passed, failed *builder) error {
	test := c.t.Callback(predicate, 1)
	defer test.End()
	for item := range c.all() {
		out := failed
		answer, err := test.Call(item, value.Nil)
		if object.Truth(answer) {
			out = passed
		}
		if out != nil && err == nil {
			err = out.add(item)
		}
		if err != nil {
			return err
		}
	}
	return c.err
}

func filter(wanted bool) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		out := builder{t: t}
		passed, failed := &out, (*builder)(nil)
		if !wanted {
			passed, failed = failed, passed
		}
		err := sift(args[0], over(t, args[1]), passed, failed)
		return out.list(), err
	}
}

func partition(t *vm.Thread, args []value.Value) (value.Value, error) {
	passed, failed := builder{t: t}, builder{t: t}
	if err := sift(args[0], over(t, args[1]), &passed, &failed); err != nil {
		return value.Nil, err
	}
	return listOf(t, passed.list(), failed.list())
}

func (op operator) over(c cursor, total value.Value) (_ value.Value, err error) {
	for item := range c.all() {
		if sum, ok := value.AddInt64(total.Int64(), item.Int64()); ok && op == plus && total.IsLong() && item.IsLong() {
			total = value.Long(sum)
		} else if total, err = op.apply(c.t, total, item); err != nil {
			return value.Nil, err
		}
	}
	return total, c.err
}

// operatorOf returns the arithmetic that a function does, which takes no call, and false for any other function.
func operatorOf(f value.Value) (operator, bool) {
	fast := instructionOf(f)
	return operator(fast - vm.FastAdd), fast >= vm.FastAdd && fast <= vm.FastModulo
}

func foldOver(f value.Value, c cursor, total value.Value) (_ value.Value, err error) {
	if op, ok := operatorOf(f); ok {
		return op.over(c, total)
	}
	combine := c.t.Callback(f, 2)
	defer combine.End()
	for item := range c.all() {
		if total, err = combine.Call(total, item); err != nil {
			return value.Nil, err
		}
	}
	return total, c.err
}

func fold(t *vm.Thread, args []value.Value) (value.Value, error) {
	return foldOver(args[0], over(t, args[2]), args[1])
}

func foldRight(t *vm.Thread, args []value.Value) (value.Value, error) {
	items, err := gather(t, args[2])
	if err != nil {
		return value.Nil, err
	}
	slices.Reverse(items.Items)
	return foldOver(args[0], over(t, value.OfVector(items)), args[1])
}

// seeded takes the first element from a cursor.
func seeded(c *cursor) (value.Value, error) {
	seed, more := c.next()
	if !more && c.err == nil {
		return value.Nil, errEmpty
	}
	return seed, c.err
}

func reduce(t *vm.Thread, args []value.Value) (value.Value, error) {
	c := over(t, args[1])
	seed, err := seeded(&c)
	if err != nil {
		return value.Nil, err
	}
	return foldOver(args[0], c, seed)
}

func scan(t *vm.Thread, args []value.Value) (value.Value, error) {
	total, combine := args[1], t.Callback(args[0], 2)
	defer combine.End()
	later, err := transform(t, args[2], func(item value.Value) (_ value.Value, err error) {
		total, err = combine.Call(total, item)
		return total, err
	})
	if err != nil {
		return value.Nil, err
	}
	return cons(t, args[1], later)
}

// firstThat finds the first element of args[1] for which the predicate args[0] gives that answer.
func firstThat(t *vm.Thread, args []value.Value, answer bool) (found, index value.Value, _ error) {
	test := t.Callback(args[0], 1)
	defer test.End()
	return search(t, args[1], func(item value.Value) (bool, error) {
		given, err := test.Call(item, value.Nil)
		return object.Truth(given) == answer, err
	})
}

// quantifier gives the outcome if the predicate has the decisive answer for some element, and otherwise its opposite.
func quantifier(decisive, outcome bool) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		_, index, err := firstThat(t, args, decisive)
		return value.Bool(index.IsNil() != outcome), err
	}
}

func find(t *vm.Thread, args []value.Value) (value.Value, error) {
	found, _, err := firstThat(t, args, true)
	return found, err
}

func findIndex(t *vm.Thread, args []value.Value) (value.Value, error) {
	_, index, err := firstThat(t, args, true)
	return index, err
}

func countIf(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, c := 0, over(t, args[1])
	for item := range c.all() {
		if ok, err := holds(t, args[0], item); err != nil {
			return value.Nil, err
		} else if ok {
			n++
		}
	}
	return long(n), c.err
}

// leading gives take or drop the number of leading elements that pass.
func leading(cut vm.Func) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		_, n, err := firstThat(t, args, false)
		if err != nil {
			return value.Nil, err
		} else if n.IsNil() {
			n = value.Long(vm.Unlimited)
		}
		return cut(t, []value.Value{n, args[1]})
	}
}

// generate lists what next gives for each index below n, or until that is Absent.
func generate(t *vm.Thread, n int64, next func(index int64) (value.Value, error)) (value.Value, error) {
	out := builder{t: t}
	for i := range n {
		item, err := next(i)
		if err != nil || item.IsAbsent() {
			return out.list(), err
		}
		if err := out.add(item); err != nil {
			return value.Nil, err
		}
	}
	return out.list(), nil
}

func listTimes(t *vm.Thread, args []value.Value) (value.Value, error) {
	f := t.Callback(args[1], 1)
	defer f.End()
	return generate(t, args[0].Int64(), func(i int64) (value.Value, error) { return f.Call(value.Long(i), value.Nil) })
}

func iterate(t *vm.Thread, args []value.Value) (value.Value, error) {
	x := args[2]
	return generate(t, args[1].Int64(), func(i int64) (_ value.Value, err error) {
		if i > 0 {
			x, err = t.Call(args[0], x)
		}
		return x, err
	})
}

func unfold(t *vm.Thread, args []value.Value) (value.Value, error) {
	seed := hold(t, args[3])
	return generate(t, vm.Unlimited, func(i int64) (_ value.Value, err error) {
		if i > 0 {
			if seed.Value, err = t.Call(args[2], seed.Value); err != nil {
				return value.Nil, err
			}
		}
		if stop, err := holds(t, args[0], seed.Value); stop || err != nil {
			return value.Absent(), err
		}
		return t.Call(args[1], seed.Value)
	})
}

// pairwise is combine for two sequences.
func pairwise(t *vm.Thread, a, b value.Value, f relation) (value.Value, error) {
	out, firsts, seconds := builderFor(t, a), over(t, a), over(t, b)
	for first := range firsts.all() {
		second, more := seconds.next()
		if !more {
			return out.list(), seconds.err
		}
		both, err := f(t, first, second)
		if err == nil {
			err = out.add(both)
		}
		if err != nil {
			return value.Nil, err
		}
	}
	return out.list(), firsts.err
}

func zip(t *vm.Thread, args []value.Value) (value.Value, error) {
	return pairwise(t, args[0], args[1], cons)
}

func zipWith(t *vm.Thread, args []value.Value) (value.Value, error) {
	if op, ok := operatorOf(args[0]); ok {
		return pairwise(t, args[1], args[2], op.apply)
	}
	f := t.Callback(args[0], 2)
	defer f.End()
	return pairwise(t, args[1], args[2], func(_ *vm.Thread, a, b value.Value) (value.Value, error) { return f.Call(a, b) })
}

func interleave(t *vm.Thread, args []value.Value) (value.Value, error) {
	out := builder{t: t}
	err := inStep(t, args, func(items []value.Value) error {
		if err := out.add(items[0]); err != nil {
			return err
		}
		return out.add(items[1])
	})
	return out.list(), err
}

func unzip(t *vm.Thread, args []value.Value) (value.Value, error) {
	firsts, err := eachEntry(t, args[0], keyOf)
	if err != nil {
		return value.Nil, err
	}
	rests, err := eachEntry(t, args[0], valueOf)
	if err != nil {
		return value.Nil, err
	}
	return listOf(t, firsts, rests)
}

func transpose(t *vm.Thread, args []value.Value) (value.Value, error) {
	rows, err := gather(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	return combine(t, rows.Items, list)
}
