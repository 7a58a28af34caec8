package hyper_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/xlc-vm/xlc/base"
)

const four = ".d\n   :int:1\n   :int:2\n   :int:3\n   :int:4\n"

// A loop uses its nodes again from the third pass on, which must not show.
func TestResetsAreAsFreshCopies(t *testing.T) {
	check(t, []script{
		{name: "references keep their pass", result: ":1234", source: four + `.text:
for-each:x:@.d/*
   .local
   set-value:x:@.local
      .:x:@.dp/#
   set-value:x:@.dp/#
      reference:x:@.local
strings.concat:x:@.d/*/#
return:x:-`},
		{name: "references to .dp", result: ":1234", source: four + `.held
   a
   b
   c
   d
.next
set-value:x:@.next
   reference:x:@.held/0
for-each:x:@.d/*
   set-value:x:@.next/#
      reference:x:@.dp
   set-value:x:@.next
      reference:x:@.next/#/+
strings.concat:x:@.held/*/#/#
return:x:-`},
		{name: "returned nodes stay returned", result: "a:int:1\na:int:2\na:int:3\na:int:4", source: four + `map:x:@.d/*
   unwrap:x:+/*
   return
      a:x:@.dp/#
return-nodes:x:-/*`},
		{name: "local changes are undone", result: ":a1 a1 a1 a1", source: four + `for-each:x:@.d/*
   .list
      a
         inner
   get-name:x:@.list/0
   get-count:x:@.list/*/*
   set-value:x:@.dp/#
      strings.concat
         .:x:@get-name
         .:x:@get-count
   add:x:@.dp
      .
         extra
   set-name:x:@.list/0
      .:b
   remove-nodes:x:@.list/0/*
   insert-before:x:@.list/0
      .
         c
strings.join:x:@.d/*
   .:" "
return:x:-`},
	})
}

// What a lone get-nodes has copied is moved and not copied again, which must not show.
func TestFetchedNodesAreAsCopies(t *testing.T) {
	const one = ".from\n   a\n.to\n"
	check(t, []script{
		{name: "the originals stay", result: ".from\n   a\n.to\n   a", source: one + `add:x:@.to
   get-nodes:x:@.from/*
return-nodes:x:../*/[.from|.to]`},
		{name: "added to themselves", result: "add:x:./*/add/*/*", source: one + `add:x:./*/add/*/*
   get-nodes:x:@.from/*
return-nodes:x:-`},
		{name: "put beside themselves", result: "insert-after:x:./*/insert-after/*/*", source: one + `insert-after:x:./*/insert-after/*/*
   get-nodes:x:@.from/*
return-nodes:x:-`},
		{name: "a written child is copied", result: "b\na", source: one + `reference:x:+/*/*
add:x:@.to
   get-nodes:x:@.from/*
      b
set-name:x:@reference/#
   .:changed
return-nodes:x:@.to/*`},
		{name: "a failure leaves them", result: "a", source: one + `try
   insert-before:x:..
      get-nodes:x:@.from/*
.catch
return-nodes:x:@try/*/*/*`},
	})
}

func TestMapAndFilter(t *testing.T) {
	check(t, []script{
		{name: "values", result: ".:int:1\n.:int:2", source: four + "map:x:@.d/*/[0,2]\n   return:x:@.dp/#\nreturn-nodes:x:-/*"},
		{name: "nothing returned", failure: "must return", source: four + "map:x:@.d/*\n   return"},
		{name: "filter", result: ":int:3\n:int:4",
			source: four + "filter:x:@.d/*\n   mt:x:@.dp/#\n      .:int:2\n   return:x:-\nreturn-nodes:x:-/*"},
	})
}

func TestSortIsStableAndThrifty(t *testing.T) {
	type row struct{ Key, At int }
	comparisons := 0
	count := base.Bind("count", func() { comparisons++ })
	inBothForms(t, []base.Option{count}, func(t *testing.T, b *base.Base) {
		program, err := b.Compile("sort.hl", `
sort:x:@.arguments/*/rows/*
   count
   if
      lt:x:@.lhs/#/*/Key
         .:x:@.rhs/#/*/Key
      .lambda
         set-value:x:@.result
            .:double:-0.25
   else
      set-value:x:@.result
         .:int:1
return-nodes:x:-/*`)
		require.NoError(t, err)
		random := rand.New(rand.NewPCG(1, 2))
		for size := range 70 {
			rows := make([]row, size)
			for i := range rows {
				rows[i] = row{random.IntN(size), i}
			}
			comparisons = 0
			result, err := program.Run(t.Context(), map[string]any{"rows": rows})
			require.NoError(t, err)
			got, err := base.As[[]row](result)
			require.NoError(t, err)
			slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.Key, b.Key) })
			require.Equal(t, rows, got)
			// The worst case of merging by halves.
			levels := math.Ceil(math.Log2(float64(max(size, 1))))
			require.LessOrEqual(t, float64(comparisons), float64(size)*levels-math.Exp2(levels)+1)
		}
	})
}

func TestEmptyInputKeepsItsShape(t *testing.T) {
	inBothForms(t, nil, func(t *testing.T, b *base.Base) {
		for _, source := range []string{
			"return-nodes:x:@.arguments/*",
			"yield\n   list:x:@.arguments/*/list/*\n   object:x:@.arguments/*/object/*",
			"slots.create:f\n   return-nodes:x:@.arguments/*\nadd:x:+\n   get-nodes:x:@.arguments/*\nsignal:f\nreturn-nodes:x:-/*",
			"add:x:+/*/.lambda\n   get-nodes:x:@.arguments" +
				sandbox("return-nodes", "return-nodes:x:../*/.arguments/*") + "return-nodes:x:-/*",
		} {
			const input = `{"list":[],"object":{}}`
			result, err := b.Eval(t.Context(), "test.hl", source, base.JSON(input))
			require.NoError(t, err)
			got, err := result.JSON()
			require.NoError(t, err)
			assert.JSONEq(t, input, string(got), source)
		}
	})
}

func TestDeclaredInput(t *testing.T) {
	inBothForms(t, nil, func(t *testing.T, b *base.Base) {
		run := func(source string, input any) (string, error) {
			return textOf(b.Eval(t.Context(), "test.hl", source+"\nreturn-nodes:x:@.arguments/*", input))
		}
		got, err := run(".first\n.arguments\n   price:decimal\n   any:*", base.JSON(`{"price":1.10,"other":"a"}`))
		require.NoError(t, err)
		assert.Equal(t, "price:decimal:1.10\nother:a", got)

		got, err = run(".arguments\n   name:Ada", nil)
		require.NoError(t, err)
		assert.Equal(t, "name:Ada", got)

		_, err = run(".arguments\n   name:Ada", base.JSON(`{"name":"Bo"}`))
		assert.ErrorContains(t, err, "not a type")
	})
}

func TestAFailureInChangedCodeHasItsLine(t *testing.T) {
	_, err := newBase(t).Eval(t.Context(), "test.hl", ".code\n   get-value:a\n   throw:here\neval:x:@.code", nil)
	assert.ErrorContains(t, err, "test.hl:3:4: here")
}

// A program that the compiler does not call dynamic must never need code to be built.
func TestStaticProgramsBuildNothing(t *testing.T) {
	files, err := filepath.Glob("../../../testdata/cases/hyperlambda/*.txtar")
	require.NoError(t, err)
	b, static, all := newBase(t, base.NoOptimize(), base.Static()), 0, 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, section := range txtar.Parse(data).Files {
			if !strings.HasSuffix(section.Name, ".hl") {
				continue
			}
			all++
			if program, err := b.Compile(section.Name, string(section.Data)); err == nil {
				static++
				_, err = program.Run(t.Context(), nil)
				assert.NotContains(t, fmt.Sprint(err), "at run time", section.Name)
			}
		}
	}
	assert.Greater(t, static, all*3/4)
}
