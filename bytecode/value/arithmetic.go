package value

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// The failures of arithmetic on operands of fitting types.
var (
	ErrOverflow     = errors.New("arithmetic overflow")
	ErrDivideByZero = errors.New("division by zero")
)

// Add returns a+b. Numbers are first promoted to a common type, and a time can be added to a date or a time.
func Add(a, b Value) (Value, error) {
	if w := WidthOf(a, b); w.Whole() {
		if sum, ok := AddInt64(a.Int64(), b.Int64()); ok && w.Fits(sum) {
			return w.Value(sum), nil
		}
	} else if a.IsReal() && b.IsReal() {
		return Double(a.Real() + b.Real()), nil
	} else if sum := AddNarrow(a, b); !sum.IsNil() {
		return sum, nil
	}
	return add.apply(a, b)
}

// Subtract returns a-b, as Add does. The difference of two dates is a time.
func Subtract(a, b Value) (Value, error) {
	if w := WidthOf(a, b); w.Whole() {
		if difference, ok := SubInt64(a.Int64(), b.Int64()); ok && w.Fits(difference) {
			return w.Value(difference), nil
		}
	} else if a.IsReal() && b.IsReal() {
		return Double(a.Real() - b.Real()), nil
	} else if difference := SubtractNarrow(a, b); !difference.IsNil() {
		return difference, nil
	}
	return subtract.apply(a, b)
}

// Multiply returns a×b, for two numbers or a number and a time.
func Multiply(a, b Value) (Value, error) {
	if w := WidthOf(a, b); w.Whole() {
		if product, ok := MulInt64(a.Int64(), b.Int64()); ok && w.Fits(product) {
			return w.Value(product), nil
		}
	} else if a.IsReal() && b.IsReal() {
		return Double(a.Real() * b.Real()), nil
	} else if product := multiplyNarrow(a, b); !product.IsNil() {
		return product, nil
	}
	return multiply.apply(a, b)
}

// Divide returns a/b, which for integers is truncated. A time can be divided by a number or a time.
func Divide(a, b Value) (Value, error) {
	if w := WidthOf(a, b); w.Whole() {
		if b.Int64() > 0 {
			return w.Value(a.Int64() / b.Int64()), nil
		}
	} else if a.IsReal() && b.IsReal() {
		return Double(a.Real() / b.Real()), nil
	} else if quotient, ok := divideNarrow(a, b); ok {
		return quotient, nil
	}
	return divide.apply(a, b)
}

// Modulo returns the remainder of a truncating division, which has the sign of a.
func Modulo(a, b Value) (Value, error) {
	if w := WidthOf(a, b); w.Whole() {
		if b.Int64() != 0 {
			return w.Value(a.Int64() % b.Int64()), nil
		}
	} else if x, y, scale, ok := Aligned(a, b); ok && y != 0 {
		if rest := x % y; rest != x {
			return NarrowDecimal(rest, scale), nil
		}
		return a.wide().value(), nil // a smaller dividend keeps its own scale
	}
	return modulo.apply(a, b)
}

type operation uint8

const (
	add operation = iota
	subtract
	multiply
	divide
	modulo
)

// apply is the operation for operands of any type.
func (op operation) apply(a, b Value) (Value, error) {
	switch k := Promoted(a.Kind(), b.Kind()); k {
	case KindNil:
		return op.clock(a, b)
	case KindDouble, KindFloat:
		return floatOf(k, op.floats(nearest(k, a), nearest(k, b))), nil
	case KindDecimal:
		return op.decimals(a.wide(), b.wide())
	case KindULong:
		return op.ulongs(a.n, b.n)
	default:
		return op.integers(k, a.Int64(), b.Int64())
	}
}

// Promoted returns the type in which arithmetic on numbers or chars of two types is done, or KindNil if there is none.
func Promoted(a, b Kind) Kind {
	both := kindSet(1)<<a | kindSet(1)<<b
	switch {
	case both&^(numberKinds|1<<KindChar) != 0,
		both.has(KindDecimal) && both&floatKinds != 0,
		both.has(KindULong) && both&signedKinds != 0:
		return KindNil
	case both.has(KindUInt) && both&signedKinds != 0:
		return KindLong
	}
	for _, k := range [...]Kind{KindDouble, KindFloat, KindDecimal, KindULong, KindLong, KindUInt} {
		if both.has(k) {
			return k
		}
	}
	return KindInt
}

func (op operation) integers(k Kind, a, b int64) (Value, error) {
	var n int64
	ok := true
	switch {
	case op == add:
		n, ok = AddInt64(a, b)
	case op == subtract:
		n, ok = SubInt64(a, b)
	case op == multiply:
		n, ok = MulInt64(a, b)
	case b == 0:
		return Nil, ErrDivideByZero
	case op == divide:
		n, ok = a/b, CanDivide(a, b)
	default:
		n = a % b
	}
	if v, fits := signed(n).as(k); ok && fits {
		return v, nil
	}
	return Nil, ErrOverflow
}

func (op operation) ulongs(a, b uint64) (Value, error) {
	var n, excess uint64
	switch {
	case op == add:
		n, excess = bits.Add64(a, b, 0)
	case op == subtract:
		n, excess = bits.Sub64(a, b, 0)
	case op == multiply:
		excess, n = bits.Mul64(a, b)
	case b == 0:
		return Nil, ErrDivideByZero
	case op == divide:
		n = a / b
	default:
		n = a % b
	}
	if excess != 0 {
		return Nil, ErrOverflow
	}
	return Scalar(KindULong, n), nil
}

// floats also serves 32-bit floats: rounding a double's result again gives what the narrow operation would.
func (op operation) floats(a, b float64) float64 {
	switch op {
	case add:
		return a + b
	case subtract:
		return a - b
	case multiply:
		return a * b
	case divide:
		return a / b
	}
	return remainder(a, b)
}

// remainder is math.Mod by whole words. That one takes a step per bit of the quotient, which would let a script spend
// tens of microseconds on one instruction.
func remainder(a, b float64) float64 {
	if !(math.Abs(a) >= math.Abs(b)) || b == 0 || math.IsInf(a, 0) {
		return math.Mod(a, b)
	}
	const precision = 53
	x, exponentA := math.Frexp(math.Abs(a))
	y, exponentB := math.Frexp(math.Abs(b))
	divisor := uint64(y * (1 << precision))
	rest := uint64(x*(1<<precision)) % divisor
	for left := exponentA - exponentB; left > 0; left -= 64 {
		shift := min(left, 64)
		_, rest = bits.Div64(rest>>(64-shift), rest<<shift, divisor)
	}
	return math.Copysign(math.Ldexp(float64(rest), exponentB-precision), a)
}

// clock is arithmetic on dates and times.
func (op operation) clock(a, b Value) (Value, error) {
	const factors = integerKinds | floatKinds
	switch x, y := a.Kind(), b.Kind(); {
	case x == KindDate && y == KindTime && op <= subtract:
		ticks, err := op.integers(KindTime, a.dateTicks(), b.Int64())
		if err != nil {
			return Nil, ErrDateRange
		}
		return DateOfTicks(ticks.Int64(), a.Zone())
	case x == KindDate && y == KindDate && op == subtract:
		return Time(a.dateTicks() - b.dateTicks()), nil
	case x == KindTime && y == KindTime && op <= subtract:
		return op.integers(KindTime, a.Int64(), b.Int64())
	case x == KindTime && y == KindTime && op == divide:
		return Double(float64(a.Int64()) / float64(b.Int64())), nil
	case x == KindTime && factors.has(y) && (op == multiply || op == divide):
		return op.scaleTime(a.Int64(), nearest(KindDouble, b))
	case y == KindTime && factors.has(x) && op == multiply:
		return op.scaleTime(b.Int64(), nearest(KindDouble, a))
	}
	return Nil, op.mismatch(a, b)
}

func (op operation) scaleTime(ticks int64, factor float64) (Value, error) {
	if op == divide && factor == 0 {
		return Nil, ErrDivideByZero
	}
	if scaled := math.RoundToEven(op.floats(float64(ticks), factor)); scaled >= -1<<63 && scaled < 1<<63 {
		return Time(int64(scaled)), nil
	}
	return Nil, ErrOverflow
}

func (op operation) mismatch(a, b Value) error {
	verb := [...]string{"add", "subtract", "multiply", "divide", "take the remainder of"}[op]
	mend := ""
	if (IsNumber(a) || a.IsString()) && (IsNumber(b) || b.IsString()) {
		mend = "; convert them to one numeric type first"
	}
	return fmt.Errorf("cannot %s %s and %s%s", verb, Describe(a), Describe(b), mend)
}
