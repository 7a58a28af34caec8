package batch_test

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/batch"
)

func TestTablesAsTheyAreSaved(t *testing.T) {
	const want = `{"result":{"item":"Café","price":1234.5}}` + "\n" + `{"result":{"item":"5\" pipe","price":null}}` + "\n"
	for _, c := range []struct {
		name, text string
		options    batch.Options
	}{
		{text: "item,price\nCafé,1234.5\n\"5\"\" pipe\",\n"},
		{text: "\uFEFF\r\n,\r\nitem,price\r\nCafé,1234.5\r\n\r\n\"\",\"\"\r\n5\" pipe,"},
		{text: "item,price\rCafé,1234.5\r5\" pipe,\r"},
		{text: "item,price\r\r\nCafé,1234.5\r\r\n5\" pipe,\r\r\n"},
		{text: "item, price\nCafé , 1234.5\n \"5\"\" pipe\" , \n"},
		{text: "item,price,,\nCafé,1234.5,,\n5\" pipe,\n"},
		{text: "sep=;\nitem;price\nCafé;1234.5\n5\" pipe;\n"},
		{name: "in.TSV", text: utf16("item\tprice\r\nCafé\t1234.5\r\n5\" pipe\t\r\n")},
		{name: "<stdin>", text: "item;price\nCafé;1.234,5\n5\" pipe;\n",
			options: batch.Options{Delimiter: ';', DecimalMark: ','}},
		{text: "Orders\n\nitem,price\nCafé,\"1,234.5\"\n5\" pipe,\n", options: batch.Options{SkipRows: 2, DecimalMark: '.'}},
	} {
		for _, source := range []string{unchanged, "arguments"} {
			c.options.Types = map[string]string{"price": "decimal"}
			out, err := run(t, source, cmp.Or(c.name, "in.csv"), c.text, c.options)
			require.NoError(t, err, "%q", c.text)
			assert.Equal(t, want, out, "%q", c.text) //nolint:testifylint // several lines of JSON
		}
	}
}

func TestAnotherLayoutIsNamedWithItsFlag(t *testing.T) {
	for text, want := range map[string]string{
		"item;price\na;1,5\nb;2\n":                       "pass --delimiter ';'",
		"item\tprice\na\t1\n":                            "pass --delimiter tab",
		"item, short;price;note\na;1;x\n":                "pass --delimiter ';'",
		"Orders\nitem,price\na,1\n":                      "pass --skip-rows 1",
		"Orders,\nMarch,\n,\nitem,price\na,1\n":          "pass --skip-rows 3",
		"Orders, March\n\nid,item,price,note\n1,a,1,x\n": "pass --skip-rows 2",
		"Orders;\n\nitem;price\na;1,5\n":                 "pass --delimiter ';' --skip-rows 2",
		"caf\xe9,price\n":                                "not UTF-8",
		"price,price\n1,2\n":                             `columns 1 and 2 are both named "price"`,
		"item,price\n\"a,1\nb,2\n":                       "in.csv:2: a quote in the row that starts here is never closed",
	} {
		for _, source := range []string{price, "arguments"} {
			out, err := run(t, source, "in.csv", text, batch.Options{})
			require.ErrorContains(t, err, want, "%q", text)
			assert.Empty(t, out)
		}
	}
}

func TestOneColumnMayHoldOtherDelimiters(t *testing.T) {
	for _, source := range []string{fieldN, "(rest (first arguments))"} {
		out, err := run(t, source, "in.csv", "n\na;b\nc;d\n", batch.Options{})
		require.NoError(t, err)
		assert.Equal(t, results(`"a;b"`, `"c;d"`), out)
	}
}

func TestBlanksInCellsStay(t *testing.T) {
	out, err := run(t, fieldN, "in.csv", "n,\"a, b\"\n x ,1\n", batch.Options{})
	require.NoError(t, err)
	assert.Equal(t, results(`" x "`), out)
}

func TestBadRowsAreReported(t *testing.T) {
	for row, want := range map[string]string{
		"a;1,5":      "pass --decimal-mark ,",
		"a;1.234":    "ambiguous",
		"a;n/a":      `column \"price\": \"n/a\" is not a valid decimal`,
		"a;1;2":      "the row has 3 cells, but the header has 2",
		"a":          "the row has 1 cells",
		`"a"b;1`:     "cell 1 has text after its closing quote",
		"\xe9;1":     "not UTF-8",
		"item;price": "repeats the header",
	} {
		out, err := run(t, price, "in.csv", "item;price\n\"x\ny\";0.125\n"+row+"\nz;2\n", batch.Options{Delimiter: ';'})
		require.NoError(t, err)
		lines := strings.SplitAfter(out, "\n")
		require.Len(t, lines, 4)
		assert.Equal(t, results("0.125", "2.0"), lines[0]+lines[2])
		assert.Contains(t, lines[1], want)
		assert.Contains(t, lines[1], `"file":"in.csv","line":4`)
	}
	out, err := run(t, price, "in.csv", "id,price\n007,1.5\n", batch.Options{DecimalMark: ',', Keep: []string{"id", "price"}})
	require.NoError(t, err)
	assert.Contains(t, out, `{"id":"007","price":"1.5","error"`)
}

func TestCellsAreThoseThatTheStandardLibraryWrote(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	cell := func() (text string) {
		for range random.IntN(5) {
			text += []string{"a", "é", " ", ",", `"`, "\n", ";"}[random.IntN(7)]
		}
		return text
	}
	var text, want strings.Builder
	writer := csv.NewWriter(&text)
	writer.UseCRLF = true
	require.NoError(t, writer.Write([]string{"a", "b", "c"}))
	for range 1000 {
		row := []string{cell(), "x" + cell(), cell()}
		require.NoError(t, writer.Write(row))
		object, err := json.Marshal(map[string]string{"a": row[0], "b": row[1], "c": row[2]})
		require.NoError(t, err)
		want.WriteString(results(string(object)))
	}
	writer.Flush()
	out, err := run(t, "arguments", "in.csv", text.String(), batch.Options{})
	require.NoError(t, err)
	assert.Equal(t, want.String(), out)
}
