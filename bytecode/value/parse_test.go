package value_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func parseTyped(typed string) (value.Value, error) {
	typeName, text, _ := strings.Cut(typed, ":")
	kind, _ := value.KindNamed(typeName)
	return value.Parse(kind, text)
}

// lit reads null or type:text.
func lit(t testing.TB, typed string) value.Value {
	t.Helper()
	if typed == "null" {
		return value.Nil
	}
	v, err := parseTyped(typed)
	require.NoError(t, err)
	return v
}

// show is the inverse of lit.
func show(v value.Value) string {
	if v.IsNil() {
		return "null"
	}
	return v.Kind().String() + ":" + value.Format(v)
}

// assertOutcome compares a result with want, which for a failure is ! and a part of the message.
func assertOutcome(t *testing.T, want string, got value.Value, err error, about any) {
	t.Helper()
	if part, fails := strings.CutPrefix(want, "!"); fails {
		assert.ErrorContains(t, err, part, about)
	} else if assert.NoError(t, err, about) {
		assert.Equal(t, want, show(got), about)
	}
}

func TestLiterals(t *testing.T) {
	for literal, want := range map[string]string{
		"bool:TRUE": "bool:true", "bool:yes": "!true or false",
		"int: +007 ": "int:7", "int:-2147483648": "int:-2147483648", "int:2147483648": "!range of int",
		"int:": "!whole number", "int:1,000": "!whole number", "int:1_0": "!whole number", "int:+-1": "!whole number",
		"uint:-0": "uint:0", "byte:-1": "!range", "ulong:18446744073709551616": "!range", "time:-5": "time:-5",
		"decimal:-1,250.50": "decimal:-1250.50", "decimal:.5": "decimal:0.5", "decimal:5.": "decimal:5",
		"decimal:-0.00": "decimal:0.00", "decimal:.": "!digits", "decimal:1e2": "!no exponent",
		"decimal:10000000000000000000":              "decimal:10000000000000000000",
		"decimal:20000000000000000000.001":          "decimal:20000000000000000000.001",
		"decimal:79228162514264337593543950335.4":   "decimal:79228162514264337593543950335",
		"decimal:79228162514264337593543950335.5":   "!range",
		"decimal:0.00000000000000000000000000025":   "decimal:0.0000000000000000000000000002",
		"decimal:0.0000000000000000000000000002501": "decimal:0.0000000000000000000000000003",
		"double:1,000.5":                            "double:1000.5", "double:1e999": "double:Infinity",
		"double:-0": "double:-0", "double:0.0001": "double:0.0001", "double:0.00001": "double:1E-05",
		"double:1e16": "double:10000000000000000", "double:1e17": "double:1E+17", "double:nan": "double:NaN",
		"double:0x10": "!number", "double:inf": "!number", "double:1e": "!number",
		"single:0.0001": "float:0.0001", "float:1e9": "float:1E+09", "float:1e39": "float:Infinity",
		"char:ø": "char:ø", "char:": "!one character", "char:🙂": "!one character",
		"bytes:AA EC\n/w==": "bytes:AAEC/w==", "bytes:AAE": "!base64",
		"guid:(6F9619FF-8B86-D011-B42D-00C04FC964FF)": "guid:6f9619ff-8b86-d011-b42d-00c04fc964ff",
		"guid:{6f9619ff8b86d011b42d00c04fc964ff}":     "!32 hex",
		"guid:6f9-19ff-8b86-d011-b42d-00c04fc964ff":   "!32 hex",
		"date:2024-02-29":                     "date:2024-02-29T00:00:00.000",
		"date:2024-02-29 23:59:59.999999999Z": "date:2024-02-29T23:59:59.999Z",
		"date:2024-01-01T00:30+0100":          "date:2023-12-31T23:30:00.000+00:00",
		"date:2023-02-29":                     "!real day", "date:2024-01-01T24:00": "!real day",
		"date:2024-00-10": "!real day", "date:0001-01-01T00:00+01:00": "!years 1 to 9999",
		"x:@.a/*": "x:@.a/*", "node:a": "!no literal", "Int:1": "!no literal", "symbol:a": "!no literal",
	} {
		v, err := parseTyped(literal)
		assertOutcome(t, want, v, err, literal)
	}
}

func TestDecimalsWithExponents(t *testing.T) {
	for text, want := range map[string]string{
		"1.50e1": "decimal:15.0", "15e2": "decimal:1500", "0e99999999999999999999": "decimal:0", "1e29": "!range",
		"1e99999999999999999999": "!range", "7e-99999999999999999999": "decimal:0.0000000000000000000000000000",
		"1." + strings.Repeat("0", 1<<20) + "1": "decimal:1.0000000000000000000000000000",
	} {
		v, err := value.ParseDecimal(text)
		assertOutcome(t, want, v, err, value.Excerpt(text))
	}
}

func TestFloatsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		for _, v := range []value.Value{
			value.Double(math.Float64frombits(random.Uint64())), value.Float(math.Float32frombits(random.Uint32())),
		} {
			require.True(t, value.Equal(v, lit(t, show(v))), show(v))
		}
	}
}

func TestDatesConvertToAndFromGo(t *testing.T) {
	instant := time.Date(2031, 7, 4, 8, 9, 10, 123456700, time.FixedZone("", 3600))
	v, err := value.Date(instant, value.ZoneUTC)
	require.NoError(t, err)
	assert.Equal(t, instant.UTC(), v.Date())
	assert.Equal(t, value.ZoneUTC, v.Zone())
	for _, seconds := range []int64{-62135596801, 253402300800, math.MaxInt64, math.MinInt64} {
		_, err = value.Date(time.Unix(seconds, 0), value.ZoneUTC)
		assert.ErrorIs(t, err, value.ErrDateRange)
	}
}

func TestConvert(t *testing.T) {
	for _, c := range [][3]string{
		{"decimal:2.5", "int", "int:2"}, {"decimal:-3.5", "int", "int:-4"}, {"double:-0.4", "byte", "byte:0"},
		{"double:NaN", "int", "!range"}, {"double:1.8446744073709552e19", "ulong", "!range"},
		{"decimal:18446744073709551615", "ulong", "ulong:18446744073709551615"},
		{"decimal:18446744073709551616", "ulong", "!range"}, {"string:2.5", "int", "!whole number"},
		{"bool:true", "decimal", "decimal:1"}, {"null", "double", "double:0"}, {"char:a", "double", "!cannot convert"},
		{"double:0.30000000000000004", "decimal", "decimal:0.3"}, {"float:0.1", "decimal", "decimal:0.1"},
		{"double:1e20", "decimal", "decimal:100000000000000000000"}, {"double:1e30", "decimal", "!range"},
		{"decimal:0.1", "double", "double:0.1"}, {"decimal:0.1", "float", "float:0.1"},
		{"string:true", "bool", "bool:true"}, {"string:yes", "bool", "bool:false"}, {"int:2", "bool", "bool:true"},
		{"bool:true", "string", "string:True"}, {"null", "string", "string:"}, {"x:a/b", "string", "string:a/b"},
		{"time:-937845000000", "string", "string:-1.02:03:04.5000000"},
		{"string:-1.02:03:04.5", "time", "time:-937845000000"}, {"time:1", "long", "!cannot convert"},
		{"int:90", "char", "char:Z"}, {"int:55296", "char", "!cannot convert"}, {"null", "char", "char:\x00"},
		{"null", "date", "!cannot convert"}, {"null", "bytes", "null"}, {"null", "x", "x:"},
		{"null", "guid", "guid:00000000-0000-0000-0000-000000000000"}, {"string:hæ", "bytes", "bytes:aMOm"},
		{"date:2031-07-04T08:09:10.5Z", "date", "date:2031-07-04T08:09:10.500Z"},
	} {
		kind, _ := value.KindNamed(c[1])
		v, err := value.Convert(lit(t, c[0]), kind)
		assertOutcome(t, c[2], v, err, c)
	}
}

func TestAsInt(t *testing.T) {
	for literal, want := range map[string]string{
		"string: -4 ": "long:-4", "double:3": "long:3", "decimal:3.00": "long:3", "bool:true": "long:1",
		"double:3.5": "!whole number", "decimal:0.01": "!whole number", "null": "!null", "long:2147483648": "!range",
	} {
		n, err := value.AsInt(lit(t, literal))
		assertOutcome(t, want, value.Long(int64(n)), err, literal)
	}
}

func TestTruth(t *testing.T) {
	for _, literal := range []string{"null", "bool:false", "string:false", "byte:0", "double:-0", "decimal:0.00"} {
		assert.False(t, value.Truth(lit(t, literal)), literal)
	}
	for _, literal := range []string{
		"string:", "string:0", "string:False", "double:NaN", "time:0", "bytes:", "decimal:18446744073709551616",
	} {
		assert.True(t, value.Truth(lit(t, literal)), literal)
	}
}

// Bytecode can be forged, so any payload may come with any kind.
func TestAnyValuesAreSafe(t *testing.T) {
	values := []value.Value{
		value.Reference(value.NewNode("", value.Nil)), value.Cons(value.Nil, value.Nil), lit(t, "x:a"),
		lit(t, "decimal:-79228162514264337593543950335"),
	}
	for k := range value.KindObject {
		for _, bits := range []uint64{0, 1, 1 << 63, 1<<63 - 1, 1<<64 - 1, uint64(value.KindDecimal) << 56} {
			if v := value.Scalar(k, bits); !v.IsNil() {
				values = append(values, v, value.NarrowDecimal(int64(bits), uint8(k)*2))
			}
		}
		values = append(values, value.Text(k, "\xff"))
	}
	assert.NotPanics(t, func() {
		for _, a := range values {
			_, _ = value.Truth(a), value.Describe(a)+value.Format(a)
			_, _ = value.Abs(a)
			_, _ = value.Round(a, value.Floor)
			_, _ = value.AsInt(a)
			for k := range value.KindObject + 2 {
				_, _ = value.Convert(a, k)
			}
			for _, b := range values {
				_, _ = value.Compare(a, b)
				for _, op := range operations {
					_, _ = op(a, b)
				}
			}
		}
	})
}
