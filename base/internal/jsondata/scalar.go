package jsondata

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// number converts a JSON number to its declared type, or else to a long, a double or, past a long, a decimal.
func number(text string, declared value.Kind, language bytecode.Language) (value.Value, error) {
	n, scale, short := shortNumber(text)
	switch whole := scale == 0 && short || !short && !strings.ContainsAny(text, ".eE"); {
	case declared == value.KindString:
		return value.String(strings.Clone(text)), nil
	case short && whole && declared != value.KindDecimal:
		return Convert(value.Long(n), declared)
	case short && declared == value.KindDecimal:
		return value.NarrowDecimal(n, scale), nil
	case short && n != 0 && (declared == value.KindNil || declared == value.KindDouble):
		return value.Double(float64(n) / math.Pow10(int(scale))), nil // both are exact, so it is rounded once
	case declared == value.KindDouble || declared == value.KindNil && !whole:
		f, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return value.Nil, fmt.Errorf("the number %s is outside the range of double", value.Excerpt(text))
		}
		return value.Double(f), nil
	case declared == value.KindNil:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.Long(n), nil
		}
		if language == bytecode.XLang {
			return value.Nil, fmt.Errorf("the integer %s does not fit in 64 bits", value.Excerpt(text))
		}
	}
	exact, err := value.ParseDecimal(text)
	if err != nil {
		return value.Nil, err
	}
	return Convert(exact, declared)
}

// shortNumber reads a JSON number as n × 10^-scale, if it has at most 15 digits and no exponent.
func shortNumber(text string) (n int64, scale uint8, ok bool) {
	digits, negative := strings.CutPrefix(text, "-")
	if len(digits) > 15 {
		return 0, 0, false
	}
	for i := range len(digits) {
		switch digit := digits[i] - '0'; {
		case digit <= 9:
			n = n*10 + int64(digit)
		case digits[i] == '.':
			scale = uint8(len(digits) - i - 1)
		default:
			return 0, 0, false
		}
	}
	if negative {
		n = -n
	}
	return n, scale, true
}

// Convert gives an input value its declared type, if it has one. It is value.Convert without the guesses: null stays
// null, a fraction is no integer, a bool is true or false, and a comma is no part of a number.
func Convert(v value.Value, declared value.Kind) (value.Value, error) {
	if declared == value.KindNil {
		return v, nil
	}
	return convert(v, declared)
}

func convert(v value.Value, to value.Kind) (value.Value, error) {
	switch from := v.Kind(); {
	case from == to || from == value.KindNil || from == value.KindAbsent:
		return v, nil
	case from == value.KindString && to == value.KindBool:
		return value.Parse(to, v.Str())
	case from == value.KindBool && to == value.KindString:
		return value.String(value.Format(v)), nil
	case from == value.KindString && IsNumeric(to):
		return numericText(v.Str(), to)
	}
	converted, err := value.Convert(v, to)
	if err == nil && value.IsNumber(v) && value.IsInteger(converted) && !value.Equal(v, converted) {
		return value.Nil, fmt.Errorf("%s is not a valid %s: expected a whole number", value.Format(v), to)
	}
	return converted, err
}

// IsNumeric reports whether k is a type of number.
func IsNumeric(k value.Kind) bool {
	return k == value.KindDecimal || value.IsNumber(value.Scalar(k, 0))
}

func numericText(text string, to value.Kind) (value.Value, error) {
	switch {
	case strings.Contains(text, ","):
		return value.Nil, fmt.Errorf("%s is not a valid %s: a comma could mark decimals or thousands",
			value.Excerpt(text), to)
	case to == value.KindDecimal:
		return value.ParseDecimal(text)
	}
	v, err := value.Parse(to, text)
	if err != nil { // a spreadsheet may write the integer 3 as 3.00
		if exact, notNumber := value.ParseDecimal(text); notNumber == nil {
			return convert(exact, to)
		}
	}
	if k := v.Kind(); (k == value.KindDouble || k == value.KindFloat) && !isFinite(v) {
		return value.Nil, fmt.Errorf("%s is not a valid %s: expected a finite number", value.Excerpt(text), to)
	}
	return v, err
}

func isFinite(float value.Value) bool { return math.Abs(float.Float64()) <= math.MaxFloat64 }
