package bytecode

import (
	"fmt"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Limits on source text of either language, far above what is written or generated on purpose.
const (
	MaxSourceSize = 16 << 20
	MaxNesting    = 1000
	// MaxElements bounds the nodes or forms, since each takes some hundreds of bytes while it is compiled.
	MaxElements = 1_500_000
)

// DiagnosticKind says what sort of fault a Diagnostic is.
type DiagnosticKind string

// The kinds of diagnostic.
const (
	// Syntax is source text that cannot be read.
	Syntax DiagnosticKind = "syntax"
	// Forbidden is the use of a slot that is unknown or not granted.
	Forbidden DiagnosticKind = "capability"
	// Malformed is bytecode that is damaged, forged or from a later version.
	Malformed DiagnosticKind = "bytecode"
	// Misuse is a call of the wrong shape. It fails only when it is reached.
	Misuse DiagnosticKind = "shape"
)

// Diagnostic is a fault that is found without running a program.
type Diagnostic struct {
	Kind    DiagnosticKind
	Message string
	value.Position
	// Slot is the name at fault in a Forbidden diagnostic.
	Slot string
}

// Diagnostics is the error of a refused program.
type Diagnostics []Diagnostic

// Refuse makes the error for one fault.
func Refuse(kind DiagnosticKind, at value.Position, format string, args ...any) error {
	return Diagnostics{{Kind: kind, Message: fmt.Sprintf(format, args...), Position: at}}
}

func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		if lines[i] = d.Message; d.Line > 0 {
			lines[i] = fmt.Sprintf("%d:%d: %s", d.Line, d.Column, d.Message)
		}
	}
	return strings.Join(lines, "\n")
}
