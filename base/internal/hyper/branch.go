package hyper

import (
	"errors"
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

const conditionUsage = "condition; statements | ; condition .lambda"

func branchSlots() []vm.Slot {
	branch := control("case", 0, runCase, "value; statements", "A branch of a switch.")
	otherwise := control("default", 0, runCase, "; statements", "The branch of a switch when no case fits.")
	branch.GrantedAs, otherwise.GrantedAs = "switch", "switch"
	return []vm.Slot{
		control("if", 0, runIf, conditionUsage, "Runs its body if the condition is true."),
		control("else-if", 0, runElseIf, conditionUsage, "An if that runs when no branch before it did."),
		control("else", 0, runElse, "; statements", "Runs its children when no branch before it did."),
		control("switch", 0, runSwitch, "value; case... [default]", "Runs the first case that equals its value."),
		branch, otherwise,
		control("and", 0, runAnd, "; conditions", "Whether all its children are true. It stops at the first that is not."),
		control("or", 0, runOr, "; conditions", "Whether any of its children is true. It stops at the first that is."),
		withFast(pure(signature{
			Name: "not", Subject: bytecode.NoSubject, Runs: true, Children: bytecode.Listed, Min: 1, Max: 1,
		}, not, "Whether its child is false."), vm.FastNot),
	}
}

func truth(t *vm.Thread, n *value.Node) (bool, error) {
	v, err := n.Resolve(&t.Meter)
	return value.Truth(v), err
}

// test evaluates the condition of an if, else-if or while, and returns the body if it is to run.
func (s *state) test(t *vm.Thread, n *value.Node) (body *value.Node, err error) {
	condition, body, err := shape.Branch(n)
	if err == nil && condition != n {
		err = s.run(t, n)
	}
	if err != nil {
		return nil, err
	}
	if holds, err := truth(t, condition); !holds || err != nil {
		return nil, err
	}
	if body == nil {
		return nil, fmt.Errorf("%s needs a child .lambda", n.Name())
	}
	return body, nil
}

func runIf(t *vm.Thread, n *value.Node) error {
	s := stateOf(t)
	body, err := s.test(t, n)
	if body != nil {
		err = s.run(t, body)
	}
	if err == nil {
		n.SetValue(value.Bool(body != nil))
	}
	return err
}

// taken reports whether a branch before an else or else-if has run.
func taken(t *vm.Thread, n *value.Node) (bool, error) {
	if err := shape.Else(n); err != nil {
		return false, err
	}
	passed := 0
	for n = n.Prev(); n != nil && (n.Name() == "if" || n.Name() == "else-if"); n = n.Prev() {
		if passed++; value.Truth(n.Value()) || n.Name() == "if" {
			return value.Truth(n.Value()), t.Spend(2 * passed)
		}
	}
	return false, t.Spend(2 * passed)
}

func runElseIf(t *vm.Thread, n *value.Node) error {
	skip, err := taken(t, n)
	if err != nil {
		return err
	}
	if skip {
		n.SetValue(value.Bool(false))
		return nil
	}
	return runIf(t, n)
}

func runElse(t *vm.Thread, n *value.Node) error {
	skip, err := taken(t, n)
	if err != nil {
		return err
	}
	if n.SetValue(value.Bool(!skip)); skip {
		return nil
	}
	return RunChildren(t, n)
}

var errEmptyDefault = errors.New("the default of the switch has no children")

func runSwitch(t *vm.Thread, n *value.Node) error {
	if err := t.Spend(6 * n.Len()); err != nil {
		return err
	}
	if err := shape.Switch(n); err != nil {
		return err
	}
	branch, err := choose(t, n)
	for ; branch != nil && branch.First() == nil; branch = branch.Next() {
		if branch.Name() == "default" {
			return errEmptyDefault
		}
	}
	if branch == nil {
		return err
	}
	return RunChildren(t, branch)
}

func choose(t *vm.Thread, n *value.Node) (*value.Node, error) {
	subject, err := n.Resolve(&t.Meter)
	if err != nil {
		return nil, err
	}
	for branch := n.First(); branch != nil; branch = branch.Next() {
		if branch.Name() != "case" {
			continue
		}
		candidate, err := branch.Resolve(&t.Meter)
		if err == nil {
			err = chargeComparison(t, subject, candidate)
		}
		if err != nil {
			return nil, err
		}
		if value.Equal(subject, candidate) {
			return branch, nil
		}
	}
	return n.Child("default"), nil
}

func runCase(t *vm.Thread, n *value.Node) error {
	if err := shape.Case(n); err != nil {
		return err
	}
	return RunChildren(t, n)
}

func runAnd(t *vm.Thread, n *value.Node) error {
	return shortCircuit(t, n, false, func(t *vm.Thread, child *value.Node) (value.Value, error) {
		return stopAt(t, child, false)
	})
}

func runOr(t *vm.Thread, n *value.Node) error {
	return shortCircuit(t, n, true, func(t *vm.Thread, child *value.Node) (value.Value, error) {
		return stopAt(t, child, true)
	})
}

func stopAt(t *vm.Thread, child *value.Node, decisive bool) (value.Value, error) {
	if holds, err := truth(t, child); holds != decisive || err != nil {
		return value.Nil, err
	}
	return value.Bool(decisive), nil
}

func shortCircuit(t *vm.Thread, n *value.Node, decisive bool, judge judge) error {
	if err := shape.Count(n.Name(), n.Len(), 2, many); err != nil {
		return err
	}
	verdict, err := stateOf(t).runUntil(t, n, judge)
	if err == nil {
		n.SetValue(value.Bool(verdict.IsNil() != decisive))
	}
	return err
}

func not(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Bool(!value.Truth(args[0])), nil
}
