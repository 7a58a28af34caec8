package effects

import (
	"errors"
	"fmt"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// bridge offers a Hyperlambda slot to x-lang. The subject is the first argument. Children that count by position
// follow it, and those that count by name come as one association list.
func bridge(slot vm.Slot) vm.Slot {
	bridged := vm.Slot{
		Signature: bytecode.Signature{
			Name: slot.Name, Group: slot.Group, Aliases: slot.Aliases,
			Powers: slot.Powers & (bytecode.Pinnable | bytecode.Builds), Min: 1, Max: 2,
		},
		Usage: "subject [((name . value)…)]", Help: slot.Help, Cost: slot.Cost,
		Func: func(t *vm.Thread, args []value.Value) (value.Value, error) { return cross(t, &slot, args) },
	}
	if slot.Subject != bytecode.OwnNode && slot.Children != bytecode.Named {
		bridged.Min, bridged.Max = slot.Arity()
		bridged.Usage = "subject" + strings.Repeat(" value", slot.Min) + strings.Repeat(" [value]", slot.Max-slot.Min)
	}
	return bridged
}

// borrowed are the slots that x-lang takes from the host's Hyperlambda, so that it has a clock and a random source.
var borrowed = [...]struct {
	name, group, usage, help string
	least, most              int
}{
	{"date.now", "clock", "", "The current date and time in UTC, as ISO 8601 text.", 0, 0},
	{"date.unix", "clock", "", "The milliseconds since 1970.", 0, 0},
	{"sleep", "clock", "milliseconds", "Waits, but not beyond the time limit.", 1, 1},
	{"math.random", "random", "[[min] max]", "A random float below 1, or an integer from min up to max.", 0, 2},
	{"guid.new", "random", "", "A random guid, as text.", 0, 0},
}

func appendBorrowed(slots []vm.Slot) []vm.Slot {
	for _, b := range borrowed {
		slots = append(slots, vm.Slot{
			Signature: bytecode.Signature{Name: b.name, Group: b.group, Min: b.least, Max: b.most},
			Usage:     b.usage, Help: b.help, Cost: 64,
			Func: func(t *vm.Thread, args []value.Value) (value.Value, error) {
				return cross(t, t.Host().Runtimes[bytecode.Hyperlambda].Slot(b.name), args)
			},
		})
	}
	return slots
}

var errNilSubject = errors.New("the first argument must not be nil")

// cross calls a Hyperlambda slot with x-lang's arguments.
func cross(t *vm.Thread, slot *vm.Slot, args []value.Value) (value.Value, error) {
	if slot.Subject == bytecode.OwnNode {
		return crossAsStatement(t, slot, args)
	}
	converted, err := arguments(&t.Meter, slot, args)
	if err != nil {
		return value.Nil, err
	}
	result, err := slot.Func(t, converted)
	switch {
	case err != nil || slot.Result == bytecode.KeepsValue:
		return value.Nil, err
	case slot.Result == bytecode.SetsValue:
		return datumOfScalar(&t.Meter, result)
	}
	return datumOf(&t.Meter, result.Match(), 0)
}

func arguments(m *value.Meter, slot *vm.Slot, args []value.Value) ([]value.Value, error) {
	var named *value.Node
	if slot.Children == bytecode.Named {
		var err error
		if named, err = statement(m, slot, args); err != nil {
			return nil, err
		}
		args = args[:1]
	}
	converted := make([]value.Value, len(args))
	for i, arg := range args {
		var err error
		if converted[i], err = scalarOf(arg); err != nil {
			return nil, err
		}
	}
	for name := range strings.FieldsSeq(slot.Names) {
		if child := named.Child(name); child != nil {
			converted = append(converted, child.Value())
		} else {
			converted = append(converted, value.Absent())
		}
	}
	return converted, nil
}

// statement returns the node that a call stands for. It always has a value, so that no slot runs its children.
func statement(m *value.Meter, slot *vm.Slot, args []value.Value) (*value.Node, error) {
	subject, err := scalarOf(args[0])
	if err != nil {
		return nil, err
	} else if subject.IsNil() {
		return nil, errNilSubject
	}
	n := value.NewNode(slot.Name, subject)
	if len(args) == 1 || args[1].IsNil() {
		return n, nil
	}
	if err := fill(m, n, args[1], 0); err != nil {
		return nil, err
	} else if n.Shape() != value.ShapeObject {
		return nil, fmt.Errorf("the second argument of %s must be an association list with symbols as keys", slot.Name)
	}
	return n, nil
}

func crossAsStatement(t *vm.Thread, slot *vm.Slot, args []value.Value) (value.Value, error) {
	n, err := statement(&t.Meter, slot, args)
	if err != nil {
		return value.Nil, err
	}
	t.Keep(value.Match(n))
	if err := slot.Statement(t, n); err != nil {
		return value.Nil, err
	}
	if slot.Group == "net" { // the one kind of slot that gives both a value and children
		n.InsertBefore(value.NewNode("status", n.Value()), n.First())
	}
	return datumOf(&t.Meter, n, 0)
}
