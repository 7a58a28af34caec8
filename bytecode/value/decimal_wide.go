package value

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"strings"
	"sync"
)

// wideDecimal is any decimal. One that a Value points to is immutable, and too large to be narrow.
type wideDecimal struct {
	low      uint64
	high     uint32
	scale    uint8
	negative bool
}

const coefficientBits = 96

// IsWideDecimal reports whether v is a decimal whose coefficient needs more than 64 bits. It occupies ValueSize bytes,
// and arithmetic on it takes some hundreds of nanoseconds.
func (v Value) IsWideDecimal() bool { return v.holds(KindDecimal) }

// wide returns a decimal, an integer or a char's code as a wideDecimal.
func (v Value) wide() wideDecimal {
	if d := unboxed[wideDecimal](KindDecimal, v); d != nil {
		return *d
	}
	i := v.integer()
	d := wideDecimal{low: i.magnitude, negative: i.negative}
	if scale, ok := v.NarrowScale(); ok {
		d.scale = scale
	}
	return d
}

func (d wideDecimal) value() Value {
	if n, ok := (integer{d.low, d.negative}).as(KindLong); ok && d.high == 0 {
		return NarrowDecimal(n.Int64(), d.scale)
	}
	return boxed(KindDecimal, new(d))
}

// coefficient returns d × 10^scale. The scale is at least d's own.
func (d wideDecimal) coefficient(scale int) *big.Int {
	var data [coefficientBits / 8]byte
	binary.BigEndian.PutUint32(data[:], d.high)
	binary.BigEndian.PutUint64(data[4:], d.low)
	n := new(big.Int).SetBytes(data[:])
	if d.negative {
		n.Neg(n)
	}
	if scale > int(d.scale) {
		n.Mul(n, bigPowersOfTen()[scale-int(d.scale)])
	}
	return n
}

// guardedScale is enough to round by: a digit more than any decimal has, and one that says whether anything follows.
const guardedScale = MaxScale + 2

var bigPowersOfTen = sync.OnceValue(func() (powers []*big.Int) {
	for power := big.NewInt(1); len(powers) <= 2*guardedScale; power = new(big.Int).Mul(power, big.NewInt(10)) {
		powers = append(powers, power)
	}
	return powers
})

// withoutDigits returns n / 10^digits, rounded.
func withoutDigits(n *big.Int, digits int, r Rounding) *big.Int {
	if digits == 0 {
		return n
	}
	unit := bigPowersOfTen()[digits]
	whole, rest := new(big.Int).QuoRem(n, unit, new(big.Int))
	step := r.step(rest.Sign(), rest.Lsh(rest, 1).CmpAbs(unit), whole.Bit(0) != 0)
	return whole.Add(whole, rest.SetInt64(step))
}

// fitted rounds n × 10^-scale once, at the largest scale that a decimal has room for.
func fitted(n *big.Int, scale int) (Value, error) {
	const bitsPerDigit = 10.0 / 3 // a little too many, so that the first guess never drops too much
	for drop := max(0, scale-MaxScale, int(float64(n.BitLen()-coefficientBits)/bitsPerDigit)); drop <= scale; drop++ {
		if kept := withoutDigits(n, drop, ToEven); kept.BitLen() <= coefficientBits {
			var data [coefficientBits / 8]byte
			kept.FillBytes(data[:])
			low, high := binary.BigEndian.Uint64(data[4:]), binary.BigEndian.Uint32(data[:])
			return wideDecimal{low, high, uint8(scale - drop), kept.Sign() < 0}.value(), nil
		}
	}
	return Nil, ErrOverflow
}

func (op operation) decimals(a, b wideDecimal) (Value, error) {
	if op == multiply {
		product := a.coefficient(0)
		return fitted(product.Mul(product, b.coefficient(0)), int(a.scale+b.scale))
	}
	if op >= divide && b.low == 0 && b.high == 0 {
		return Nil, ErrDivideByZero
	}
	if op == divide {
		return divideWide(a, b)
	}
	scale := int(max(a.scale, b.scale))
	x, y := a.coefficient(scale), b.coefficient(scale)
	switch {
	case op == add:
		return fitted(x.Add(x, y), scale)
	case op == subtract:
		return fitted(x.Sub(x, y), scale)
	case x.CmpAbs(y) < 0:
		return a.value(), nil
	}
	return fitted(x.Rem(x, y), scale)
}

func divideWide(a, b wideDecimal) (Value, error) {
	preferred, divisor := max(int(a.scale)-int(b.scale), 0), b.coefficient(0)
	quotient, rest := a.coefficient(preferred+int(b.scale)), new(big.Int)
	if quotient.QuoRem(quotient, divisor, rest); rest.Sign() == 0 {
		return fitted(quotient, preferred)
	}
	quotient.QuoRem(a.coefficient(guardedScale-1+int(b.scale)), divisor, rest)
	quotient.Mul(quotient, bigPowersOfTen()[1])
	v, err := fitted(quotient.Add(quotient, rest.SetInt64(int64(rest.Sign()*divisor.Sign()))), guardedScale)
	if err != nil {
		return Nil, err
	}
	return withoutTrailingZeros(v), nil
}

func withoutTrailingZeros(v Value) Value {
	d := v.wide()
	for ; d.scale > 0; d.scale-- {
		low, digit := bits.Div64(uint64(d.high%10), d.low, 10)
		if digit != 0 {
			break
		}
		d.high, d.low = d.high/10, low
	}
	return d.value()
}

func roundWide(v Value, r Rounding) Value {
	d := v.wide()
	whole, _ := fitted(withoutDigits(d.coefficient(0), int(d.scale), r), 0) // no larger than the coefficient
	return whole
}

func compareWide(a, b wideDecimal) int {
	scale := int(max(a.scale, b.scale))
	return a.coefficient(scale).Cmp(b.coefficient(scale))
}

// compareWideWithFloat takes a finite f.
func compareWideWithFloat(d wideDecimal, f float64) int {
	const exact = 256 // bits enough for a double times a power of ten
	scaled := new(big.Float).SetPrec(exact).SetInt(bigPowersOfTen()[d.scale])
	return new(big.Float).SetInt(d.coefficient(0)).Cmp(scaled.Mul(scaled, big.NewFloat(f)))
}

// wideOfDigits returns digits × 10^-scale, in time linear in their number.
func wideOfDigits(digits string, scale int64, negative bool) (Value, bool) {
	digits = strings.TrimLeft(digits, "0")
	if digits == "" {
		return NarrowDecimal(0, uint8(min(max(scale, 0), MaxScale))), true
	}
	if int64(len(digits))-scale > MaxScale+1 {
		return Nil, false
	}
	if scale < 0 {
		digits, scale = digits+strings.Repeat("0", int(-scale)), 0
	}
	if scale > guardedScale {
		keep, last := max(int64(len(digits))-(scale-guardedScale+1), 0), "0"
		if strings.TrimLeft(digits[keep:], "0") != "" {
			last = "1"
		}
		digits, scale = digits[:keep]+last, guardedScale
	}
	n, _ := new(big.Int).SetString(digits, 10)
	if negative {
		n.Neg(n)
	}
	v, err := fitted(n, int(scale))
	return v, err == nil
}
