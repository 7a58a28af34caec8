package eval_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

type example struct{ source, want string }

func checkExamples(t *testing.T, examples []example, denied ...string) {
	t.Helper()
	for _, e := range examples {
		eachWay(t, e.source, func(shown, how string) { assert.Equal(t, e.want, shown, how) }, denied...)
	}
}

const define = "(def define (op (name x) e (tail-eval (list 'def name x) e))) "

func TestRebindingIsSeen(t *testing.T) {
	checkExamples(t, []example{
		{"(def f (fn (_ a) (+ a 1))) (def + -) (f 5)", "4"},
		{"(def f (fn (_ a) (+ a 1))) (def r (f 5)) (set! + *) (list r (f 5))", "(6 5)"},
		{"(def make (fn (_ k) (fn (_ a) (+ a k)))) (def f (make 2)) (def + *) (f 5)", "10"},
		{"(def make (fn (_ k) (fn (_) (set! k (+ k 3))))) (def f (make 2)) (f) (def + *) (f) (f)", "45"},
		{"(def f (fn (_ c) (unless c 'ran))) (def unless (op (c x) e x)) (f #t)", "('lit 'ran)"},
		{"(def f (fn (_ y) (g (+ y 1)))) (def g (op (x) e (list x (eval x e)))) (f 1)", "(('+ 'y 1) 2)"},
		{"(def g (fn (_ x) x)) (def f (fn (_ y) (g y) y)) (f 1) (def g (op (v) e (eval (list 'set! v 9) e))) (f 1)", "9"},
		{"(def f (fn (_ n) (if (= n 0) 'old (f (- n 1))))) (def old f) (def f (fn (_ n) 'new)) (old 3)", "'new"},
		{"(def run (fn (_ m y) (m y) y)) (run (op (v) e (eval (list 'set! v 9) e)) 1)", "9"},
		{"(def f (fn (_ l) (def rest (rest l)) rest)) (list (f '(1 2)) (rest '(3)))", "((2) ())"},
		{"(def f (fn (_ c) (if c (def first 7)) first)) (list (f #t) (f #f))", "(7 #<prim>)"},
		{"(def f ((fn (_) (def h (fn (_ n) (if (< n 1) 'end (h (- n 1))))) h))) (def < =) (f 3)", "'end"},
		{"(def List 5) (List inc)", "6"},
		{"(def f (fn (_) #t)) (def #t 0) (f)", "0"},
		{define + "(define not 3) (+ not 1)", "4"},
		{define + "(def f (fn (_) (define list 3) (+ list 1))) (pair (f) (list 1))", "(4 1)"},
		{define + "(def x 1) (def f (fn (_) (def get (fn (_) x)) (define x 2) (get))) (list (f) x)", "(2 1)"},
		{define + "(define m (op (v) e (eval (list 'set! v 9) e))) (let ((y 1)) (m y) y)", "9"},
		{"(def make (fn (_) (eval '(op (x) e (eval x e))))) (let ((y 4) (m (make))) (m (* y y)))", "16"},
		{"(def b (Base make)) (b eval '(def f (fn (_) (+ 2 3)))) (b bind '+ *) (b eval '(f))", "6"},
		{"(def at (op (x) e (eval '(first y) e))) (list (let ((y '(1))) (at)) (let ((y 2) (first -)) (at)))", "(1 -2)"},
	})
}

func TestCalling(t *testing.T) {
	checkExamples(t, []example{
		{`(def f (fn (_ s split) (s split ":"))) (f "a:b" 0)`, `("a" "b")`},
		{`(def f (fn (_ s) (s split (Str append ":")))) (f "a:b")`, `("a" "b")`},
		{"(def f (fn (_ g) (g + 1 2))) (f (fn (_ h a b) (h a b)))", "3"},
		{"(def f (fn (_ c) (c 'length '(1 2)))) (f List)", "2"},
		{"(1 'a (+ 1 1))", "(1 'a 2)"},
		{"(def f (fn (_ g x) (g (display x)))) (f #t 1)", "('g ('display 'x))"},
		{"(first '(1) (display 'no))", "1"},
		{"(list (not) (null? 1 2))", "(#t #f)"},
		{"(let ((x 1)) (+ x (do (set! x 10) x) x))", "21"},
		{"(let ((x 5)) (apply (op (v) e (eval v e)) '(x)))", "5"},
		{"(let ((x 5) (run eval)) (run 'x))", "5"},
		{"((wrap (wrap (fn (_ x) x))) 'a)", "'a"},
		{"(def t (Type make \"T\" (list (pair 'call (op (i . forms) e forms))))) ((Type make-instance t 0) a (b))", "('a ('b))"},
		{"(eval (list (fn (_ x) (* x 2)) (list 'lit 4)))", "8"},
		{"(let go ((a 0) (b 0)) (if (= a 0) (go 1 (def a 2)) (list a b)))", "(1 2)"},
		{"(letrec ((a b) (b 1)) (list a b))", "(() 1)"},
		{"(list (case #\\a ((97) 'code)) (case 2.0 ((1) 'one) ((2) 'two)) (case () ((()) 'nil)))", "('code 'two 'nil)"},
		{"(guard (e (Str str e)) (let (x) x))", `"let: expected (let ((name value)…) form…)"`},
		{"(guard (e e) (List nope 1))", `"List: no such static member nope"`},
		{"(def b (Base make)) (b bind 'loop let) (b eval '(loop go ((i 3)) (match ((= i 0) 'end) (#t (go (- i 1))))))", "'end"},
	})
}

func TestFormsOfOneShapeKeepTheirOwnData(t *testing.T) {
	const twice = "(def quote lit) (def try (fn (_ wrap) (def xs (list 1)) (same? xs (eval (wrap xs) here)))) "
	const here = "(def here ((op () e e))) "
	for _, wrap := range []string{"(list 'lit x)", "(list 'quote x)", "`(do (lit ,x))", "`(do (quote ,x))"} {
		source := here + twice + "(def w (fn (_ x) " + wrap + ")) (list (try w) (try w) (try w))"
		checkExamples(t, []example{{source, "(#t #t #t)"}})
	}
}

func TestWholeProgramsAreRefusedBeforeTheyRun(t *testing.T) {
	for source, want := range map[string]string{
		"(display 1) (newline)":                         `1:13: the slot "newline" is not granted`,
		"(if #f (newline))":                             `"newline"`,
		"(match (#t 1 (newline)))":                      `"newline"`,
		"(first '(1) (newline))":                        `"newline"`,
		"(def f (fn (_) newline))":                      `"newline"`,
		"((fn (_ f) (f 1 (newline))) 0)":                `"newline"`,
		"(when #t 1)":                                   `"when"`,
		"(if (not 1) 2)":                                `"not"`,
		"(List map first ())":                           `"List.map"`,
		"(method-ref List map)":                         `"List.map"`,
		"(def b (Base make)) (display 1) (b bind 'x 1)": `"Base.bind"`,
		"(Assoc has? 'k arguments)":                     `"Assoc.has?"`,
		"(display 1) (+ 1 nowhere)":                     `1:18: unknown slot "nowhere"`,
		"(set! nowhere 1)":                              `unknown slot "nowhere"`,
		"(def f (fn (_ x) x)) (f nowhere)":              `unknown slot "nowhere"`,
		"(def m (op () e 0)) (m (newline)) (newline)":   `1:35: the slot "newline"`,
	} {
		for _, optimize := range []bool{true, false} {
			shown := newMachine(t, optimize, "newline", "when", "not", "List.map", "Assoc.has?", "Base.bind").program(source)
			assert.Regexp(t, "^refused: ", shown, source)
			assert.Contains(t, shown, want, source)
		}
	}
}

func TestEachFormNeedsItsOwnGrant(t *testing.T) {
	for name, source := range map[string]string{
		"lit": "(if '1 2)", "quasi": "`1", "do": "(do)", "begin": "(begin 1)", "%seq": "(%seq)", "if": "(if #t 1)",
		"when": "(when (or) 1)", "unless": "(unless ())", "and": "(if (and 1) 1)", "or": "(or 1)", "match": "(match)",
		"cond": "(cond (else 1))", "case": "(case 1)", "letrec": "(letrec ())", "let": "(let go () 1)",
		"def": "(def a 1)", "set!": "((fn (_ a) (set! a 1)))", "fn": "((fn (_) 1))", "op": "(op () ())",
		"guard": "(guard (e))", "method-ref": "(method-ref List map)", "not": "(if (not #t) 1)",
	} {
		eachWay(t, source, func(shown, how string) { assert.Contains(t, shown, `"`+name+`" is not granted`, how) }, name)
	}
}

func read(t *testing.T, source string) value.Value {
	t.Helper()
	form, err := syntax.NewReader(source).Next()
	require.NoError(t, err)
	return form.Value
}

func TestInput(t *testing.T) {
	m := newMachine(t, true)
	p, err := m.compile(`(list (Assoc get 'a arguments) (Assoc get 'b arguments) (Assoc get-or 7 'b arguments)
		((fn (_) (List map (fn (_ x) (Assoc has? 'c arguments)) '(0)))))`)
	require.NoError(t, err)
	require.False(t, p.Portable.Input.Whole)
	require.Len(t, p.Portable.Input.Fields, 3)
	absent := value.Absent()
	assert.Equal(t, "(() () 7 (#f))", m.start(p, absent, absent, absent))
	assert.Equal(t, "(1 () () (#t))", m.start(p, value.Long(1), value.Nil, value.Nil))

	for _, source := range []string{"(Assoc get (first '(a)) arguments)", "(eval '(Assoc get 'a arguments))"} {
		p, err = m.compile(source)
		require.NoError(t, err)
		require.True(t, p.Portable.Input.Whole)
		assert.Equal(t, "1", m.start(p, read(t, "((a . 1))")))
	}
}

func TestARuleAllocatesNothing(t *testing.T) {
	m := newMachine(t, true)
	p, err := m.compile(rule)
	require.NoError(t, err)
	thread, ctx := vm.NewThread(&m.Host), t.Context()
	defer thread.Release()
	var result value.Value
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		err = thread.Run(ctx, func() (err error) {
			result, err = eval.Start(thread, p, value.Long(101), value.Long(4), value.Long(2), value.Long(18))
			return err
		})
		thread.Forget()
	}))
	require.NoError(t, err)
	assert.True(t, result.Bool())
}

func TestARunChangesNoLiteral(t *testing.T) {
	const bump = "(def bump (fn (_ v) (Vector set! 0 (+ (v 0) 1) v))) "
	for _, source := range []string{
		"(def f (fn (_) (bump #(0)))) (f) (f)",
		"(def f (fn (_) (bump (rest '(a . #(0)))))) (f) (f)",
		"(def f (fn (_) (bump (first `(#(0) ,1))))) (f) (f)",
		"(def f (fn (_) (bump (rest `(,1 . #(0)))))) (f) (f)",
		"(def m (op (v) e (bump v))) (def f (fn (_) (m #(0)))) (f) (f)",
		"(def f (fn (_) (not 1) (bump #(0)))) (f) (eval '(def not -)) (f)",
	} {
		m := newMachine(t, true)
		p, err := m.compile(bump + source)
		require.NoError(t, err)
		assert.Equal(t, []string{"#(2)", "#(2)"}, []string{m.start(p), m.start(p)}, source)
	}
}

func TestTheCompilerKnowsTheLibrary(t *testing.T) {
	for name, slot := range library() {
		assert.Equal(t, slot.Func == nil, xlang.IsSpecialForm(name), name)
		if class, _, found := strings.Cut(name, "."); found {
			assert.Contains(t, xlang.Classes(), class)
		}
	}
}
