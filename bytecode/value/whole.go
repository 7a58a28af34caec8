package value

import (
	"math"
	"math/bits"
)

// The pieces of int and long arithmetic. Each is small enough to be inlined in the VM's loop, and the general
// operations are made of the same ones.

// Width is the type of the result of an operation on two values: 0 for int, 1 for long, and more for anything else.
type Width uintptr

// WidthOf returns the Width for the operands a and b.
func WidthOf(a, b Value) Width {
	return Width((a.tagIndex() - uintptr(KindInt)) | (b.tagIndex() - uintptr(KindInt)))
}

// Whole reports whether both operands were ints or longs.
func (w Width) Whole() bool { return w <= 1 }

// Fits reports whether n is in the range of a Whole width.
func (w Width) Fits(n int64) bool { return w != 0 || n == int64(int32(n)) }

// Value makes the int or long n.
func (w Width) Value(n int64) Value { return Value{tag(KindInt + Kind(w&1)), uint64(n)} }

// SameTag reports whether a and b, if either is a scalar, are of one type. Narrow decimals must have one scale too.
func SameTag(a, b Value) bool { return a.p == b.p }

// Admits reports whether v is a long, or an int and n is in the range of one.
func (v Value) Admits(n int64) bool {
	return v.p == tag(KindLong) || v.p == tag(KindInt) && n == int64(int32(n))
}

// With returns n as a value of v's type, which must admit it.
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
