package value

import (
	"fmt"
	"math"
	"strconv"
)

// kindSet has a bit for each kind in it.
type kindSet uint64

const (
	signedKinds   kindSet = 1<<KindSByte | 1<<KindShort | 1<<KindInt | 1<<KindLong
	unsignedKinds kindSet = 1<<KindByte | 1<<KindUShort | 1<<KindUInt | 1<<KindULong
	floatKinds    kindSet = 1<<KindFloat | 1<<KindDouble
	integerKinds          = signedKinds | unsignedKinds
	numberKinds           = integerKinds | floatKinds | 1<<KindDecimal
)

func (s kindSet) has(k Kind) bool { return s>>k&1 != 0 }

// IsNumber reports whether v is an integer of any width, a float, a double or a decimal.
func IsNumber(v Value) bool { return numberKinds.has(v.Kind()) }

// IsInteger reports whether v has one of the eight integer types.
func IsInteger(v Value) bool { return integerKinds.has(v.Kind()) }

// integer holds a value of any integer type.
type integer struct {
	magnitude uint64
	negative  bool
}

func signed(n int64) integer {
	if n < 0 {
		return integer{-uint64(n), true}
	}
	return integer{uint64(n), false}
}

// integer returns the value of an integer or a char.
func (v Value) integer() integer {
	if v.Kind() == KindULong {
		return integer{v.n, false}
	}
	return signed(v.Int64())
}

// integerRanges has the magnitudes of the least and the greatest value of each kind that holds an integer.
var integerRanges = [...]struct{ below, above uint64 }{
	KindSByte: {1 << 7, 1<<7 - 1}, KindShort: {1 << 15, 1<<15 - 1}, KindInt: {1 << 31, 1<<31 - 1},
	KindLong: {1 << 63, 1<<63 - 1}, KindTime: {1 << 63, 1<<63 - 1},
	KindByte: {0, 1<<8 - 1}, KindUShort: {0, 1<<16 - 1}, KindUInt: {0, 1<<32 - 1}, KindULong: {0, 1<<64 - 1},
	KindChar: {0, 1<<16 - 1},
}

// as makes a value of a kind in integerRanges, and reports whether i is in its range.
func (i integer) as(k Kind) (Value, bool) {
	if i.negative {
		return Scalar(k, -i.magnitude), i.magnitude <= integerRanges[k].below
	}
	return Scalar(k, i.magnitude), i.magnitude <= integerRanges[k].above
}

func floatBits(k Kind) int {
	if k == KindFloat {
		return 32
	}
	return 64
}

func floatOf(k Kind, f float64) Value {
	if k == KindFloat {
		return Float(float32(f))
	}
	return Double(f)
}

// nearest returns the float or double that is closest to a number or a char's code.
func nearest(k Kind, v Value) float64 {
	switch from := v.Kind(); {
	case floatKinds.has(from):
		return floatOf(k, v.Float64()).Float64()
	case from == KindDecimal:
		if coefficient, unit, ok := v.exactRatio(); ok && k == KindDouble {
			return coefficient / unit
		}
		f, _ := strconv.ParseFloat(Format(v), floatBits(k)) // every decimal is in range
		return f
	case from == KindULong && k == KindFloat:
		return float64(float32(v.n))
	case from == KindULong:
		return float64(v.n)
	case k == KindFloat:
		return float64(float32(v.Int64()))
	}
	return float64(v.Int64())
}

// Rounding says which whole number Round picks.
type Rounding uint8

// The roundings.
const (
	ToEven Rounding = iota
	Ceiling
	Floor
)

// step returns what to add to a truncated quotient, given the sign of the remainder and how twice its magnitude
// compares with the divisor.
func (r Rounding) step(sign, half int, odd bool) int64 {
	if r == Ceiling && sign > 0 || r == Floor && sign < 0 || r == ToEven && (half > 0 || half == 0 && odd) {
		return int64(sign)
	}
	return 0
}

// Round returns a whole number near v. An integer is itself, a float gives a double, and a decimal gets scale 0.
func Round(v Value, r Rounding) (Value, error) {
	switch k := v.Kind(); {
	case k == KindDecimal:
		return roundDecimal(v, r), nil
	case integerKinds.has(k):
		return v, nil
	case !floatKinds.has(k):
		return Nil, expected("a number", v)
	case r == Ceiling:
		return Double(math.Ceil(v.Float64())), nil
	case r == Floor:
		return Double(math.Floor(v.Float64())), nil
	}
	return Double(math.RoundToEven(v.Float64())), nil
}

// Abs returns the magnitude of a number. An unsigned type gives the next larger signed one, if there is one.
func Abs(v Value) (Value, error) {
	switch k := v.Kind(); k {
	case KindSByte, KindShort, KindInt, KindLong:
		if size, ok := (integer{magnitude: v.integer().magnitude}).as(k); ok {
			return size, nil
		}
		return Nil, ErrOverflow
	case KindDouble, KindFloat:
		return floatOf(k, math.Abs(v.Float64())), nil
	case KindDecimal:
		d := v.wide()
		d.negative = false
		return d.value(), nil
	case KindByte:
		return Scalar(KindShort, v.n), nil
	case KindUShort, KindChar:
		return Scalar(KindInt, v.n), nil
	case KindUInt:
		return Scalar(KindLong, v.n), nil
	case KindULong:
		return v, nil
	}
	return Nil, expected("a number", v)
}

func expected(what string, got Value) error {
	return fmt.Errorf("expected %s, but got %s", what, Describe(got))
}
