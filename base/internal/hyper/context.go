package hyper

import (
	"fmt"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

func contextSlots() []vm.Slot {
	return []vm.Slot{
		withFunc(control("context", 0, context, "name; value .lambda",
			"Runs .lambda, and all that it calls, with a name bound."), 2, 2, openContext),
		pure(signature{Name: "get-context", Subject: bytecode.Resolved}, getContext,
			"The value that the innermost context gives a name."),
	}
}

func context(t *vm.Thread, n *value.Node) error {
	if err := t.Spend(2 * n.Len()); err != nil {
		return err
	}
	given, lambda, err := shape.Sections(n, "value")
	if err != nil {
		return err
	}
	var args [2]value.Value
	for i, operand := range [...]*value.Node{n, given} {
		if args[i], err = operand.Resolve(&t.Meter); err != nil {
			return err
		}
	}
	if _, err := openContext(t, args[:]); err != nil {
		return err
	}
	s := stateOf(t)
	err = s.run(t, lambda)
	s.scope.contexts = pop(s.scope.contexts)
	return err
}

func pop[T any](stack []T) []T { return slices.Delete(stack, max(len(stack)-1, 0), len(stack)) }

// openContext binds a name to a value, and gives the number of contexts before it.
func openContext(t *vm.Thread, args []value.Value) (value.Value, error) {
	name, err := nameFor(t, "context", args[0])
	if err != nil {
		return value.Nil, err
	} else if args[1].OrNil().IsNil() {
		return value.Nil, fmt.Errorf("the value of the context %s is null", value.Excerpt(name))
	}
	v, err := private(t, args[1])
	if err != nil {
		return value.Nil, err
	}
	c := stateOf(t).scope
	c.contexts = append(c.contexts, binding{name, v})
	return value.Long(int64(len(c.contexts) - 1)), t.Alloc(entrySize)
}

// keepContexts ends all but that many contexts, if it is given a number, and gives how many are left.
func keepContexts(t *vm.Thread, args []value.Value) (value.Value, error) {
	c := stateOf(t).scope
	if count := args[0]; count.IsLong() && count.Bits() < uint64(len(c.contexts)) {
		c.contexts = slices.Delete(c.contexts, int(count.Bits()), len(c.contexts))
	}
	return value.Long(int64(len(c.contexts))), nil
}

func getContext(t *vm.Thread, args []value.Value) (value.Value, error) {
	name, err := nameFor(t, "get-context", args[0])
	if err != nil {
		return value.Nil, err
	}
	for _, b := range slices.Backward(stateOf(t).scope.contexts) {
		if err := t.Spend(1 + len(name)/vm.ShortText); err != nil || b.name == name {
			return b.value, err
		}
	}
	return value.Nil, nil
}
