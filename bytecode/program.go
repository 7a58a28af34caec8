// Package bytecode is the portable program: what the compilers emit, an .xlb file stores, capcheck verifies and the
// disassembler shows.
//
// A program is a list of functions over registers. It reaches the world only through its capability table, which names
// each slot that it uses once. Every slot call in the source is one instruction that indexes this table: a CALLSLOT,
// or a control opcode for a slot such as if, while or fn. op.go specifies the instructions.
package bytecode

import "github.com/xlc-vm/xlc/bytecode/value"

// Language is a source language.
type Language uint8

// The languages.
const (
	Hyperlambda Language = iota
	XLang
)

func (l Language) String() string {
	if l == XLang {
		return "x-lang"
	}
	return "Hyperlambda"
}

// Program is a compiled script. Nothing changes it once it has been compiled or decoded.
type Program struct {
	Language Language
	// Name and Source are the file name and the text, kept for diagnostics.
	Name, Source string
	// Optimized is whether the linker may fuse instructions, and code that is made at run time may be resolved.
	Optimized bool
	// Dynamic is whether the compiler saw that the program may build code at run time.
	Dynamic      bool
	Capabilities []Capability
	// Constants hold no reference to a mutable thing: a tree is frozen, and appears as a value.Match.
	Constants []value.Value
	// Globals are the names of the variables that the program shares with its base.
	Globals []string
	// Scopes are the sandboxes written in the program. Scope 0 is the host's vocabulary, and scope i is Scopes[i-1].
	Scopes []Scope
	// Functions[0] is where the program starts. Its parameters are described by Input.
	Functions []Function
	Input     Input
	// Notes are remarks for people, which nothing depends on.
	Notes []Note
}

// Capability is an entry of the capability table: a slot, and how the compiler believed that it is called.
type Capability struct {
	Name       string
	Convention Convention
}

// Cap is an index in the capability table, counting from 1. Zero is no capability.
type Cap int32

// MaxScopeNesting is how many sandboxes may be inside one another.
const MaxScopeNesting = 64

// Scope is a sandbox whose vocabulary is the intersection of Entries, which are exact names, with its parent's.
type Scope struct {
	Parent  int32
	Entries []string
}

// Function is a body of code with its own registers.
type Function struct {
	Name  string
	Scope int32
	// Params registers, from 0, receive the arguments; missing ones are null. If the function is Variadic, the next
	// register receives a list of the surplus.
	Params   int32
	Variadic bool
	// General marks a Hyperlambda block whose slots are given their statement's node.
	General   bool
	Registers int32
	Captures  int32
	Code      []Instr
}

// Instr is one instruction. Its opcode's Form says which fields count; the others are zero.
type Instr struct {
	Op     Op
	Cap    Cap
	Dst    Operand
	Target int32
	Args   []Operand
	value.Position
}

// Operand is a register if it is not negative, and otherwise a constant.
type Operand int32

// Discard, as an instruction's Dst, drops its result.
const Discard Operand = -1

// Constant returns the operand for an index in Program.Constants.
func Constant(index int) Operand { return ^Operand(index) }

// IsRegister reports whether o is a register.
func (o Operand) IsRegister() bool { return o >= 0 }

// Index returns the index of a constant operand.
func (o Operand) Index() int { return int(^o) }

// Input says what the program's first function takes of the input.
//
// If Whole, that is one argument: in Hyperlambda a value.Match of the node .arguments, or Absent without input; in
// x-lang the converted input. Otherwise there is an argument per field, and the rest of the input is never converted.
type Input struct {
	Whole bool
	// Fields are the fields that the program is known to read or has declared, each once.
	Fields []Field
	// Changed is whether the program may change the nodes that it is given. If not, they can be frozen and shared.
	Changed bool
	// Written is the script's own top-level .arguments, frozen, if it has one. Without input, it is the input.
	Written *value.Node
}

// Field is a top-level field of the input. As an argument it is Absent if the input lacks it. Otherwise, in x-lang it
// is the converted value; in Hyperlambda it is the value, null for an array or object, or if Nested a value.Match.
type Field struct {
	Name string
	// Type is the declared type that the field is converted to, or KindNil.
	Type   value.Kind
	Nested bool
}

// Note is a compiler's remark about a place in the source.
type Note struct {
	Kind    NoteKind
	Message string
	value.Position
}

// NoteKind says what a Note is about.
type NoteKind uint8

// The kinds of note.
const (
	// Fallback marks the cause of code being left in its general, slower form.
	Fallback NoteKind = iota
	// WrongShape marks a call that will fail if it is reached.
	WrongShape
)
