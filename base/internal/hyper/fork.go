package hyper

import (
	"fmt"
	"slices"
	"time"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// Forks run one after another, so that runs are repeatable.
func forkSlots() []vm.Slot {
	wait := pure(signature{Name: "sleep", Subject: bytecode.Resolved, Result: bytecode.KeepsValue},
		sleep, "Waits that many milliseconds.")
	wait.Group = "clock"
	return []vm.Slot{
		control("join", 0, join, "; fork...", "Runs a copy of each fork in turn, and keeps the copies as they end."),
		control("fork", 0, fork, "; statements", "Runs a copy of itself, whose outcome and failure are dropped."),
		control("semaphore", 0, semaphore, "name; statements", "Runs its children while it holds the lock of that name."),
		wait,
	}
}

// runFork runs a root without contexts or a builder, and drops its result.
func (s *state) runFork(t *vm.Thread, root *value.Node, locks []string) error {
	c := s.scope
	// A scope of its own keeps what is hidden where the memory meter sees it.
	hidden := &scope{ambient: c.ambient}
	if err := t.Alloc(scopeSize); err != nil {
		return err
	}
	defer t.Drop(t.Kept())
	t.Keep(value.Of(hidden))
	c.ambient = ambient{locks: locks}
	_, err := s.call(t, root, frame{scope: c, program: s.program, reviewed: s.reviewed})
	c.ambient = hidden.ambient
	return err
}

func fork(t *vm.Thread, n *value.Node) error {
	root, err := n.Copy(&t.Meter)
	if err != nil {
		return err
	}
	// Nothing waits for it, so it would get any lock in the end.
	_ = stateOf(t).runFork(t, root, nil)
	return t.Halted()
}

func join(t *vm.Thread, n *value.Node) error {
	if err := shape.Join(n); err != nil {
		return err
	}
	holder, err := copies(t, value.ChildrenOf(n))
	if err != nil {
		return err
	}
	s, forks := stateOf(t), slices.Collect(holder.Children())
	holder.Clear()
	for _, root := range forks {
		t.Keep(value.Match(root))
	}
	var first error
	for _, root := range forks {
		if err := s.runFork(t, root, s.scope.locks); err != nil && first == nil {
			f, _ := caught(t, err)
			t.Keep(f)
			first = err
		}
		if t.Halted() != nil {
			return t.Halted()
		}
	}
	if first != nil {
		return first
	}
	n.Clear()
	for _, root := range forks {
		n.Append(root)
	}
	return nil
}

func semaphore(t *vm.Thread, n *value.Node) error {
	name, err := resolveName(t, n)
	if err != nil {
		return err
	}
	s := stateOf(t)
	c := s.scope
	if err := t.Spend(len(c.locks) * (1 + len(name)/vm.ShortText)); err != nil {
		return err
	}
	if slices.Contains(c.locks, name) {
		return fmt.Errorf("the semaphore %s is held already, so waiting for it would never end", value.Excerpt(name))
	}
	c.locks = append(c.locks, name)
	err = s.run(t, n)
	c.locks = pop(c.locks)
	return err
}

func sleep(t *vm.Thread, args []value.Value) (value.Value, error) {
	if err := t.Spend(len(args[0].Str())); err != nil {
		return value.Nil, err
	}
	switch milliseconds, err := value.AsInt(args[0]); {
	case err != nil:
		return value.Nil, err
	case milliseconds == -1:
		return value.Nil, t.Sleep(vm.Unlimited)
	case milliseconds < 0:
		return value.Nil, fmt.Errorf("cannot sleep for %d milliseconds", milliseconds)
	default:
		return value.Nil, t.Sleep(time.Duration(milliseconds) * time.Millisecond)
	}
}
