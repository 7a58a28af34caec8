package jsondata

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

const order = `{"id":1234567,"customer":"customer-88231","country":"DE","price":129.95,"quantity":4,"member":true,` +
	`"sku":"SKU-0012-XL","created":"2026-03-04T10:11:12Z","tags":["web","promo"],"note":"leave at the door"}`

func rewrite(language bytecode.Language, text string) (string, error) {
	m := value.Unmetered()
	args, err := NewDecoder(language, bytecode.Input{Whole: true}).Arguments(m, text)
	if err != nil {
		return "", err
	}
	out, err := AppendResult(m, nil, language, args[0])
	return string(out), err
}

func TestNodesComeBackAsTheyWere(t *testing.T) {
	deep := strings.Repeat("[", bytecode.MaxNesting) + strings.Repeat("]", bytecode.MaxNesting)
	long := `"` + strings.Repeat("é😀", piece) + `"`
	for _, text := range []string{
		order, deep, long, `[]`, `{}`, `null`, `""`, `-7`, `{"a":[],"b":{},"c":null,"d":[[],{},null]}`, `{"":1}`,
		`{".":1,"":[2]}`, `[9007199254740993,-9223372036854775808,12345678901234567890123,2.0,0.1,1E+30]`,
		`{"é\n":"😀\"\\\u0007\u2028[{"}`,
	} {
		got, err := rewrite(bytecode.Hyperlambda, text)
		require.NoError(t, err)
		assert.Equal(t, text, got)
	}
}

func TestRepeatedKeyKeepsItsPlaceAndTakesTheLastValue(t *testing.T) {
	var many strings.Builder
	for i := range 40 {
		fmt.Fprintf(&many, `"k%d":%d,`, i, i)
	}
	for _, language := range []bytecode.Language{bytecode.Hyperlambda, bytecode.XLang} {
		got, err := rewrite(language, `{"a":[1],`+many.String()+`"z":1,"\u0061":2,"z":{"y":3}}`)
		require.NoError(t, err)
		assert.Equal(t, `{"a":2,`+many.String()+`"z":{"y":3}}`, got)
	}
}

func TestFaultsNameTheirCauseAndPlace(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":1,}`:                   "looking for beginning of object key",
		``:                           "empty, at line 1, column 1",
		`{"a":[1,2`:                  "ends too soon, at line 1, column 10",
		"{\n\"é\":01}":               "'1' after object key:value pair, at line 2, column 6",
		`{“a”:1}`:                    "'“' looking for",
		`[1] [2]`:                    "column 5",
		"[\"\xe9\"]":                 "not UTF-8; save it in that encoding, at line 1, column 3",
		`["\\ud800\ud800x"]`:         `\ud800 is half of a surrogate pair, at line 1, column 10`,
		`[1e999]`:                    "outside the range of double",
		strings.Repeat("9", 40):      "outside the range of decimal",
		strings.Repeat("[", 100_000): "nesting limit of 1000",
	} {
		_, err := Nodes(value.Unmetered(), "", text)
		require.ErrorContains(t, err, want)
	}
	_, err := rewrite(bytecode.XLang, `{"a":`+strings.Repeat("[", 1000)+strings.Repeat("]", 1000)+"}")
	require.ErrorContains(t, err, "nesting limit")
	_, err = Value(value.Unmetered(), `[9223372036854775808]`)
	assert.ErrorContains(t, err, "64 bits")
}

func TestDamagedTextIsJudgedAsTheStandardLibraryDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = "{}[]\",:\\ \n\t-+.0159eEutfn\x00\x7f\xc3\xa9"
	samples := []string{
		`{"a":[1,-2.5e1,true,null,{}],"b":"x\u00e9\\", "c": {"d" :[ ]},"e":false,"f":-10.05,"g":"plain text"}`,
		`{"a":[1, "x",true],"\u0062":[],"é":"é","a long name of a member":0,"e":null,"g":[0.5]}`,
	}
	names := append(strings.Split("abcefgé", ""), "a long name of a member")
	d := NewDecoder(bytecode.Hyperlambda, bytecode.Input{}, names...)
	for range 30_000 {
		text := []byte(samples[random.IntN(len(samples))])
		for range 1 + random.IntN(2) {
			text[random.IntN(len(text))] = alphabet[random.IntN(len(alphabet))]
		}
		if cut := random.IntN(4 * len(text)); cut < len(text) {
			text = append(text[:cut], '}')
		}
		_, err := d.Arguments(value.Unmetered(), string(text))
		require.Equal(t, json.Valid(text) && utf8.Valid(text), err == nil, "%q: %v", text, err)
		if got, err := rewrite(bytecode.Hyperlambda, string(text)); err == nil {
			require.JSONEq(t, string(text), got)
			var members map[string]json.RawMessage
			require.NoError(t, json.Unmarshal(text, &members))
			for _, name := range names {
				require.Equal(t, string(members[name]), d.Raw(name), "%q", text)
			}
		}
	}
}

func TestFractionsAreReadAndWrittenExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		text := fmt.Sprintf("%.*f", 1+random.IntN(17), random.NormFloat64()*math.Pow10(random.IntN(12)-3))
		want, err := strconv.ParseFloat(text, 64)
		require.NoError(t, err)
		got, err := Value(value.Unmetered(), text)
		require.NoError(t, err)
		require.Equal(t, math.Float64bits(want), got.Bits(), text)
		written, err := AppendResult(value.Unmetered(), nil, bytecode.XLang, got)
		require.NoError(t, err)
		require.Equal(t, value.Format(got), strings.TrimSuffix(string(written), ".0"))
	}
}

func TestDeclaredTypes(t *testing.T) {
	for _, c := range []struct {
		kind       value.Kind
		text, want string
	}{
		{value.KindDecimal, `0.10000000000000000001`, "decimal 0.10000000000000000001"},
		{value.KindDecimal, `"2.50"`, "decimal 2.50"},
		{value.KindDecimal, `"1,5"`, "a comma could mark"},
		{value.KindDecimal, `null`, "null "},
		{value.KindDecimal, `[1]`, "array or object is not a valid decimal"},
		{value.KindInt, `3.0`, "int 3"},
		{value.KindInt, `"3.00"`, "int 3"},
		{value.KindInt, `2.5`, `field "v": 2.5 is not a valid int`},
		{value.KindInt, `3000000000`, "outside the range of int"},
		{value.KindLong, `9007199254740993.0`, "long 9007199254740993"},
		{value.KindDouble, `3`, "double 3"},
		{value.KindDouble, `"NaN"`, "expected a finite number"},
		{value.KindString, `1.50`, "string 1.50"},
		{value.KindBool, `"TRUE"`, "bool true"},
		{value.KindBool, `"yes"`, "true or false"},
		{value.KindDate, `"2026-01-02"`, "date 2026-01-02T00:00:00.000"},
	} {
		for _, whole := range []bool{false, true} {
			input := bytecode.Input{Whole: whole, Fields: []bytecode.Field{{Name: "v", Type: c.kind}}}
			args, err := NewDecoder(bytecode.Hyperlambda, input).Arguments(value.Unmetered(), `{"v":`+c.text+`}`)
			if err != nil {
				require.ErrorContains(t, err, c.want)
				continue
			}
			v := args[0]
			if whole {
				v = v.Match().First().Value()
			}
			assert.Equal(t, c.want, v.Kind().String()+" "+value.Format(v))
		}
	}
}

func pricing() *Decoder {
	return NewDecoder(bytecode.Hyperlambda, bytecode.Input{Fields: []bytecode.Field{
		{Name: "price", Type: value.KindDecimal}, {Name: "quantity"}, {Name: "country"}, {Name: "coupon"}, {Name: "tags"},
	}}, "id")
}

func TestFieldsAreReadWithoutAllocating(t *testing.T) {
	d, m := pricing(), value.Unmetered()
	args, err := d.Arguments(m, order)
	require.NoError(t, err)
	assert.Equal(t, []string{"129.95", "4", "DE"},
		[]string{value.Format(args[0]), value.Format(args[1]), value.Format(args[2])})
	assert.True(t, args[3].IsAbsent())
	assert.True(t, args[4].IsNil())
	assert.Equal(t, "1234567", d.Raw("id"))
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = d.Arguments(m, order) }))

	_, err = d.Arguments(m, `{"id":1,"unread":[1,]}`)
	require.ErrorContains(t, err, "column 21")
	assert.Empty(t, d.Raw("id"))
}

func TestAppendNodes(t *testing.T) {
	m := value.Unmetered()
	root, err := Nodes(m, "", `{"a":[1,{}],"b":null}`)
	require.NoError(t, err)
	path, err := value.Parse(value.KindPath, "-/0")
	require.NoError(t, err)
	root.Last().SetValue(path)
	out, err := AppendNodes(m, nil, value.ChildrenOf(root), Options{Indent: true, Resolve: true})
	require.NoError(t, err)
	assert.Equal(t, "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": 1\n}", string(out)) //nolint:testifylint // the layout

	root.First().Clear()
	out, err = AppendNodes(m, nil, value.ChildrenOf(root.First()), Options{})
	require.NoError(t, err)
	assert.Equal(t, "[]", string(out))

	root.Add("a", value.Nil)
	_, err = AppendNodes(m, nil, value.ChildrenOf(root), Options{})
	assert.ErrorContains(t, err, `"a" twice`)
}

type spent struct{}

var errSpent = errors.New("spent")

func (spent) Refuel() error   { return errSpent }
func (spent) MakeRoom() error { return errSpent }

func TestWritingStops(t *testing.T) {
	cyclic := &value.Vector{}
	cyclic.Items = []value.Value{value.OfVector(cyclic)}
	shared := value.Nil
	for range 60 {
		shared = value.Cons(shared, shared)
	}
	for want, v := range map[string]value.Value{
		"contains itself": value.OfVector(cyclic),
		"spent":           shared,
		"dotted list":     value.Cons(value.Long(1), value.Long(2)),
		"NaN":             value.Double(math.NaN()),
		"not UTF-8":       value.String("\xff"),
	} {
		_, err := AppendResult(&value.Meter{Fuel: 1e6, Room: 1e6, Budget: spent{}}, nil, bytecode.XLang, v)
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkFields(b *testing.B) {
	d, m := pricing(), value.Unmetered()
	for b.Loop() {
		_, _ = d.Arguments(m, order)
	}
}

// FuzzDecoder holds the one-pass reading of a record to the two-pass one, after a record that it has learned from.
func FuzzDecoder(f *testing.F) {
	f.Add(order, order)
	f.Add(`{"\u0069d":[1,"é"],"b":{"c":1e3}}`, `{"\u0069d":[],"id": "\n"}`)
	f.Fuzz(func(t *testing.T, before, record string) {
		m, d := value.Unmetered(), NewDecoder(bytecode.Hyperlambda, bytecode.Input{Whole: true}, "id")
		_, _ = d.Arguments(m, before)
		args, err := d.Arguments(m, record)
		root, wantErr := Nodes(m, "", record)
		require.Equal(t, wantErr == nil, err == nil)
		if err == nil {
			got, _ := AppendResult(m, nil, bytecode.Hyperlambda, args[0])
			want, _ := AppendResult(m, nil, bytecode.Hyperlambda, value.Match(root))
			require.Equal(t, string(want), string(got))
			require.Equal(t, root.Child("id") != nil, d.Raw("id") != "")
		}
	})
}
