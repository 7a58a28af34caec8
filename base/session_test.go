package base_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

func echo(t *testing.T, s *base.Session, source string) string {
	t.Helper()
	result, err := s.Eval(t.Context(), source)
	require.NoError(t, err)
	return must(result.Text())
}

func TestASessionOutlastsItsFailures(t *testing.T) {
	s := usual(t, base.Fuel(100_000)).Session(base.XLang)
	echo(t, s, "(def n 1)")
	for source, kind := range map[string]base.Kind{
		"(set! n 2) (":                     base.KindSyntax,
		`(do (set! n 2) (config.get "a"))`: base.KindCapability,
		"(error 'oops)":                    base.KindScript,
		"(let loop () (loop))":             base.KindLimit,
	} {
		_, err := s.Eval(t.Context(), source)
		assert.Equal(t, kind, base.Diagnostics(err)[0].Kind)
		assert.Equal(t, "1", echo(t, s, "n"))
	}
	assert.Subset(t, s.Names(), []string{"n", "if", "List", "List.map"})
	assert.NotContains(t, s.Names(), "config.get")
}

func TestWhatASessionHoldsIsBounded(t *testing.T) {
	s := usual(t, base.Memory(1<<20)).Session(base.XLang)
	echo(t, s, "(def held ())")
	var err error
	for passes := 0; err == nil; passes++ {
		require.Less(t, passes, 20)
		_, err = s.Eval(t.Context(), `(set! held (pair (Str repeat 100000 "a") held))`)
	}
	requireLimit(t, err, base.ResourceMemory)

	echo(t, s, "(set! held ())")
	for range 30 {
		assert.Equal(t, "100000", echo(t, s, `(Str length (Str repeat 100000 "a"))`))
	}
}

func TestWhatASessionHoldsCountsDuringAnEvaluation(t *testing.T) {
	for _, held := range []string{"200000", "600000"} {
		s := usual(t, base.Memory(1<<20)).Session(base.XLang)
		echo(t, s, "(do (def held (Str repeat "+held+` "a")) 0)`)
		_, err := s.Eval(t.Context(), `(Str length (Str repeat 900000 "a"))`)
		requireLimit(t, err, base.ResourceMemory)
		assert.Equal(t, "100000", echo(t, s, `(Str length (Str repeat 100000 "a"))`))
	}
}

func TestABoundFunctionSharesItsSessionsBudget(t *testing.T) {
	for language, source := range map[base.Language]string{
		base.XLang:       "(def f (fn (self) (again))) (f)",
		base.Hyperlambda: "slots.create:f\n   again\nsignal:f",
	} {
		var s *base.Session
		again := func(ctx context.Context) { _, _ = s.Call(ctx, "f") }
		s = usual(t, base.Depth(100), base.Bind("again", again)).Session(language)
		_, err := s.Eval(t.Context(), source)
		requireLimit(t, err, base.ResourceDepth)
	}
}

func TestEvalEachKnowsWhereItIs(t *testing.T) {
	in := strings.NewReader("\uFEFF1 (error 'a)\r\n(Io read) (data)\n  )\n(+ 1\n   (error 'b)) (")
	var got []string
	s := usual(t, base.Allow("@stdin"), base.Stdin(in)).Session(base.XLang)
	for result, err := range s.EvalEach(t.Context(), "in", in) {
		if err == nil {
			got = append(got, must(result.Text()))
		} else {
			got = append(got, fmt.Sprint(base.Diagnostics(err)[0].Kind, " on line ", base.Diagnostics(err)[0].Line))
		}
	}
	want := []string{"1", "script on line 1", "('data)", "syntax on line 3", "script on line 5", "syntax on line 5"}
	assert.Equal(t, want, got)
}

func TestAChildSessionCannotReachItsParent(t *testing.T) {
	parent := usual(t).Session(base.XLang)
	echo(t, parent, "(def secret 1)")
	child := must(parent.Child(base.Deny("display")))
	require.NoError(t, parent.Set("peek", must(child.Eval(t.Context(), "(op () e (eval 'secret e))")).Raw()))
	require.NoError(t, parent.Set("show", must(child.Eval(t.Context(), "(fn (self) (eval '(display 1)))")).Raw()))

	_, err := child.Eval(t.Context(), "secret")
	require.ErrorContains(t, err, "Unbound SYMBOL")
	_, err = parent.Eval(t.Context(), "(peek)")
	require.ErrorContains(t, err, "another base")
	_, err = parent.Eval(t.Context(), "(show)")
	require.ErrorContains(t, err, "Unbound SYMBOL 'display'")
}

func TestHandlersAreChecked(t *testing.T) {
	s := usual(t).Session(base.XLang)
	for _, handlers := range []base.Handlers{
		{Write: "text"}, {Ops: map[string]any{">": fmt.Sprint}}, {Call: func(chan int) {}},
	} {
		_, err := s.DefineType("T", handlers)
		require.Error(t, err)
	}
	assert.Empty(t, s.Types())

	scale := must(s.DefineType("SCALE", base.Handlers{Call: func(factor, n int) int { return factor * n }}))
	require.NoError(t, s.Set("triple", must(scale.New(3))))
	assert.Equal(t, `(12 "SCALE")`, echo(t, s, "(list (triple 4) (Type name triple))"))
}

func TestAThrowKeepsItsDetails(t *testing.T) {
	_, err := usual(t).Eval(t.Context(), "a.hl", "throw:no\n   status:int:409\n   public:bool:true\n   field:sku", nil)
	var failure *base.ScriptError
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, []any{"no", 409, true, "sku"}, []any{failure.Message, failure.Status, failure.Public, failure.Field})
}
