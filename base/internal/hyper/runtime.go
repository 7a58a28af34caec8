// Package hyper is Hyperlambda's runtime, and its core slots: control flow, tree changes, calls and the whitelist.
//
// A slot that a bytecode.Signature can describe is written once, over values, and Adapt feeds it from a statement's
// node. The others work on their node, and run its children as a block.
//
// Nothing here chooses a slot by a statement's name. To run a block is to find a verified function for its list of
// names, the one that the compiler made or else a new one, and to give it a walk over the statements: see block.go.
package hyper

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

type runtime struct {
	slots  SlotTable
	parsed parseCache
}

// SlotTable has a host's slots, whether they are granted or not.
type SlotTable interface {
	Find(name string) *vm.Slot
	All() []*vm.Slot
}

// NewRuntime returns the runtime of a host.
func NewRuntime(slots SlotTable) vm.Runtime { return &runtime{slots: slots} }

func (r *runtime) find(name string) *vm.Slot { return r.slots.Find(name) }
func (r *runtime) all() []*vm.Slot           { return r.slots.All() }

func runtimeOf(t *vm.Thread) *runtime { return t.Host().Runtimes[bytecode.Hyperlambda].(*runtime) }

// Slot implements vm.Runtime.
func (r *runtime) Slot(name string) *vm.Slot { return r.find(name) }

// Caught implements vm.Runtime.
func (r *runtime) Caught(t *vm.Thread, err *vm.Error) (value.Value, error) { return caught(t, err) }

func (r *runtime) signature(name string) *bytecode.Signature {
	if slot := r.find(name); slot != nil {
		return &slot.Signature
	}
	return nil
}

// Slots returns the core slots. Those without a Statement get one from Adapt.
func Slots() []vm.Slot {
	return slices.Concat(
		inherentSlots(), comparisonSlots(), branchSlots(), loopSlots(), changeSlots(), readSlots(), sourceSlots(),
		resultSlots(), callSlots(), scopeSlots(), contextSlots(), failureSlots(), forkSlots(), builderSlots(),
	)
}

type signature = bytecode.Signature

// many, as a greatest count, is no limit.
const many = bytecode.Many

// pure declares a slot that works on values.
func pure(s signature, f vm.Func, help string) vm.Slot {
	s.Group = "pure"
	return vm.Slot{Signature: s, Func: f, Help: help}
}

// control declares a slot that works on its own node.
func control(name string, powers bytecode.Power, run func(*vm.Thread, *value.Node) error, usage, help string) vm.Slot {
	return vm.Slot{Signature: signature{Name: name, Group: "pure", Powers: powers}, Statement: run, Usage: usage, Help: help}
}

// withFunc adds the part of a control slot that resolved code calls, with from least to most arguments.
func withFunc(slot vm.Slot, least, most int, f vm.Func) vm.Slot {
	slot.Min, slot.Max, slot.Func = least, most, f
	return slot
}

func withFast(slot vm.Slot, fast vm.Fast) vm.Slot {
	slot.Fast = fast
	return slot
}

// withStatement gives a slot on values a way of its own to run on a node.
func withStatement(slot vm.Slot, run func(*vm.Thread, *value.Node) error) vm.Slot {
	slot.Statement = run
	return slot
}
