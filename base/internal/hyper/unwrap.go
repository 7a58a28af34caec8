package hyper

import (
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

func unwrap(t *vm.Thread, n *value.Node) (err error) {
	lists := false
	if err = t.Spend(n.Len()); err == nil {
		if option := n.Child("apply-lists"); option != nil {
			lists, err = truth(t, option)
		}
	}
	if err != nil {
		return err
	}
	if lists || readsValues(n.Value().Path()) {
		return eachStreamed(t, n, func(match *value.Node) error { return unwrapNode(t, match, lists) })
	}
	// Nothing that unwrapping changes can affect this path, so it needs no cursor.
	selection, err := matches(t, n)
	if err != nil {
		return err
	}
	for match := range selection.Nodes() {
		if err := unwrapNode(t, match, false); err != nil {
			return err
		}
	}
	return nil
}

func readsValues(path *value.Path) bool {
	for i := 0; path != nil && i < len(path.Steps); i++ {
		if k := path.Steps[i].Kind; k == value.StepValued || k == value.StepValuedBy || k == value.StepReference {
			return true
		}
	}
	return false
}

// UnwrapLists replaces each expression among a node's descendants by what it finds, as yield and execute do.
func UnwrapLists(t *vm.Thread, top *value.Node) error {
	for n := top.First(); n != nil; n = n.Following(top) {
		if err := unwrapNode(t, n, true); err != nil {
			return err
		}
	}
	return nil
}

func unwrapNode(t *vm.Thread, n *value.Node, lists bool) error {
	path := n.Value().Path()
	if err := t.Spend(changeCost); path == nil || err != nil {
		return err
	}
	found, err := n.Select(&t.Meter)
	var v value.Value
	switch {
	case err != nil:
	case lists && n.Name() == shape.NodeReference:
		v, err = reference(t, []value.Value{found})
	case lists && (found.Count() > 1 || len(path.Steps) > 0 && path.Steps[len(path.Steps)-1].Kind == value.StepChildren):
		err = n.AppendCopies(&t.Meter, found)
	default:
		v, err = found.OneValue()
	}
	if err == nil {
		n.SetValue(v)
	}
	return err
}
