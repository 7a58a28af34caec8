package value

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
)

// Truth reads v as a Hyperlambda condition: null, Absent, false, the string "false" and numeric zero are false.
func Truth(v Value) bool {
	switch k := v.Kind(); {
	case k == KindBool || integerKinds.has(k):
		return v.n != 0
	case k == KindString:
		return v.Str() != "false"
	case k == KindDecimal:
		return v.n != 0 // the bits of a wide one hold its kind, and it is never zero
	case floatKinds.has(k):
		return v.Float64() != 0
	default:
		return k != KindNil && k != KindAbsent
	}
}

// AsText reads v as text. Null and Absent give the empty string; a time and a node fail.
func AsText(v Value) (string, error) {
	switch k := v.Kind(); {
	case k == KindString:
		return v.Str(), nil
	case v.Bool():
		return "True", nil
	case k == KindBool:
		return "False", nil
	case k == KindDate:
		return v.Date().Format("01/02/2006 15:04:05"), nil
	case k == KindBytes:
		return strings.ToValidUTF8(v.Str(), "\uFFFD"), nil
	case k == KindTime || k > KindPath:
		return "", expected("text", v)
	}
	return Format(v), nil
}

// AsInt reads v as a 32-bit integer. A fraction, null and Absent fail.
func AsInt(v Value) (int, error) {
	if v.IsWhole() && v.Int64() == int64(int32(v.n)) {
		return int(v.Int64()), nil
	}
	n, err := asInteger(v, KindInt)
	return int(n), err
}

// AsLong is AsInt for 64 bits.
func AsLong(v Value) (int64, error) {
	if v.IsWhole() {
		return v.Int64(), nil
	}
	return asInteger(v, KindLong)
}

func asInteger(v Value, k Kind) (int64, error) {
	if v.OrNil().IsNil() {
		return 0, expected("a whole number", v)
	}
	n, err := toInteger(v, k)
	if err == nil && IsNumber(v) && !Equal(n, v) {
		return 0, expected("a whole number", v)
	}
	return n.Int64(), err
}

// AsDouble reads a number, numeric text or a bool as a double. Null and Absent fail.
func AsDouble(v Value) (float64, error) {
	if v.IsDouble() {
		return v.Float64(), nil
	}
	if v.OrNil().IsNil() {
		return 0, expected("a number", v)
	}
	f, err := Convert(v, KindDouble)
	return f.Float64(), err
}

// AsDate reads a date, or its text, as a date value.
func AsDate(v Value) (Value, error) {
	switch v.Kind() {
	case KindDate:
		return v, nil
	case KindString:
		return Parse(KindDate, v.Str())
	}
	return Nil, expected("a date", v)
}

// AsTime returns the ticks of a time. Anything else fails.
func AsTime(v Value) (int64, error) {
	if v.Kind() != KindTime {
		return 0, expected("a time", v)
	}
	return v.Int64(), nil
}

// Convert is Hyperlambda's convert, for every target type but node. The caller charges for the bytes of text.
func Convert(v Value, to Kind) (Value, error) {
	v = v.OrNil()
	from := v.Kind()
	switch {
	case from == to:
		return v, nil
	case to == KindString && from == KindTime:
		return String(SpanOf(v.Int64()).String()), nil
	case to == KindString, to == KindPath, to == KindGUID && from != KindNil:
		text, err := AsText(v)
		if err != nil {
			return Nil, cannotConvert(v, to)
		}
		return Parse(to, text)
	case from == KindString:
		return convertText(v.Str(), to)
	case integerKinds.has(to):
		return toInteger(v, to)
	case numberKinds.has(to):
		return toFractional(v, to)
	case to == KindBool && (from == KindNil || numberKinds.has(from)):
		return Bool(Truth(v)), nil
	case to == KindChar && (from == KindNil || integerKinds.has(from) && !utf16.IsSurrogate(rune(v.n))),
		to == KindTime && integerKinds.has(from):
		return toInteger(v, to)
	case to == KindGUID:
		return GUID([16]byte{}), nil
	case to == KindBytes && from == KindNil:
		return Nil, nil
	}
	return Nil, cannotConvert(v, to)
}

func cannotConvert(v Value, to Kind) error {
	return fmt.Errorf("cannot convert %s to %s", Describe(v), to)
}

func convertText(text string, to Kind) (Value, error) {
	switch {
	case to == KindBool:
		return Bool(text == "true"), nil
	case to == KindBytes:
		return Text(KindBytes, text), nil
	case to == KindTime && strings.Contains(text, ":"):
		return parseSpan(text)
	}
	return Parse(to, text)
}

// toInteger converts to a kind in integerRanges, rounding half to even.
func toInteger(v Value, to Kind) (Value, error) {
	i, fits := integer{}, true
	switch from := v.Kind(); {
	case from == KindNil:
	case from == KindString:
		return Parse(to, v.Str())
	case from == KindBool || from == KindChar || integerKinds.has(from):
		i = v.integer()
	case from == KindDecimal:
		d := roundDecimal(v, ToEven).wide()
		i, fits = integer{d.low, d.negative}, d.high == 0
	case floatKinds.has(from):
		f := math.RoundToEven(v.Float64())
		i, fits = integer{uint64(math.Abs(f)), f < 0}, math.Abs(f) < 1<<64
	default:
		return Nil, cannotConvert(v, to)
	}
	if n, ok := i.as(to); ok && fits {
		return n, nil
	}
	return Nil, outOfRange(Describe(v), to)
}

// toFractional converts to a float, a double or a decimal.
func toFractional(v Value, to Kind) (Value, error) {
	switch from := v.Kind(); {
	case from != KindNil && from != KindBool && !numberKinds.has(from):
		return Nil, cannotConvert(v, to)
	case to != KindDecimal:
		return floatOf(to, nearest(to, v)), nil
	case floatKinds.has(from):
		return decimalOfFloat(v)
	}
	return v.wide().value(), nil
}

// Read charges for reading the values as numbers or dates, which for text takes time in proportion to its length.
func (m *Meter) Read(values ...Value) error {
	fuel := 0
	for _, v := range values {
		if v.IsString() {
			fuel += ParseCost(KindDouble, v.Str())
		}
	}
	return m.Spend(fuel)
}
