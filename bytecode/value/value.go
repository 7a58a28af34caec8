// Package value holds what scripts compute with: values, nodes and paths, the arithmetic and comparison that slots
// and fast instructions share, and the meter that they all charge.
//
// A Value is two words, a pointer and 64 bits. For a scalar the pointer is a tag, the address of an entry in one
// static table, and the bits are the payload. Otherwise the pointer leads to the data and the low byte of the bits is
// the kind. Every use of unsafe here rests on that invariant: only this package can pair a pointer with a kind, and
// every accessor tests the kind before it follows the pointer, giving a zero result for any other.
package value

import (
	"math"
	"unsafe"
)

// Value is any value of either language. The zero Value is null, which is x-lang's nil.
// Go's == on Values is identity; Equal compares content.
type Value struct {
	p unsafe.Pointer
	n uint64
}

const (
	// MaxScale is the most digits that a decimal has after its point.
	MaxScale = 28
	// MaxLength is the most bytes that a string can hold, whatever the memory limit.
	MaxLength = 1<<31 - 1
)

// tags has an entry per scalar kind, at that kind's index, and one per scale of a decimal. A tag points to the second
// byte of its entry, so it is odd, unlike the address of any data but text.
var tags [64]uint16

const tagSize = unsafe.Sizeof(tags[0])

// noBytes stands in for the data of empty text, so that only null has a nil pointer.
var noBytes byte

func tag(k Kind) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(&tags), uintptr(k)*tagSize+1) }

// past returns how many bytes v's pointer lies past the tag of k.
func (v Value) past(k Kind) uintptr { return uintptr(v.p) - uintptr(tag(k)) }

func (v Value) tagIndex() uintptr { return v.past(0) / tagSize }

// IsScalar reports whether v has a tag for its pointer.
func (v Value) IsScalar() bool { return v.past(0) < unsafe.Sizeof(tags) }

// holds reports whether v points to data of kind k, which is not text.
func (v Value) holds(k Kind) bool { return Kind(v.n) == k && uintptr(v.p)&1 == 0 }

func boxed[T any](k Kind, data *T) Value {
	if data == nil {
		return Value{}
	}
	return Value{unsafe.Pointer(data), uint64(k)}
}

func unboxed[T any](k Kind, v Value) *T {
	if v.holds(k) {
		return (*T)(v.p)
	}
	return nil
}

// Kind returns v's type.
func (v Value) Kind() Kind {
	if v.IsScalar() {
		return min(Kind(v.tagIndex()), KindDecimal)
	}
	return Kind(v.n)
}

// Nil is null.
var Nil Value

// Absent stands for an argument that was not written, a path without a match, or an empty variable.
func Absent() Value { return Value{p: tag(KindAbsent)} }

// IsNil reports whether v is null.
func (v Value) IsNil() bool { return v.p == nil }

// IsAbsent reports whether v is Absent.
func (v Value) IsAbsent() bool { return v.p == tag(KindAbsent) }

// OrNil turns Absent into null.
func (v Value) OrNil() Value {
	if v.IsAbsent() {
		return Value{}
	}
	return v
}

// Set stores x in v. It spares the collector's write barrier when a scalar replaces one of its own type.
func (v *Value) Set(x Value) {
	if v.p != x.p {
		v.p = x.p
	}
	v.n = x.n
}

// Scalar makes a value of a kind from KindBool to KindAbsent from its payload, or null for any other kind.
// Signed integers are sign-extended, a float has the bits of the equal double, a char is its code, a time is its
// ticks, and a date is its ticks with the zone in the top two bits.
func Scalar(k Kind, bits uint64) Value {
	if k == KindNil || k > KindAbsent {
		return Value{}
	}
	return Value{tag(k), bits}
}

// Bits returns a scalar's payload.
func (v Value) Bits() uint64 { return v.n }

// Bool makes a bool.
func Bool(b bool) Value {
	var n uint64
	if b {
		n = 1
	}
	return Value{tag(KindBool), n}
}

// IsBool reports whether v is a bool.
func (v Value) IsBool() bool { return v.p == tag(KindBool) }

// Bool reports whether v is the bool true.
func (v Value) Bool() bool { return v.IsBool() && v.n != 0 }

// Int makes a 32-bit int.
func Int(i int32) Value { return Value{tag(KindInt), uint64(i)} }

// Long makes a 64-bit integer.
func Long(i int64) Value { return Value{tag(KindLong), uint64(i)} }

// IsLong reports whether v is a long.
func (v Value) IsLong() bool { return v.p == tag(KindLong) }

// IsWhole reports whether v is an int or a long.
func (v Value) IsWhole() bool { return v.past(KindInt) <= tagSize }

// Int64 returns the payload of an integer, a char or a time, or the coefficient of a narrow decimal.
func (v Value) Int64() int64 { return int64(v.n) }

// Char makes a character.
func Char(r rune) Value { return Value{tag(KindChar), uint64(r)} }

// Double makes a double.
func Double(f float64) Value { return Value{tag(KindDouble), math.Float64bits(f)} }

// Float makes a 32-bit float.
func Float(f float32) Value { return Value{tag(KindFloat), math.Float64bits(float64(f))} }

// IsDouble reports whether v is a double.
func (v Value) IsDouble() bool { return v.p == tag(KindDouble) }

// Float64 returns the payload of a double or a float.
func (v Value) Float64() float64 { return math.Float64frombits(v.n) }

// IsReal reports whether v is an int, a long or a double.
func (v Value) IsReal() bool { return v.past(KindInt) <= uintptr(KindDouble-KindInt)*tagSize }

// Real returns the double nearest to a value that IsReal.
func (v Value) Real() float64 {
	if v.IsDouble() {
		return v.Float64()
	}
	return float64(v.Int64())
}

// NarrowDecimal makes the decimal coefficient × 10^-scale without allocating. The scale is at most MaxScale.
func NarrowDecimal(coefficient int64, scale uint8) Value {
	return Value{tag(KindDecimal + Kind(min(scale, MaxScale))), uint64(coefficient)}
}

// NarrowScale returns the scale of a decimal whose coefficient is Int64, and false for any other value.
func (v Value) NarrowScale() (scale uint8, ok bool) {
	i := v.past(KindDecimal) / tagSize
	return uint8(i), i <= MaxScale
}

// Text makes a value of a kind from KindString to KindGUID, all of which are immutable bytes, or null for any other
// kind. The memory meter sees only len(s) bytes, so a small part of a larger string must be cloned first.
func Text(k Kind, s string) Value {
	switch {
	case k < KindString || k > KindGUID:
		return Value{}
	case k == KindSymbol:
		return Symbol(s)
	}
	return text(k, s)
}

func text(k Kind, s string) Value {
	p := unsafe.StringData(s)
	if s == "" {
		p = &noBytes
	}
	return Value{unsafe.Pointer(p), uint64(min(len(s), MaxLength))<<32 | uint64(k)}
}

// String makes a string. See Text for parts of larger strings.
func String(s string) Value { return text(KindString, s) }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return Kind(v.n) == KindString && !v.IsScalar() }

// IsSymbol reports whether v is a symbol.
func (v Value) IsSymbol() bool { return Kind(v.n) == KindSymbol && !v.IsScalar() }

// Str returns the bytes of a string, symbol, regex, bytes or guid value.
func (v Value) Str() string {
	if Kind(v.n)-KindString > KindGUID-KindString || v.IsScalar() {
		return ""
	}
	return unsafe.String((*byte)(v.p), v.n>>32)
}

// Length returns the length of a value that is known to be text.
func (v Value) Length() int { return int(v.n >> 32) }

// SameText is a == b for short strings. It calls nothing, which is quicker, and lets the VM's loop use it.
func SameText(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	// Four bytes at a time, all of them within both strings.
	x, y, left := unsafe.Pointer(unsafe.StringData(a)), unsafe.Pointer(unsafe.StringData(b)), len(a)
	for ; left >= 4 && *(*[4]byte)(unsafe.Add(x, left-4)) == *(*[4]byte)(unsafe.Add(y, left-4)); left -= 4 {
	}
	for ; left > 0 && a[left-1] == b[left-1]; left-- {
	}
	return left == 0
}

// Ends returns the first and the last bytes of a string. Two of one length, up to 8 bytes, are equal if those are.
func Ends(s string) uint64 {
	if len(s) >= 4 {
		p := unsafe.Pointer(unsafe.StringData(s))
		return uint64(*(*uint32)(p))<<32 | uint64(*(*uint32)(unsafe.Add(p, len(s)-4)))
	} else if s == "" {
		return 0
	}
	return uint64(s[0])<<16 | uint64(s[len(s)/2])<<8 | uint64(s[len(s)-1])
}

// Same reports identity: the same scalar, the same object, or symbols of one name.
func Same(a, b Value) bool {
	return a.n == b.n && (a.p == b.p || a.IsSymbol() && b.IsSymbol() && a.Str() == b.Str())
}
