package vm

import (
	"errors"
	"fmt"
	"time"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Error is a failure on its way out of a script, with the calls that it has left.
type Error struct {
	Err error
	// Stack holds the innermost sites, at most maxStack of them.
	Stack []Site
	first [1]Site
}

const maxStack = 64

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// at notes that the failure err has reached a site.
func at(err error, site Site) *Error {
	failure, known := err.(*Error) //nolint:errorlint // a wrapped one has become another failure
	if !known {
		failure = &Error{Err: err}
		failure.Stack = failure.first[:0]
	}
	if len(failure.Stack) < maxStack {
		failure.Stack = append(failure.Stack, site)
	}
	return failure
}

// Site is an instruction of a linked program.
type Site struct {
	Function *Function
	// Instr is the portable instruction.
	Instr *bytecode.Instr
}

// Slot returns the name of the slot that the instruction carries, if any.
func (s Site) Slot() string {
	if s.Instr.Cap == 0 {
		return ""
	}
	return s.Function.Program.Portable.Capabilities[s.Instr.Cap-1].Name
}

// Resource is something that a run has a limit on.
type Resource string

// The resources.
const (
	Fuel   Resource = "fuel"
	Memory Resource = "memory"
	Depth  Resource = "depth"
	Output Resource = "output"
	Time   Resource = "time"
)

// Exhausted is the end of a run that reached a limit. No script can catch it.
type Exhausted struct {
	Resource Resource
	Limit    int64
}

func (e *Exhausted) Error() string {
	switch e.Resource {
	case Time:
		return fmt.Sprintf("the time limit of %v was reached", time.Duration(e.Limit))
	case Memory, Output:
		return fmt.Sprintf("the %s limit of %d bytes was reached", e.Resource, e.Limit)
	}
	return fmt.Sprintf("the %s limit of %d was reached", e.Resource, e.Limit)
}

// Panic is the end of a run in which xlc itself panicked. That is always a fault of xlc's.
type Panic struct {
	Reason string
	Stack  []byte
}

func (p *Panic) Error() string { return "internal error: " + p.Reason }

// ErrStatic is the failure of code that is made at run time, on a Static host.
var ErrStatic = errors.New("building code at run time is not allowed here")

// errOperand is the failure of an instruction whose operands no compiler would give it.
var errOperand = errors.New("bad bytecode: an operand is of the wrong kind")

// Raised is a failure that carries a value of the script's own.
type Raised struct{ Value value.Value }

func (*Raised) Error() string { return "the script raised an error" }
