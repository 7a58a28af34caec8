package format_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/internal/format"
	"github.com/xlc-vm/xlc/bytecode/value"
)

func lit(t testing.TB, typed string) value.Value {
	t.Helper()
	typeName, text, _ := strings.Cut(typed, ":")
	kind, _ := value.KindNamed(typeName)
	v, err := value.Parse(kind, text)
	require.NoError(t, err)
	return v
}

// check takes rows of a value, a spec and the text, which for a failure is ! and a part of the message.
func check(t *testing.T, write func(v value.Value, pattern string) (string, error), rows ...string) {
	t.Helper()
	for _, row := range rows {
		cells := strings.Split(row, "|")
		got, err := write(lit(t, cells[0]), cells[1])
		if part, fails := strings.CutPrefix(cells[2], "!"); fails {
			assert.ErrorContains(t, err, part, row)
		} else if assert.NoError(t, err, row) {
			assert.Equal(t, cells[2], got, row)
		}
	}
}

func bySpec(v value.Value, spec string) (string, error) {
	return format.Value(value.Unmetered(), v, spec)
}

func TestStandardNumbers(t *testing.T) {
	check(t, bySpec,
		"decimal:1234.125|F2|1234.13", "decimal:999999.995|N2|1,000,000.00", "decimal:-0.004|F|0.00",
		"decimal:0.005|f|0.01", "decimal:0.0005|F2|0.00", "decimal:0.5|F0|1", "int:0|N|0.00", "int:-100|N0|-100",
		"decimal:0.0012|F6|0.001200", "double:1.005|F2|1.00", "double:2.5|F0|2", "double:-0.001|F2|-0.00",
		"double:1e21|N0|1,000,000,000,000,000,000,000", "float:0.1|F10|0.1000000015", "double:NaN|X|NaN",
		"double:0.4375|P1|43.8 %", "int:-12|P0|-1,200 %", "decimal:-1234.5|C|(¤1,234.50)", "int:0|C0|¤0",
		"int:-37|D4|-0037", "int:-1|X|FFFFFFFF", "sbyte:-2|b|11111110", "long:3054|x6|000bee", "double:1|D|!only integers",
		"int:12345|E2|1.23E+004", "int:0|e|0.000000e+000", "decimal:0.00995|E1|1.0E-002", "int:25|E0|3E+001",
		"int:12345|G3|1.23E+04", "int:100|G3|100", "decimal:0.00001|g2|1e-05", "decimal:1.500|G9|1.5",
		"decimal:1.500|G|1.500", "int:0|G2|0", "double:0.1|R|0.1", "int:1|Q|!none of", "int:1|F99999999999|!too large",
	)
}

func TestPictures(t *testing.T) {
	check(t, bySpec,
		"decimal:9876543.2|#,##0.00|9,876,543.20", "int:0|#|", "double:0.5|#.##|.5", "int:5|0.##|5", "int:5|.0|5.0",
		"int:-6|000|-006", "int:5|0,000|0,005", "long:5551234567|(###) ###-####|(555) 123-4567", "int:12|#-#-#|-1-2",
		"int:1234567|0,,|1", "int:1234567|#,0,.0|1,234.6", "double:0.256|0.0%|25.6%", "int:7|'#'0\\0\"%\"|#70%",
		"int:12345|0.00E+00|1.23E+04", "double:0.00123|00.0e0|12.3e-4", "int:999|0.0E-0|1.0E3", "int:0|0.0E+0|0.0E+0",
		"int:-6|0;(0);nil|(6)", "int:0|0;(0);nil|nil", "double:-0.1|0;(0);nil|nil", "int:-6|0;;nil|-6",
		"decimal:-0.1|0;(0)|0", "double:-0.1|0|-0", "decimal:-0.1|0|0", "int:-5|$0|-$5", "int:5|é 0|é 5",
		"double:1.005|0.00|1.01", "double:0.30000000000000004|0.#################|0.3", "decimal:0.05|0.0#0|0.050",
		"double:9007199254740992|0|9007199254740992", "float:0.1|0.000000000|0.100000000", "int:5|none|none",
	)
}

func TestDatesAndTimes(t *testing.T) {
	const date, span = "date:2023-07-04T21:05:03.05Z|", "time:-1838450060000|"
	check(t, bySpec,
		date+"|07/04/2023 21:05:03", date+"o|2023-07-04T21:05:03.0500000Z", date+"r|Tue, 04 Jul 2023 21:05:03 GMT",
		date+"y yy yyy yyyyy|23 23 2023 02023", date+"h hhh t tt g|9 09 P PM A.D.", date+"ss.FFF ss.F ss..f.|03.05 03 03..0.",
		date+`%d|4`, date+`\d'd.'"M"é|dd.Mé`, date+"H|!%H", date+"ffffffff|!at most 7", date+`d\|!must follow`,
		date+"'d|!never closed",
		span+"|-2.03:04:05.0060000", span+"g|-2:3:04:05.006", "time:0|G|0:00:00:00.0000000", "time:0|g|0:00:00",
		span+`ddd\.hh' 'm\.FF|002.03 4.`, span+"hh:mm|!quote it", span+"hhh|!no field", span+"h|!%h",
		"time:-9223372036854775808|c|-10675199.02:48:05.4775808",
		"guid:5b1e0c527a3d4e119c600f2a4d6b8e10|b|{5b1e0c52-7a3d-4e11-9c60-0f2a4d6b8e10}",
		"guid:5b1e0c527a3d4e119c600f2a4d6b8e10|X|!guid takes",
	)
}

func TestComposite(t *testing.T) {
	check(t, func(v value.Value, pattern string) (string, error) {
		return format.Composite(value.Unmetered(), pattern, v)
	},
		"string:🙂|{{{0,4}/{0,-4:N}}}|{  🙂/🙂  }", "int:1234|{0, 2:N0}|1,234", "bool:true|{0:D}|True", "int:1||",
		"int:1|{1}|!index", "int:1|{}|!index", "int:1|{0|!never closed", "int:1|a}|!closes nothing", "int:1|{0,x}|!width",
	)
}

var errSpent = errors.New("spent")

type spent struct{}

func (spent) Refuel() error   { return errSpent }
func (spent) MakeRoom() error { return errSpent }

func TestHugeRequestsAreCharged(t *testing.T) {
	for _, pattern := range []string{
		"{0,2000000000}", "{0,-2000000000}", "{0:F2000000000}", "{0:E2000000000}", "{0:D2000000000}",
		"{0:0" + strings.Repeat("%", 1e5) + "}", strings.Repeat("{0}", 1e5),
	} {
		_, err := format.Composite(&value.Meter{Fuel: 1e6, Room: 1e6, Budget: spent{}}, pattern, value.Int(1))
		assert.ErrorIs(t, err, errSpent, value.Excerpt(pattern))
	}
}

func TestWords(t *testing.T) {
	for n, want := range map[int64]string{
		0: "zero", -40: "minus forty", 100: "one hundred", 3007: "three thousand and seven",
		215_021: "two hundred and fifteen thousand and twenty-one", 2e15: "two thousand trillion",
	} {
		assert.Equal(t, want, format.Words(n))
	}
	assert.True(t, strings.HasSuffix(format.Words(math.MinInt64), "eight hundred and eight"))
}

func FuzzComposite(f *testing.F) {
	for _, seed := range []string{"{0,9:N3}", "{0:#,0.0#E+0%;(0);'z'}", `{0:yyyy.FF\K%d}`} {
		f.Add(seed, uint64(12345))
	}
	f.Fuzz(func(t *testing.T, pattern string, bits uint64) {
		for kind := range value.KindDecimal + 1 {
			v := value.Scalar(kind, bits)
			if kind == value.KindDecimal {
				v = value.NarrowDecimal(int64(bits), uint8(bits%29))
			}
			text, _ := format.Composite(&value.Meter{Fuel: 1e5, Room: 1e4, Budget: spent{}}, pattern, v)
			require.LessOrEqual(t, len(text), 10_000)
		}
	})
}

func BenchmarkMoney(b *testing.B) {
	m, price := value.Unmetered(), lit(b, "decimal:12345.678")
	for b.Loop() {
		_, _ = format.Composite(m, "{0:N2}", price)
	}
}
