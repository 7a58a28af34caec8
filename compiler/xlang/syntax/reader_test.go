package syntax_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// outline shows a value with the kind of each atom.
func outline(v value.Value) string {
	switch {
	case v.IsNil():
		return "()"
	case v.Vector() != nil:
		return "#" + outline(value.List(v.Vector().Items, value.Nil))
	case v.IsSymbol():
		return v.Str()
	case v.Kind() == value.KindRegex:
		return "regex:" + v.Str()
	case v.Pair() == nil:
		return v.Kind().String() + ":" + value.Format(v)
	}
	var parts []string
	for ; v.Pair() != nil; v = v.Pair().Rest {
		parts = append(parts, outline(v.Pair().First))
	}
	if !v.IsNil() {
		parts = append(parts, ".", outline(v))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestForms(t *testing.T) {
	for source, want := range map[string]string{
		"+7 -010 0x1F -0Xa 0xg":     "(long:7 long:-10 long:31 long:-10 long:0 xg)",
		"2.50 8pm - -x":             "(double:2.5 long:8 pm - -x)",
		`"a\tb\x41\q\xZ" ""`:        "(string:a\tbA\\q\\xZ string:)",
		`#\a #\( #\space #\λ`:       "(char:a char:( char:  char:λ)",
		"(a . b) (a . (b)) () a.b":  "((a . b) (a b) () a.b)",
		"'a `(b ,c ,@d)":            "((lit a) (quasi (b (unquote c) (unquote-splicing d))))",
		`#(1 (a)) #/a\/b/ #t`:       `(#(long:1 (a)) regex:a\/b #t)`,
		"a;b\nc ; d":                "(a c)",
		"\uFEFF\"a\r\nb\" #\\\r\nc": "(string:a\nb char:\n c)",
	} {
		all, err := syntax.ReadAll(source)
		require.NoError(t, err, source)
		assert.Equal(t, want, outline(all.Value), source)
	}
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"a\n é)":                     "2:3: this ) closes nothing",
		"(a . b c)":                  "1:4: a dot must be followed by one form",
		"(a . )":                     "1:4: a dot must be followed by one form",
		"(. a)":                      "1:2: a dot may stand only",
		"#(a . b)":                   "1:5: a dot may stand only",
		`#\nope`:                     "1:1: read: unknown character name",
		"#\\\xff":                    "not valid UTF-8",
		"9223372036854775808":        "does not fit in 64 bits",
		strings.Repeat("(", 1<<20):   "nesting limit",
		strings.Repeat("'", 1<<20):   "nesting limit",
		strings.Repeat(" ", 1<<24+1): "larger than the limit",
	} {
		_, err := syntax.ReadAll(source)
		require.ErrorContains(t, err, want)
		assert.False(t, syntax.Unfinished(err), want)
	}
}

func TestEveryPrefixOfAFormIsUnfinished(t *testing.T) {
	const form = `(a "b\"" #/c\// 'd #(e) #\) . ,@f)`
	for end := 1; end < len(form); end++ {
		_, err := syntax.ReadAll(form[:end])
		assert.True(t, syntax.Unfinished(err), "%s: %v", form[:end], err)
	}
}

func TestPlaces(t *testing.T) {
	r := syntax.NewReader("\uFEFFx (é\r\n  b . (#(c)))")
	_, err := r.Next()
	require.NoError(t, err)
	assert.Equal(t, 4, r.Offset())
	form, err := r.Next()
	require.NoError(t, err)
	places := []value.Position{form.Place.Position}
	for p := form.Place.First; p != nil; p = p.Next {
		places = append(places, p.Position)
	}
	assert.Equal(t, []value.Position{{Line: 1, Column: 3}, {Line: 1, Column: 4}, {Line: 2, Column: 3}, {Line: 2, Column: 8}}, places)
	assert.True(t, form.Place.HoldsVector)
	assert.False(t, form.Place.First.HoldsVector)
	_, err = r.Next()
	assert.ErrorIs(t, err, io.EOF)
}

func FuzzRead(f *testing.F) {
	f.Add("(def f (fn (_ x . y) `(,x ,@y #(1 -2.5) #\\a \"s\\x41\" #/a\\//))) ; c\n")
	f.Fuzz(func(t *testing.T, source string) {
		all, err := syntax.ReadAll(source)
		if err != nil {
			var faults bytecode.Diagnostics
			require.ErrorAs(t, err, &faults)
			require.Positive(t, faults[0].Line)
		} else if !strings.Contains(source, "\r") && !strings.HasPrefix(source, "\uFEFF") {
			saved, err := syntax.ReadAll("\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n"))
			require.NoError(t, err)
			require.Equal(t, outline(all.Value), outline(saved.Value))
		}
	})
}
