package format

import (
	"bytes"
	"math"
	"strconv"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// digits is a number in decimal: 0.significant × 10^point.
type digits struct {
	negative bool
	// significant has no zeros at either end, so for zero it is empty. Then point is 0.
	significant []byte
	point       int
}

func isFloat(v value.Value) bool { return v.IsDouble() || v.Kind() == value.KindFloat }

// digitsOf takes apart a finite number's text, and reuses its memory.
func digitsOf(number []byte) (d digits) {
	number, d.negative = bytes.CutPrefix(number, []byte("-"))
	if e := bytes.IndexByte(number, 'e'); e >= 0 {
		d.point, _ = strconv.Atoi(string(number[e+1:]))
		number = number[:e]
	}
	whole := bytes.IndexByte(number, '.')
	if whole < 0 {
		whole = len(number)
	} else {
		copy(number[whole:], number[whole+1:])
		number = number[:len(number)-1]
	}
	d.significant = bytes.TrimLeft(number, "0")
	d.point += whole - (len(number) - len(d.significant))
	return d.trimmed()
}

func (d digits) trimmed() digits {
	if d.significant = bytes.TrimRight(d.significant, "0"); d.isZero() {
		d.point = 0
	}
	return d
}

func (d digits) isZero() bool { return len(d.significant) == 0 }

// at returns the digit that many places after the first significant one.
func (d digits) at(i int) byte {
	if i < 0 || i >= len(d.significant) {
		return '0'
	}
	return d.significant[i]
}

// shifted multiplies by a power of ten.
func (d digits) shifted(places int) digits {
	if !d.isZero() {
		d.point += places
	}
	return d
}

// rounded keeps that many significant digits, with ties away from zero. It changes d's memory, unless the outcome is
// zero.
func (d digits) rounded(keep int) digits {
	if keep >= len(d.significant) {
		return d
	}
	if d.at(keep) < '5' {
		d.significant = d.significant[:max(keep, 0)]
		return d.trimmed()
	}
	if keep = len(bytes.TrimRight(d.significant[:keep], "9")); keep == 0 {
		d.significant[0], keep = '0', 1
		d.point++
	}
	d.significant[keep-1]++
	d.significant = d.significant[:keep]
	return d
}

// floatDigits rounds the exact value of f as strconv does, for the notation 'f' or 'e'.
func (w *writer) floatDigits(buf []byte, f float64, notation byte, precision int) digits {
	const exact = 1100 // no double has more digits
	precision = min(precision, exact)
	_, exponent := math.Frexp(f)
	w.Spend(100 + 4*precision + 16*max(exponent, -exponent))
	return digitsOf(strconv.AppendFloat(buf, f, notation, precision, 64))
}

// toDecimals rounds a number to that many decimals. Only a float keeps its minus when it rounds to zero.
func (w *writer) toDecimals(buf []byte, v value.Value, decimals int) digits {
	if isFloat(v) {
		return w.floatDigits(buf, v.Float64(), 'f', decimals)
	}
	d := digitsOf(value.AppendFormat(buf, v))
	d = d.rounded(d.point + decimals)
	d.negative = d.negative && !d.isZero()
	return d
}

// toSignificant rounds a number to that many significant digits, at least one.
func (w *writer) toSignificant(buf []byte, v value.Value, count int) digits {
	if isFloat(v) {
		return w.floatDigits(buf, v.Float64(), 'e', count-1)
	}
	return digitsOf(value.AppendFormat(buf, v)).rounded(count)
}

// run writes the digits of d from one index up to another.
func (w *writer) run(d digits, from, to int) {
	w.repeat('0', min(to, 0)-from)
	for i := max(from, 0); i < min(to, len(d.significant)); i++ {
		w.AddByte(d.significant[i])
	}
	w.repeat('0', to-max(from, len(d.significant)))
}

// wholeDigit writes the digit of d that is the nth before the point, and the comma that may follow it.
func (w *writer) wholeDigit(d digits, nth int, grouped bool) {
	w.AddByte(d.at(d.point - nth))
	if grouped && nth > 1 && nth%3 == 1 {
		w.AddByte(',')
	}
}
