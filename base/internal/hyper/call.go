package hyper

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// hostGroup is the group of the functions that are bound from Go.
const hostGroup = "host"

// callCost is the fuel for opening a result.
const callCost = 20

func callSlots() []vm.Slot {
	calling := func(name string, powers bytecode.Power, run func(*vm.Thread, *value.Node) error, help string) vm.Slot {
		return withFunc(control(name, bytecode.Calls|powers, run, "name; [arguments]", help), 2, 2, signalling(name))
	}
	return append(dynamicSlots(),
		calling("signal", bytecode.Pinnable, signal, "Calls a dynamic slot, with its children as .arguments."),
		calling("execute", 0, execute, "Replaces the expressions in its children by what they match, and calls a dynamic slot."),
		calling("try-signal", 0, trySignal, "Calls a dynamic slot if there is one."),
		control("invoke", bytecode.Builds|bytecode.Calls, invoke, "expression; [arguments]",
			"Calls a copy of the match, with its children as .arguments."),
		control("eval", bytecode.Builds, eval, "[expression]; [statements]",
			"Runs the children of each match in place, or else its own."),
	)
}

// enter runs a root in a frame of its own, and returns the result.
func (s *state) enter(t *vm.Thread, root *value.Node, callee frame) (result value.Value, err error) {
	caller := s.frame
	s.frame = callee
	if callee.boundary == sandboxBoundary {
		err = s.review(t, root)
	}
	if err == nil {
		err = s.run(t, root)
	}
	result, s.frame = s.result, caller
	return result, err
}

// call is enter for a call that counts against the depth limit.
func (s *state) call(t *vm.Thread, root *value.Node, callee frame) (value.Value, error) {
	if err := t.Spend(callCost); err != nil {
		return value.Nil, err
	}
	if err := t.Descend(); err != nil {
		return value.Nil, err
	}
	result, err := s.enter(t, root, callee)
	t.Ascend()
	return result, err
}

// Call runs a root that is the caller's to change, with a fresh result and the current vocabulary. Its own .arguments
// is removed, and the heads, which are roots too, are put first. The result is for Deliver.
func Call(t *vm.Thread, root *value.Node, heads ...*value.Node) (value.Value, error) {
	if err := t.Spend(root.Len()); err != nil {
		return value.Nil, err
	}
	if own := root.Child(shape.Arguments); own != nil {
		own.Detach()
	}
	for _, head := range slices.Backward(heads) {
		root.InsertBefore(head, root.First())
	}
	s := stateOf(t)
	return s.call(t, root, frame{scope: s.scope, program: s.program})
}

// Arguments moves the children of a statement or a holder into a new node .arguments.
func Arguments(t *vm.Thread, donor *value.Node) (*value.Node, error) {
	return take(t, shape.Arguments, donor)
}

func invoke(t *vm.Thread, n *value.Node) error {
	selection, err := matches(t, n)
	if err != nil {
		return err
	}
	if err := exactlyOne("invoke", selection); err != nil {
		return err
	}
	code, _ := selection.One()
	body, err := code.Copy(&t.Meter)
	if err != nil {
		return err
	}
	arguments, err := Arguments(t, n)
	if err != nil {
		return err
	}
	result, err := Call(t, body, arguments)
	if err != nil {
		arguments.Detach()
		return err
	}
	Deliver(n, result)
	return nil
}

func eval(t *vm.Thread, n *value.Node) error {
	if err := shape.Eval(n); err != nil {
		return err
	}
	s := stateOf(t)
	if n.Value().IsNil() {
		return s.run(t, n)
	}
	cursor, err := stream(t, n)
	if err != nil {
		return err
	}
	if err := t.Descend(); err != nil {
		return err
	}
	defer func(reviewed uint64) {
		s.reviewed = reviewed
		t.Ascend()
	}(s.reviewed)
	for s.reviewed = 0; err == nil && !s.result.IsSet(); {
		var code *value.Node
		if code, err = cursor.Next(&t.Meter); code == nil {
			break
		}
		err = s.run(t, code)
	}
	cursor.Recycle(&t.Meter)
	return err
}

// stream returns a cursor over a statement's matches that is kept while scripts run.
func stream(t *vm.Thread, n *value.Node) (*value.Cursor, error) {
	if err := shape.Selects(n); err != nil {
		return nil, err
	}
	cursor, err := n.Stream(&t.Meter)
	t.Keep(value.OfCursor(cursor))
	return cursor, err
}

func signal(t *vm.Thread, n *value.Node) error { return signalIf(t, n, true) }

func trySignal(t *vm.Thread, n *value.Node) error { return signalIf(t, n, false) }

func execute(t *vm.Thread, n *value.Node) error {
	if err := UnwrapLists(t, n); err != nil {
		return err
	}
	return signal(t, n)
}

func signalIf(t *vm.Thread, n *value.Node, required bool) error {
	name, err := resolveName(t, n)
	if err != nil {
		return err
	}
	result, err := stateOf(t).signal(t, name, n, required)
	if err == nil {
		Deliver(n, result)
	}
	return err
}

// signalling is what resolved code calls, with a name and a holder of arguments, for a name that it does not define.
func signalling(slot string) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		name, err := nameFor(t, slot, args[0])
		if holder := args[1].Match(); err == nil && holder != nil {
			return stateOf(t).signal(t, name, holder, slot != "try-signal")
		}
		return value.Nil, cmp.Or(err, errOperand)
	}
}

// errNoSlot is the failure of calling a dynamic slot that does not exist.
var errNoSlot = errors.New("there is no dynamic slot")

// Signal calls a dynamic slot for a Go host, inside Thread.Run. It takes the children of arguments, which may be nil.
func Signal(t *vm.Thread, name string, arguments *value.Node) (_ value.Value, err error) {
	switch {
	case arguments == nil:
		arguments, err = newHolder(t)
	case arguments.Frozen():
		arguments, err = arguments.Copy(&t.Meter)
	}
	if err != nil {
		return value.Nil, err
	}
	s := stateOf(t)
	s.settle(t, 0)
	return s.signal(t, name, arguments, true)
}

// signal calls a dynamic slot with the children of n.
func (s *state) signal(t *vm.Thread, name string, n *value.Node, required bool) (value.Value, error) {
	permitted, err := s.scope.signals(t, name)
	if err != nil {
		return value.Nil, err
	}
	if permitted {
		if callee := s.scope.find(name); callee != nil {
			return s.callDynamic(t, callee, n)
		}
		if slot := lent(t, name); slot != nil {
			return s.callLent(t, slot, n)
		}
	}
	switch {
	case !required:
		return value.Nil, t.Spend(2 * n.Len()) // for dropping the arguments
	case !permitted:
		return value.Nil, fmt.Errorf("the dynamic slot %s is not granted; the vocabulary needs the entry %s",
			value.Excerpt(name), value.Excerpt("signal:"+name))
	}
	return value.Nil, fmt.Errorf("%w named %s", errNoSlot, value.Excerpt(name))
}

func (s *state) callDynamic(t *vm.Thread, callee *dynamicSlot, n *value.Node) (result value.Value, err error) {
	outward := callee.scope != s.scope
	var arguments *value.Node
	if n.First() != nil {
		if arguments, err = s.pass(t, n, outward); err != nil {
			return value.Nil, err
		}
	}
	inside := frame{scope: callee.scope, program: callee.program}
	result, ran, err := callee.resolved(t, s, inside, arguments)
	if !ran && err == nil {
		result, err = s.callCopy(t, callee.body, inside, arguments)
	}
	if err == nil && outward {
		return private(t, result)
	}
	return result, err
}

// callCopy calls a copy of a stored body.
func (s *state) callCopy(t *vm.Thread, stored *value.Node, inside frame, arguments *value.Node) (value.Value, error) {
	body, err := stored.Copy(&t.Meter)
	if err != nil {
		return value.Nil, err
	}
	if arguments != nil {
		body.InsertBefore(arguments, body.First())
	}
	result, err := s.call(t, body, inside)
	if err != nil && arguments != nil {
		// The caller may have a reference to an argument, which must not lead into the callee.
		arguments.Detach()
	}
	return result, err
}

// pass takes the children of n as the arguments of a call, which may be out of the current scope.
func (s *state) pass(t *vm.Thread, n *value.Node, outward bool) (*value.Node, error) {
	if !outward {
		return Arguments(t, n)
	}
	arguments, err := (&exporter{t: t, from: s}).holder(value.ChildrenOf(n))
	if err != nil {
		return nil, err
	}
	n.Clear()
	arguments.SetName(shape.Arguments)
	return arguments, nil
}

// lent returns the function of that name that the host has bound and granted, or nil.
func lent(t *vm.Thread, name string) *vm.Slot {
	slot := runtimeOf(t).find(name)
	if slot == nil || slot.Group != hostGroup || slot.Func == nil || !t.Host().Vocabulary.Grants(&slot.Signature) {
		return nil
	}
	return slot
}

// callLent calls a host's function with the resolved children of n.
func (s *state) callLent(t *vm.Thread, slot *vm.Slot, n *value.Node) (value.Value, error) {
	least, most := slot.Arity()
	err := shape.Count(slot.Name, n.Len(), least, most)
	if err == nil {
		err = t.Spend(callCost + slot.Cost + operandCost*n.Len())
	}
	base := len(s.operands)
	defer s.popOperands(base)
	for child := n.First(); child != nil && err == nil; child = child.Next() {
		err = s.pushResolved(t, child)
	}
	if err != nil {
		return value.Nil, err
	}
	return slot.Func(t, slices.Clip(s.operands[base:]))
}
