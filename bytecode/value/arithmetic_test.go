package value_test

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

var operations = map[string]func(a, b value.Value) (value.Value, error){
	"+": value.Add, "-": value.Subtract, "*": value.Multiply, "/": value.Divide, "%": value.Modulo,
}

func TestArithmetic(t *testing.T) {
	for _, line := range []string{
		"int:2147483647 + int:1 !overflow",
		"int:2147483647 + long:1 long:2147483648",
		"long:-9223372036854775808 - int:1 !overflow",
		"long:4294967296 * long:4294967296 !overflow",
		"int:-2147483648 / int:-1 !overflow",
		"long:-9223372036854775808 / int:-1 !overflow",
		"long:-9223372036854775808 % int:-1 long:0",
		"int:-19 / int:-4 int:4",
		"int:1 % int:0 !zero",
		"byte:200 + char:A int:265",
		"uint:3 - int:10 long:-7",
		"uint:3 - byte:10 !overflow",
		"ulong:18446744073709551615 + byte:1 !overflow",
		"ulong:1 + int:1 !convert",
		"long:16777217 + float:0 float:16777216",
		"float:0.1 + double:1 double:1.1000000014901161",
		"double:1 % int:0 double:NaN",
		"decimal:1 + double:1 !convert",
		"decimal:1.50 * decimal:4.0 decimal:6.000",
		"decimal:18.000 / decimal:2.0 decimal:9.00",
		"decimal:12 / decimal:0.25 decimal:48",
		"decimal:80 / int:9 decimal:8.888888888888888888888888889",
		"decimal:1 % decimal:2.50 decimal:1",
		"decimal:1 / decimal:0.0 !zero",
		"ulong:18446744073709551615 + decimal:0.5 decimal:18446744073709551615.5",
		"date:2024-02-28T23:00Z + time:36000000000 date:2024-02-29T00:00:00.000Z",
		"date:0001-01-01 - time:1 !years",
		"date:2024-01-01 - date:2024-01-01T00:00:01Z time:-10000000",
		"time:1 + date:2024-01-01 !cannot",
		"time:5 / int:2 time:2",
		"time:5 / double:0 !zero",
		"double:NaN * time:1 !overflow",
		"time:5 / time:2 double:2.5",
		"time:5 * decimal:2 !cannot",
		"int:1 + null !null",
	} {
		f := strings.Fields(line)
		v, err := operations[f[1]](lit(t, f[0]), lit(t, f[2]))
		assertOutcome(t, f[3], v, err, line)
	}
}

func randomDecimal(t *testing.T, random *rand.Rand) (v value.Value, exact *big.Rat, scale int) {
	t.Helper()
	n := new(big.Int).SetUint64(random.Uint64())
	n.Lsh(n, 32).Or(n, big.NewInt(int64(random.Uint32()))).Rsh(n, random.UintN(97))
	if random.IntN(2) == 0 {
		n.Neg(n)
	}
	scale = random.IntN(1 + random.IntN(value.MaxScale+1))
	exact = new(big.Rat).SetFrac(n, powerOfTen(scale))
	v = lit(t, "decimal:"+exact.FloatString(scale))
	require.Equal(t, exact.FloatString(scale), value.Format(v))
	return v, exact, scale
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// modelDecimal rounds to even at the largest scale that fits, trying each in turn.
func modelDecimal(exact *big.Rat, preferred int) string {
	for scale := min(preferred, value.MaxScale); scale >= 0; scale-- {
		scaled := new(big.Rat).Mul(exact, new(big.Rat).SetInt(powerOfTen(scale)))
		scaled.Add(scaled, big.NewRat(1, 2))
		n := new(big.Int).Div(scaled.Num(), scaled.Denom())
		if scaled.IsInt() && n.Bit(0) == 1 {
			n.Sub(n, big.NewInt(1))
		}
		if n.BitLen() <= 96 {
			return "decimal:" + new(big.Rat).SetFrac(n, powerOfTen(scale)).FloatString(scale)
		}
	}
	return "!overflow"
}

func TestDecimalsAgreeWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		a, x, scaleA := randomDecimal(t, random)
		b, y, scaleB := randomDecimal(t, random)
		want := map[string]string{
			"+": modelDecimal(new(big.Rat).Add(x, y), max(scaleA, scaleB)),
			"-": modelDecimal(new(big.Rat).Sub(x, y), max(scaleA, scaleB)),
			"*": modelDecimal(new(big.Rat).Mul(x, y), scaleA+scaleB), "/": "!zero", "%": "!zero",
		}
		if y.Sign() != 0 {
			quotient, preferred := new(big.Rat).Quo(x, y), max(scaleA-scaleB, 0)
			if digits, finite := quotient.FloatPrec(); finite && digits <= preferred {
				want["/"] = modelDecimal(quotient, preferred)
			} else if want["/"] = modelDecimal(quotient, value.MaxScale); strings.Contains(want["/"], ".") {
				want["/"] = strings.TrimSuffix(strings.TrimRight(want["/"], "0"), ".")
			}
			times := new(big.Rat).SetInt(new(big.Int).Quo(quotient.Num(), quotient.Denom()))
			if want["%"] = show(a); times.Sign() != 0 {
				want["%"] = modelDecimal(times.Sub(x, times.Mul(times, y)), max(scaleA, scaleB))
			}
		}
		for name, op := range operations {
			v, err := op(a, b)
			assertOutcome(t, want[name], v, err, show(a)+name+show(b))
		}
		rounded, err := value.Round(a, value.ToEven)
		assertOutcome(t, modelDecimal(x, 0), rounded, err, show(a))
		floor, err := value.Round(a, value.Floor)
		assertOutcome(t, "decimal:"+new(big.Int).Div(x.Num(), x.Denom()).String(), floor, err, show(a))

		order, _ := value.Compare(a, b)
		assert.Equal(t, x.Cmp(y), order)
		nearest, _ := x.Float64()
		f, _ := value.AsDouble(a)
		assert.Equal(t, math.Float64bits(nearest), math.Float64bits(f), show(a))
		order, _ = value.Compare(a, value.Double(nearest))
		assert.Equal(t, x.Cmp(new(big.Rat).SetFloat64(nearest)), order, show(a))
		require.False(t, t.Failed())
	}
}

func TestRemainderAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		a := math.Float64frombits(random.Uint64())
		b := math.Float64frombits(random.Uint64() >> (random.IntN(2) * random.IntN(64)))
		got, err := value.Modulo(value.Double(a), value.Double(b))
		require.NoError(t, err)
		require.Equal(t, show(value.Double(math.Mod(a, b))), show(got), "%v %% %v", a, b)
	}
}

func TestCompare(t *testing.T) {
	for _, rising := range [][]string{
		{
			"null", "double:NaN", "float:-Infinity", "decimal:-79228162514264337593543950335", "sbyte:-1", "decimal:0.1",
			"double:0.1", "float:0.1", "double:9007199254740992", "long:9007199254740993", "ulong:18446744073709551615",
			"double:18446744073709551616", "double:Infinity",
		},
		{"null", "string:", "string:B", "string:a", "string:🙂", "string:\uE000"},
		{"bool:false", "bool:true"}, {"time:-1", "time:0"}, {"bytes:AA==", "bytes:/w=="},
		{"date:2024-01-01T00:00+00:00", "date:2024-01-02Z", "date:2024-01-03"},
	} {
		for i, a := range rising {
			for j, b := range rising {
				order, err := value.Compare(lit(t, a), lit(t, b))
				require.NoError(t, err)
				assert.Equal(t, cmp.Compare(i, j), order, "%s and %s", a, b)
				assert.Equal(t, i == j, value.Equal(lit(t, a), lit(t, b)), "%s and %s", a, b)
			}
		}
	}
	assert.True(t, value.Equal(lit(t, "decimal:2.50"), lit(t, "float:2.5")))
	assert.True(t, value.Equal(value.Nil, value.Absent()))
	for _, other := range []string{"string:5", "char:\x05", "time:5", "bool:true"} {
		assert.False(t, value.Equal(value.Int(5), lit(t, other)))
		_, err := value.Compare(value.Int(5), lit(t, other))
		assert.ErrorContains(t, err, "cannot order the int 5")
	}
}

func TestTextOrdersByCodeUnit(t *testing.T) {
	runes := []rune("a\u07ff\ud7ff\ue000\uffff\U00010000\U0010ffff")
	prefix := strings.Repeat("é", 70)
	for _, a := range runes {
		for _, b := range runes {
			want := slices.Compare(utf16.Encode([]rune{a}), utf16.Encode([]rune{b}))
			assert.Equal(t, want, value.CompareText(prefix+string(a), prefix+string(b)))
		}
	}
}

func TestNarrowDecimalsDoNotAllocate(t *testing.T) {
	price, rate := lit(t, "decimal:19.99"), lit(t, "decimal:0.25")
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		for _, op := range operations {
			_, _ = op(price, rate)
			_, _ = op(price, value.Int(100))
		}
		_, _ = value.Compare(price, value.Double(3.5))
		_, _ = value.Round(price, value.ToEven)
		_, _ = value.Abs(price)
	}))
}

func BenchmarkArithmetic(b *testing.B) {
	for _, line := range []string{
		"int:7 + int:3", "double:7 * int:3", "decimal:19.99 + int:3", "decimal:19.99 * decimal:0.25",
		"decimal:19.99 / int:100", "decimal:200 / int:3",
	} {
		f := strings.Fields(line)
		x, op, y := lit(b, f[0]), operations[f[1]], lit(b, f[2])
		b.Run(strings.ReplaceAll(line, "/", "÷"), func(b *testing.B) {
			for b.Loop() {
				_, _ = op(x, y)
			}
		})
	}
}
