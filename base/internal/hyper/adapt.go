package hyper

import (
	"errors"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// Adapt derives a slot's Statement from its Signature and its Func. It leaves alone a slot that has one already, or
// that no script can name. The slot must stay where it is.
func Adapt(slot *vm.Slot) {
	if slot.Statement == nil && slot.Func != nil && slot.Subject != bytecode.OwnNode {
		slot.Statement = adapter{slot}.statement
	}
}

// adapter makes a call on values of a statement, as bytecode.Signature describes.
type adapter struct{ *vm.Slot }

// operandCost is the fuel for passing one argument.
const operandCost = 2

func (a adapter) statement(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	fetches := a.Children == bytecode.Grandchildren && onlyFetches(n)
	if err := a.prepare(t, s, n); err != nil {
		return err
	}
	base := len(s.operands)
	err := a.subject(t, s, n)
	if err == nil && fetches {
		err = a.fetched(t, s, n)
	} else if err == nil {
		err = a.children(t, s, n)
	}
	if err == nil {
		err = a.call(t, n, s.operands[base:len(s.operands):len(s.operands)])
	}
	s.popOperands(base)
	if a.Powers&(bytecode.ChangesChildren|bytecode.ChangesSiblings) != 0 {
		s.edits++
	}
	if err != nil && a.ClearsOnFailure {
		n.Clear()
		n.SetValue(value.Nil)
	}
	return err
}

func (s *state) popOperands(base int) {
	for i := base; i < len(s.operands); i++ {
		s.operands[i] = value.Nil
	}
	s.operands = s.operands[:base]
}

// prepare counts the children and runs them.
func (a adapter) prepare(t *vm.Thread, s *state, n *value.Node) error {
	if err := t.Spend(operandCost * n.Len()); err != nil {
		return err
	}
	if err := shape.Children(n, &a.Signature); err != nil || !a.Runs {
		return err
	}
	stamp := n.Stamp()
	if err := s.run(t, n); err != nil || n.Stamp() == stamp {
		return err
	}
	return shape.Children(n, &a.Signature)
}

func (a adapter) subject(t *vm.Thread, s *state, n *value.Node) (err error) {
	v := n.Value()
	path := v.Path()
	switch {
	case a.Subject == bytecode.NoSubject, a.Subject == bytecode.FirstOperand && v.IsNil(),
		a.Subject == bytecode.MatchedValuesIfChildless && n.First() != nil:
	case a.Subject == bytecode.Resolved, a.Subject == bytecode.FirstOperand:
		err = s.pushResolved(t, n)
	case path != nil:
		v, err = n.Select(&t.Meter)
		s.operands = append(s.operands, v)
	case a.Literal:
		s.operands = append(s.operands, v)
	default:
		return shape.Selects(n)
	}
	if a.Labelled {
		label := value.Nil
		if path != nil && len(path.Steps) > 0 {
			label = value.String(path.Steps[len(path.Steps)-1].Text)
		}
		s.operands = append(s.operands, label)
	}
	return err
}

func (s *state) pushResolved(t *vm.Thread, n *value.Node) (err error) {
	v := n.Value()
	if v.Path() != nil {
		v, err = n.Resolve(&t.Meter)
	}
	s.operands = append(s.operands, v)
	return err
}

func (a adapter) children(t *vm.Thread, s *state, n *value.Node) (err error) {
	switch a.Children {
	case bytecode.NoChildren:
	case bytecode.Listed, bytecode.Dotted:
		for child := n.First(); child != nil && err == nil; child = child.Next() {
			if a.Children == bytecode.Listed || child.Name() == "." {
				err = s.pushResolved(t, child)
			}
		}
	case bytecode.Named:
		for name := range strings.SplitSeq(a.Names, " ") {
			if child := n.Child(name); child != nil {
				err = s.pushResolved(t, child)
			} else {
				s.operands = append(s.operands, value.Absent())
			}
			if err != nil {
				return err
			}
		}
	default:
		var holder *value.Node
		holder, err = a.tree(t, n)
		s.operands = append(s.operands, value.Match(holder))
	}
	return err
}

// onlyFetches reports whether all the grandchildren of a statement that has yet to run will come from one get-nodes.
func onlyFetches(n *value.Node) bool {
	return n.Len() == 1 && n.First().Len() == 0 && n.First().Name() == "get-nodes"
}

// fetched is children for such a statement. The nodes are copies already, which only the subject can have found. If it
// lies elsewhere, get-nodes serves as their holder.
func (a adapter) fetched(t *vm.Thread, s *state, n *value.Node) error {
	if subject := s.operands[len(s.operands)-1].Match(); subject != nil {
		if err := apart(t, n.First(), subject); !errors.Is(err, errOperand) {
			s.operands = append(s.operands, value.Match(n.First()))
			return err
		}
	}
	return a.children(t, s, n)
}

func (a adapter) tree(t *vm.Thread, n *value.Node) (*value.Node, error) {
	switch a.Children {
	case bytecode.Tree:
		return (&exporter{t: t}).holder(value.ChildrenOf(n))
	case bytecode.RawTree:
		return copies(t, value.ChildrenOf(n))
	}
	holder, err := newHolder(t)
	for child := n.First(); child != nil && err == nil; child = child.Next() {
		err = holder.AppendCopies(&t.Meter, value.ChildrenOf(child))
	}
	return holder, err
}

func (a adapter) call(t *vm.Thread, n *value.Node, args []value.Value) error {
	var result value.Value
	var err error
	if a.Result == bytecode.Updates {
		err = a.update(t, args)
	} else {
		result, err = a.Func(t, args)
	}
	if err == nil && a.Result == bytecode.AddsItems {
		result, err = holderOfItems(t, []value.Value{result})
	}
	if err != nil {
		return err
	}
	if a.Clears {
		n.Clear()
	}
	switch holder := result.Match(); {
	case a.Result == bytecode.KeepsValue, a.Result == bytecode.Updates:
	case holder != nil:
		if err := apart(t, holder, n); err != nil {
			return err
		}
		n.Adopt(holder)
		if n.SetShape(holder.Shape()); a.Result != bytecode.AddsNodes && a.Result != bytecode.AddsItems {
			n.SetValue(holder.Value())
		}
	case a.Result != bytecode.AddsNodes:
		n.SetValue(result.OrNil())
	}
	return nil
}

func (a adapter) update(t *vm.Thread, args []value.Value) error {
	selection := args[0]
	if err := t.Spend((selection.Count() - min(selection.Count(), 1)) * (3*operandCost + a.Cost)); err != nil {
		return err
	}
	for match := range selection.Nodes() {
		args[0] = match.Value()
		updated, err := a.Func(t, args)
		if err != nil {
			return err
		}
		match.SetValue(updated)
	}
	return nil
}
