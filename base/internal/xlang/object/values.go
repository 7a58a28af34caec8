package object

import (
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Size is what a small object, such as an instance or a Spine, is charged.
const Size = 64

// Made charges for a small object, and returns it as a value.
func Made(t *vm.Thread, o value.Object) (value.Value, error) { return value.Of(o), t.Alloc(Size) }

// MeasureSmall measures a small object that holds those parts.
func MeasureSmall(s *value.Sizer, parts ...value.Value) {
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
func (p *Spine) Measure(s *value.Sizer) { MeasureSmall(s, p.First, p.Rest) }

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
