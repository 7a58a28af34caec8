package object

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// Primitive is a slot as a value.
type Primitive struct {
	value.Header
	Slot *vm.Slot
	// Kind is PrimitiveType, ProcedureType or OperativeType. It decides the echo, not how the slot is called.
	Kind Builtin
	// Base is the base that named the slot.
	Base *Base
	// native marks a handler that prints what the printer would without it.
	native bool
}

// Builtin implements Typed.
func (p *Primitive) Builtin() Builtin { return p.Kind }

// Measure implements value.Object.
func (p *Primitive) Measure(s *value.Sizer) {
	const withItsSlot = 384
	if s.Bytes(withItsSlot); p.Base != nil {
		s.Add(value.Of(p.Base))
	}
}

// Primitive returns a slot as a value, which is the same each time. The caller has checked that b may name the slot.
// A base has few of these, so they are not charged.
func (b *Base) Primitive(slot *vm.Slot, kind Builtin) *Primitive {
	for _, p := range b.primitives {
		if p.Slot == slot && p.Kind == kind {
			return p
		}
	}
	p := &Primitive{Slot: slot, Kind: kind, Base: b}
	b.primitives = append(b.primitives, p)
	return p
}

// KindOfSlot returns the type of the value of a library name.
func KindOfSlot(name string) Builtin {
	switch name {
	case "lit", "def", "set!", "fn", "op", "match", "%seq", "guard", "error", "pair", "first", "rest", "apply", "eval",
		"eval!", "tail-eval", "wrap", "unwrap", "eq?", "same?", "=", "symbol->str":
		return PrimitiveType
	case "if", "do", "begin", "let", "letrec", "and", "or", "when", "unless", "cond", "case", "quasi", "method-ref",
		"write", "display":
		return OperativeType
	}
	if strings.HasPrefix(name, xlang.BinaryPrefix) {
		return PrimitiveType
	}
	return ProcedureType
}
