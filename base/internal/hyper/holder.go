package hyper

import (
	"errors"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// A holder is a root that only carries a value and nodes from one place to another.

// errOperand is the failure of a slot whose arguments no compiler would give it.
var errOperand = errors.New("bad bytecode: an argument is of the wrong kind")

func newHolder(t *vm.Thread) (*value.Node, error) { return newNode(t, "", value.Nil) }

func newNode(t *vm.Thread, name string, v value.Value) (*value.Node, error) {
	if err := t.Alloc(value.NodeSize); err != nil {
		return nil, err
	}
	return value.NewNode(name, v), nil
}

// copies returns a holder of copies of the selected nodes.
func copies(t *vm.Thread, selection value.Value) (*value.Node, error) {
	holder, err := newHolder(t)
	if err != nil {
		return nil, err
	}
	return holder, holder.AppendCopies(&t.Meter, selection)
}

// takeShape gives an empty holder the shape that it would get from copies of the selected nodes.
func takeShape(t *vm.Thread, holder *value.Node, selection value.Value) error {
	if selection.Count() == 0 {
		return holder.AppendCopies(&t.Meter, selection)
	}
	for first := range selection.Nodes() {
		if selection.Kind() == value.KindChildren {
			holder.SetShape(first.Parent().Shape())
		}
		break
	}
	return nil
}

// holderOfNames returns a holder with a nameless child per text.
func holderOfNames(t *vm.Thread, names []string) (*value.Node, error) {
	if err := t.Alloc((len(names) + 1) * value.NodeSize); err != nil {
		return nil, err
	}
	slab := value.NewSlab(len(names) + 1)
	holder := slab.Node(nil, "", value.Nil)
	holder.SetShape(value.ShapeArray)
	for _, name := range names {
		slab.Node(holder, "", value.String(name))
	}
	return holder, nil
}

// apart checks that n is not inside a holder whose children are about to move next to it. Forged bytecode could
// otherwise make a tree that contains itself.
func apart(t *vm.Thread, holder, n *value.Node) error {
	// Whichever is shorter ends first: the way up from n, or the way through the holder.
	steps := 0
	for above, inside := n, holder; above != nil && inside != nil; above, inside = above.Parent(), inside.Following(holder) {
		if steps++; above == holder || inside == n {
			return errOperand
		}
	}
	return t.Spend(2*holder.Len() + steps/32*64)
}

// Deliver makes the result of a call, which is null, a value or the Match of a holder, the content of the statement n.
func Deliver(n *value.Node, result value.Value) {
	if holder := result.Match(); holder != nil {
		n.Become(holder)
		return
	}
	n.Clear()
	n.SetValue(result.OrNil())
	n.SetShape(value.ShapeNone)
}

// plain checks that a node's value will not be taken for a holder, as one that forged bytecode has stored could be.
func plain(v value.Value, err error) (value.Value, error) {
	if err != nil {
		return value.Nil, err
	} else if v.Match() != nil {
		return value.Nil, errOperand
	}
	return v, nil
}

// valueOf returns the value in a result.
func valueOf(result value.Value) value.Value {
	if holder := result.Match(); holder != nil {
		return holder.Value()
	}
	return result.OrNil()
}
