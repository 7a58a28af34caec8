package govalue

import (
	"encoding/json"
	"errors"
	"math"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

var languages = []bytecode.Language{bytecode.Hyperlambda, bytecode.XLang}

type (
	inner struct {
		Deep   int `json:"deep"`
		Hidden int
		Tie    int
	}
	Other struct {
		Far string
		Tie int
	}
	label  string
	record struct {
		inner
		*Other
		Hidden  string
		Renamed float32 `json:"price"`
		Skipped int     `json:"-"`
		Flag    bool
		Label   label
		Small   uint8
		Pointer *int64
		List    []int
		Pair    [2]string
		Table   map[int]bool
		Any     any
		Raw     json.RawMessage
		Number  json.Number
		secret  string
	}
)

func sample() record {
	big := int64(math.MaxInt64)
	return record{
		inner{Deep: 1}, &Other{Far: "far"}, "outer", 19.99, 0, true, "label", 7, &big, []int{1, 2}, [2]string{"a", "b"},
		map[int]bool{10: true, 9: false}, map[string]any{"a": nil, "b": []any{1.5, "x"}}, json.RawMessage(`{"k":[1]}`), "12",
		"",
	}
}

func jsonOf(t *testing.T, language bytecode.Language, v value.Value) string {
	t.Helper()
	text, err := jsondata.AppendResult(value.Unmetered(), nil, language, v)
	require.NoError(t, err)
	return string(text)
}

func TestDataConvertsAsItsJSONWouldAndComesBack(t *testing.T) {
	data := sample()
	want, err := json.Marshal(data)
	require.NoError(t, err)
	for _, language := range languages {
		given := data
		given.secret, given.Skipped, given.inner.Hidden, given.inner.Tie = "secret", 1, 2, 3
		v, err := Encode(value.Unmetered(), language, given)
		require.NoError(t, err)
		assert.Equal(t, string(want), jsonOf(t, language, v))

		var back record
		require.NoError(t, Decode(value.Unmetered(), language, v, reflect.ValueOf(&back).Elem()))
		assert.Equal(t, data, back)
	}
}

// Every way to the fields must agree with the JSON decoder, the first time and by a plan.
func TestArgumentsAgreeWithThoseOfJSON(t *testing.T) {
	full, bare := sample(), record{Number: "0"}
	pointer, number := &full, 5
	inputs := []any{
		full, pointer, &pointer, bare, &bare, (*record)(nil), struct{ Pointer *int }{&number}, struct{ Small int }{3},
		map[string]any{"deep": 1, "price": 2.5, "Any": nil, "List": []int{1}, "Small": uint8(2), "Hidden": "h"},
		map[label]int{"deep": 4}, map[int]int{1: 2}, []int{1}, "text", json.RawMessage(`{"deep":1}`),
	}
	names := []string{"deep", "Far", "Tie", "Hidden", "price", "Flag", "Label", "Small", "Pointer", "List", "Any", "Raw",
		"Number", "secret", "Skipped", "1"}
	declared := map[string]value.Kind{"deep": value.KindInt, "price": value.KindDecimal, "Hidden": value.KindString}
	for _, language := range languages {
		for _, mode := range []struct{ whole, nested, typed bool }{
			{}, {nested: true}, {typed: true}, {nested: true, typed: true}, {whole: true}, {whole: true, typed: true},
		} {
			in := Input{Input: &bytecode.Input{Whole: mode.whole}, Language: language}
			for _, name := range names {
				f := bytecode.Field{Name: name, Nested: mode.nested}
				if mode.typed && language == bytecode.Hyperlambda {
					f.Type = declared[name]
				}
				in.Fields = append(in.Fields, f)
			}
			for _, input := range append(inputs, inputs...) {
				text, err := json.Marshal(input)
				require.NoError(t, err)
				want, err := jsondata.NewDecoder(language, *in.Input).Arguments(value.Unmetered(), string(text))
				require.NoError(t, err)
				got, err := in.Append(value.Unmetered(), nil, input)
				require.NoError(t, err)
				require.Len(t, got, len(want))
				for i := range want {
					if value.IsNumber(want[i]) && want[i].Kind() != value.KindDecimal && value.Equal(want[i], value.Long(0)) {
						assert.True(t, value.Equal(want[i], got[i])) // Go writes the float 0 as an integer
						continue
					}
					assert.Equal(t, want[i].Kind(), got[i].Kind(), "%v %+v %s in %s", language, mode, names[i], text)
					if input != any(&bare) && reflect.TypeOf(input) != reflect.TypeOf(bare) {
						assert.Equal(t, jsonOf(t, language, want[i]), jsonOf(t, language, got[i]))
					}
				}
			}
		}
	}
}

func TestTypesWithAMeaningOfTheirOwn(t *testing.T) {
	type times struct {
		When  time.Time
		Span  time.Duration
		Bytes []byte
	}
	data := times{time.Date(2030, 5, 1, 14, 0, 0, 500, time.FixedZone("", 7200)), 90 * time.Second, []byte{0, 255}}
	for _, language := range languages {
		v, err := Encode(value.Unmetered(), language, data)
		require.NoError(t, err)
		var back times
		require.NoError(t, Decode(value.Unmetered(), language, v, reflect.ValueOf(&back).Elem()))
		assert.True(t, data.When.Equal(back.When), back.When)
		assert.Equal(t, times{back.When, data.Span, data.Bytes}, back)
	}
	v, err := Encode(value.Unmetered(), bytecode.Hyperlambda, uint64(math.MaxUint64))
	require.NoError(t, err)
	assert.Equal(t, "18446744073709551615", value.Format(v))
}

var errSpent = errors.New("spent")

type spent struct{}

func (spent) Refuel() error   { return errSpent }
func (spent) MakeRoom() error { return errSpent }

func limited() *value.Meter { return &value.Meter{Fuel: 1e6, Room: 1e6, Budget: spent{}} }

func TestDataThatCannotBeGiven(t *testing.T) {
	type link struct{ Next *link }
	ring, table, list := &link{}, map[string]any{}, []any{nil}
	var self any
	ring.Next, table["self"], list[0], self = ring, table, list, &self
	shared := []any{}
	for range 60 {
		shared = []any{shared, shared}
	}
	for _, c := range []struct {
		data any
		want string
	}{
		{ring, "nesting limit"}, {table, "nesting limit"}, {list, "nesting limit"}, {self, "nesting limit"},
		{shared, "spent"}, {make([]struct{}, math.MaxInt), "spent"},
		{map[string]any{"a": []any{0, make(chan int)}}, `field "a[1]": a script cannot be given a chan int`},
		{map[float64]int{}, "keys must be"}, {netip.IPv6Loopback(), "no exported field"},
		{json.RawMessage("{"), "JSON"},
	} {
		for _, language := range languages {
			_, err := Encode(limited(), language, c.data)
			require.ErrorContains(t, err, c.want)
			assert.Less(t, len(err.Error()), 300)
		}
	}
}

func TestValuesThatCannotBeTaken(t *testing.T) {
	ring, reference := &value.Vector{Items: make([]value.Value, 1)}, value.NewNode("", value.Nil)
	ring.Items[0] = value.OfVector(ring)
	reference.SetValue(value.Reference(reference))
	deep, shared := value.Nil, value.Nil
	for range 100_000 {
		deep = value.Cons(deep, value.Nil)
	}
	for range 60 {
		shared = value.List([]value.Value{shared, shared}, value.Nil)
	}
	type nest []nest
	type endless *endless
	for _, c := range []struct {
		v      value.Value
		target any
		want   string
	}{
		{value.OfVector(ring), new(any), "nesting limit"}, {value.OfVector(ring), new(nest), "nesting limit"},
		{value.Match(reference), new(any), "nesting limit"}, {deep, new(any), "nesting limit"},
		{value.Long(1), new(endless), "nesting limit"},
		{shared, new(any), "spent"}, {shared, new(nest), "spent"}, {shared, new(json.RawMessage), "spent"},
		{value.Cons(value.Long(1), value.Long(2)), new(any), "dotted list"},
		{value.Long(300), new(uint8), "expected uint8"}, {value.Long(-1), new(uint), "expected uint"},
		{value.Double(1.5), new(int), "expected int"}, {value.Double(math.NaN()), new(int), "expected int"},
		{value.Double(1e300), new(float32), "expected float32"}, {value.String("1"), new(int), "expected int"},
		{value.Bool(true), new(float64), "expected float64"}, {value.Nil, new(string), "expected string"},
		{value.Long(1), new(record), "expected govalue.record"},
		{value.Cons(value.Long(1), value.Nil), new([2]int), "expected 2 items"},
	} {
		assert.ErrorContains(t, Decode(limited(), bytecode.XLang, c.v, reflect.ValueOf(c.target).Elem()), c.want)
	}
}

func TestQuickAgreesWithAppend(t *testing.T) {
	type wide struct {
		inner
		Label label
		Small int32
		Big   int64
		Ratio float64
		Yes   bool
		Span  time.Duration
	}
	data := wide{inner{Deep: -1}, "label", -2, math.MinInt64, 0.5, true, time.Second}
	table := map[string]any{
		"deep": 1, "Label": "a", "Small": nil, "Big": int64(2), "Ratio": 0.5, "Yes": true, "Span": time.Second,
	}
	for _, input := range []any{data, &data, table} {
		in := Input{Input: &bytecode.Input{}}
		for _, name := range []string{"deep", "Label", "missing", "Small", "Big", "Ratio", "Yes"} {
			in.Fields = append(in.Fields, bytecode.Field{Name: name})
		}
		want, err := in.Append(value.Unmetered(), nil, input)
		require.NoError(t, err)
		got := make([]value.Value, len(want))
		require.True(t, in.Quick(got, input))
		assert.Equal(t, want, got)
		assert.False(t, in.Quick(got, (*wide)(nil)))

		for _, field := range []bytecode.Field{
			{Name: "Span"}, {Name: "Big", Type: value.KindInt}, {Name: "Yes", Nested: true},
		} {
			in := Input{Input: &bytecode.Input{Fields: []bytecode.Field{field}}}
			_, _ = in.Append(value.Unmetered(), nil, input)
			assert.False(t, in.Quick(got, input), field)
		}
	}
}
