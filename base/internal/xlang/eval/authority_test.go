package eval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNothingReachesAWithheldSlot(t *testing.T) {
	const unbound, noMethod = "failed: Unbound SYMBOL 'display'", `raised "Io: no such static member write-str"`
	checkExamples(t, []example{
		{"(eval '(display 1))", unbound},
		{`(eval (list (Str ->sym "display") 1))`, unbound},
		{"((eval 'display) 1)", unbound},
		{"(eval '(guard (e 'caught) (display 1)))", unbound},
		{"(eval '(%seq (def display display) (display 1)))", unbound},
		{"(eval '(set! display 1))", unbound},
		{"((op (x) e (tail-eval x e)) (display 1))", unbound},
		{"(let ((w when)) (w #t (display 1)))", unbound},
		{"(apply if '(#t (display 1)))", unbound},
		{"(List map eval '((display 1)))", unbound},
		{"(def f (fn (_ c) (if c (def display 0)) (display 1))) (f #f)", unbound},
		{"((Base make) eval '(eval '(display 1)))", unbound},
		{`(eval (list (Str ->sym "(lookup)") () ''display))`, "failed: Unbound SYMBOL '(lookup)'"},
		{"(prim-ref 'io 'write-str)", "()"},
		{`((fn (_ c) (c write-str "x")) Io)`, noMethod},
		{`(apply Io '(write-str "x"))`, noMethod},
		{`((fn (_ c) ((method-ref c write-str) "x")) Io)`, noMethod},
		{`(eval '(Io write-str "x"))`, "failed: Unbound SYMBOL 'Io.write-str'"},
		{"((first ((Type wrap (Type of 0)) cell 'type-display-stack)) 1)", unbound},
		{"((Base make) eval '(* 2 3))", "failed: Unbound SYMBOL '*'"},
		{"(prim-ref 'int '*)", "()"},
	}, "display", "Io.write-str", "*")
}

func TestAChildReachesOnlyWhatItWasHanded(t *testing.T) {
	const (
		family = `(def secret 42) (def kid (Base make))
			(kid bind 'call (fn (_ f) (f secret)))
			(kid bind 'call-last (fn (_ f) (let ((near 1)) (f 'secret))))
			(kid bind 'each (fn (_ f) (List map f '(secret))))
			(kid bind 'spread (fn (_ f) (apply f '(secret))))
			(kid bind 'show (fn (_ x) (Str str x)))
			(kid bind 'make (prim-ref 'base 'make)) (kid bind 'in (prim-ref 'base 'eval))
			(kid bind 'type (prim-ref 'type 'make)) (kid bind 'new (prim-ref 'type 'make-instance))
			(kid bind 'ref prim-ref) (kid bind 'List List) (kid bind 'their-eval eval) (kid bind 'their-if if)
			(kid bind 'here (op () e e)) (kid bind 'wrapped-eval (wrap eval))`
		noSecret = "Unbound SYMBOL 'secret'"
		foreign  = "an operative of another base"
	)
	for form, want := range map[string]string{
		"(call (op (x) e (eval 'secret e)))":             foreign,
		"(call-last (op (x) e (eval 'secret e)))":        foreign,
		"(call-last (wrap (op (x) e (eval 'secret e))))": foreign,
		"(call-last (wrap their-eval))":                  foreign,
		"(call-last eval)":                               foreign,
		"(call-last their-eval)":                         foreign,
		"(each their-if)":                                foreign,
		"(call here)":                                    foreign,
		"(each (unwrap wrapped-eval))":                   foreign,
		"(spread ref)":                                   "the prim-ref of another base",
		"(call def)":                                     foreign,
		"(call fn)":                                      foreign,
		"(each eval)":                                    foreign,
		"(each (op (x) e (eval x e)))":                   foreign,
		"(spread tail-eval)":                             foreign,
		"(spread (op (x) e (eval x e)))":                 foreign,
		"(show (new (type \"T\" (pair (pair 'write (op (x) e e)) ())) 0))":   foreign,
		"(call (new (type \"T\" (pair (pair 'call (op x e e)) ())) 0))":      foreign,
		"(call-last (fn (_ x) (eval x)))":                                    noSecret,
		"(each (fn (_ x) (their-eval x)))":                                   noSecret,
		"(each (fn (_ x) (apply their-eval (pair x ()))))":                   noSecret,
		"(their-eval 'secret ())":                                            noSecret,
		"(their-if #t secret)":                                               noSecret,
		"(eval 'secret (here))":                                              noSecret,
		"(in (make) 'secret)":                                                noSecret,
		"(their-if #t (if 1 2))":                                             "Unbound SYMBOL 'if'",
		"(in (make) '(display 1))":                                           "Unbound SYMBOL 'display'",
		"(in (make) 'call)":                                                  "Unbound SYMBOL 'call'",
		"(match ((ref 'io 'write-str) 'got) (#t (error \"nothing there\")))": "nothing there",
		"(List length ())":                                                   "no such static member length",
		"(\"a b\" split \" \")":                                              "no such method split",
	} {
		eachWay(t, family+"(kid eval '"+form+")", func(shown, how string) {
			assert.Regexp(t, "^(failed|raised)", shown, how)
			assert.Contains(t, shown, want, how)
		})
	}
	checkExamples(t, []example{
		{family + "(kid bind 'mine ((op () e e))) (kid eval '(eval 'secret mine))", "failed: the environment is out of this base's reach"},
		{family + "(eval 'secret (first (kid cell 'env-root)))", "raised #<err:type eval: not an environment>"},
		{"(def kid (Base make)) (kid bind 'size (fn (_ s) (s length))) (kid eval '(size \"abc\"))", "3"},
	})
}
