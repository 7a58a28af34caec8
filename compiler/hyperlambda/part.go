package hyperlambda

import (
	"errors"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/compiler"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/internal/resolve"
)

// Part is a loop or a dynamic slot of a program in the general form, as it stands at run time.
type Part = resolve.Part

// PartKind says what a Part is.
type PartKind = resolve.PartKind

// The kinds of part.
const (
	While      = resolve.While
	Pass       = resolve.Pass
	Comparison = resolve.Comparison
	Call       = resolve.Call
)

// CompilePart compiles a part to the resolved form, or says why it cannot be.
func CompilePart(part Part, signatures bytecode.Signatures) (*bytecode.Program, error) {
	b := compiler.NewBuilder(&bytecode.Program{Optimized: true}, signatures)
	if note := part.Compile(b); note != nil {
		return nil, errors.New(note.Message)
	}
	return b.Done(), nil
}
