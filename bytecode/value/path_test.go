package value_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

const sample = "k=string:b a ( b=int:1 ( c ) d=string:1 b=x:@k ) e ( 0 * ) holder z"

func drain(t *testing.T, holder *value.Node) (nodes []*value.Node, err error) {
	t.Helper()
	cursor, err := holder.Stream(value.Unmetered())
	for err == nil {
		var n *value.Node
		if n, err = cursor.Next(value.Unmetered()); n == nil {
			break
		}
		nodes = append(nodes, n)
	}
	return nodes, err
}

func TestIterators(t *testing.T) {
	for path, want := range map[string]string{
		"": "", "holder": "holder", "../*": "k a e holder z", "@a/**": "a b c d b", "@a/!b": "a d", "@a/!a": "",
		"@a/*/*": "c", "@a/**/.": "root a b", "../.": "", "@a/*/..": "root", "-": "e", "+/+": "k", "../0/-": "z",
		"@a/*/+": "d b b", "../+": "!root", "@a/1/--": "b a k root", "@root": "root", "@z": "", "@holder": "",
		"@a/**/c/^a": "a", "^holder": "", "../*/0": "b 0", "../-1": "", "../+01": "a", "../5": "",
		"../*/[1,2]": "a e", "../*/[4,9]": "z", "../*/[-1,2]": "", "../*/[0,0]": "", "../*/[z|k]": "k z",
		"../**/=1": "b d", "@a/**/=": "a c", "../**/=@k": "b", "@a/*/b": "b b", "@a/*/d": "d", "@a/*/d/.": "a",
		`@e/*/\0`: "0", `@e/*/\*`: "*", `"@e"/"*"`: "0 *", "@a/*/{@k}": "b b", "@a/*/{@none}": "",
		"@a/*/={@k}": "b", "@a/**/={@none}": "a c", "@a/*/{../*}": "!several", "@k/#": "",
		"@z/*": "", "../*/z/#/*": "x", "../**/={@a/1}/.": "!leads back",
	} {
		root := tree(t, sample)
		if strings.Contains(path, "#") {
			root.Last().SetValue(value.Reference(tree(t, "x")))
		}
		holder := root.Child("holder")
		holder.SetValue(lit(t, "x:"+path))
		selection, err := holder.Select(value.Unmetered())
		streamed, streamErr := drain(t, holder)
		if part, fails := strings.CutPrefix(want, "!"); fails {
			assert.ErrorContains(t, err, part, path)
			assert.ErrorContains(t, streamErr, part, path)
		} else if assert.NoError(t, err, path) && assert.NoError(t, streamErr, path) {
			assert.Equal(t, want, names(selection.Nodes()), path)
			assert.Equal(t, want, names(slices.Values(streamed)), path)
			assert.Equal(t, len(streamed), selection.Count(), path)
		}
	}
}

func TestResolve(t *testing.T) {
	for words, want := range map[string]string{
		"a=int:1 b=x:- c=x:-": "int:1", "a=x:@none": "null", "a b=x:../*": "!several", "a=x:+ b=x:-": "!leads back",
		"a=x:../*/{../0}": "!leads back",
	} {
		v, err := tree(t, words).Last().Resolve(value.Unmetered())
		assertOutcome(t, want, v, err, words)
	}
	_, err := tree(t, "").Select(value.Unmetered())
	assert.ErrorIs(t, err, value.ErrNotPath)
}

func TestCursorsSeeChanges(t *testing.T) {
	m := value.Unmetered()
	start := func(path string) (*value.Node, *value.Cursor) {
		root := tree(t, "a b")
		cursor, err := value.NewCursor(m, root, lit(t, "x:"+path).Path().Steps, nil)
		require.NoError(t, err)
		first, err := cursor.Next(m)
		require.NoError(t, err)
		require.Same(t, root.First(), first)
		return root, cursor
	}
	for _, path := range []string{"*", "*/a", "**/[a|b]"} {
		root, cursor := start(path)
		root.Add("c", value.Nil).Detach()
		_, err := cursor.Next(m)
		require.ErrorIs(t, err, value.ErrListChanged, path)
	}

	root, cursor := start("*/[0,1]")
	root.Clear()
	n, err := cursor.Next(m)
	require.NoError(t, err, "a satisfied slice asks for no more")
	assert.Nil(t, n)

	root, cursor = start("**/a")
	added := root.First().Add("a", value.Nil)
	n, err = cursor.Next(m)
	require.NoError(t, err)
	assert.Same(t, added, n)
}

func TestPathBlowUpIsCharged(t *testing.T) {
	root := tree(t, strings.Repeat("a ( ", 200))
	_, err := value.Select(limited(1e5), root, lit(t, "x:**/**/**/**/**/none").Path().Steps, nil)
	assert.ErrorIs(t, err, errSpent)
}

func TestBadPaths(t *testing.T) {
	for text, want := range map[string]string{
		"[1]": "neither", "[1,2": "neither", "{a": "never closed", `"a`: "never closed", `"a"b`: "expected /",
		`"\q"`: "unknown escape", strings.Repeat("/", 2000): "limit", strings.Repeat("{", 100_000): "nesting limit",
		strings.Repeat("{", 200) + strings.Repeat("}", 200): "nesting limit",
	} {
		_, err := value.ParsePath(text)
		assert.ErrorContains(t, err, want, value.Excerpt(text))
	}
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"", "@.a/*/b/", `"a/b"/"\"c"`, "*/={@.x/{../0}}/[1,2]/[a|b|]", `\1/!x/^y/"{a}b}"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := value.ParsePath(text)
		if err != nil {
			return
		}
		require.LessOrEqual(t, path.Size(), value.MostPathSize(text))
		again, err := value.ParsePath(path.String())
		require.NoError(t, err)
		require.Equal(t, path.Steps, again.Steps)
	})
}
