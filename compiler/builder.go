// Package compiler holds what the two front ends share: the tables of a program under construction, labels, and
// register allocation. A front end is told the signatures of slots, and knows no implementation.
package compiler

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Builder assembles a program.
type Builder struct {
	Program    *bytecode.Program
	Signatures bytecode.Signatures

	capabilities table[string]
	constants    table[value.Value]
	texts        table[text]
	globals      table[string]
	operands     []bytecode.Operand
}

type text struct {
	kind    value.Kind
	content string
}

// NewBuilder starts a program, which has its header fields set.
func NewBuilder(program *bytecode.Program, signatures bytecode.Signatures) *Builder {
	return &Builder{Program: program, Signatures: signatures}
}

// Capability returns the entry for a slot. An unknown name gets one too, so that the verifier reports every use.
func (b *Builder) Capability(name string) bytecode.Cap {
	index, fresh := b.capabilities.intern(name, len(b.Program.Capabilities))
	if fresh {
		capability := bytecode.Capability{Name: name}
		if signature := b.Signatures(name); signature != nil {
			capability.Convention = signature.Convention()
		}
		b.Program.Capabilities = append(b.Program.Capabilities, capability)
	}
	return bytecode.Cap(index + 1)
}

// Constant returns the operand for v. Equal scalars and symbols share an entry, and so do equal Hyperlambda strings.
func (b *Builder) Constant(v value.Value) bytecode.Operand {
	var index int
	var fresh bool
	// x-lang can tell two strings of equal content apart.
	if v.IsSymbol() || v.IsString() && b.Program.Language == bytecode.Hyperlambda {
		index, fresh = b.texts.intern(text{v.Kind(), v.Str()}, len(b.Program.Constants))
	} else {
		index, fresh = b.constants.intern(v, len(b.Program.Constants))
	}
	if fresh {
		b.Program.Constants = append(b.Program.Constants, v)
	}
	return bytecode.Constant(index)
}

// Global returns the target for a variable of the base.
func (b *Builder) Global(name string) int32 {
	index, fresh := b.globals.intern(name, len(b.Program.Globals))
	if fresh {
		b.Program.Globals = append(b.Program.Globals, name)
	}
	return int32(index)
}

// Scope adds a sandbox inside parent and returns its number.
func (b *Builder) Scope(parent int32, entries []string) int32 {
	b.Program.Scopes = append(b.Program.Scopes, bytecode.Scope{Parent: parent, Entries: entries})
	return int32(len(b.Program.Scopes))
}

// Note adds a remark.
func (b *Builder) Note(kind bytecode.NoteKind, at value.Position, message string) {
	b.Program.Notes = append(b.Program.Notes, bytecode.Note{Kind: kind, Message: message, Position: at})
}

// keep copies operands into storage that many instructions share.
func (b *Builder) keep(args []bytecode.Operand) []bytecode.Operand {
	if len(args) == 0 {
		return nil
	}
	if len(args) > cap(b.operands)-len(b.operands) {
		b.operands = make([]bytecode.Operand, 0, max(len(args), 2*cap(b.operands), 32))
	}
	start := len(b.operands)
	b.operands = append(b.operands, args...)
	return b.operands[start:len(b.operands):len(b.operands)]
}

// table interns keys. Most programs are small, so it makes a map only when a short list is full.
type table[K comparable] struct {
	keys    [12]K
	indexes [12]int32
	length  int
	more    map[K]int32
}

// intern returns the index of key, which becomes next if it is fresh.
func (t *table[K]) intern(key K, next int) (index int, fresh bool) {
	for i := range t.length {
		if t.keys[i] == key {
			return int(t.indexes[i]), false
		}
	}
	if t.length < len(t.keys) {
		t.keys[t.length], t.indexes[t.length] = key, int32(next)
		t.length++
		return next, true
	}
	if index, found := t.more[key]; found {
		return int(index), false
	}
	if t.more == nil {
		t.more = map[K]int32{}
	}
	t.more[key] = int32(next)
	return next, true
}
