package vm

// Fast is a promise that a slot agrees with one of the VM's instructions. The linker then uses the instruction, and
// calls the slot only for other arguments, or when the instruction would fail. In the cases that an instruction
// covers, the slot itself charges only what is said here.
type Fast uint8

// The fast instructions.
//
// Those for numbers take ints, longs and doubles other than NaN, and are as value.Add, value.Compare and so on. Adding,
// subtracting, multiplying and comparing also take narrow decimals with a scale of up to 18. More than two operands are
// taken from the left.
const (
	NotFast Fast = iota
	FastAdd
	FastSubtract
	FastMultiply
	FastDivide
	FastModulo
	FastAnd // bitwise, on two longs
	FastOr
	FastXor
	FastMin // of ints and longs; of two that are equal, the first
	FastMax
	FastAbs // of an int or a long
	FastLess
	FastLessOrEqual
	FastGreater
	FastGreaterOrEqual
	FastEqualNumbers
	FastEqual      // value.Equal, on numbers, bools, null and strings of up to ShortText bytes
	FastNotEqual   // its opposite
	FastEqualText  // FastEqual on two strings only
	FastSame       // true if value.Same; false for any other two symbols or longs, or with a null
	FastIsNil      // of one operand
	FastIsPair     // of one operand
	FastIsAtom     // its opposite
	FastIsSymbol   // of one operand
	FastIsString   // of one operand
	FastNot        // of one bool, or null
	FastExists     // whether a selection has a match
	FastNotExists  // its opposite
	FastHasValue   // whether a selection of at most one has a match that is not null
	FastLacksValue // its opposite
	FastFirst      // of a pair
	FastRest       // of a pair
	FastItem1      // the second element of a list that has one
	FastItem2      // the third
	FastCons       // value.Cons, for value.PairSize
	FastLookup     // the value of a symbol in an association list, or null, for LookupCost an entry
	FastHas        // whether it has the symbol, for the same
	FastElement    // of a long from 0 and a vector that has that index
	FastSetElement // of such a long, a value and the vector, which it gives
	FastAppend     // value.Vector.Extend with anything but null, where that allocates nothing; gives the vector
	FastAppendLeaf // the same, for a value that is no selection
	FastPush       // Queue.Push, where that allocates nothing; gives the queue
	FastValue      // the value of a selection that is one node or a leaf
	FastReference  // a reference to the node of a selection made by value.Match
	FastTarget     // the Match of the node that a reference refers to
	FastPlain      // a scalar or a string, as it is
	FastText       // a string, as it is
	FastName       // of the node of a selection made by value.Match
	FastCount      // the matches of a selection, as an int
	FastAdopt      // Node.Adopt of a new holder by one node, for AdoptCost and 2 a child; the result is unused
	FastSecond     // the second of two operands, as in set-value
)

// LookupCost is the fuel for each entry that FastLookup passes or finds.
const LookupCost = 2

// AdoptCost is the fuel for FastAdopt, apart from the children.
const AdoptCost = 4

// ShortText is the length up to which comparing two strings is covered by the cost of the call.
const ShortText = 64
