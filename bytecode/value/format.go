package value

import (
	"encoding/base64"
	"math"
	"strconv"
	"unicode/utf8"
)

// Format returns the text that a printed tree has for v, without type or quotes. Null has none, and what is not a
// Hyperlambda scalar or expression gives the name of its kind.
func Format(v Value) string {
	switch v.Kind() {
	case KindString, KindSymbol, KindRegex:
		return v.Str()
	case KindPath:
		return v.Path().String()
	case KindInt, KindLong:
		return strconv.FormatInt(v.Int64(), 10)
	}
	var buf [40]byte
	return string(AppendFormat(buf[:0], v))
}

// AppendFormat appends Format(v) to buf.
func AppendFormat(buf []byte, v Value) []byte {
	switch k := v.Kind(); k {
	case KindNil, KindAbsent:
		return buf
	case KindBool:
		return strconv.AppendBool(buf, v.Bool())
	case KindInt, KindLong, KindSByte, KindShort, KindTime:
		return strconv.AppendInt(buf, v.Int64(), 10)
	case KindByte, KindUShort, KindUInt, KindULong:
		return strconv.AppendUint(buf, v.n, 10)
	case KindDouble, KindFloat:
		return appendFloat(buf, v.Float64(), k)
	case KindDecimal:
		return appendDecimal(buf, v)
	case KindChar:
		return utf8.AppendRune(buf, rune(v.n))
	case KindDate:
		return append(v.Date().AppendFormat(buf, "2006-01-02T15:04:05.000"), v.Zone().Suffix()...)
	case KindString, KindSymbol, KindRegex:
		return append(buf, v.Str()...)
	case KindBytes:
		return base64.StdEncoding.AppendEncode(buf, []byte(v.Str()))
	case KindGUID:
		return appendGUID(buf, v.Str())
	case KindPath:
		return append(buf, v.Path().String()...)
	default:
		return append(buf, k.String()...)
	}
}

func appendFloat(buf []byte, f float64, k Kind) []byte {
	switch {
	case math.IsNaN(f):
		return append(buf, "NaN"...)
	case math.IsInf(f, 1):
		return append(buf, "Infinity"...)
	case math.IsInf(f, -1):
		return append(buf, "-Infinity"...)
	}
	least, beyond := 1e-4, 1e17
	if k == KindFloat {
		least, beyond = float64(float32(1e-4)), 1e9
	}
	notation := byte('E')
	if size := math.Abs(f); size == 0 || size >= least && size < beyond {
		notation = 'f'
	}
	return strconv.AppendFloat(buf, f, notation, -1, floatBits(k))
}

// Describe names v's type and shows the start of its text, for an error message.
func Describe(v Value) string {
	switch k := v.Kind(); {
	case k == KindNil:
		return "null"
	case k == KindAbsent:
		return "a missing value"
	case k == KindString || k == KindChar:
		return "the " + k.String() + " " + Excerpt(Format(v))
	case k <= KindDecimal:
		return "the " + k.String() + " " + Format(v)
	default:
		return "a value of type " + k.String()
	}
}
