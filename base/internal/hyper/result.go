package hyper

import (
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// No statement starts while the result is set, so each of these simply replaces it.
func resultSlots() []vm.Slot {
	return []vm.Slot{
		withFast(withFunc(control("return", 0, returnAny, "[value]; [nodes]",
			"Returns its children, or its value, or what its expression matches."), 1, 1, returned), vm.FastValue),
		control("return-value", 0, returnValue, "value", "Returns its resolved value."),
		withFunc(control("return-nodes", 0, returnNodes, "[expression]; [nodes]",
			"Returns copies of the matches, or else its children."), 1, 1, returnedNodes),
		withFunc(control("yield", 0, yield, "[expression]; [nodes]",
			"Replaces the expressions in its children by what they match, and returns the children."), 1, 1, returnedNodes),
	}
}

// returned is the result for the matches of a return.
func returned(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Count() > 1 {
		return returnedNodes(t, args)
	}
	return args[0].OneValue()
}

func returnedNodes(t *vm.Thread, args []value.Value) (value.Value, error) {
	holder, err := copies(t, args[0])
	return value.Match(holder), err
}

func returnAny(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	if n.First() != nil {
		return s.returnChildren(t, n, true)
	}
	if n.Value().Path() == nil {
		return s.returnValueOf(t, n)
	}
	selection, err := n.Select(&t.Meter)
	if err != nil {
		return err
	}
	if selection.Count() > 1 {
		return s.returnCopies(t, selection)
	}
	if match, _ := selection.One(); match != nil {
		return s.returnValueOf(t, match)
	}
	s.result = value.Nil
	return nil
}

func returnValue(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	if s.boundary == sandboxBoundary {
		return s.returnValueOf(t, n)
	}
	v, err := plain(n.Resolve(&t.Meter))
	s.result = v
	return err
}

func returnNodes(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	if n.Value().IsNil() {
		return s.returnChildren(t, n, false)
	}
	selection, err := matches(t, n)
	if err != nil {
		return err
	}
	return s.returnCopies(t, selection)
}

func yield(t *vm.Thread, n *value.Node) error {
	if err := UnwrapLists(t, n); err != nil {
		return err
	}
	return returnNodes(t, n)
}

// matches returns the selection of a statement whose value must be an expression.
func matches(t *vm.Thread, n *value.Node) (value.Value, error) {
	if err := shape.Selects(n); err != nil {
		return value.Nil, err
	}
	return n.Select(&t.Meter)
}

// returnValueOf returns a node's raw value, unless that would take an expression or a reference out of a sandbox.
func (s *state) returnValueOf(t *vm.Thread, n *value.Node) (err error) {
	v := n.Value()
	if s.boundary == sandboxBoundary {
		v, err = (&exporter{t: t, from: s}).valueOf(n)
	}
	s.result, err = plain(v, err)
	return err
}

func (s *state) returnCopies(t *vm.Thread, selection value.Value) (err error) {
	var holder *value.Node
	if s.boundary == sandboxBoundary {
		holder, err = (&exporter{t: t, from: s}).holder(selection)
	} else {
		holder, err = copies(t, selection)
	}
	if err == nil {
		s.result = value.Match(holder)
	}
	return err
}

// returnChildren moves a statement's children into the result. The program's own return resolves them first.
func (s *state) returnChildren(t *vm.Thread, n *value.Node, isReturn bool) (err error) {
	var holder *value.Node
	v := n.Value()
	if s.boundary == sandboxBoundary {
		e := exporter{t: t, from: s}
		if v, err = e.valueOf(n); err == nil {
			holder, err = e.holder(value.ChildrenOf(n))
		}
	} else {
		if isReturn && s.boundary == programBoundary {
			err = resolveBelow(t, n)
		}
		if err == nil {
			holder, err = take(t, "", n)
		}
	}
	if err != nil {
		return err
	}
	n.Clear()
	holder.SetValue(v)
	s.result = value.Match(holder)
	return nil
}

// resolveBelow replaces each expression among a node's descendants by its resolved value.
func resolveBelow(t *vm.Thread, top *value.Node) error {
	for n := top.First(); n != nil; n = n.Following(top) {
		v, err := n.Resolve(&t.Meter)
		if err == nil {
			err = t.Spend(2)
		}
		if err != nil {
			return err
		}
		n.SetValue(v)
	}
	return nil
}

// take moves a node's children to a new root.
func take(t *vm.Thread, name string, donor *value.Node) (*value.Node, error) {
	root, err := newNode(t, name, value.Nil)
	if err != nil {
		return nil, err
	}
	root.Adopt(donor)
	root.SetShape(donor.Shape())
	return root, t.Spend(2 * root.Len())
}
