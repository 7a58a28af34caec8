package base_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode/value"
)

func TestBoundFunctionsInBothLanguages(t *testing.T) {
	for _, c := range []struct {
		f                        any
		hyperlambda, xlang, want string
	}{
		{func() string { return "a" }, "f", "(f)", `"a"`},
		{func(a, b int) int { return a - b }, "f:int:5\n   .:3", "(f 5 3.0)", "2"},
		{func(x float64) (bool, error) { return x > 1, nil }, "f:decimal:1.5", "(f 2)", "true"},
		{func(b bool) int64 { return map[bool]int64{true: 1}[b] }, "f:false", "(f ())", "0"},
		{func(a int64) int64 { return -a }, "f:int:5", "(f 5)", "-5"},
		{math.Sqrt, "f:6.25", "(f 6.25)", "2.5"},
		{math.Pow, "f:int:2\n   .:double:-1", "(f 2 -1.0)", "0.5"},
		{strings.HasPrefix, "f:ab\n   .:a", `(f "ab" "a")`, "true"},
		{strings.Repeat, "f\n   .:ab\n   math.add:int:1\n      .:int:1", `(f "ab" 2)`, `"abab"`},
		{fmt.Sprint, "f:a\n   .:int:1\n   .:bool:true", `(f "a" 1 #t)`, `"a1 true"`},
		{strings.Fields, "f:a b", `(f "a b")`, `["a","b"]`},
		{func(*int) {}, "f\n   .", "(f ())", "null"},
		{func(int) any { return 1 }, "f:1", "(f 1)", "1"},
		{
			func(_ context.Context, item Item) *Item { item.Quantity++; return &item },
			".item\n   sku:mug\n   quantity:1\nf\n   reference:x:@.item", `(f '((sku . "mug") (quantity . 1)))`,
			`{"sku":"mug","quantity":2}`,
		},
		{map[string]int{"a": 1}, "f", "f", `{"a":1}`},
	} {
		for _, options := range [][]base.Option{nil, {base.NoOptimize()}} {
			b := usual(t, append(options, base.Bind("f", c.f))...)
			source := c.hyperlambda + "\nreturn-value:x:@f"
			if strings.ContainsAny(c.want, "[{") {
				source = c.hyperlambda + "\nreturn-nodes:x:@f/*"
			}
			assert.Equal(t, c.want, evalJSON(t, b, "a.hl", source, nil))
			assert.Equal(t, c.want, evalJSON(t, b, "a.x", c.xlang, nil))

			built := must(usual(t, append(options, base.Extern("f"))...).Compile("a.hl", source))
			assert.Equal(t, c.want, string(must(must(must(reload(b, built)).Run(t.Context(), nil)).JSON())))
		}
	}
}

func TestArgumentsAreChecked(t *testing.T) {
	b := usual(t, base.Bind("f", func(a, b int) int { return a + b }), base.Bind("v", 1), base.Extern("later"),
		base.Bind("leak", func(base.Call, []base.Value) (base.Value, error) {
			return value.Reference(value.NewNode("", value.Nil)), nil
		}))
	for _, c := range [][3]string{
		{"a.x", "(f 1)", "f takes 2 arguments, not 1"},
		{"a.x", `(f 1 "2")`, "argument 2 of f: expected int"},
		{"a.x", "(f 1.5 2)", "argument 1 of f: expected int"},
		{"a.x", "(later)", "a Go host must bind it"},
		{"a.hl", "f:1\n   .:two", "argument 2 of f: expected int"},
		{"a.hl", "f:1\n   .", "argument 2 of f: expected int"},
		{"a.hl", "v:1", "takes no arguments"},
		{"a.hl", "leak", "not a scalar"},
	} {
		_, err := b.Eval(t.Context(), c[0], c[1], nil)
		require.ErrorAs(t, err, new(*base.ScriptError))
		assert.ErrorContains(t, err, c[2])
	}
}

func TestAScriptCatchesAnErrorButNotAPanic(t *testing.T) {
	b := usual(t, base.Bind("fails", func() error { return errors.New("no stock") }),
		base.Bind("panics", func() { panic("bug") }))
	assert.Equal(t, `"no stock"`, evalJSON(t, b, "a.x", "(guard (e (Str str e)) (fails))", nil))
	assert.Equal(t, `"no stock"`, evalJSON(t, b, "a.hl", "try\n   fails\n.catch\n   return:x:@.arguments/*/message", nil))
	for name, source := range map[string]string{"a.x": "(guard (e 1) (panics))", "a.hl": "try\n   panics\n.catch"} {
		_, err := b.Eval(t.Context(), name, source, nil)
		assert.ErrorAs(t, err, new(*base.PanicError))
	}
}

func TestABoundFunctionCannotSwallowALimit(t *testing.T) {
	b := usual(t, base.Fuel(1_000_000), base.Depth(200),
		base.Bind("quietly", func(f func() error) { _ = f() }),
		base.Bind("call", func(f func() (any, error)) (any, error) { return f() }),
		base.Bind("work", func(ctx context.Context) { _ = base.Spend(ctx, 2_000_000) }))
	for source, resource := range map[string]base.Resource{
		"(quietly (fn (self) (let loop () (loop)))) 1": base.ResourceFuel,
		"(guard (e 1) (work))":                         base.ResourceFuel,
		"(quietly (fn (self) (quietly self)))":         base.ResourceDepth,
	} {
		_, err := b.Eval(t.Context(), "a.x", source, nil)
		requireLimit(t, err, resource)
	}
	assert.Equal(t, "[1,2]", evalJSON(t, b, "a.x", "(guard (e e) (call (fn (self) (error '(1 2)))))", nil))
}

func TestSlowFunctionsMeetTheTimeLimit(t *testing.T) {
	calls := 0
	b := usual(t, base.Timeout(5*time.Millisecond),
		base.Bind("wait", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }),
		base.Bind("nap", func() bool { time.Sleep(time.Millisecond); calls++; return true }))
	for _, source := range []string{"(guard (e 1) (wait))", "(let loop () (nap) (loop))"} {
		_, err := b.Eval(t.Context(), "a.x", source, nil)
		requireLimit(t, err, base.ResourceTime)
	}
	assert.Less(t, calls, 500)

	_, err := must(base.New(base.Bind("own", func() error { return context.Canceled }))).Eval(t.Context(), "a.x", "(own)", nil)
	assert.ErrorAs(t, err, new(*base.ScriptError))
}

func TestNothingKeptFromACallReachesALaterRun(t *testing.T) {
	var kept context.Context
	var callback func() error
	b := usual(t, base.Bind("keep", func(ctx context.Context, f func() error) { kept, callback = ctx, f }),
		base.Bind("use", func() bool { return base.Spend(kept, base.Unlimited) == nil && callback() != nil }))
	evalJSON(t, b, "a.x", "(keep (fn (self) 1))", nil)
	assert.Equal(t, "true", evalJSON(t, b, "a.x", "(use)", nil))
}

func TestWhatAFunctionReturnsCountsAsMemory(t *testing.T) {
	for _, f := range []any{
		func() string { return strings.Repeat("a", 100_000) },
		func() []Item { return []Item{{SKU: strings.Repeat("a", 100_000)}} },
		func() map[string]int { return map[string]int{strings.Repeat("a", 100_000): 1} },
	} {
		_, err := usual(t, base.Memory(1<<20), base.Bind("f", f)).Eval(t.Context(), "a.x",
			"(let loop ((n 0) (held ())) (if (< n 20) (loop (+ n 1) (pair (f) held)) held))", nil)
		requireLimit(t, err, base.ResourceMemory)
	}
}
