package hltest

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

// idioms are what real programs do most. Each repeats its work for every item of the input.
var idioms = map[string]string{
	"a counting loop": `
.i:int:0
get-count:x:@.arguments/*/items/*
while
   lt:x:@.i
      .:x:@get-count
   .lambda
      math.increment:x:@.i
return:x:@.i`,
	"fields of items": `
.sum:long:0
for-each:x:@.arguments/*/items/*
   math.multiply:x:@.dp/#/*/n
      .:int:2
   math.increment:x:@.sum
      get-value:x:@math.multiply
return:x:@.sum`,
	"a result list": `
.out
for-each:x:@.arguments/*/items/*
   unwrap:x:+/*/*/*
   add:x:@.out
      .
         .
            m:x:@.dp/#/*/n
get-count:x:@.out/*
return:x:-`,
	"a call with arguments": `
slots.create:double
   math.multiply:x:@.arguments/*/n
      .:int:2
   return:x:-
.sum:long:0
for-each:x:@.arguments/*/items/*
   unwrap:x:+/*
   signal:double
      n:x:@.dp/#/*/n
   math.increment:x:@.sum
      get-value:x:@signal
return:x:@.sum`,
	"string building": `
.text
for-each:x:@.arguments/*/items/*
   set-value:x:@.text
      strings.builder
         strings.builder.append:x:@.dp/#/*/n
return:x:@.text`,
	"recursion": `
slots.create:down
   if:x:@.arguments/*/n
      math.subtract:x:@.arguments/*/n
         .:int:1
      execute:down
         n:x:@math.subtract
   return:done
for-each:x:@.arguments/*/items/*
   signal:down
      n:int:3
return:finished`,
}

// wholeIdioms are resolved too, but only as whole programs.
var wholeIdioms = map[string]string{
	"a reference as an argument": `
slots.create:bump
   math.increment:x:@.arguments/*/counter/#
      get-value:x:@.arguments/*/by
.counter:long:0
for-each:x:@.arguments/*/items/*
   reference:x:@.counter
   execute:bump
      counter:x:@reference
      by:x:@.dp/#/*/n
return:x:@.counter`,
	"a reference in a variable": `
.best
for-each:x:@.arguments/*/items/*
   if
      or
         null:x:@.best
         mt:x:@.dp/#/*/n
            get-value:x:@.best/#/*/n
      .lambda
         set-value:x:@.best
            get-value:x:@.dp
return:x:@.best/#/*/n`,
	"a context": `
slots.create:scaled
   get-context:factor
   math.multiply:x:-
      get-value:x:@.arguments/*/n
   return:x:-
.sum:long:0
context:factor
   value:int:3
   .lambda
      for-each:x:@.arguments/*/items/*
         math.increment:x:@.sum
            execute:scaled
               n:x:@.dp/#/*/n
return:x:@.sum`,
	"a computed name": `
slots.create:1
   return:int:10
slots.create:2
   return:int:20
.sum:int:0
for-each:x:@.arguments/*/items/*
   math.increment:x:@.sum
      signal:x:@.dp/#/*/n
return:x:@.sum`,
	"a record under a computed name": `
.out
for-each:x:@.arguments/*/items/*
   set-name:x:+/+/*/*
      get-value:x:@.dp/#/*/n
   unwrap:x:+/*/*/*
   add:x:@.out
      .
         key
            m:x:@.dp/#/*/n
return:x:@.out/*/\2/*/m`,
}

func items(count int) base.JSON {
	return base.JSON(`{"items":[` + strings.Repeat(`{"n":1},`, count-1) + `{"n":2}]}`)
}

func measure(t *testing.T, source string, options ...base.Option) (result string, fuel int64, notes []base.Diagnostic) {
	t.Helper()
	b, err := base.New(append(options, base.Allow("@pure"))...)
	require.NoError(t, err)
	program, err := b.Compile("idiom.hl", source)
	require.NoError(t, err)
	prepared, err := program.Prepare(items(5000))
	require.NoError(t, err)
	outcome, err := program.Run(t.Context(), prepared)
	require.NoError(t, err)
	result, err = outcome.Text()
	require.NoError(t, err)
	return result, outcome.Usage().Fuel, program.Notes()
}

func TestIdiomsAreResolved(t *testing.T) {
	all := maps.Clone(idioms)
	maps.Copy(all, wholeIdioms)
	for name, source := range all {
		t.Run(name, func(t *testing.T) {
			want, generalFuel, _ := measure(t, source, base.NoOptimize())
			got, fuel, notes := measure(t, source)
			assert.Empty(t, notes)
			assert.Equal(t, want, got)
			assert.Less(t, fuel, generalFuel/3)
		})
	}
}

func TestAnUnpredictableStatementSlowsOnlyItself(t *testing.T) {
	const unpredictable = ".code\nadd:x:@.code\n   hyper2lambda:\"get-value:1\"\neval:x:@.code"
	for name, source := range idioms {
		t.Run(name, func(t *testing.T) {
			want, generalFuel, _ := measure(t, unpredictable+source, base.NoOptimize())
			got, fuel, notes := measure(t, unpredictable+source)
			assert.NotEmpty(t, notes)
			assert.Equal(t, want, got)
			assert.Less(t, fuel, generalFuel*2/3)
			_, again, _ := measure(t, unpredictable+source)
			assert.Equal(t, fuel, again)
		})
	}
}

func TestAFailureInAHotLoopHasItsPlace(t *testing.T) {
	b, err := base.New(base.Allow("@pure"))
	require.NoError(t, err)
	_, err = b.Eval(t.Context(), "hot.hl", `eval
for-each:x:@.arguments/*/items/*
   math.divide:int:1
      math.subtract:x:@.dp/#/*/n
         .:int:2
`, items(100))
	var failure *base.ScriptError
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, "hot.hl:3:4", failure.Position.String())
	assert.Contains(t, failure.Report(), "math.divide:int:1")
}

func TestAHotSlotCanBeRedefined(t *testing.T) {
	got, _, _ := measure(t, `
slots.create:inner
   return:int:1
slots.create:outer
   signal:inner
   return:x:-
.sum:int:0
for-each:x:@.arguments/*/items/*
   if
      eq:x:@.sum
         .:int:100
      .lambda
         slots.create:inner
            return:int:2
   math.increment:x:@.sum
      signal:outer
return:x:@.sum`)
	assert.Equal(t, fmt.Sprintf(":int:%d\n", 100+2*4900), got)
}

func TestChildrenAreFoundByTheirWholeName(t *testing.T) {
	names := []string{
		"a", "b", "ab", "abc", "axc", "abcd", "abcdefgh", "abcdXefgh", "abcdYefgh", "abcd-one-efgh", "abcd-two-efgh",
		"abcdefg", "abcdefgh-one-ijklmnop", "abcdefgh-two-ijklmnop", strings.Repeat("a", 70) + "b", strings.Repeat("a", 70) + "c",
	}
	// A node with few children is scanned, and one with many is indexed.
	for _, names := range [][]string{names[:8], names[5:], names} {
		var source, want strings.Builder
		source.WriteString(".d\n")
		for i, name := range names {
			fmt.Fprintf(&source, "   %s:int:%d\n", name, i)
		}
		source.WriteString(".out\nfor-each:x:@.d/*/[0,1]\n   .name\n")
		for i, name := range names {
			fmt.Fprintf(&source, "   set-value:x:@.name\n      strings.concat\n         .:%s\n", name)
			fmt.Fprintf(&source, "   unwrap:x:+/*/*\n   add:x:@.out\n      .\n         written:x:@.d/*/%s\n         computed:x:@.d/*/{@.name}\n", name)
			fmt.Fprintf(&want, "written:int:%d\ncomputed:int:%d\n", i, i)
		}
		got, _, notes := measure(t, source.String()+"return-nodes:x:@.out/*")
		assert.Empty(t, notes)
		assert.Equal(t, want.String(), got)
	}
}

func TestAPinOnSignalHoldsInBothForms(t *testing.T) {
	const defined = "slots.create:a\n   return:int:1\nslots.create:b\n   return:int:2\n"
	for _, form := range [][]base.Option{nil, {base.NoOptimize()}} {
		b, err := base.New(append(form, base.Allow("signal:a", "execute", "slots.create", "return"))...)
		require.NoError(t, err)
		_, err = b.Eval(t.Context(), "pinned.hl", defined+"signal:a", nil)
		require.NoError(t, err)
		for _, call := range []string{"signal:b", "execute:b", "signal:x:@.arguments/*/name"} {
			_, err = b.Eval(t.Context(), "pinned.hl", defined+call, map[string]any{"name": "b"})
			require.ErrorContains(t, err, `"signal:b"`, call)
			if form == nil {
				var refusal *base.CapabilityError
				require.ErrorAs(t, err, &refusal, call)
				assert.Contains(t, refusal.Mend, `base.Allow("signal:b")`)
			}
		}
	}
}

// A loop finds the way to its list only once, unless its body may change that way.
func TestALoopSeesChangesToTheWayToItsList(t *testing.T) {
	const data = `
.d
   a
      .:int:1
      .:int:2
   b
      .:int:30
   c
      .:int:400
   c
      .:int:5000
.sum:int:0
slots.create:rename
   set-name:x:@.arguments/*/node_reference/#/*/b
      .:a
`
	const changed = "failed: a list of nodes was changed while it was being walked"
	for name, c := range map[string]struct{ path, change, want string }{
		"no change":            {"a", ".nothing", ":int:3\n3"},
		"no match":             {"z", ".nothing", ":int:0\n0"},
		"namesakes":            {"c", ".nothing", ":int:5400\n5400"},
		"a new namesake":       {"a", "set-name:x:@.d/*/b\n      .:a", ":int:33\n33"},
		"one made by a callee": {"a", "execute:rename\n      node_reference:x:@.d", ":int:33\n33"},
		"a change on the way":  {"a", "remove-nodes:x:@.d/*/b", changed},
		"a change to the list": {"a", "remove-nodes:x:@.dp/#", changed},
	} {
		source := data + "for-each:x:@.d/*/" + c.path + "/*\n   math.increment:x:@.sum\n      get-value:x:@.dp/#\n   " +
			c.change + "\nreturn:x:@.sum"
		b, err := base.New(base.Allow("@pure"))
		require.NoError(t, err)
		program, err := b.Compile("loop.hl", source)
		require.NoError(t, err, name)
		assert.Empty(t, program.Notes(), name)
		got, _ := outcome(t, b, source)
		assert.Equal(t, c.want, got, name)
	}
}

func TestAnArgumentThatNothingReadsIsStillCopied(t *testing.T) {
	const cyclic = ".list\n   a\n   a\nset-value:x:@.list/0\n   reference:x:@.list/0\nslots.create:f\n"
	for _, form := range [][]base.Option{nil, {base.NoOptimize()}} {
		b, err := base.New(append(form, base.Allow("@pure"), base.Bind("host", func(any) int { return 1 }))...)
		require.NoError(t, err)
		for _, call := range []string{
			"execute:f\n   rows:x:@.list/*", "execute:f\n   rows:x:@.list/*/a", "execute:f\n   outer\n      rows:x:@.list/*",
			"execute:host\n   rows:x:@.list/*",
		} {
			_, err = b.Eval(t.Context(), "cyclic.hl", cyclic+call, nil)
			assert.ErrorContains(t, err, "reference that contains itself", call)
		}
	}
}
