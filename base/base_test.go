package base_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

// evalJSON runs a script, and returns its result as JSON.
func evalJSON(t *testing.T, b *base.Base, name, source string, input any) string {
	t.Helper()
	result, err := b.Eval(t.Context(), name, source, input)
	require.NoError(t, err)
	text, err := result.JSON()
	require.NoError(t, err)
	return string(text)
}

func requireLimit(t *testing.T, err error, resource base.Resource) {
	t.Helper()
	var limit *base.LimitError
	require.ErrorAs(t, err, &limit)
	require.Equal(t, resource, limit.Resource)
}

func granted(b *base.Base, language base.Language) (names []string) {
	for _, slot := range b.Slots(language) {
		if slot.Granted {
			names = append(names, slot.Name)
		}
	}
	return names
}

func TestANewBaseHasNoSlots(t *testing.T) {
	b := must(base.New())
	assert.Empty(t, granted(b, base.Hyperlambda))
	assert.Empty(t, granted(b, base.XLang))
	assert.Equal(t, base.DefaultLimits(), b.Limits())
}

func TestOptionsThatMeanNothingAreRefused(t *testing.T) {
	for want, option := range map[string]base.Option{
		`did you mean "math.add"?`: base.Allow("math.ad"),
		`did you mean "@pure"?`:    base.Allow("@pur"),
		`did you mean "math.*"?`:   base.Deny("maths.*"),
		`matches ""`:               base.Allow(""),
		"cannot honour the pin":    base.Allow("math.add:1"),
		"the name of one slot":     base.Allow("io.*:/a"),
		"only an allowed slot":     base.Deny("io.file.load:/a"),
		"cannot be negative":       base.Fuel(-1),
		"cannot grant @read":       base.AllowRead(filepath.Join(t.TempDir(), "missing")),
		"has a slot of that name":  base.Bind("if", 1),
		"a name starts with":       base.Extern("two words"),
		"the function is nil":      base.Bind("f", (func())(nil)),
		"more than a result":       base.Bind("f", func() (int, int) { return 1, 2 }),
		"no script can pass":       base.Bind("f", func(chan int) {}),
		"return an error last":     base.Bind("f", func(func() int) {}),
		"cannot be given a chan":   base.Bind("v", make(chan int)),
	} {
		_, err := base.New(option)
		assert.ErrorContains(t, err, want)
	}
}

func TestAChildOnlyNarrows(t *testing.T) {
	parent := must(base.New(base.Allow("math.add", "return", "if"), base.Deny("if"), base.Bind("a", 1), base.Bind("b", 2)))
	child := func(b *base.Base, options ...base.Option) *base.Base { return must(b.Child(options...)) }
	for want, b := range map[string]*base.Base{
		"a b math.add return":   child(parent),
		"a math.add":            child(parent, base.Deny("b", "return")),
		"a return":              child(parent, base.Allow("a", "return", "if", "while")),
		"a b c math.add return": child(parent, base.Bind("c", 3)),
		"c":                     child(child(parent, base.Allow()), base.Allow("@pure", "@host"), base.Bind("c", 3)),
		"":                      child(child(parent, base.Deny("@host", "math.*", "return")), base.Allow("a", "return")),
	} {
		assert.Equal(t, want, strings.Join(granted(b, base.Hyperlambda), " "))
	}
	assert.Equal(t, parent.Limits(), child(parent, base.Trusted()).Limits())
	assert.Equal(t, "3", evalJSON(t, child(parent, base.Bind("a", 3)), "a.x", "a", nil))
	assert.Equal(t, "1", evalJSON(t, parent, "a.x", "a", nil))
}

func TestAChildReachesNoFurther(t *testing.T) {
	folder := t.TempDir()
	inner := filepath.Join(folder, "inner")
	require.NoError(t, os.Mkdir(inner, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(inner, "a"), []byte("inner"), 0o600))
	parent := must(base.New(base.AllowRead(folder), base.AllowNet("a.example"), base.Config("k", "parent")))

	child := must(parent.Child(base.AllowRead(inner), base.AllowNet("a.example:443"), base.Config("k", "child")))
	assert.Equal(t, `"inner"`, evalJSON(t, child, "a.x", `(io.file.load "/a")`, nil))
	assert.Equal(t, `"child"`, evalJSON(t, child, "a.x", `(config.get "k")`, nil))
	assert.Equal(t, `"parent"`, evalJSON(t, parent, "a.x", `(config.get "k")`, nil))
	for _, option := range []base.Option{
		base.AllowRead(folder), base.AllowWrite(inner), base.AllowNet("b.example"), base.AllowNet("a.example"),
	} {
		_, err := child.Child(option)
		assert.ErrorContains(t, err, "parent base")
	}
}

func TestNeedsIsEnoughAndNoMore(t *testing.T) {
	for name, source := range map[string]string{
		"a.hl": "switch:x:@.arguments/*/k\n   case:a\n      return:1\nreturn:2", "rule.hl": rules["rule.hl"],
		"rule.x": rules["rule.x"], "a.x": `(let ((f (fn (self s) (Str append s "!")))) (f "a"))`,
	} {
		needs := must(usual(t).Compile(name, source)).Needs()
		_, err := must(base.New(base.Allow(needs...))).Compile(name, source)
		require.NoError(t, err, needs)
		for _, need := range needs {
			_, err := must(base.New(base.Allow(needs...), base.Deny(need))).Compile(name, source)
			assert.ErrorAs(t, err, new(*base.CapabilityError), need)
		}
	}
}

func TestStaticRefusesWhatIsDynamic(t *testing.T) {
	for name, source := range map[string]string{
		"a.hl": ".code\nhyper2lambda:x:@.arguments/*/code\neval:x:-", "a.x": "(eval arguments)",
	} {
		program := must(usual(t).Compile(name, source))
		assert.True(t, program.Dynamic())
		_, err := reload(usual(t, base.Static()), program)
		require.ErrorAs(t, err, new(*base.CapabilityError))
	}
	for name, source := range rules {
		assert.False(t, must(usual(t, base.Static()).Compile(name, source)).Dynamic())
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	xlb := must(must(usual(t).Compile("rule.x", rules["rule.x"])).Bytes())
	_, err := usual(t).Load(xlb[:len(xlb)/2])
	assert.ErrorAs(t, err, new(*base.BytecodeError))
}

func TestARuleDoesNotAllocate(t *testing.T) {
	for name, source := range rules {
		rule := must(usual(t).Compile(name, source))
		for _, input := range []any{bookings["struct"], bookings["map"], must(rule.Prepare(bookings["json"]))} {
			// Under the race detector the pool of threads drops some, so the least of several counts.
			least := 1.0
			for range 20 {
				least = min(least, testing.AllocsPerRun(1, func() {
					if result, err := rule.Run(context.Background(), input); err != nil || !result.Bool() {
						t.Error(result, err)
					}
				}))
			}
			assert.Zero(t, least, "%s on %T", name, input)
		}
	}
}

func TestManyGoroutinesShareAProgram(t *testing.T) {
	order := Order{Items: []Item{{"kettle", 1}, {"mug", 2}}}
	b := usual(t, base.Bind("twice", func(n int) int { return 2 * n }), base.Bind("extra", []int{4}))
	for name, source := range map[string]string{
		"changes.hl": `
extra
math.increment:x:@.arguments/*/items/*/*/quantity
math.increment:x:@extra/*
hyper2lambda:"twice:x:@.arguments/*/items/1/*/quantity\nreturn:x:-"
eval:x:-`,
		"reads.hl": "twice:x:@.arguments/*/items/1/*/quantity\nmath.add:x:-\n   .:int:2\nreturn:x:-",
		"a.x": `
(def counts #(0))
(Vector set! 0 (+ 1 (counts 0)) counts)
(eval (list 'twice (+ (counts 0) (Assoc get 'quantity ((Assoc get 'items arguments) 1)))))`,
	} {
		program := must(b.Compile(name, source))
		inputs := []any{
			order, &order, must(program.Prepare(order)), map[string]any{"items": order.Items},
			base.JSON(`{"items": [{"quantity": 1}, {"quantity": 2}]}`),
		}
		var all sync.WaitGroup
		for i := range 15 {
			all.Go(func() {
				var first base.Usage
				for pass := range 20 {
					result, err := program.Run(t.Context(), inputs[i%len(inputs)])
					if err != nil {
						t.Error(name, err)
						return
					}
					got, _ := base.As[int](result)
					if assert.Equal(t, 6, got, name); pass == 0 {
						first = result.Usage()
					}
					assert.Equal(t, first.Fuel, result.Usage().Fuel, name)
				}
			})
		}
		all.Wait()
	}
}

func TestDeclaredInput(t *testing.T) {
	const source = ".arguments\n   price:decimal\nmath.multiply:x:@.arguments/*/price\n   .:int:3\nreturn:x:-"
	type priced struct {
		Price any `json:"price"`
	}
	for _, b := range []*base.Base{usual(t), usual(t, base.NoOptimize())} {
		for _, input := range []any{priced{0.1}, priced{"0.1"}, map[string]float32{"price": 0.1}, base.JSON(`{"price":0.1}`)} {
			assert.Equal(t, "0.3", evalJSON(t, b, "a.hl", source, input))
		}
		for _, input := range []any{priced{"dear"}, priced{[]int{1}}, base.JSON(`{"price":"dear"}`)} {
			_, err := b.Eval(t.Context(), "a.hl", source, input)
			require.ErrorAs(t, err, new(*base.InputError))
			require.ErrorContains(t, err, `field "price"`)
		}
		assert.Equal(t, "7", evalJSON(t, b, "a.hl", ".arguments\n   n:int:7\nreturn:x:@.arguments/*/n", nil))
	}
}

func TestInputIsPreparedForOneProgram(t *testing.T) {
	first, second := must(usual(t).Compile("a.x", "arguments")), must(usual(t).Compile("b.x", "1"))
	_, err := second.Run(t.Context(), must(first.Prepare(1)))
	assert.ErrorAs(t, err, new(*base.InputError))
}

func TestEndlessResultsStop(t *testing.T) {
	b := usual(t, base.Memory(1<<20))
	for _, script := range [][2]string{
		{"shared.x", "(let loop ((x 1) (n 60)) (if (= n 0) x (loop (list x x) (- n 1))))"},
		{"cyclic.x", "(def v (Vector make 1 0)) (Vector set! 0 v v) v"},
		{"cyclic.hl", ".a\n   b\nreference:x:@.a\nset-value:x:@.a/*\n   get-value:x:@reference\nreturn:x:@.a/*"},
	} {
		result, err := b.Eval(t.Context(), script[0], script[1], nil)
		if err != nil {
			require.ErrorContains(t, err, "itself", script[0])
			continue
		}
		_, valueErr := result.Value()
		_, jsonErr := result.JSON()
		_, textErr := result.Text()
		for _, err := range []error{valueErr, jsonErr, textErr} {
			assert.NotEmpty(t, base.Diagnostics(err), script[0])
		}
	}
}

func TestTheContextEndsARun(t *testing.T) {
	spin := must(usual(t, base.Trusted()).Compile("spin.x", "(let loop () (loop))"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	for range 2 {
		_, err := spin.Run(ctx, nil)
		requireLimit(t, err, base.ResourceContext)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	}
}

func TestATreeThatContainsItselfIsRefused(t *testing.T) {
	nodes := []base.Node{{Name: ".a"}}
	nodes[0].Children = nodes
	_, err := usual(t).CompileTree("a", nodes...)
	require.ErrorAs(t, err, new(*base.SyntaxError))

	forms := []any{nil}
	forms[0] = forms
	_, err = usual(t).CompileForms("a", forms...)
	assert.ErrorAs(t, err, new(*base.SyntaxError))
}

func TestAReportIsShortAndSafeToPrint(t *testing.T) {
	_, err := usual(t).Compile("a.x", "\uFEFF1\r\n(list \"\x1b[2J\" "+strings.Repeat("1 ", 1000)+"\"\x1b\" unknown-name)\r\n")
	lines := strings.Split(base.Diagnostics(err)[0].Report(), "\n")
	assert.NotContains(t, lines[1], "\x1b")
	assert.Less(t, len(lines[1]), 150)
	assert.Equal(t, "unknown-name)", string([]rune(lines[1])[len(lines[2])-1:]))
}
