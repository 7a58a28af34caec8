package eval_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/compiler/xlang"
)

// The workloads use only a bare child's names, so that each runs unchanged in every setting.
var workloads = []struct{ name, source, want string }{
	{"self", `(def fib (fn (go n) (match ((< n 2) n) (#t (+ (go (- n 1)) (go (- n 2))))))) (fib 25)`, "75025"},
	{"named", `(def fib (fn (_ n) (match ((< n 2) n) (#t (+ (fib (- n 1)) (fib (- n 2))))))) (fib 25)`, "75025"},
	{"loop", `(def sum (fn (go i s) (match ((< i 500000) (go (+ i 1) (+ s (% i 7)))) (#t s)))) (sum 0 0)`, "1499994"},
	{"named-loop", `(def sum (fn (_ i s) (match ((< i 500000) (sum (+ i 1) (+ s (% i 7)))) (#t s)))) (sum 0 0)`, "1499994"},
	{"closures", `(def times (fn (go f n x) (match ((= n 0) x) (#t (go f (- n 1) (f x))))))
		(times ((fn (_ k) (fn (_ x) (+ x k))) 2) 250000 0)`, "500000"},
}

func BenchmarkWorkloads(b *testing.B) {
	for _, w := range workloads {
		for _, setting := range []struct{ name, before, after string }{
			{"program", "", ""},
			{"beside-op", "(def twice (op (x) e (eval x e) (eval x e))) (twice 1)", ""},
			{"child", "((Base make) eval '(%seq ", "))"},
		} {
			b.Run(w.name+"/"+setting.name, func(b *testing.B) {
				benchmark(b, setting.before+w.source+setting.after, w.want)
			})
		}
	}
}

func BenchmarkOperative(b *testing.B) {
	benchmark(b, `(def while (op (test . body) e (let again () (when (eval test e) (eval (pair 'do body) e) (again)))))
		(let ((i 0)) (while (< i 10000) (set! i (+ i 1))) i)`, "10000")
}

func BenchmarkFreshChild(b *testing.B) { benchmark(b, "((Base make) eval '(* 6 7))", "42") }

func benchmark(b *testing.B, source, want string) {
	m := newMachine(b, true)
	p, err := m.compile(source)
	require.NoError(b, err)
	require.Equal(b, want, m.start(p))
	for b.Loop() {
		m.start(p)
	}
}

const rule = `(and (> (Assoc get 'price arguments) 100) (< (Assoc get 'count arguments) 5)
	(or (= (Assoc get 'tier arguments) 1) (>= (Assoc get 'age arguments) 18)))`

func BenchmarkCompileRule(b *testing.B) {
	options := xlang.Options{Signatures: newMachine(b, true).Signatures(bytecode.XLang), Optimize: true}
	for b.Loop() {
		if _, err := xlang.Compile("rule.x", rule, options); err != nil {
			b.Fatal(err)
		}
	}
}
