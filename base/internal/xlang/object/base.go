// Package object is x-lang's object model: bases, types and their handlers, the values that only x-lang has, and the
// printer. The evaluator and the library are both built on it.
//
// Integers are value.Long, floats value.Double, and a regex is its pattern, of kind value.KindRegex. Every Object here
// is Typed, as are the evaluator's own. Nothing is shared between runs but the built-in handles and the classes, which
// never change.
package object

import (
	"iter"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// Base is the state of one interpreter: its vocabulary, root variables and types. As a value it is a raw base.
type Base struct {
	value.Header
	// Parent is the base that made this one, or nil for the root of a run.
	Parent     *Base
	Vocabulary *capcheck.Vocabulary
	Origin     Origin
	// Code is what the evaluator keeps of the code that has run in the base. It owns the globals that are watches.
	Code vm.Realm

	variables []variable
	// index finds a variable once there are too many to search.
	index      map[string]*value.Cell
	primitives []*Primitive
	line       *Spine
	types      *registry
}

// Origin says how a base was made, which decides the built-in types that its registry lists.
type Origin uint8

// The origins.
const (
	Full      Origin = iota // a script's own base
	Bare                    // by Base make
	Tokenizer               // by Base make-tok
)

type variable struct {
	name string
	cell *value.Cell
}

const (
	baseSize     = 128
	variableSize = 96
	fewVariables = 8
)

// Root returns the run's root base, whose vocabulary is the host's.
func Root(t *vm.Thread) *Base {
	b := vm.State[Base](t)
	if b.Vocabulary == nil {
		b.Vocabulary = t.Host().Vocabulary
	}
	return b
}

// Current returns the base of the running code.
func Current(t *vm.Thread) *Base {
	if b, ok := t.Realm().(*Base); ok {
		return b
	}
	return Root(t)
}

// Child makes a base without variables. The vocabulary must grant nothing that b's does not.
func (b *Base) Child(t *vm.Thread, origin Origin, vocabulary *capcheck.Vocabulary) (*Base, error) {
	if err := t.Alloc(baseSize); err != nil {
		return nil, err
	}
	return &Base{Parent: b, Vocabulary: vocabulary, Origin: origin}, nil
}

// Lookup returns the cell of a root variable, which may be empty, or nil if there is none.
func (b *Base) Lookup(name string) *value.Cell {
	if b.index != nil {
		return b.index[name]
	}
	for _, v := range b.variables {
		if v.name == name {
			return v.cell
		}
	}
	return nil
}

// Global implements vm.Realm. It costs the same fuel whether or not the variable is new.
func (b *Base) Global(t *vm.Thread, name string) (*value.Cell, error) {
	if err := t.Alloc(variableSize + len(name)); err != nil {
		return nil, err
	}
	if b.Code != nil && strings.HasPrefix(name, xlang.WatchPrefix) {
		return b.Code.Global(t, name)
	}
	if cell := b.Lookup(name); cell != nil {
		return cell, nil
	}
	cell := &value.Cell{Value: value.Absent()}
	if b.variables == nil {
		b.variables = make([]variable, 0, fewVariables/2)
	}
	b.variables = append(b.variables, variable{name, cell})
	if b.index != nil {
		b.index[name] = cell
	} else if len(b.variables) > fewVariables {
		b.index = make(map[string]*value.Cell, 2*fewVariables)
		for _, v := range b.variables {
			b.index[v.name] = v.cell
		}
	}
	return cell, nil
}

// Variables yields the root variables that hold a value, in the order in which they were first named.
func (b *Base) Variables() iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		for _, v := range b.variables {
			if !v.cell.Value.IsAbsent() && !yield(v.name, v.cell.Value) {
				return
			}
		}
	}
}

// Line returns the internal pair whose first is the current line number.
func (b *Base) Line() *Spine {
	if b.line == nil {
		b.line = &Spine{First: value.Long(1)}
	}
	return b.line
}

// Objects counts what the base consists of: itself, its bindings and its registered types.
func (b *Base) Objects(t *vm.Thread) (int, error) {
	if err := t.Spend(len(b.variables)); err != nil {
		return 0, err
	}
	count := 1 + b.Origin.builtins() + len(b.CustomTypes())
	for range b.Variables() {
		count++
	}
	return count, nil
}

// Builtin implements Typed.
func (*Base) Builtin() Builtin { return BaseType }

// Measure implements value.Object.
func (b *Base) Measure(s *value.Sizer) {
	s.Bytes(baseSize + len(b.variables)*variableSize)
	if b.Parent != nil {
		s.Add(value.Of(b.Parent))
	}
	if b.Code != nil {
		s.Add(value.Of(b.Code))
	}
	for _, v := range b.variables {
		s.Text(v.name)
		s.Add(value.OfCell(v.cell))
	}
	for _, p := range b.primitives {
		s.Add(value.Of(p))
	}
	if b.types != nil {
		b.types.measure(s)
	}
}

// BaseInstance is what Base make gives: the object that wraps a raw base.
type BaseInstance struct {
	value.Header
	Base *Base
}

// Builtin implements Typed.
func (*BaseInstance) Builtin() Builtin { return ObjectType }

// Measure implements value.Object.
func (i *BaseInstance) Measure(s *value.Sizer) { MeasureSmall(s, value.Of(i.Base)) }

// AsBase returns the base that v is or wraps, or nil.
func AsBase(v value.Value) *Base {
	switch o := v.Object().(type) {
	case *Base:
		return o
	case *BaseInstance:
		return o.Base
	}
	return nil
}
