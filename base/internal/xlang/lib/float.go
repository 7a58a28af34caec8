package lib

import (
	"math"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareFloat(c *catalogue) {
	const x, ab = "x:number", "a:number b:number"
	type floats = func(a, b float64) float64
	one := func(f func(float64) float64) vm.Func {
		return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
			return value.Double(f(args[0].Real())), nil
		}
	}
	two := func(f floats) vm.Func {
		return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
			return value.Double(f(args[0].Real(), args[1].Real())), nil
		}
	}
	converted := func(f relation) vm.Func {
		return func(t *vm.Thread, args []value.Value) (value.Value, error) {
			return f(t, value.Double(args[0].Real()), value.Double(args[1].Real()))
		}
	}
	constant := func(f float64) vm.Func { return pure(func([]value.Value) value.Value { return value.Double(f) }) }
	c.add("Float",
		row{"from", "x", "Makes a float of a number, or of the number that a text starts with.", floatFrom},
		row{"->int", x, "Truncates to an integer.", floatToInt},
		row{"+", ab, "Adds as floats.", converted(plus.apply)},
		row{"-", ab, "Subtracts as floats.", converted(minus.apply)},
		row{"*", ab, "Multiplies as floats.", converted(times.apply)},
		row{"/", ab, "Divides as floats.", converted(divided.apply)},
		row{"<", ab, "Tests whether a is below b, as floats.", converted(less)},
		row{"=", ab, "Tests whether a equals b, as floats.", converted(equals)},
		row{"floor", x, "Rounds down.", one(math.Floor)},
		row{"ceil", x, "Rounds up.", one(math.Ceil)},
		row{"trunc", x, "Rounds toward zero.", one(math.Trunc)},
		row{"round", x, "Rounds, with halves away from zero.", one(math.Round)},
		row{"rint", x, "Rounds, with halves to even.", one(math.RoundToEven)},
		row{"abs", x, "Gives the magnitude.", one(math.Abs)},
		row{"sqrt", x, "Gives the square root.", one(math.Sqrt)},
		row{"pi", "", "Gives π.", constant(math.Pi)},
		row{"e", "", "Gives the base of natural logarithms.", constant(math.E)},
		row{"tau", "", "Gives 2π.", constant(2 * math.Pi)},
		row{"float?", "x", "Tests for a float.", isKind(value.KindDouble)},
		row{"integer?", "x", "Tests for an integer.", isKind(value.KindLong)},
		row{"nan?", "x", "Tests for NaN.", test(isNaN)},
		row{"inf?", "x", "Tests for an infinity.", test(isInfinite)},
		row{"finite?", "x", "Tests for a number that is neither NaN nor infinite.", test(isFinite)},
	)
	costing(16, c.add("Float",
		row{"exp", x, "Raises e to a power.", one(math.Exp)},
		row{"log", x, "Gives the natural logarithm.", one(math.Log)},
		row{"log2", x, "Gives the logarithm to base 2.", one(log2)},
		row{"log10", x, "Gives the logarithm to base 10.", one(log10)},
		row{"sin", x, "Gives the sine of an angle in radians.", one(math.Sin)},
		row{"cos", x, "Gives the cosine of an angle in radians.", one(math.Cos)},
		row{"tan", x, "Gives the tangent of an angle in radians.", one(math.Tan)},
		row{"asin", x, "Gives the angle that has a sine.", one(math.Asin)},
		row{"acos", x, "Gives the angle that has a cosine.", one(math.Acos)},
		row{"atan", x, "Gives the angle that has a tangent.", one(math.Atan)},
		row{"atan2", "y:number x:number", "Gives the angle of a point.", two(math.Atan2)},
		row{"pow", ab, "Raises a to the power b.", two(math.Pow)},
		row{"hypot", ab, "Gives the length of a hypotenuse.", two(math.Hypot)},
	))
}

func isNaN(v value.Value) bool      { return v.IsDouble() && math.IsNaN(v.Float64()) }
func isInfinite(v value.Value) bool { return v.IsDouble() && math.IsInf(v.Float64(), 0) }
func isFinite(v value.Value) bool   { return v.IsLong() || v.IsDouble() && !isNaN(v) && !isInfinite(v) }

// log2 avoids math.Log2 just above 1, where that subtracts nearly equal numbers and loses most of its digits.
func log2(x float64) float64 {
	if x > 1 && x < 2 {
		return math.Log(x) / math.Ln2
	}
	return math.Log2(x)
}

// log10 is exact for powers of ten, unlike math.Log10, so that its floor counts digits.
func log10(x float64) float64 {
	log := math.Log(x) / math.Ln10
	if whole := math.Round(log); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

func floatFrom(t *vm.Thread, args []value.Value) (value.Value, error) {
	switch x := args[0]; {
	case isNumeric(x):
		return value.Double(x.Real()), nil
	case x.IsString():
		return parseFloat(t, x.Str())
	}
	return value.Nil, errNotNumber
}

func floatToInt(_ *vm.Thread, args []value.Value) (value.Value, error) { return truncate(args[0]) }

func truncate(n value.Value) (value.Value, error) {
	switch f := n.Real(); {
	case !n.IsDouble():
		return numeric(n), nil
	case f >= -1<<63 && f < 1<<63:
		return value.Long(int64(f)), nil
	}
	return value.Nil, errOverflow
}

// parseFloat reads the number that a text starts with, as C's strtod does, or else gives 0.0.
func parseFloat(t *vm.Thread, text string) (value.Value, error) {
	// The rare number that lies between two floats takes many steps per digit to round.
	const callCost, byteCost, longest = 32, 8, 1 << 20
	if err := t.Spend(callCost + byteCost*len(text)); err != nil {
		return value.Nil, err
	}
	if len(text) > longest {
		return value.Nil, &fault{"value", "the text is too long for a number"}
	}
	text = strings.TrimLeft(text, blanks)
	unsigned := skipSign(text)
	word, digits, exponent, after := strings.ToLower(unsigned[:min(len(unsigned), 3)]), decimalDigits, "eE", unsigned
	switch {
	case word == "nan":
		return value.Double(math.NaN()), nil
	case word == "inf":
		f, _ := strconv.ParseFloat(text[:len(text)-len(unsigned)+len(word)], 64)
		return value.Double(f), nil
	case strings.HasPrefix(word, "0x"):
		digits, exponent, after = hexDigits, "pP", unsigned[2:]
	}
	after = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(after, digits), "."), digits)
	number := text[:len(text)-len(after)]
	if after != "" && strings.Contains(exponent, after[:1]) && strings.IndexAny(skipSign(after[1:]), decimalDigits) == 0 {
		number = text[:len(text)-len(strings.TrimLeft(skipSign(after[1:]), decimalDigits))]
	} else if exponent == "pP" {
		number += "p0"
	}
	f, _ := strconv.ParseFloat(number, 64) // 0 for what is no number, and an infinity for what is too large
	return value.Double(f), nil
}

const (
	decimalDigits = "0123456789"
	hexDigits     = decimalDigits + "abcdefABCDEF"
	blanks        = " \t\n\v\f\r"
)

func skipSign(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}
