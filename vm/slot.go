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
}

// Func implements a slot. The number of arguments fits the signature, but they may be of any kind. The slice is
// valid only until the slot returns.
//
// What a slot allocates counts as live until it returns or calls back into the VM. Whatever it holds across such a
// call it must give to Thread.Keep, and it must pass on any error from one.
type Func func(t *Thread, args []value.Value) (value.Value, error)

// Fast is a promise that a slot agrees with one of the VM's instructions. The linker then uses the instruction, and
// calls the slot only for other arguments, or when the instruction would fail. In the cases that an instruction
// covers, the slot itself charges nothing, except PairSize for FastCons and as FastLookup says.
type Fast uint8

// The fast instructions. Those for numbers take two operands that are ints, longs or doubles other than NaN, and are
// as value.Add, value.Compare and so on. More than two are taken from the left. Adding, subtracting,
// multiplying and comparing also cover narrow decimals of up to 18 decimals. A slot that Updates and has no second operand is given the int 1.
const (
	NotFast Fast = iota
	FastAdd
	FastSubtract
	FastMultiply
	FastDivide
	FastModulo
	FastLess
	FastLessOrEqual
	FastGreater
	FastGreaterOrEqual
	FastEqualNumbers
	FastEqual      // value.Equal, on numbers, bools, null and strings of up to ShortText bytes
	FastEqualText  // the same, on two strings only
	FastNotEqual   // its opposite
	FastSame       // true if value.Same; false for any other two symbols, longs, pairs or closures, or with a null
	FastIsNil      // of one operand
	FastIsPair     // of one operand
	FastNot        // of one bool, or null
	FastExists     // whether a selection has a match
	FastNotExists  // its opposite
	FastFirst      // of a pair
	FastRest       // of a pair
	FastCons       // value.Cons
	FastPush       // Queue.Push, where that allocates nothing; gives the queue
	FastAppend     // value.Vector.Extend with anything but null, where that allocates nothing; gives the vector
	FastAppendLeaf // the same, for a value that is no selection
	FastAdopt      // Node.Adopt of a new holder by one node, for AdoptCost and two for each child; the result is unused
	FastAnd        // bitwise, on two longs
	FastOr
	FastXor
	FastLookup     // the value of a symbol in an association list that has it, for LookupCost an entry
	FastHas        // true in the same case
	FastIsSymbol   // of one operand
	FastIsString   // of one operand
	FastIsAtom     // the opposite of FastIsPair
	FastItem1      // the second element of a list that has one
	FastItem2      // the third
	FastElement    // of a long from 0 and a vector that has that index
	FastSetElement // of such a long, a value and the vector, which it gives
	FastValue      // the value of a selection that is one node or a leaf
	FastSecond     // the second of two operands, as in set-value
)

// LookupCost is the fuel for each entry that FastLookup passes or finds.
const LookupCost = 2

// AdoptCost is the fuel for FastAdopt, apart from the children.
const AdoptCost = 4

// ShortText is the length up to which comparing two strings is covered by the cost of the call.
const ShortText = 64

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
