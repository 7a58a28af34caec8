package eval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestListMethodsAsLoops(t *testing.T) {
	const prelude = "(def id (fn (_ x) x)) (def odd (fn (_ x) (= (% x 2) 1))) (def upto (fn (_ n) (List range 0 n)))"
	for source, want := range map[string]string{
		// Queues of every size, as lists and as what the next loop or slot takes.
		`(List map (fn (_ n) (equal? (List map id (upto n)) (upto n))) '(0 1 8 9 2048 2049 7000))`:             "(#t #t #t #t #t #t #t)",
		`(List fold (fn (_ next x) (and (eq? next x) (+ x 2))) 1 (List filter odd (List map id (upto 9000))))`: "9001",
		`(equal? (List reverse (List map id (upto 5000))) (List reverse (upto 5000)))`:                         "#t",
		`(list (apply + 1 (List map id (upto 3))) (apply + 1 (List map id (upto 5000))))`:                      "(4 12497501)",
		`(Str length (Str join ", " (List map (fn (_ x) "abc") (upto 5000))))`:                                 "24998",
		`(List map (fn (_ n) (List map id (List reject odd (upto n)))) (List map id '(5 1 3)))`:                "((0 2 4) (0) (0 2))",
		`(list (List find odd (List map id '(2 3 5))) (List map id (List map id '("a"))))`:                     `(3 ("a"))`,
		`(list (guard (e e) (List map (fn (_ x) (if (odd x) (error x) x)) '(2 3))) (List map id '(4)))`:        "(3 (4))",
		// Other sequences.
		`(let ((v (Vector of 1 2 3))) (List map (fn (_ x) (Vector set! 2 9 v) x) v))`: "(1 2 9)",
		`(List count-if (fn (_ c) (eq? c #\é)) (Str repeat 20 "aé"))`:                 "20",
		`(guard (e (Str str e)) (List map id '(1 . #(2))))`:                           `"#<err:type List fold: improper list>"`,
		`(guard (e (Str str e)) (List any? id #f))`:                                   `"#<err:type List fold: improper list>"`,
		`(guard (e (Str str e)) (List map id (List range 0 1.5)))`:                    `"#<err:type List range: not an integer>"`,
		// Each pass has its own variables.
		`(List map (fn (_ f) (f)) (List map (fn (_ i) (set! i (* i 2)) (fn (_) i)) (List range 1 4)))`: "(2 4 6)",
		`(List filter (fn (_ x) (set! x 0) #t) (List range 1 3))`:                                      "(1 2)",
	} {
		eachWay(t, prelude+source, func(shown, how string) { assert.Equal(t, want, shown, how) })
	}
}

func TestCompiledLibraryCallsNeedTheirGrants(t *testing.T) {
	const source = `(def second (method-ref List second))
		(List fold (fn (_ a x) (second (list (pair a x) (pair x a)))) 0 (List map (fn (_ x) x) (List range 0 2)))`
	assert.Equal(t, "(1 0 . 0)", newMachine(t, true).program(source))
	for _, slot := range []string{"List.fold", "List.map", "List.range", "List.second", "list", "pair", "fn"} {
		assert.Contains(t, newMachine(t, true, slot).program(source), "refused: ", slot)
	}
}
