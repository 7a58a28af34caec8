package object

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// Size is what a small object, such as an instance or a Spine, is charged.
const Size = 64

func measure(s *value.Sizer, parts ...value.Value) {
	s.Bytes(Size)
	s.Add(parts...)
}

// Truth reports whether v counts as true, as everything but nil and #f does.
func Truth(v value.Value) bool { return !v.IsNil() && v != value.Bool(false) }

// IsNumber reports whether v is an integer or a float.
func IsNumber(v value.Value) bool { return v.IsLong() || v.IsDouble() }

// IsIntegral reports whether v is an integer or a character.
func IsIntegral(v value.Value) bool { return v.IsLong() || v.Kind() == value.KindChar }

// Eq is eq?: the same object, or integers or characters of one value.
func Eq(a, b value.Value) bool {
	return a.Bits() == b.Bits() && (value.Same(a, b) || IsIntegral(a) && IsIntegral(b))
}

// Spine is an internal pair, of which reflection's answers are made. first and rest take it apart, but it is no pair.
type Spine struct {
	value.Header
	First, Rest value.Value
}

// NewSpine makes an internal pair. The caller charges Size.
func NewSpine(first, rest value.Value) value.Value { return value.Of(&Spine{First: first, Rest: rest}) }

// Builtin implements Typed.
func (*Spine) Builtin() Builtin { return SpineType }

// Measure implements value.Object.
func (p *Spine) Measure(s *value.Sizer) { measure(s, p.First, p.Rest) }

// Parts takes an ordinary or internal pair apart.
func Parts(v value.Value) (first, rest value.Value, ok bool) {
	if p := v.Pair(); p != nil {
		return p.First, p.Rest, true
	}
	if p, ok := value.As[*Spine](v); ok {
		return p.First, p.Rest, true
	}
	return value.Nil, value.Nil, false
}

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
	held   value.Value
}

// Builtin implements Typed.
func (p *Primitive) Builtin() Builtin { return p.Kind }

// Measure implements value.Object.
func (p *Primitive) Measure(s *value.Sizer) {
	s.Bytes(functionSize)
	if s.Add(p.held); p.Base != nil {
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

// BinaryPrefix begins the name of the slot that is a bare child's version of an operator, as in %binary+.
const BinaryPrefix = xlang.BinaryPrefix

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
	if strings.HasPrefix(name, BinaryPrefix) {
		return PrimitiveType
	}
	return ProcedureType
}

// NewFunction makes a procedure of Go code that takes from least to most arguments. What the code holds on to must be
// in held, for the memory meter.
func NewFunction(t *vm.Thread, least, most int, held value.Value, code vm.Func) (value.Value, error) {
	f := &struct {
		Primitive
		slot vm.Slot
	}{Primitive{Kind: ProcedureType, Base: Current(t), held: held}, vm.Slot{Func: code}}
	f.Slot, f.slot.Min, f.slot.Max = &f.slot, least, most
	return value.Of(&f.Primitive), t.Alloc(functionSize)
}

const functionSize = 384
