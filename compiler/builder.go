// Package compiler holds what the two front ends share: the tables of a program under construction, labels, and
// register allocation. A front end is told the signatures of slots, and knows no implementation.
package compiler

import (
	"slices"
	"sync"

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
	// header is the program as it was at the start, and main its first function.
	header bytecode.Program
	main   Function
	scratch
}

// scratch is the memory that a program is put together in. It serves one program after another, since for a small one
// allocating it would take longer than the rest of the work.
type scratch struct {
	capabilityRoom [16]bytecode.Capability
	constantRoom   [32]value.Value
	operands       []bytecode.Operand
	// spareCode are empty buffers for instructions.
	spareCode [][]bytecode.Instr
	places    []int32
	allocator
}

var builders = sync.Pool{New: func() any { return new(Builder) }}

type text struct {
	kind    value.Kind
	content string
}

// NewBuilder starts a program, which has its header fields set.
func NewBuilder(program *bytecode.Program, signatures bytecode.Signatures) *Builder {
	b := builders.Get().(*Builder)
	b.Program, b.Signatures, b.header = program, signatures, *program
	program.Capabilities, program.Constants = b.capabilityRoom[:0], b.constantRoom[:0]
	return b
}

// Restart forgets all that has been added to the program.
func (b *Builder) Restart() {
	b.forget()
	*b.Program = b.header
	b.Program.Capabilities, b.Program.Constants = b.capabilityRoom[:0], b.constantRoom[:0]
}

// Done returns the program. The builder and its functions must not be used again.
func (b *Builder) Done() *bytecode.Program {
	p := b.Program
	p.Capabilities, p.Constants = own(p.Capabilities), own(p.Constants)
	b.forget()
	b.Program, b.Signatures, b.header = nil, nil, bytecode.Program{}
	size := cap(b.operands)
	for _, code := range b.spareCode {
		size += cap(code)
	}
	if size <= maxScratch {
		builders.Put(b)
	}
	return p
}

// maxScratch bounds the operands and instructions that a builder keeps room for, so that a huge program leaves nothing
// huge behind.
const maxScratch = 1 << 15

func (b *Builder) forget() {
	clear(b.capabilityRoom[:min(len(b.Program.Capabilities), len(b.capabilityRoom))])
	clear(b.constantRoom[:min(len(b.Program.Constants), len(b.constantRoom))])
	b.capabilities.reset()
	b.constants.reset()
	b.texts.reset()
	b.globals.reset()
	b.operands, b.main = b.operands[:0], Function{receivers: b.main.receivers[:0]}
}

// own returns a copy of items that shares no scratch memory.
func own[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	copied := make([]T, len(items))
	copy(copied, items)
	return copied
}

// zeroed returns that many zero items, in the memory of old if they fit.
func zeroed[T any](old []T, length int) []T {
	items := slices.Grow(old[:0], length)[:length]
	clear(items)
	return items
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

// takeCode returns an empty buffer for instructions.
func (b *Builder) takeCode() (code []bytecode.Instr) {
	if last := len(b.spareCode) - 1; last >= 0 {
		code, b.spareCode = b.spareCode[last], b.spareCode[:last]
	}
	return code
}

func (b *Builder) giveCode(code []bytecode.Instr) { b.spareCode = append(b.spareCode, code[:0]) }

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

func (t *table[K]) reset() {
	clear(t.keys[:t.length])
	t.length, t.more = 0, nil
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
