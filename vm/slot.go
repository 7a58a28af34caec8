package vm

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Slot is a capability that a host offers: its signature, its cost, a line of help and its implementation.
type Slot struct {
	bytecode.Signature
	// Usage shows the arguments for people, where the Signature cannot: "f list".
	Usage string
	Help  string
	// Cost is the fuel for each call, beyond the few units that every call takes. Work that depends on the arguments
	// is charged by Func itself.
	Cost int
	// Func is the call on values. It is nil for a slot that is only control flow, or works only on its own node.
	Func Func
	// Statement runs a Hyperlambda statement in the general form. For a slot with a Func, the catalogue derives it.
	Statement func(t *Thread, n *value.Node) error
	// Fast names the instruction that does what Func does in the common cases.
	Fast Fast
	// Implied, unless it is null, is the second operand of that instruction for a call that has only one.
	Implied value.Value
}

// Func implements a slot. The number of arguments fits the signature, but they may be of any kind. The slice is
// valid only until the slot returns.
//
// What a slot allocates counts as live until it returns or calls back into the VM. Whatever it holds across such a
// call it must give to Thread.Keep, and it must pass on any error from one.
type Func func(t *Thread, args []value.Value) (value.Value, error)

// Runtime is a language's part of a host.
type Runtime interface {
	// Slot finds a slot by name, granted or not. It returns nil for an unknown one.
	Slot(name string) *Slot
	// Caught returns the value that the Try instruction gives its handler.
	Caught(t *Thread, failure *Error) (value.Value, error)
}

// Applicative is the Runtime of a language that has callable values and global variables.
type Applicative interface {
	Runtime
	// Apply calls args[0], which is not a closure, with the other arguments. It is like a Func.
	Apply(t *Thread, args []value.Value) (value.Value, error)
	// SlotValue returns a slot as a value, for the code of the current realm.
	SlotValue(t *Thread, slot *Slot) (value.Value, error)
	// Empty is asked for the value of a global whose cell is empty. It usually fails.
	Empty(t *Thread, name string) (value.Value, error)
}

// Realm is the state of a base: where the globals of a program live.
type Realm interface {
	value.Object
	// Global returns the cell of a variable, making an empty one if there is none.
	Global(t *Thread, name string) (*value.Cell, error)
}

// Iterator is what the Next instruction advances, besides a value.Cursor. With nothing more, item is its outcome.
type Iterator interface {
	value.Object
	Next(t *Thread, told value.Value) (item value.Value, more bool, err error)
}
