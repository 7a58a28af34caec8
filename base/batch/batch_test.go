package batch_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/batch"
)

// Scripts. One that starts with a bracket, or is one word, is x-lang.
const (
	unchanged = "return-nodes:x:@.arguments/*"
	fieldN    = "return:x:@.arguments/*/n"
	price     = ".arguments\n   price:decimal\nreturn:x:@.arguments/*/price"
)

func compile(t testing.TB, source string, options ...base.Option) *base.Program {
	t.Helper()
	b, err := base.New(append(options, base.Allow(base.DefaultVocabulary()...))...)
	require.NoError(t, err)
	name := "rule.hl"
	if source[0] == '(' || source == "arguments" {
		name = "rule.x"
	}
	program, err := b.Compile(name, source)
	require.NoError(t, err)
	return program
}

func input(name, text string) []batch.Input {
	return []batch.Input{{Name: name, Reader: strings.NewReader(text)}}
}

// run returns the output, having checked that it is the same when the input comes a byte at a time.
func run(t *testing.T, source, name, text string, options batch.Options) (string, error) {
	t.Helper()
	program := compile(t, source)
	var out, trickled strings.Builder
	_, err := batch.Run(t.Context(), program, &out, input(name, text), options)
	slow := []batch.Input{{Name: name, Reader: iotest.OneByteReader(strings.NewReader(text))}}
	options.Failures = nil
	_, slowErr := batch.Run(t.Context(), program, &trickled, slow, options)
	assert.Equal(t, out.String(), trickled.String(), "%q", text)
	assert.Equal(t, fmt.Sprint(err), fmt.Sprint(slowErr), "%q", text)
	return out.String(), err
}

func results(values ...string) (lines string) {
	for _, v := range values {
		lines += `{"result":` + v + "}\n"
	}
	return lines
}

func TestUnchangedRecordsComeOutEqual(t *testing.T) {
	records := []string{
		`{"a":[],"b":{},"c":null,"d":[[],{},null,[{}]]}`, `{}`, `[]`, `[1,"x"]`, `{"":1}`, `{".":[]}`,
		`{"é😀":"\"\\\n\u0000","big":[9007199254740993,-12345678901234567890123],"f":[0.1,2.0]}`,
	}
	out, err := run(t, unchanged, "in.jsonl", strings.Join(records, "\n"), batch.Options{})
	require.NoError(t, err)
	assert.Equal(t, results(records...), out)
}

func TestLayoutsOfJSON(t *testing.T) {
	for _, text := range []string{
		"{\"n\":1}\n{\"n\":\"]\\\"\"}\n",
		"\uFEFF\r\n{\"n\":1}\r\n \r\n\uFEFF{\"n\":\"]\\\"\"}",
		"{\"n\":1}\r{\"n\":\"]\\\"\"}\r",
		`[{"n":1},{"n":"]\""}]`,
		"\uFEFF [\r\n {\r\n  \"n\": 1\r\n } ,\r\n {\"m\":[{}],\"n\":\"]\\\"\"}\r\n]\r\n",
		"{\n  \"n\": 1\n}\n{\n  \"n\": \"]\\\"\"\n}\n",
		utf16("{\"n\":1}\r\n{\"n\":\"]\\\"\"}\r\n"),
	} {
		for _, source := range []string{fieldN, "(Assoc get 'n arguments)"} {
			out, err := run(t, source, "<stdin>", text, batch.Options{})
			require.NoError(t, err)
			assert.Equal(t, results("1", `"]\""`), out, "%q", text)
		}
	}
	for text, want := range map[string]string{"": "", "\n": "", "[ ]": "", `[1, "a,b" ,null,[2]]`: results("1", `"a,b"`, "null", "[2]")} {
		out, err := run(t, "arguments", "in.json", text, batch.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, out)
	}
}

func utf16(text string) string {
	encoded := []byte{0xFF, 0xFE}
	for _, r := range text {
		encoded = append(encoded, byte(r), byte(r>>8))
	}
	return string(encoded)
}

func TestUnreadableInputEndsTheBatchAfterTheGoodRecords(t *testing.T) {
	for text, want := range map[string]string{
		"[{\"n\":1},\n{\"n\":":     "in.json:2: the record that starts here never ends",
		"[{\"n\":1}\n":             "no closing ]",
		"[{\"n\":1}\n{\"n\":2}]":   "in.json:2: expected , or ]",
		"[{\"n\":1},]":             "expected a JSON value",
		"[{\"n\":1}]\n[{\"n\":2}]": "--format jsonl",
	} {
		out, err := run(t, fieldN, "in.json", text, batch.Options{})
		require.ErrorContains(t, err, want)
		assert.Equal(t, results("1"), out)
	}
	for text, want := range map[string]string{"n,m\n1,2\n": "--format csv", "\x1F\x8B\x08": "gunzip"} {
		_, err := run(t, fieldN, "<stdin>", text, batch.Options{})
		require.ErrorContains(t, err, want)
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestOverlongRecordIsRefused(t *testing.T) {
	_, err := batch.Run(t.Context(), compile(t, fieldN), io.Discard, []batch.Input{{Name: "in", Reader: endless("x")}}, batch.Options{})
	assert.ErrorContains(t, err, "in:1: the record is longer than the limit of 64 MiB")
}

func TestFailuresHaveTheirPlaceAndTheRestGoOn(t *testing.T) {
	source := ".arguments\n   n:int\nmath.divide\n   .:int:6\n   get-value:x:@.arguments/*/n\nreturn:x:-"
	text := "{\"id\":\"a\",\"n\":2}\n\n{\"id\":[1, 2],\"n\":0}\n{\"id\":3,\"unread\":tru,\"n\":1}\n{\"id\":4,\"n\":1.5}\n{\"n\":3}\n"
	out, err := run(t, source, "in.jsonl", text, batch.Options{Keep: []string{"id"}})
	require.NoError(t, err)
	lines := strings.Split(out, "\n")
	require.Len(t, lines, 6)
	assert.JSONEq(t, `{"id":"a","result":3}`, lines[0])
	assert.Regexp(t, `^{"id":\[1, 2],"error":{"kind":"script","message":".*zero.*","file":"in.jsonl","line":3,"script":"rule.hl:3:1"}}$`, lines[1])
	assert.Regexp(t, `^{"error":{"kind":"input","message":"invalid JSON.*","file":"in.jsonl","line":4,"column":21}}$`, lines[2])
	assert.Regexp(t, `^{"id":4,"error":{"kind":"input","message":"field \\"n\\": 1.5 is not a valid int.*"line":5,"column":13}}$`, lines[3])
	assert.JSONEq(t, `{"result":2}`, lines[4])

	out, err = run(t, source, "in.jsonl", text, batch.Options{FailFast: true})
	require.ErrorIs(t, err, batch.ErrStopped)
	assert.Equal(t, 2, strings.Count(out, "\n"))

	out, err = run(t, source, "in.json", "[{\"n\":1},\n{\n\"n\":x}]", batch.Options{})
	require.NoError(t, err)
	assert.Contains(t, out, `"line":3,"column":5,"item":2`)
}

func TestEachRecordHasFreshStateAndItsOwnLimits(t *testing.T) {
	const source = `.count:int:0
slots.exists:seen
slots.create:seen
while
   neq:x:@.count
      get-value:x:@.arguments/*/n
   .lambda
      math.increment:x:@.count
return
   count:x:@.count
   seen:x:@slots.exists`
	var out strings.Builder
	summary, err := batch.Run(t.Context(), compile(t, source, base.Fuel(100_000)), &out,
		input("in.jsonl", strings.Repeat("{\"n\":50}\n{\"n\":-1}\n", 20)), batch.Options{Workers: 1})
	require.NoError(t, err)
	assert.EqualValues(t, 20, summary.Failed)
	assert.Equal(t, 20, strings.Count(out.String(), results(`{"count":50,"seen":false}`)+`{"error":{"kind":"limit"`))
}

func TestOrderHoldsAcrossWorkersAndInputs(t *testing.T) {
	var text, want, out strings.Builder
	for i := range 20_000 {
		n := fmt.Sprint(i)
		if i%5000 == 7 {
			n = `"` + strings.Repeat("long", 100_000) + `"`
		}
		fmt.Fprintf(&text, "{\"n\":%s}\n", n)
		want.WriteString(results(n))
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, text.String())
	require.NoError(t, zipper.Close())
	inputs := append(input("a.jsonl", text.String()), input("b.jsonl.gz", zipped.String())...)
	summary, err := batch.Run(t.Context(), compile(t, fieldN), &out, inputs, batch.Options{Workers: 7})
	require.NoError(t, err)
	assert.EqualValues(t, 40_000, summary.Records)
	assert.True(t, out.String() == want.String()+want.String()) //nolint:testifylint // too long for a diff

	_, err = batch.Run(t.Context(), compile(t, fieldN), io.Discard, input("b.gz", zipped.String()[:9000]), batch.Options{})
	assert.ErrorContains(t, err, "cannot read further: unexpected EOF")
}

type lineWriter chan string

func (w lineWriter) Write(p []byte) (int, error) {
	w <- string(p)
	return len(p), nil
}

func TestSlowStreamIsAnsweredAsItComesAndCanBeCanceled(t *testing.T) {
	for name, parts := range map[string][]string{
		"in.jsonl": {"{\"n\":\"1\"}\n", "{\"n\":\"1\"}\n{\"n"},
		"in.json":  {`[{"n":"1"}`, `,{"n":"1"}`},
		"in.csv":   {"n,m\n1,2\n", "1,3\n"},
	} {
		reader, writer := io.Pipe()
		ctx, cancel := context.WithCancel(t.Context())
		program, lines, done := compile(t, fieldN), make(lineWriter), make(chan error)
		go func() {
			_, err := batch.Run(ctx, program, lines, []batch.Input{{Name: name, Reader: reader}}, batch.Options{})
			done <- err
		}()
		for _, part := range parts {
			fmt.Fprint(writer, part)
			assert.Equal(t, results(`"1"`), <-lines)
		}
		cancel()
		require.ErrorIs(t, <-done, context.Canceled)
		writer.Close()
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailedWriteEndsAnEndlessBatch(t *testing.T) {
	_, err := batch.Run(t.Context(), compile(t, fieldN), fullDisk{}, []batch.Input{{Reader: endless("{}\n")}}, batch.Options{})
	assert.ErrorIs(t, err, errFull)
}

func TestFilter(t *testing.T) {
	var failures strings.Builder
	out, err := run(t, fieldN, "in.json", "[{\"n\": true},{\"n\":false},{},{\"n\":5},{\n \"n\": true,\n \"a b\": 1.50\n}]",
		batch.Options{Filter: true, Failures: &failures})
	require.NoError(t, err)
	assert.Equal(t, "{\"n\": true}\n{\"n\":true,\"a b\":1.50}\n", out)
	assert.Contains(t, failures.String(), "must return true or false, not the long 5")

	options := batch.Options{Filter: true, Types: map[string]string{"n": "bool"}}
	const rows = "\"n\",note\r\nTRUE,\"a, b\"\r\nfalse,c\r\n"
	var joined strings.Builder
	_, err = batch.Run(t.Context(), compile(t, fieldN), &joined, append(input("a.csv", rows), input("b.csv", rows)...), options)
	require.NoError(t, err)
	assert.Equal(t, "\"n\",note\nTRUE,\"a, b\"\nTRUE,\"a, b\"\n", joined.String())

	_, err = batch.Run(t.Context(), compile(t, fieldN), io.Discard, append(input("a.csv", rows), input("b.csv", "note,n\n")...), options)
	assert.ErrorContains(t, err, "cannot join")
}

func TestFieldThatNoRecordHasIsNoted(t *testing.T) {
	for name, text := range map[string]string{"in.csv": "id,Prise\n1,2\n", "in.jsonl": "{\"Prise\":2}\n{\"id\":1}\n"} {
		for _, source := range []string{price, "return:x:@.arguments/*/price", "(Assoc get 'price arguments)"} {
			summary, err := batch.Run(t.Context(), compile(t, source), io.Discard, input(name, text), batch.Options{Keep: []string{"id"}})
			require.NoError(t, err)
			assert.Equal(t, []batch.Missing{{Name: "price", Read: true, Nearest: "Prise"}}, summary.Missing, source)
		}
	}
}

func TestColumnThatLooksTypedIsNoted(t *testing.T) {
	for _, c := range []struct {
		rows string
		want []string
	}{
		{"FALSE\ntrue\n", []string{"n:bool"}},
		{"0\n\"\"\n1\n", []string{"n:long"}},
		{strings.Repeat("1\n", 100_000) + "2.5\n3\n", []string{"n:decimal"}},
		{strings.Repeat("1\n", 100_000) + "A-1\n", nil},
		{"1\ntrue\n", nil},
		{"2024-01-01\n", nil},
	} {
		for _, source := range []string{fieldN, "(Assoc get 'n arguments)"} {
			summary, err := batch.Run(t.Context(), compile(t, source), io.Discard, input("in.csv", "n\n"+c.rows), batch.Options{})
			require.NoError(t, err)
			assert.Equal(t, c.want, summary.Untyped, source)
		}
	}
	declared := batch.Options{Types: map[string]string{"n": "string"}}
	summary, err := batch.Run(t.Context(), compile(t, fieldN), io.Discard, input("in.csv", "n,unread\n1,2\n"), declared)
	require.NoError(t, err)
	assert.Empty(t, summary.Untyped)
}

func TestFileIsReplacedOnlyWhenTheBatchIsComplete(t *testing.T) {
	folder, program := t.TempDir(), compile(t, fieldN)
	path := filepath.Join(folder, "out.jsonl")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	holds := func(want string) {
		t.Helper()
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
		entries, err := os.ReadDir(folder)
		require.NoError(t, err)
		assert.Len(t, entries, 1)
	}
	before, err := os.Stat(path)
	require.NoError(t, err)

	_, err = batch.RunToFile(t.Context(), program, path, input("in.json", `[{"n":1},`), batch.Options{})
	require.Error(t, err)
	_, err = batch.RunToFile(t.Context(), program, path, input("in.jsonl", "{}\n{"), batch.Options{FailFast: true})
	require.ErrorIs(t, err, batch.ErrStopped)
	_, err = batch.RunToFile(t.Context(), program, path, []batch.Input{{Name: folder + "/./out.jsonl"}}, batch.Options{})
	require.ErrorContains(t, err, "is also the input")
	holds("old")

	_, err = batch.RunToFile(t.Context(), program, path, input("in.json", `[{"n":1}]`), batch.Options{})
	require.NoError(t, err)
	holds(results("1"))
	after, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, options := range map[string]batch.Options{
		"--workers":       {Workers: -1},
		"--format":        {Format: "xml"},
		"--delimiter":     {Delimiter: '"'},
		"--keep":          {Keep: []string{"result"}},
		"expected a type": {Types: map[string]string{"n": "number"}},
		"declares":        {Types: map[string]string{"price": "int"}},
	} {
		_, err := run(t, price, "in.csv", "", options)
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkRun(b *testing.B) {
	const order = `{"id":1234567,"customer":"customer-88231","country":"DE","price":129.95,"quantity":4,"member":true,` +
		`"sku":"SKU-0012-XL","created":"2026-03-04T10:11:12Z","tags":["web","promo"],"note":"leave at the door"}` + "\n"
	program := compile(b, "(* (Assoc get 'price arguments) (Assoc get 'quantity arguments) (if (Assoc get 'member arguments) 0.9 1))")
	inputs := []batch.Input{{Reader: io.LimitReader(endless(order), int64(b.N*len(order)))}}
	_, err := batch.Run(b.Context(), program, io.Discard, inputs, batch.Options{Workers: 1})
	require.NoError(b, err)
}
