package hyper_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

func forever(body string) string { return "\nwhile:bool:true\n" + indent(1, body) }

// repeating runs the body that many times.
func repeating(times int, body string) string {
	const loop = "\n.i:int:0\nwhile\n   lt:x:@.i\n      .:int:%d\n   .lambda\n      math.increment:x:@.i\n"
	return fmt.Sprintf(loop, times) + indent(2, body)
}

// chain makes .deep that many levels deep.
func chain(depth int) string {
	return ".deep\n.tip\nset-value:x:@.tip\n   reference:x:@.deep" +
		repeating(depth, "add:x:@.tip/#\n   .\n      a\nset-value:x:@.tip\n   reference:x:@.tip/#/0")
}

func TestEndlessWorkReachesALimit(t *testing.T) {
	const self = ".code\n   %s:x:%s\n%[1]s:x:@.code"
	swallow := func(body string) string {
		return "try\n" + indent(1, body) + ".catch\n.finally\n   throw:finally ran\n"
	}
	for name, source := range map[string]string{
		"empty loop":          "while:bool:true",
		"inside try":          swallow(swallow(forever(".a"))),
		"inside fork":         forever("fork\n   while:bool:true"),
		"inside join":         swallow("join\n   fork\n      while:bool:true"),
		"signal":              "slots.create:f\n   signal:f\nsignal:f",
		"eval":                fmt.Sprintf(self, "eval", "."),
		"invoke":              fmt.Sprintf(self, "invoke", ".."),
		"sort":                "slots.create:f\n   sort:x:../*\n      signal:f\n   .b\nsignal:f",
		"whitelist":           "slots.create:f\n" + indent(1, sandbox("signal:f", "signal:f")) + "signal:f",
		"doubling text":       ".s:ab" + forever("set-value:x:@.s\n   strings.concat\n      .:x:@.s\n      .:x:@.s"),
		"doubling nodes":      ".d\n   a" + forever("add:x:@.d\n   get-nodes:x:@.d"),
		"doubling references": ".d\n   a\n   b" + forever("get-nodes:x:@.d\nset-value:x:@.d/*\n   reference:x:@get-nodes/0"),
		"growing builder":     "strings.builder\n" + indent(1, forever("strings.builder.append:"+strings.Repeat("a", 500))),
		"growing slots":       ".i:int:0" + forever("math.increment:x:@.i\nunwrap:x:+\nslots.create:x:@.i"),
		"path blow-up":        chain(200) + "get-count:x:../**/**/**/**/**/**",
		"yield that feeds it": "yield\n   a:x:../*/yield/*",
		"apply that feeds it": ".t\n   a:{v}\napply:x:@.t\n   v\n      b:{v}",
		"walk that feeds it":  ".d\nfor-each:x:@.d/**\n   add:x:@.dp/#\n      .\n         a",
		"caught refusals":     forever("try\n" + indent(1, built("if", "guid.new")) + ".catch"),
		"distinct built names": ".i:int:0" +
			forever("math.increment:x:@.i\n.c\n   a\nset-name:x:@.c/0\n   .:x:@.i\ntry\n   eval:x:@.c\n.catch"),
	} {
		t.Run(name, func(t *testing.T) {
			limits := []base.Option{base.Fuel(1_000_000), base.Memory(2 << 20), base.Depth(1000)}
			inBothForms(t, limits, func(t *testing.T, b *base.Base) {
				_, err := b.Eval(t.Context(), "test.hl", source, nil)
				var limit *base.LimitError
				require.ErrorAs(t, err, &limit)
				assert.NotEqual(t, base.ResourceTime, limit.Resource)
			})
		})
	}
}

func TestWaitingEnds(t *testing.T) {
	_, err := newBase(t, base.Timeout(10*time.Millisecond)).Eval(t.Context(), "test.hl", "try\n   sleep:-1\n.catch", nil)
	var limit *base.LimitError
	require.ErrorAs(t, err, &limit)
	assert.Equal(t, base.ResourceTime, limit.Resource)
	check(t, []script{
		{name: "semaphore", failure: "held already", source: "semaphore:a\n   semaphore:a"},
		{name: "semaphore in join", failure: "held already", source: "semaphore:a\n   join\n      fork\n         semaphore:a"},
	})
}

func TestCyclesFail(t *testing.T) {
	const cycle = ".d\n   a\nset-value:x:@.d/0\n   reference:x:@.d\n"
	check(t, []script{
		{name: "expressions", failure: "back to itself", source: ".a:x:+\n.b:x:-\nget-value:x:@.a"},
		{name: "copied", failure: "contains itself", source: cycle + "get-nodes:x:@.d"},
		{name: "printed", failure: "itself", source: cycle + "lambda2hyper:x:@.d"},
		{name: "as JSON", failure: "itself", source: cycle + "lambda2json\n   a:x:@.d/0"},
		{name: "in a loop's body", failure: "contains itself", source: cycle + "unwrap:x:+/0\nwhile:bool:true\n   .r:x:@.d/0"},
		{name: "whitelists", failure: "nesting limit", source: nestedAtRunTime},
	})
}

// nestedAtRunTime wraps code in one whitelist after another, and runs it.
var nestedAtRunTime = ".code" + repeating(100, `
.next
`+indent(1, sandbox("whitelist", ""))+`add:x:@.next/0/*/.lambda
   get-nodes:x:@.code/*
remove-nodes:x:@.code/*
add:x:@.code
   get-nodes:x:@.next/*`) + "eval:x:@.code"

func TestDeepTreesNeedNoDeepStack(t *testing.T) {
	const depth = 10_000
	const count = "get-count:x:-/**/a\nreturn:x:-"
	want := fmt.Sprintf(":int:%d", depth)
	check(t, []script{
		{name: "copied", result: want, source: chain(depth) + "get-nodes:x:@.deep\n" + count},
		{name: "through a whitelist", result: want, source: chain(depth) + "add:x:+/*/.lambda\n   get-nodes:x:@.deep" +
			sandbox("return-nodes", "return-nodes:x:../*/.deep") + count},
		{name: "in a loop's body", result: want, source: chain(depth) +
			"add:x:+\n   get-nodes:x:@.deep\nfor-each:x:../*/[0,3]\n   .a\n" + count},
	})
}

func TestGarbageDoesNotCountAsMemory(t *testing.T) {
	check(t, []script{
		{name: "calls", result: ":int:5000", source: "slots.create:f\n   yield\n      a:1" +
			repeating(5000, "signal:f\n   b:2"+built("return", "return\n   a:1")) + "return:x:@.i"},
	}, base.Memory(256<<10))
}

func fuelOf(t *testing.T, b *base.Base, source string, input any) int64 {
	t.Helper()
	result, err := b.Eval(t.Context(), "test.hl", source, input)
	require.NoError(t, err)
	return result.Usage().Fuel
}

func TestListsTakeLinearFuel(t *testing.T) {
	for name, source := range map[string]string{
		"for-each":      ".sum:long:0\nfor-each:x:@.arguments/*/rows/*\n   math.increment:x:@.sum\n      .:x:@.dp/#",
		"add each":      ".out\nfor-each:x:@.arguments/*/rows/*\n   add:x:@.out\n      get-nodes:x:@.dp/#",
		"add to each":   "add:x:@.arguments/*/rows/*\n   .\n      a",
		"insert":        "insert-after:x:@.arguments/*/rows/*\n   .\n      a",
		"remove all":    "remove-nodes:x:@.arguments/*/rows/*",
		"remove singly": "while\n   exists:x:@.arguments/*/rows/0\n   .lambda\n      remove-nodes:x:@.arguments/*/rows/0",
		"map":           "map:x:@.arguments/*/rows/*\n   return:x:@.dp/#",
	} {
		t.Run(name, func(t *testing.T) {
			inBothForms(t, nil, func(t *testing.T, b *base.Base) {
				small := fuelOf(t, b, source, map[string]any{"rows": make([]int, 2000)})
				large := fuelOf(t, b, source, map[string]any{"rows": make([]int, 20_000)})
				assert.LessOrEqual(t, float64(large)/float64(small), 10.5)
			})
		})
	}
}

func TestRenamingTakesLinearFuel(t *testing.T) {
	b := newBase(t, base.NoOptimize())
	program := func(n int) string { return strings.Repeat("set-name:x:+\n   .:get-value\nthrow:1\n", n) }
	assert.LessOrEqual(t, float64(fuelOf(t, b, program(4000), nil))/float64(fuelOf(t, b, program(400), nil)), 10.5)
}

func TestCachesChangeNoFuel(t *testing.T) {
	source := built("math.add return", "math.add:int:1\n   .:int:2\nreturn:x:-") + "return:x:-"
	want := fuelOf(t, newBase(t), source, nil)
	program, err := newBase(t).Compile("test.hl", source)
	require.NoError(t, err)
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 3 {
				result, err := program.Run(t.Context(), nil)
				got, err := textOf(result, err)
				assert.Equal(t, ":int:3", got, err)
				assert.Equal(t, want, result.Usage().Fuel)
			}
		})
	}
	runs.Wait()
}

func TestARunLeavesNothingForTheNext(t *testing.T) {
	inBothForms(t, nil, func(t *testing.T, b *base.Base) {
		program, err := b.Compile("test.hl", `
.n:int:0
math.increment:x:@.n
slots.exists:f
slots.create:f
yield
   n:x:@.n
   seen:x:@slots.exists`)
		require.NoError(t, err)
		for range 3 {
			got, err := textOf(program.Run(t.Context(), nil))
			require.NoError(t, err)
			assert.Equal(t, "n:int:1\nseen:bool:false", got)
		}
	})
}
