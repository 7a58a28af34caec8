package base

import (
	"errors"
	"fmt"
	"strings"

	"github.com/xlc-vm/xlc/vm"
)

// Kind says what sort of thing a [Diagnostic] reports.
type Kind string

// The kinds of diagnostic. The last two are only remarks: see [Program.Notes].
const (
	KindSyntax     Kind = "syntax"
	KindCapability Kind = "capability"
	KindBytecode   Kind = "bytecode"
	KindInput      Kind = "input"
	KindScript     Kind = "script"
	KindLimit      Kind = "limit"
	KindShape      Kind = "shape"
	KindFallback   Kind = "fallback"
)

// Position is a place in a script. Line and Column count from 1, and are 0 if the place is unknown.
type Position struct {
	File         string
	Line, Column int
	// Text is that line of the source, if it is known.
	Text string
}

// String returns file:line:column, or as much of it as is known.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column), ":")
}

// Frame is a call that was under way when a run ended.
type Frame struct {
	// Function is the name of the script's function, if it has one.
	Function string
	Position
}

// Diagnostic is one fault, with its place.
type Diagnostic struct {
	Kind    Kind
	Message string
	Position
	// Slot is the slot that was refused or that failed. Group is its group, without the @, if the base did not grant it.
	Slot, Group string
	// Nearest is the known name that is most like an unknown Slot.
	Nearest string
	// Mend says what would put the fault right, where that is known.
	Mend string
	// Stack is the script's call stack, innermost first.
	Stack []Frame
}

// String returns the place, the message and the mend, on one line.
func (d Diagnostic) String() string {
	if d.Mend != "" {
		return d.headline() + "; " + d.Mend
	}
	return d.headline()
}

func (d Diagnostic) headline() string {
	if place := d.Position.String(); place != "" {
		return place + ": " + d.Message
	}
	return d.Message
}

// Diagnostics returns the faults in an error from this package, or nil for any other error.
func Diagnostics(err error) []Diagnostic {
	var reported interface{ diagnostics() []Diagnostic }
	if errors.As(err, &reported) {
		return reported.diagnostics()
	}
	return nil
}

// SyntaxError is the refusal of source text that cannot be read.
type SyntaxError struct{ Diagnostic }

func (e *SyntaxError) Error() string { return e.String() }

// CapabilityError is the refusal of a program that uses slots outside its vocabulary. None of the program has run.
type CapabilityError struct {
	// Diagnostic is the first of Refused.
	Diagnostic
	// Refused has every offending call, in the order of the source.
	Refused []Diagnostic
}

func (e *CapabilityError) Error() string {
	lines := make([]string, len(e.Refused))
	for i, d := range e.Refused {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// BytecodeError is the refusal of an .xlb file that is damaged, forged or from a later version.
type BytecodeError struct{ Diagnostic }

func (e *BytecodeError) Error() string { return e.String() }

// InputError is input that cannot be converted, or does not fit the types that the script declares.
type InputError struct {
	Diagnostic
	Err error
}

func (e *InputError) Error() string { return e.String() }
func (e *InputError) Unwrap() error { return e.Err }

// ScriptError is a failure that the script did not catch.
type ScriptError struct {
	Diagnostic
	// Err is the cause. If a bound function failed, errors.Is and errors.As find what it returned.
	Err error
	// Status, Public and Field are as Hyperlambda's throw or a validator gave them, and otherwise zero.
	Status int
	Public bool
	Field  string
}

func (e *ScriptError) Error() string { return e.String() }
func (e *ScriptError) Unwrap() error { return e.Err }

// Resource is something that a run can run out of.
type Resource = vm.Resource

// The resources.
const (
	ResourceFuel   = vm.Fuel
	ResourceMemory = vm.Memory
	ResourceDepth  = vm.Depth
	ResourceOutput = vm.Output
	ResourceTime   = vm.Time
	// ResourceContext is for a run whose context was canceled or reached its deadline.
	ResourceContext Resource = "context"
)

// LimitError is the end of a run that reached a limit. No script or bound function can catch it.
type LimitError struct {
	Diagnostic
	Resource Resource
	// Limit is in units of fuel, bytes, calls or nanoseconds.
	Limit int64
	// Err is the context's error, for ResourceContext.
	Err error
}

func (e *LimitError) Error() string { return e.String() }
func (e *LimitError) Unwrap() error { return e.Err }

func (d Diagnostic) diagnostics() []Diagnostic       { return []Diagnostic{d} }
func (e *CapabilityError) diagnostics() []Diagnostic { return e.Refused }
