package hyper

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// changeCost is the fuel for changing one node.
const changeCost = vm.AdoptCost

func changeSlots() []vm.Slot {
	inserting := func(name string, powers bytecode.Power, at position, help string) vm.Slot {
		return pure(signature{
			Name: name, Powers: powers, Subject: bytecode.MatchedNodes, Runs: true, Children: bytecode.Grandchildren,
			Max: many, Result: bytecode.KeepsValue, Clears: true,
		}, at.insert, help)
	}
	return []vm.Slot{
		withFast(pure(signature{
			Name: "set-value", Subject: bytecode.MatchedValues, Runs: true, Children: bytecode.Listed, Max: 1,
			Result: bytecode.Updates,
		}, setValue, "Gives each match the value of its child, or null."), vm.FastSecond),
		control("set-x", bytecode.MakesPaths, setRaw, "expression; [value]",
			"Gives each match the value of its child, without following an expression."),
		withStatement(pure(signature{
			Name: "set-name", Powers: bytecode.ChangesSiblings, Subject: bytecode.MatchedNodes, Runs: true,
			Children: bytecode.Listed, Max: 1, Result: bytecode.KeepsValue,
		}, setName, "Renames each match."), setNameStreaming),
		withFast(inserting("add", bytecode.ChangesChildren, inside, "Appends copies of its grandchildren to each match."), vm.FastAdopt),
		inserting("insert-before", bytecode.ChangesSiblings, before, "Puts copies of its grandchildren before each match."),
		inserting("insert-after", bytecode.ChangesSiblings, after, "Puts copies of its grandchildren after each match."),
		pure(signature{
			Name: "remove-nodes", Powers: bytecode.ChangesSiblings, Subject: bytecode.MatchedNodes,
			Result: bytecode.KeepsValue,
		}, removeNodes, "Removes each match from its parent."),
		control("unwrap", bytecode.ChangesChildren, unwrap, "expression; [apply-lists]",
			"Replaces the expression in each match by the value that it finds."),
		withStatement(pure(signature{
			Name: "apply", Subject: bytecode.MatchedNodes, Children: bytecode.RawTree, Result: bytecode.SetsNodes,
			Clears: true,
		}, apply, "Gives the children of each match, with each {name} filled in from its own children."), applyInPlace),
	}
}

func setValue(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if len(args) < 2 {
		return value.Nil, nil
	}
	return args[1].OrNil(), nil
}

// runSource runs the one child that a statement may have.
func runSource(t *vm.Thread, n *value.Node) error {
	if err := shape.Count(n.Name(), n.Len(), 0, 1); err != nil {
		return err
	}
	return RunChildren(t, n)
}

func setRaw(t *vm.Thread, n *value.Node) error {
	if err := runSource(t, n); err != nil {
		return err
	}
	selection, err := matches(t, n)
	if err != nil {
		return err
	}
	var v value.Value
	if source := n.First(); source != nil {
		v = source.Value()
	}
	if err := t.Spend(changeCost * selection.Count()); err != nil {
		return err
	}
	for match := range selection.Nodes() {
		match.SetValue(v)
	}
	return nil
}

func setName(t *vm.Thread, args []value.Value) (_ value.Value, err error) {
	name := ""
	if len(args) > 1 {
		name, err = text.Of(&t.Meter, args[1])
	}
	if err == nil {
		err = t.Spend(changeCost * args[0].Count())
	}
	if err != nil {
		return value.Nil, err
	}
	for match := range args[0].Nodes() {
		match.SetName(name)
	}
	return value.Nil, nil
}

// setNameStreaming renames each match before it looks for the next, which a later filter can see.
func setNameStreaming(t *vm.Thread, n *value.Node) (err error) {
	name := ""
	if err = runSource(t, n); err == nil && n.First() != nil {
		name, err = resolveText(t, n.First())
	}
	if err != nil {
		return err
	}
	return eachStreamed(t, n, func(match *value.Node) error {
		match.SetName(name)
		return nil
	})
}

// eachStreamed acts on each of a statement's matches before it looks for the next.
func eachStreamed(t *vm.Thread, n *value.Node, act func(match *value.Node) error) error {
	if err := shape.Selects(n); err != nil {
		return err
	}
	stateOf(t).edits++
	cursor, err := n.Stream(&t.Meter)
	for err == nil {
		var match *value.Node
		if match, err = cursor.Next(&t.Meter); match == nil || err != nil {
			break
		}
		err = act(match)
	}
	return err
}

// position says where new nodes go, in relation to a match.
type position uint8

const (
	inside position = iota
	before
	after
)

var errRoot = errors.New("a root has no siblings, and cannot be removed")

// insert puts the children of a holder by each match. The last match gets the nodes themselves.
func (p position) insert(t *vm.Thread, args []value.Value) (value.Value, error) {
	holder, left := args[1].Match(), args[0].Count()
	if holder == nil {
		return value.Nil, errOperand
	}
	for match := range args[0].Nodes() {
		parent, sibling := match.Parent(), match
		switch {
		case p == inside:
			parent, sibling = match, nil
		case parent == nil:
			return value.Nil, errRoot
		case p == after:
			sibling = match.Next()
		}
		nodes, err := holder, t.Spend(changeCost)
		if left--; err == nil && left > 0 {
			nodes, err = holder.Copy(&t.Meter)
		} else if err == nil {
			err = apart(t, holder, parent)
		}
		if err != nil {
			return value.Nil, err
		}
		if sibling == nil {
			parent.Adopt(nodes)
		}
		for n := nodes.First(); n != nil; n = nodes.First() {
			parent.InsertBefore(n, sibling)
		}
	}
	return value.Nil, nil
}

func removeNodes(t *vm.Thread, args []value.Value) (value.Value, error) {
	if err := t.Spend(changeCost * args[0].Count()); err != nil {
		return value.Nil, err
	}
	// A node that is matched twice is a root by the second time, so roots are looked for first.
	for match := range args[0].Nodes() {
		if match.Parent() == nil {
			return value.Nil, errRoot
		}
	}
	for match := range args[0].Nodes() {
		match.Detach()
	}
	return value.Nil, nil
}
