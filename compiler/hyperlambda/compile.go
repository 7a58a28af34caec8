// Package hyperlambda compiles Hyperlambda, in one of two forms.
//
// The general form is right for every program. The tree is a constant, which each run copies. Each list of statements
// is a function that takes the statements' nodes in turn and gives each to its slot:
//
//	NEXT     r1, r0, "math.add" -> end
//	CALLSLOT math.add r1
//
// So the verifier sees every call, and a slot that runs children runs their function. NEXT stops if it meets another
// name than it expects; a list that has changed is compiled again, by CompileBlock, and verified before it goes on.
//
// The resolved form is for programs whose paths can be followed at compile time, and keeps nodes in registers.
package hyperlambda

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/internal/resolve"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
)

// Options say how to compile.
type Options struct {
	Signatures bytecode.Signatures
	// Optimize allows the resolved form.
	Optimize bool
	// Tree makes the result the value.Match of the root, as the run left it.
	Tree bool
	// Open is for a program in a session, whose dynamic slots outlive it.
	Open bool
}

// Compile compiles source text. The error is a bytecode.Diagnostics.
func Compile(name, source string, o Options) (*bytecode.Program, error) {
	parse := syntax.ParseKept
	if o.Open {
		// A dynamic slot would keep the whole source alive, unseen by the session's memory limit.
		parse = func(source string) (*value.Node, error) { return syntax.Parse(value.Unmetered(), source) }
	}
	root, err := parse(source)
	if err != nil {
		return nil, err
	}
	return compile(name, source, root, o)
}

// CompileTree compiles the children of root, which it leaves unchanged.
func CompileTree(name string, root *value.Node, o Options) (*bytecode.Program, error) {
	private, err := root.Copy(value.Unmetered())
	if err != nil {
		return nil, bytecode.Refuse(bytecode.Syntax, root.Position(), "%v", err)
	}
	return compile(name, "", private, o)
}

func compile(name, source string, root *value.Node, o Options) (*bytecode.Program, error) {
	b := compiler.NewBuilder(&bytecode.Program{Name: name, Source: source, Optimized: o.Optimize}, o.Signatures)
	if o.Optimize && !o.Tree && !o.Open {
		note := misdeclared(root)
		if note == nil {
			note = resolve.Program(b, root)
		}
		if note == nil {
			declare(&b.Program.Input, root)
			return b.Done(), nil
		}
		b.Restart()
		b.Program.Notes = append(b.Program.Notes, *note)
	}
	if err := general(b, root, o.Tree); err != nil {
		return nil, err
	}
	return b.Done(), nil
}

// misdeclared returns a note if .arguments declares what is no type. Only the general form can tell whether input was
// given, which makes that an error.
func misdeclared(root *value.Node) *bytecode.Note {
	if written := root.Child(shape.Arguments); written != nil {
		if err := shape.Declarations(written); err != nil {
			return &bytecode.Note{Kind: bytecode.Fallback, Message: err.Error(), Position: written.Position()}
		}
	}
	return nil
}

// declare gives the input what the script's own .arguments says of it. It freezes the tree if the input shares it.
func declare(input *bytecode.Input, root *value.Node) {
	if input.Written = root.Child(shape.Arguments); input.Written == nil {
		return
	}
	root.Freeze()
	places := make(map[string]int, len(input.Fields))
	for i, field := range input.Fields {
		places[field.Name] = i
	}
	if input.Whole {
		for declared := range input.Written.Children() {
			if _, listed := places[declared.Name()]; !listed {
				places[declared.Name()] = len(input.Fields)
				input.Fields = append(input.Fields, bytecode.Field{Name: declared.Name()})
			}
		}
	}
	// Backwards, so that the first of two declarations counts.
	for declared := input.Written.Last(); declared != nil; declared = declared.Prev() {
		if i, listed := places[declared.Name()]; listed {
			input.Fields[i].Type, _ = value.KindNamed(declared.Value().Str())
		}
	}
}
