package bytecode

import "strings"

// Signature is all that the compiler and the verifier know of a slot.
type Signature struct {
	Name string
	// Group is the name that grants the slot along with its like, without the @.
	Group string
	// Aliases are the slot's other names. A denial or a pin of any of them covers this one.
	Aliases []string
	// GrantedAs is another name whose grant is also this slot's, as that of switch is for case.
	GrantedAs string
	Powers    Power
	// Min and Max bound the number of arguments in x-lang. In Hyperlambda they bound the number of children that are
	// Listed or Dotted, or that the slot Runs. Max may be Many.
	Min, Max int

	// The rest says how a Hyperlambda statement becomes a call on values. First the children are counted and, if Runs,
	// run. The arguments are then the Subject, the last iterator if Labelled, and the Children.

	Subject Subject
	// Literal lets a Subject that selects be something other than an expression, which is then passed as it is.
	Literal bool
	// Labelled adds an argument: the text of the last iterator of the statement's expression, or null.
	Labelled bool
	Runs     bool
	Children Children
	// Names lists the Named children, separated by spaces.
	Names  string
	Result Result
	// Clears is whether the statement loses its children, before it gains any from the Result.
	Clears bool
	// ClearsOnFailure is whether it loses them, and its value, when the slot fails too.
	ClearsOnFailure bool
}

// Signatures finds a slot of one language by name, granted or not. It returns nil for an unknown one.
type Signatures func(name string) *Signature

// Power is a set of things that a slot may do, beyond computing its result from its arguments.
type Power uint16

// The powers.
const (
	Loops           Power = 1 << iota // it may be the capability of a backward jump
	Catches                           // … of Try
	Calls                             // … of Invoke
	Defines                           // … of Closure and SetGlobal
	Inherent                          // it is part of the language: always granted, never listed, and no script can name it
	Builds                            // it runs code that is only known at run time
	Pinnable                          // it honours a pin in the vocabulary
	ChangesChildren                   // it changes what is below the nodes that it selects
	ChangesSiblings                   // it renames or removes them, or puts nodes beside them
	MakesPaths                        // its result may hold an expression or a node reference that no argument held
)

// Has reports whether the slot has all those powers.
func (s *Signature) Has(p Power) bool { return s.Powers&p == p }

// Subject says what a slot is given of its statement's own value.
type Subject uint8

// The subjects.
const (
	// OwnNode is for a slot that cannot be described: it works on the statement's node itself.
	OwnNode Subject = iota
	// NoSubject gives no argument.
	NoSubject
	// Resolved gives the resolved value.
	Resolved
	// FirstOperand gives the resolved value if the statement has a value, and otherwise no argument.
	FirstOperand
	// MatchedValues gives a selection, of which the slot uses only the count and the values.
	MatchedValues
	// MatchedValuesIfChildless is MatchedValues for a statement without children, and otherwise gives no argument.
	MatchedValuesIfChildless
	// MatchedNodes gives a selection of nodes.
	MatchedNodes
)

// Children says what a slot is given of its statement's children.
type Children uint8

// The ways to pass children. A holder is a value.Match of a node whose children are new, and the slot's to take.
const (
	// NoChildren gives no argument.
	NoChildren Children = iota
	// Listed gives each child's resolved value.
	Listed
	// Dotted gives that of each child whose name is a dot.
	Dotted
	// Named gives, for each of Signature.Names, that of the first child so named, or Absent.
	Named
	// Tree gives a holder of copies of the children, with each expression resolved where it stood.
	Tree
	// RawTree gives a holder of exact copies of the children.
	RawTree
	// Grandchildren gives a holder of exact copies of the children's children.
	Grandchildren
)

// Result says what becomes of a slot's result.
type Result uint8

// The uses of a result.
const (
	// SetsValue makes it the statement's value.
	SetsValue Result = iota
	// KeepsValue drops it.
	KeepsValue
	// SetsNodes takes a holder: the statement gets its value and its shape, and its children are appended.
	SetsNodes
	// AddsNodes is SetsNodes, except that the statement keeps its value.
	AddsNodes
	// Updates calls the slot once per match, with the match's raw value as the subject, and stores the result there.
	Updates
	// AddsItems takes a value.Vector: the statement keeps its value, and gets a nameless child for each item.
	AddsItems
)

// Convention is the part of a Signature that compiled calls depend on.
type Convention struct {
	Subject  Subject
	Labelled bool
	Children Children
	Names    string
	Result   Result
}

// Convention returns the slot's calling convention.
func (s *Signature) Convention() Convention {
	return Convention{s.Subject, s.Labelled, s.Children, s.Names, s.Result}
}

// Arity returns the least and the greatest number of arguments of a call on values. The greatest may be Many.
func (s *Signature) Arity() (least, most int) {
	switch s.Subject {
	case OwnNode:
		return s.Min, s.Max
	case Resolved, MatchedValues, MatchedNodes:
		least, most = 1, 1
	case FirstOperand, MatchedValuesIfChildless:
		most = 1
	}
	fixed := 0
	if s.Labelled {
		fixed++
	}
	switch s.Children {
	case Listed:
		if least += s.Min; s.Max == Many {
			return least + fixed, Many
		}
		most += s.Max
	case Dotted:
		return least + fixed, Many
	case Named:
		fixed += strings.Count(s.Names, " ") + 1
	case Tree, RawTree, Grandchildren:
		fixed++
	}
	return least + fixed, most + fixed
}

// Within reports whether n is from least to most, which may be Many.
func Within(n, least, most int) bool { return n >= least && (most == Many || n <= most) }

// CountsChildren reports whether Min and Max apply to a Hyperlambda statement.
func (s *Signature) CountsChildren() bool {
	return s.Runs || s.Children == Listed || s.Children == Dotted
}
