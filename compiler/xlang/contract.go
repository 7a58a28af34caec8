package xlang

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
)

// The Inherent slots that compiled code calls. No source text can spell their names. An env of nil is the root of the
// running code's base, and names is a list of symbols.
const (
	Frame    = "(frame)"    // env names value…: a new environment; names beyond the values are not yet bound
	Snapshot = "(snapshot)" // the same for closed variables, of which only those in cells can be assigned
	Lookup   = "(lookup)"   // env name
	Define   = "(define)"   // env name value
	Assign   = "(assign)"   // env name value
	Callee   = "(callee)"   // head selector: what to call with the evaluated operands, or nil if Operate must decide
	Operate  = "(operate)"  // head form env: the value of a call whose head has been evaluated; env is #f if unknown
	Within   = "(within)"   // callee env: the callee, which gets env as its caller's if it is an operative
	Resume   = "(resume)"   // forms env: the value of the forms, compiled anew
	Loosen   = "(loosen)"   // notes that operatives are passed around as values in this base
	MakeOp   = "(op)"       // closure: an operative that calls it with the operands, their rest and the environment
	Template = "(template)" // plan item… tail: a new list, with an item spliced in where the string plan has an @
	CaseKey  = "(case-key)" // value: see KeyOf
	Class    = "(class)"    // name
	Method   = "(method)"   // receiver name: a procedure that calls the method
	Literal  = "(literal)"  // constant: the run's own copy of a constant that holds a vector
	Content  = "(content)"  // pair: its first, which is of a kind that cannot be a constant
	Fail     = "(fail)"     // message: raises an engine error
	Index    = "(index)"    // head i: what calling head on the integer gives if head is a plain list, or else Absent
)

// The Inherent slots with which compiled code does the work of some library functions itself. A queue starts as nil.
// Any other can be given to the instruction Next, or to the slots that takesQueue names.
const (
	IsPair       = "(pair?)"       // x
	Rest         = "(rest)"        // pair
	Below        = "(below)"       // a b: whether one integer is less than another
	Plus         = "(plus)"        // a b: their sum
	Elements     = "(elements)"    // sequence, not a pair: nil, or a list of its first elements that ends in a remainder
	MoreElements = "(more)"        // remainder: the same for the next elements; any other tail fails as improper
	Collect      = "(collect)"     // queue x: the queue, with x added
	CollectAll   = "(collect-all)" // queue sequence: the queue, with the elements added
	Collected    = "(collected)"   // queue: the list of what was added; the queue is not used again
	Release      = "(release)"     // queue: notes that it is not used again
	Entries      = "(entries)"     // key value…: an association list of up to MaxEntries
)

// MaxEntries is the most entries that Entries makes.
const MaxEntries = 8

// A watch is a global whose name is WatchPrefix, names that each follow a space, and a closing parenthesis. It holds #f
// until one of the names hides the library's, or comes to hold an operative.
const (
	WatchPrefix = "(stale"
	// AnyCallee, as a watched name, stands for Site.Loose.
	AnyCallee = "(callee)"
)

// BinaryPrefix begins the name of the slot that is a bare child's version of an operator.
const BinaryPrefix = "%binary"

// ImproperCall is the message for a call with a dotted list of operands.
const ImproperCall = "call: improper argument list (dotted tail)"

// IsSpecialForm reports whether the slot of that name takes its operands as written.
func IsSpecialForm(name string) bool { return specialForm(name) != nil }

// IsEval reports whether the slot of that name evaluates a form, by default in its caller's environment.
func IsEval(name string) bool { return name == "eval" || name == "eval!" || name == "tail-eval" }

// IsHostValue reports whether a slot stands for a value that the host has bound. Its mention is a call.
func IsHostValue(slot *bytecode.Signature) bool { return slot.Max == 0 && slot.Group == "host" }

var classes = [...]string{
	"Assoc", "Base", "Buf", "Char", "Convert", "Err", "Float", "Fn", "Heap", "Io", "List", "Num", "Regex", "Str", "Str8",
	"Tok", "Type", "Vector",
}

// Classes returns the names of the library's classes. The method m of the class C is the slot C.m.
func Classes() []string { return slices.Clone(classes[:]) }

func isClass(name string) bool {
	return name != "" && name[0] >= 'A' && name[0] <= 'Z' && slices.Contains(classes[:], name)
}
