package value

import (
	"math"
	"math/bits"
	"strconv"
)

// A decimal whose coefficient fits an int64 is always narrow. This file has what can be done with those in machine
// words; a function that reports false leaves the case to decimal_wide.go.

var powersOfTen = [...]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// narrowScale is NarrowScale that also takes an int or a long, as a decimal of scale 0.
func (v Value) narrowScale() (scale uint8, ok bool) {
	if v.IsWhole() {
		return 0, true
	}
	return v.NarrowScale()
}

// shifted returns n × 10^digits.
func shifted(n int64, digits uint8) (int64, bool) {
	if int(digits) >= len(powersOfTen) {
		return 0, false
	}
	return MulInt64(n, powersOfTen[digits])
}

// Aligned returns the coefficients of two narrow numbers at the larger of their scales.
func Aligned(a, b Value) (x, y int64, scale uint8, ok bool) {
	scaleA, okA := a.narrowScale()
	scaleB, okB := b.narrowScale()
	x, y, ok = a.Int64(), b.Int64(), okA && okB
	switch {
	case !ok:
	case scaleA < scaleB:
		x, ok = shifted(x, scaleB-scaleA)
	case scaleA > scaleB:
		y, ok = shifted(y, scaleA-scaleB)
	}
	return x, y, max(scaleA, scaleB), ok
}

// AddNarrow is Add for narrow decimals, ints and longs, taken as decimals. It gives null unless the sum is narrow.
func AddNarrow(a, b Value) Value {
	x, y, scale, ok := Aligned(a, b)
	sum, fits := AddInt64(x, y)
	return narrowIf(ok && fits, sum, scale)
}

// SubtractNarrow is the same for Subtract.
func SubtractNarrow(a, b Value) Value {
	x, y, scale, ok := Aligned(a, b)
	difference, fits := SubInt64(x, y)
	return narrowIf(ok && fits, difference, scale)
}

// ProductScale returns the sum of the scales of two values that are each a narrow decimal, an int or a long.
func ProductScale(a, b Value) (scale uint8, ok bool) {
	i, j := a.past(0), b.past(0)
	scale = scales[i/tagSize%64] + scales[j/tagSize%64]
	return scale, i|j < 64*tagSize && scale < noScale
}

// scales has the scale for each tag that has one, and otherwise noScale.
var scales = func() (table [len(tags)]uint8) {
	for i := range table {
		table[i] = noScale
	}
	for scale := range uint8(MaxScale + 1) {
		table[uint8(KindDecimal)+scale] = scale
	}
	table[KindInt], table[KindLong] = 0, 0
	return table
}()

const noScale = 64

func multiplyNarrow(a, b Value) Value {
	scale, ok := ProductScale(a, b)
	product, fits := MulInt64(a.Int64(), b.Int64())
	return narrowIf(ok && fits && scale <= MaxScale, product, scale)
}

func narrowIf(ok bool, coefficient int64, scale uint8) Value {
	if !ok {
		return Nil
	}
	return NarrowDecimal(coefficient, scale)
}

// divideNarrow finds a quotient that is exact.
func divideNarrow(a, b Value) (Value, bool) {
	scaleA, okA := a.narrowScale()
	scaleB, okB := b.narrowScale()
	if !okA || !okB {
		return Nil, false
	}
	scale := max(scaleA, scaleB) - scaleB
	x, ok := shifted(a.Int64(), scale+scaleB-scaleA)
	for y := b.Int64(); ok && scale <= MaxScale && CanDivide(x, y); scale++ {
		if x%y == 0 {
			return NarrowDecimal(x/y, scale), true
		}
		x, ok = MulInt64(x, 10)
	}
	return Nil, false
}

func roundDecimal(v Value, r Rounding) Value {
	scale, ok := v.NarrowScale()
	if !ok || int(scale) >= len(powersOfTen) {
		return roundWide(v, r)
	}
	unit := powersOfTen[scale]
	whole, rest := v.Int64()/unit, v.Int64()%unit
	return NarrowDecimal(whole+r.step(signOf(rest), signOf(2*max(rest, -rest)-unit), whole&1 != 0), 0)
}

// signOf is -1, 0 or 1. It has no branch, since the digits that rounding drops cannot be predicted.
func signOf(n int64) int { return int(n>>63 | int64(uint64(-n)>>63)) }

// exactRatio returns two doubles whose quotient is exactly the narrow number v.
func (v Value) exactRatio() (coefficient, unit float64, ok bool) {
	scale, ok := v.narrowScale()
	if !ok || int(scale) >= len(powersOfTen) || signed(v.Int64()).magnitude > 1<<53 {
		return 0, 0, false
	}
	return float64(v.Int64()), float64(powersOfTen[scale]), true
}

func appendDecimal(buf []byte, v Value) []byte {
	d := v.wide()
	if d.negative {
		buf = append(buf, '-')
	}
	// The digits go behind enough zeros for any scale.
	const split = 1e19
	var room [2 * (MaxScale + 2)]byte
	digits := append(room[:0], "00000000000000000000000000000"[:MaxScale+1]...)
	low := d.low
	if d.high != 0 {
		var high uint64
		high, low = bits.Div64(uint64(d.high), d.low, split)
		digits = strconv.AppendUint(digits, high, 10)
		for unit := uint64(split / 10); unit > max(low, 1); unit /= 10 {
			digits = append(digits, '0')
		}
	}
	digits = strconv.AppendUint(digits, low, 10)
	point := len(digits) - int(d.scale)
	buf = append(buf, digits[min(MaxScale+1, point-1):point]...)
	if d.scale > 0 {
		buf = append(append(buf, '.'), digits[point:]...)
	}
	return buf
}

// ParseDecimal is Parse for a decimal that may have an exponent, as a JSON number may.
func ParseDecimal(text string) (Value, error) {
	if n, ok := scanNumeral(text); ok {
		return n.decimal(text)
	}
	return Nil, badLiteral(KindDecimal, text, "a number")
}

// decimal returns the value of the numeral, which was scanned from text.
func (n numeral) decimal(text string) (Value, error) {
	scale := int64(len(n.fraction))
	if n.exponent != "" {
		exponent, _ := strconv.ParseInt(n.exponent, 10, 40) // one out of range becomes the nearest in range
		scale -= exponent
	}
	if len(n.whole)+len(n.fraction) >= len(powersOfTen) || scale < 0 || scale > MaxScale {
		if v, ok := wideOfDigits(n.whole+n.fraction, scale, n.negative); ok {
			return v, nil
		}
		return Nil, outOfRange(Excerpt(text), KindDecimal)
	}
	var coefficient int64
	for _, digits := range [...]string{n.whole, n.fraction} {
		for i := range len(digits) {
			coefficient = coefficient*10 + int64(digits[i]-'0')
		}
	}
	if n.negative {
		coefficient = -coefficient
	}
	return NarrowDecimal(coefficient, uint8(scale)), nil
}

// decimalOfFloat rounds a double to 15 significant digits, or a float to 7.
func decimalOfFloat(v Value) (Value, error) {
	f, digits := v.Float64(), 15
	if v.Kind() == KindFloat {
		digits = 7
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Nil, outOfRange(Describe(v), KindDecimal)
	}
	d, err := ParseDecimal(strconv.FormatFloat(f, 'e', digits-1, 64))
	if err != nil {
		return Nil, outOfRange(Describe(v), KindDecimal)
	}
	return withoutTrailingZeros(d), nil
}
