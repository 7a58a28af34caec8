package formats

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// run calls a slot under a small memory limit, and prints its result.
func run(t *testing.T, f vm.Func, args ...value.Value) (printed string, err error) {
	t.Helper()
	host := &vm.Host{Limits: vm.DefaultLimits()}
	host.Limits.Memory = 16 << 20
	thread := vm.NewThread(host)
	defer thread.Release()
	err = thread.Run(t.Context(), func() error {
		result, err := f(thread, args)
		if holder := result.Match(); holder != nil && err == nil {
			nodes, err := syntax.Append(&thread.Meter, nil, value.ChildrenOf(holder), syntax.Options{LineEnd: "\n"})
			printed = value.Format(holder.Value()) + string(nodes)
			return err
		}
		printed = result.Str()
		return err
	})
	return printed, err
}

func gives(t *testing.T, wants string, f vm.Func, args ...value.Value) {
	t.Helper()
	got, err := run(t, f, args...)
	require.NoError(t, err)
	assert.Equal(t, wants, got)
}

func tree(t *testing.T, source string) value.Value {
	t.Helper()
	root, err := syntax.Parse(value.Unmetered(), source)
	require.NoError(t, err)
	return value.Match(root)
}

var str = value.String

func TestFormatAmongTheData(t *testing.T) {
	gives(t, `{"format":"pdf"}`, lambdaToJSON, value.Nil, tree(t, "format:pdf"))
	gives(t, "[\n  \"a\"\n]", lambdaToJSON, value.Nil, tree(t, ".:a\nformat:bool:true"))
}

func TestReadYAML(t *testing.T) {
	for source, wants := range map[string]string{
		"a: 1\nb: [true, ~, 'null', {}]\nc:":             `{"a": "1", "b": ["true", null, "null", {}], "c": null}`,
		"\uFEFFa: |\r\n  x, \"y\":\r\nb: 007\r\n---\r\n": `{"a": "x, \"y\":\n", "b": "007"}`,
		"d: &d {a: 1, b: 2}\ne: {b: 3, <<: *d, a: 4}":    `{"d": {"a": "1", "b": "2"}, "e": {"b": "3", "a": "4"}}`,
		"# nothing": "null",
		"text":      `"text"`,
	} {
		gives(t, wants+"\r\n", yamlToJSON, str(source))
	}
	gives(t, "a\n   .:1\n", yamlToLambda, str("a:\n- 1"))
}

func TestFaultyYAML(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for source, message := range map[string]string{
		bomb: "memory limit", "&a [*a]": "nesting limit", "&a {<<: *a}": "nesting limit",
		strings.Repeat("[", 1<<20): "depth", strings.Repeat("- ", 5000): "nesting limit",
		"[" + strings.Repeat("a,", 1<<20): "memory limit",
		"a: 1\n---\nb: 2":                 "second document", "a: 1\n b: 2": "line 2", "[a]: b": "key must be a scalar", "<<: 1": "needs a mapping",
	} {
		_, err := run(t, yamlToLambda, str(source))
		assert.ErrorContains(t, err, message)
	}
}

func TestWriteYAML(t *testing.T) {
	gives(t, "name: Ada\r\nrows:\r\n- id: 1\r\n  ok: true\r\n- - \"2\"\r\n  - \"no\"\r\nnone: null\r\n", lambdaToYAML, value.Nil,
		tree(t, "name:Ada\nrows\n   .\n      id:int:1\n      ok:bool:true\n   .\n      .:2\n      .:no\nnone"))
	gives(t, "a:\n  b: []\n  c: 1.5\n", jsonToYAML, str(`{"a":{"b":[],"c":1.5}}`))
	_, err := run(t, jsonToYAML, str("[1]"))
	require.ErrorIs(t, err, errNotObject)
	_, err = run(t, jsonToYAML, str(`{"a":"`+strings.Repeat("a", maxYAMLText+1)+`"}`))
	require.ErrorIs(t, err, errLongText)
}

func TestReadCSV(t *testing.T) {
	const wants = ".\n   id:int:1\n   note:a, b\n.\n   id\n   note:\n"
	types := tree(t, "types\n   id:int")
	for _, end := range []string{"\n", "\r\n", "\r"} {
		source := strings.Join([]string{"\uFEFF\"id\",note", `1,"a, b",surplus`, "", "[NULL],"}, end)
		gives(t, wants, csvToLambda, str(source), types)
	}
	gives(t, ".\n   a\n", csvToLambda, str("a\n-"), tree(t, "null-value:-"))
	gives(t, "", csvToLambda, str(""), types)
	for source, message := range map[string]string{
		"id,b\n1": "line 2 has 1 of", "id\n1\nx": `line 3, column "id"`, "id\n\"1": "line 2",
		strings.Repeat(",", 1<<22): "memory limit",
	} {
		_, err := run(t, csvToLambda, str(source), types)
		require.ErrorContains(t, err, message)
	}
	_, err := run(t, csvToLambda, str("a\n.."), tree(t, "types\n   a:x"))
	assert.ErrorContains(t, err, "not a type")
}

func TestWriteCSV(t *testing.T) {
	records := value.ChildrenOf(tree(t, ".\n   id\n   a,b:=1+\"1\"\n.\n   id:decimal:-1.50\n   a,b:-2").Match())
	const types = "id:decimal\na,b:string\n"
	gives(t, "id,\"a,b\"\r\n[NULL],\"'=1+\"\"1\"\"\"\r\n-1.50,\"-2\"\r\n"+types, lambdaToCSV, records, tree(t, ""))
	gives(t, "id,\"a,b\"\r\n,\"=1+\"\"1\"\"\"\r\n-1.50,\"-2\"\r\n"+types, lambdaToCSV, records, tree(t, "null-value:\nformulas:true"))
	gives(t, "", lambdaToCSV, value.Absent(), tree(t, ""))
}

func TestTextSurvivesARoundTrip(t *testing.T) {
	parts := []string{"a", " ", "\n", "\t", `"`, "'", ",", ":", "-", "=", "#", "~", "1", "null", "<<", "é", "\u2028", `\`, "["}
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (s string) {
		for range random.IntN(4) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	for range 1000 {
		root := value.NewNode("", value.Nil)
		root.Add(".", value.Nil).Add("k"+word(), str(word()))
		wants, err := syntax.Append(value.Unmetered(), nil, value.ChildrenOf(root), syntax.Options{LineEnd: "\n"})
		require.NoError(t, err)

		yaml, err := run(t, lambdaToYAML, value.ChildrenOf(root), value.Nil)
		require.NoError(t, err)
		gives(t, string(wants), yamlToLambda, str(yaml))
		csv, err := run(t, lambdaToCSV, value.ChildrenOf(root), value.Nil)
		require.NoError(t, err)
		gives(t, string(wants), csvToLambda, str(csv[:strings.LastIndex(csv, "\r\n")]), value.Nil)
	}
}
