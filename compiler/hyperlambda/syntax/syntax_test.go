package syntax_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
)

func read(t testing.TB, source string) *value.Node {
	t.Helper()
	root, err := syntax.Parse(value.Unmetered(), source)
	require.NoError(t, err, "%q", source)
	return root
}

func printed(t testing.TB, root *value.Node, o syntax.Options) string {
	t.Helper()
	text, err := syntax.Append(value.Unmetered(), nil, value.ChildrenOf(root), o)
	require.NoError(t, err)
	return string(text)
}

var lf = syntax.Options{LineEnd: "\n"}

// dump shows a tree without the printer.
func dump(parent *value.Node) string {
	var b strings.Builder
	for n := range parent.Children() {
		text := value.Format(n.Value())
		if target := n.Value().Node(); target != nil {
			text = dump(target)
		}
		fmt.Fprintf(&b, "(%q %v %q %s)", n.Name(), n.Value().Kind(), text, dump(n))
	}
	return b.String()
}

func TestReadAndPrint(t *testing.T) {
	for source, want := range map[string]string{
		"":                              "",
		"a\nb:\n:c\n\"\"\n:int: 4 ":     "a\nb:\n:c\n\"\"\n:int:4\n",
		"a :  b  \nc: \"d\"":            "\"a \":b\nc:\"\\\"d\\\"\"\n",
		`'a:b':decimal:@"1.50"`:         "\"a:b\":decimal:1.50\n",
		"a:@\"x\"\"\r\ny\"\nb:'\\t\n'":  "a:@\"x\"\"\r\ny\"\nb:\"\\t\\n\"\n",
		"a\n   b\n// c\n      d\n \t\n": "a\n   b\n      d\n",
		"/* */*/b\n c */ \na:7 // d":    "a:7 // d\n",
		`"//a\\"` + "\n\"\\tb\"":        "\"//a\\\\\"\n\"\tb\"\n",
		`a:node:"b:node:'c'"`:           "a:node:@\"b:node:@\"\"c\n\"\"\n\"\n",
		"a:node:\nb:x:\nc:x:'\"d/e\"'":  "a:node:\"\"\nb:x:\nc:x:\"\\\"d/e\\\"\"\n",
	} {
		assert.Equal(t, want, printed(t, read(t, source), lf), "%q", source)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "/*\n * note\n */\na:int:1\n\n   b:\"c\"\n   // note\n      d:\ne\n"
	for _, source := range []string{
		clean, "\ufeff" + clean, strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
	} {
		root := read(t, source)
		assert.Equal(t, "a:int:1\r\n   b:c\r\n      d:\r\ne\r\n", printed(t, root, syntax.Options{}))
		assert.Equal(t, value.Position{Line: 8, Column: 7}, root.First().First().First().Position())
	}
}

func TestPositionsAfterLongStrings(t *testing.T) {
	root := read(t, "a:@\"\r\n\"\nb:'\n\r'\nc:node:'d\\ne'")
	assert.Equal(t, value.Position{Line: 6, Column: 1}, root.Last().Position())
	assert.Equal(t, root.Last().Position(), root.Last().Value().Node().Last().Position())
	assert.NotSame(t, root.First().Origin(), root.Last().Origin())
}

func staircase(levels int) string {
	var b strings.Builder
	for level := range levels {
		b.WriteString(strings.Repeat("   ", level) + "a\n")
	}
	return b.String()
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"a\n  b":                 "2:3: the line's indentation is 2 wide",
		"a\n      b":             "2:7: the line is indented by 6 spaces, but at most 3",
		"   a":                   "1:4: the line is indented, but no node",
		"a\n\tb":                 "2:1: the line is indented with a tab",
		"é:https://example.com":  `1:3: unknown type "https"; put a value that contains a colon in quotes`,
		"a:date:2031-07-04T08:0": "1:21: a second colon",
		"a:int:nope":             `1:7: "nope" is not a valid int`,
		"a:x:[1]":                "1:5: the iterator [1]",
		"a:\"b\" ":               "1:6: expected the end of the line",
		"\"a\"b":                 "1:4: expected a colon",
		"a\nb:'c\nd":             "2:3: the quote ' is never closed",
		"a:@\"b\"\"":             `1:3: the quote @" is never closed`,
		`a:"\u00e5"`:             `1:3: unknown escape \u`,
		"a\n/* b\nc":             "2:1: the comment is never closed",
		"/* a */ b\n/* c */":     "1:9: expected the end of the line after */",
		"a\r\nb:caf\xe9":         "2:6: the byte 0xE9 is not valid UTF-8",
		"\xff\xfea\x00":          "1:1: the source looks like UTF-16",
		"a\x00b\x00":             "1:1: the source looks like UTF-16",
		"a\nb:node:'c\\n d'":     "2:1: in line 2 of a node literal: the line's indentation",

		staircase(bytecode.MaxNesting + 1):                   "nesting limit of 1000",
		"a:node:'" + staircase(bytecode.MaxNesting) + "'":    "nesting limit of 1000",
		strings.Repeat("\n", bytecode.MaxSourceSize+1):       "size limit",
		"a:x:" + strings.Repeat("{", 1e5):                    "nesting limit",
		"a:int:" + strings.Repeat("9", 1e4) + "\n   b:int:1": "outside the range",
		"a:int:" + strings.Repeat("9", 1e5):                  "at most 64 KiB",
	} {
		_, err := syntax.Parse(value.Unmetered(), source)
		var faults bytecode.Diagnostics
		require.ErrorAs(t, err, &faults, value.Excerpt(source))
		assert.Equal(t, bytecode.Syntax, faults[0].Kind)
		require.ErrorContains(t, err, want)
		assert.Less(t, len(err.Error()), 200)
	}
}

func TestComments(t *testing.T) {
	root, err := syntax.ParseWithComments(value.Unmetered(), "//  one \na\n   /*\n    * two\n    *  three\n    */\n/**/")
	require.NoError(t, err)
	assert.Equal(t, "..:one\na\n   ..:@\"two\r\n three\"\n..:\n", printed(t, root, lf))
	assert.Equal(t, "\n// one\na\n\n   /*\n    * two\n    *  three\n    */\n\n// \n",
		printed(t, root, syntax.Options{LineEnd: "\n", Comments: true}))
}

func TestCommentTextNeverBecomesCode(t *testing.T) {
	for _, text := range []string{"a */\nb", "a\rb", "/\nb", "a\n*/ \nb"} {
		root := value.NewNode("", value.Nil)
		root.Add("..", value.String(text))
		assert.Zero(t, read(t, printed(t, root, syntax.Options{Comments: true})).Len(), "%q", text)
	}
}

func randomText(random *rand.Rand) string {
	pieces := []string{
		"a", " ", "\t", "\n", "\r", "\r\n", ":", `"`, "'", `\`, "@", "/", "*", "int", "\ufeff", "\u00a0", "\v", "🙂", "{", "}",
	}
	var b strings.Builder
	for range random.IntN(5) {
		b.WriteString(pieces[random.IntN(len(pieces))])
	}
	return b.String()
}

func randomValue(random *rand.Rand, depth int) value.Value {
	n := random.Uint64() >> random.IntN(64)
	switch kind := value.Kind(random.IntN(int(value.KindNode) + 6)); kind {
	case value.KindNil, value.KindAbsent, value.KindSymbol, value.KindRegex:
		return value.Nil
	case value.KindDouble:
		return value.Double(math.Float64frombits(random.Uint64()))
	case value.KindFloat:
		return value.Float(math.Float32frombits(random.Uint32()))
	case value.KindDecimal:
		v, _ := value.Multiply(value.NarrowDecimal(int64(n), uint8(random.IntN(29))), value.Int(-random.Int32()))
		return v
	case value.KindChar:
		return value.Char(1 + random.Int32N(200))
	case value.KindDate:
		v, _ := value.DateOfTicks(random.Int64N(value.MaxDateTicks), value.Zone(random.IntN(3)))
		return v
	case value.KindGUID:
		return value.GUID([16]byte{byte(n), 9: byte(n >> 8)})
	case value.KindNode:
		return value.Reference(randomTree(random, depth-1))
	case value.KindBytes, value.KindPath:
		v, _ := value.Convert(value.String(randomText(random)), kind)
		return v
	default:
		if v, err := value.Convert(value.Long(int64(n)), kind); err == nil && kind != value.KindString {
			return v
		}
		return value.String(randomText(random))
	}
}

func randomTree(random *rand.Rand, depth int) *value.Node {
	n := value.NewNode(randomText(random), value.Nil)
	for range random.IntN(2*max(depth, 0) + 1) {
		child := randomTree(random, depth-1)
		child.SetValue(randomValue(random, depth))
		n.Append(child)
	}
	return n
}

func TestPrintedTreesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		root := randomTree(random, 3)
		text := printed(t, root, syntax.Options{LineEnd: []string{"\n", "\r\n"}[i%2]})
		require.Equal(t, dump(root), dump(read(t, text)), "%q", text)
	}
}

func TestLongTextReadsBack(t *testing.T) {
	for _, text := range []string{
		strings.Repeat(`a"`, 100_000), strings.Repeat(`"b`, 100_000) + "\r\n", strings.Repeat("c", 1<<16-1) + "\r\n",
	} {
		root := value.NewNode("", value.Nil)
		root.Add("a", value.String(text))
		assert.Equal(t, dump(root), dump(read(t, printed(t, root, lf))))
	}
}

var errSpent = errors.New("spent")

type spent struct{}

func (spent) Refuel() error   { return errSpent }
func (spent) MakeRoom() error { return errSpent }

func limited(amount int64) *value.Meter {
	return &value.Meter{Fuel: amount, Room: amount, Budget: spent{}}
}

func TestEndlessPrintingStops(t *testing.T) {
	deep := value.NewNode("", value.Nil)
	for n, i := deep, 0; i < 1e6; i++ {
		n = n.Add("a", value.Nil)
	}
	shared := read(t, "a")
	for range 15 {
		inner := value.Reference(shared)
		shared = value.NewNode("", value.Nil)
		for range 10 {
			shared.Add("a", inner)
		}
	}
	for _, root := range []*value.Node{deep, shared} {
		_, err := syntax.Append(limited(1e6), nil, value.Match(root), lf)
		require.ErrorIs(t, err, errSpent)
	}

	cycle := read(t, "a")
	cycle.First().SetValue(value.Reference(cycle))
	_, err := syntax.Append(value.Unmetered(), nil, value.Match(cycle), lf)
	assert.ErrorContains(t, err, "contains itself")
}

func TestEveryChargeMayFail(t *testing.T) {
	const source = "/* a\n */\n\"b:\":x:@.c/*\n   d:node:'e:\"f\\\\n\"'\n   g:date:2024-01-01"
	want := printed(t, read(t, source), lf)
	for amount := int64(0); ; amount += 7 {
		m := limited(amount)
		root, err := syntax.Parse(m, source)
		var text []byte
		if err == nil {
			text, err = syntax.Append(m, nil, value.ChildrenOf(root), lf)
		}
		if !errors.Is(err, errSpent) {
			require.NoError(t, err)
			assert.Equal(t, want, string(text))
			assert.Positive(t, amount)
			return
		}
	}
}

const rule = `/* Prices an order. */
.total:decimal:0
for-each:x:@.arguments/*/lines/*
   if
      mt:x:@.dp/#/*/quantity
         .:int:10
      .lambda
         math.increment:x:@.total
            math.multiply:x:@.dp/#/*/price
               .:decimal:0.9
return
   note:"Total: due"
   total:x:@.total
`

func FuzzParse(f *testing.F) {
	for _, seed := range []string{rule, "a:node:@\"b:'\\n'\r\n\"", "\"\":char:' '\r:bytes:AA==", "/*/\n//"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		root, err := syntax.ParseWithComments(value.Unmetered(), source)
		if err != nil {
			require.ErrorAs(t, err, new(bytecode.Diagnostics))
		} else if !strings.Contains(source, "\x00") { // NULs could be printed where they look like UTF-16
			require.Equal(t, dump(root), dump(read(t, printed(t, root, lf))))
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, copies := range []int{1, 100} {
		source, m := strings.Repeat(rule, copies), value.Unmetered()
		b.Run(fmt.Sprint(strings.Count(source, "\n"), " lines"), func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			for b.Loop() {
				_, _ = syntax.Parse(m, source)
			}
		})
	}
}
