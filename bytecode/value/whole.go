package value

import (
	"math"
	"math/bits"
	"unsafe"
)

// The pieces of int and long arithmetic. Each is small enough to be inlined in the VM's loop, and the general
// operations are made of the same ones.

// Width is the type of the result of an operation on two values.
type Width uintptr

// The widths of whole numbers. Any other is greater.
const (
	Ints  Width = 0
	Longs Width = Width(tagSize)
)

// WidthOf returns the Width for the operands a and b.
func WidthOf(a, b Value) Width { return Width(a.past(KindInt) | b.past(KindInt)) }

// Whole reports whether both operands were ints or longs.
func (w Width) Whole() bool { return w <= Longs }

// Fits reports whether n is in the range of a Whole width.
func (w Width) Fits(n int64) bool { return w != Ints || n == int64(int32(n)) }

// Value makes the int or long n.
func (w Width) Value(n int64) Value { return Value{unsafe.Add(tag(KindInt), w&Longs), uint64(n)} }

// SameTag reports whether a and b, if either is a scalar, are of one type. Narrow decimals must have one scale too.
func SameTag(a, b Value) bool { return a.p == b.p }

// Absorbs reports whether v is whole, and arithmetic with the whole number k keeps its type.
func (v Value) Absorbs(k Value) bool { return v.p == k.p || v.IsLong() }

// With returns n as a value of v's type, which must have room for it.
func (v Value) With(n int64) Value { return Value{v.p, uint64(n)} }

// AddInt64 returns a+b, and false if that overflows.
func AddInt64(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

// SubInt64 returns a-b, and false if that overflows.
func SubInt64(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// MulInt64 returns a*b, and false if that overflows.
func MulInt64(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-a>>63&b-b>>63&a == int64(low)>>63
}

// CanDivide reports whether a/b has a result.
func CanDivide(a, b int64) bool { return b != 0 && (b != -1 || a != math.MinInt64) }
