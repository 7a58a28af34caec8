package hyper

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
	"github.com/xlc-vm/xlc/vm"
)

func loopSlots() []vm.Slot {
	const usage = "expression; statements"
	collecting := func(name string, start starter, help string) vm.Slot {
		run := func(t *vm.Thread, n *value.Node) error { return collect(t, n, start) }
		return withFunc(control(name, bytecode.Loops, run, usage, help), 1, 1, iterating(start))
	}
	return []vm.Slot{
		control("while", bytecode.Loops, runWhile, conditionUsage, "Runs its body for as long as the condition is true."),
		control("for-each", bytecode.Loops, forEach, usage, "Runs its children for each match, which is @.dp/#."),
		collecting("map", startMap, "Collects what its children return for each match, which is @.dp/#."),
		collecting("filter", startFilter, "Collects the matches for which its children return true."),
		collecting("include", startInclude, "Appends to each match the nodes that its children return for it."),
		withFunc(control("sort", bytecode.Loops, runSort, usage,
			"Sorts copies of the matches. Its children set .result below zero to put @.lhs/# before @.rhs/#."),
			1, 2, sortNodes),
	}
}

func iterating(start starter) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		it, err := start(t, args[0])
		if err != nil {
			return value.Nil, err
		}
		return value.Of(it), nil
	}
}

func runWhile(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	loop, err := s.snapshot(t, n)
	for err == nil {
		var body *value.Node
		if body, err = s.test(t, n); body == nil {
			break
		}
		if err = s.run(t, body); err != nil || s.result.IsSet() {
			return err
		}
		if err = loop.reset(t); err == nil {
			// Resolved code does all the passes that are left. The last test is done again here, to leave its mark.
			_, _, err = loop.resolved(t, hyperlambda.While)
		}
	}
	if err == nil {
		n.SetValue(value.Bool(false))
	}
	return err
}

func forEach(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	cursor, err := stream(t, n)
	var loop *loopBody
	for err == nil && !s.result.IsSet() {
		var item *value.Node
		if item, err = cursor.Next(&t.Meter); item == nil {
			cursor.Recycle(&t.Meter)
			break
		}
		if loop == nil {
			if loop, err = s.snapshot(t, n); err != nil {
				break
			}
		}
		err = loop.pass(t, item)
	}
	return err
}

// pass runs the body for an item, and resets it.
func (b *loopBody) pass(t *vm.Thread, item *value.Node) error {
	b.lend(item)
	if result, ran, err := b.resolved(t, hyperlambda.Pass, item); ran || err != nil {
		return b.state.accept(t, result, err)
	}
	if _, err := b.head(t, ".dp", value.Reference(item)); err != nil {
		return err
	}
	if err := b.state.run(t, b.loop); err != nil {
		return err
	}
	return b.reset(t)
}

// begin starts a loop that an iterator drives.
func begin(t *vm.Thread, n *value.Node, start starter) (vm.Iterator, *loopBody, error) {
	selection, err := matches(t, n)
	if err != nil {
		return nil, nil, err
	}
	it, err := start(t, selection)
	if err != nil {
		return nil, nil, err
	}
	t.Keep(value.Of(it))
	loop, err := stateOf(t).snapshot(t, n)
	return it, loop, err
}

// collect runs map, filter or include, in which each pass has a result of its own.
func collect(t *vm.Thread, n *value.Node, start starter) error {
	it, loop, err := begin(t, n, start)
	if err != nil {
		return err
	}
	s := loop.state
	defer func(result value.Value, b boundary) { s.result, s.boundary = result, b }(s.result, s.boundary)
	for s.result, s.boundary = value.Nil, noBoundary; ; {
		item, more, err := it.Next(t, s.result)
		switch s.result = value.Nil; {
		case err != nil:
			return err
		case more:
			if err := loop.pass(t, item.Match()); err != nil {
				return err
			}
		case item.IsNil():
			s.edits++
			n.Clear()
			return nil
		default:
			Deliver(n, item)
			return nil
		}
	}
}

func runSort(t *vm.Thread, n *value.Node) error {
	it, loop, err := begin(t, n, startSort)
	order := value.Nil
	for err == nil && !loop.state.result.IsSet() {
		var item value.Value
		var more bool
		if item, more, err = it.Next(t, order); more {
			order, err = loop.compare(t, item.Pair())
		} else if err == nil {
			Deliver(n, item)
			return nil
		}
	}
	return err
}

// compare runs the body of a sort for two nodes, resets it, and returns the value of .result.
func (b *loopBody) compare(t *vm.Thread, sides *value.Pair) (value.Value, error) {
	if order, ran, err := b.resolved(t, hyperlambda.Comparison, sides.First.Match(), sides.Rest.Match()); ran || err != nil {
		return order, err
	}
	if _, err := b.head(t, ".rhs", value.Reference(sides.Rest.Match())); err != nil {
		return value.Nil, err
	}
	if _, err := b.head(t, ".lhs", value.Reference(sides.First.Match())); err != nil {
		return value.Nil, err
	}
	result, err := b.head(t, ".result", value.Nil)
	if err == nil {
		err = b.state.run(t, b.loop)
	}
	if err != nil {
		return value.Nil, err
	}
	order, err := result.Resolve(&t.Meter)
	if err != nil {
		return value.Nil, err
	}
	return order, b.reset(t)
}
