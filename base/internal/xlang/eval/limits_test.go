package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTailCallsTakeConstantMemory(t *testing.T) {
	m := newMachine(t, true)
	m.Limits.Depth, m.Limits.Memory = 20, 256<<10
	assert.Equal(t, "'even", m.program(`
		(def even (fn (_ n) (if (= n 0) 'even (odd (- n 1)))))
		(def odd (fn (_ n) (if (= n 0) 'odd (even (- n 1)))))
		(even 10000000)`))
	for _, m.optimize = range []bool{true, false} {
		for _, call := range []string{
			"(go m)", "(apply go (list m))", "(eval '(go m))", "(pass (go m))", "(and 1 (or () (go m)))", "(when 1 (go m))",
			"(cond (m => go))", "(case 1 ((1) (go m)))", "(letrec () (%seq 0 (go m)))", "(guard (e (go m)) (error 0))",
			"(let ((i if)) (i 1 (go m)))", "((wrap (op (k) e (tail-eval (list go k) e))) m)",
		} {
			source := "(def pass (op (x) e (tail-eval x e))) ((fn (go n) (let ((m (- n 1))) (if (= n 0) 'end " + call + "))) 2000)"
			assert.Equal(t, "'end", m.program(source), call)
		}
	}
}

func TestRunawaysStop(t *testing.T) {
	const double = "(def double (fn (go x n) (if (= n 0) x (go (list 'do x x) (- n 1))))) "
	const deepen = "(def deepen (fn (go f x n) (if (= n 0) x (go f (f x) (- n 1))))) "
	for source, want := range map[string]string{
		"(guard (e 0) (guard (e 0) (let go () (go))))":                                   "fuel limit",
		"(def f (fn (_) (+ 1 (eval '(f))))) (f)":                                         "depth limit",
		"(def m (op () e (+ 1 (m)))) (m)":                                                "depth limit",
		"(def w (wrap (op (x) e x))) (def f (fn (_) (w (f)))) (f)":                       "depth limit",
		"(def f (fn (_) (let ((b (Base make))) (b bind 'f f) (b eval '(+ (f) 1))))) (f)": "limit",
		"(let go () (guard (e 0) ((Base make) eval '(display 1))) (go))":                 "fuel limit",
		"(let go ((i 0)) (eval (list 'def (Str ->sym (Str str 'v i)) i)) (go (+ i 1)))":  "limit",
		double + "(eval (double 1 60))":                                                  "limit",
		double + "(eval (list 'quasi (double 1 60)))":                                    "limit",
		deepen + "(eval (deepen (fn (_ x) (list 'do x)) 1 2000))":                        "nesting limit",
		deepen + "(def w (deepen wrap first 20000)) (let go () (w '(1)) (go))":           "fuel limit",
		"(def t (Type wrap (Type of 0))) (t push-call 0) (0)":                            "limit",
	} {
		for _, optimize := range []bool{true, false} {
			m := newMachine(t, optimize)
			m.Limits.Fuel, m.Limits.Depth, m.Limits.Memory = 3_000_000, 500, 16<<20
			assert.Contains(t, m.program(source), want, source)
		}
	}
}

func TestAnOperativeInALoopIsCompiledOnce(t *testing.T) {
	m := newMachine(t, true)
	m.Limits.Fuel = 1_500_000
	assert.Equal(t, "1000", m.program(`
		(def while (op (test . body) e (let again () (when (eval test e) (eval (pair 'do body) e) (again)))))
		(def bump (op (v) e (tail-eval (list 'set! v (list '+ v 1)) e)))
		(let ((i 0)) (while (< i 1000) (bump i)) i)`))
}

func TestCompiledFormsDoNotHoldOnToMemory(t *testing.T) {
	m := newMachine(t, true)
	m.Limits.Memory = 1 << 20
	assert.Equal(t, "'end", m.program(`(let go ((i 0)) (eval (list 'lit (Str repeat 100000 "a"))) (if (< i 100) (go (+ i 1)) 'end))`))
}

// numbered repeats a pattern, in which # is the count so far.
func numbered(count int, pattern string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)))
	}
	return text.String()
}

func nested(count int, before, inner, after string) string {
	return numbered(count, before) + inner + numbered(count, after)
}

func TestCodeGrowsLinearly(t *testing.T) {
	const unknown = "(def f (first (list (fn (_ x y) x)))) "
	for name, source := range map[string]func(n int) string{
		"statements": func(n int) string { return "(def x 0)" + numbered(8*n, "(set! x (+ x 1))") },
		"variables":  func(n int) string { return numbered(8*n, "(def v# (- #))") + "(list" + numbered(8*n, " v#") + ")" },
		"captures": func(n int) string {
			return numbered(8*n, "(def v# (- #))") + "(List map (fn (_)" + numbered(8*n, " v#") + ") '(0))"
		},
		"calls": func(n int) string {
			return unknown + "(let (" + numbered(n, "(v# 0)") + ")" + nested(n, "(f v# ", "1", ")") + ")"
		},
		"loops":   func(n int) string { return nested(n, "(let go ((i 1)) (if (= i 0) ", "0", " (go (- i 1))))") },
		"quasi":   func(n int) string { return nested(n, "`(a ,", "1", ")") },
		"clauses": func(n int) string { return "(cond" + numbered(8*n, "((= # -1) 0)") + ")" },
		"maybe":   func(n int) string { return "(def v 0)" + nested(n, "(let () (if () (def v 1)) v ", "v", ")") },
	} {
		for _, prefix := range []string{"", "(eval 0)"} {
			size := func(n int) (operands int) {
				m := newMachine(t, true)
				p, err := m.compile(prefix + source(n))
				require.NoError(t, err, name)
				require.NotRegexp(t, "^(failed|raised)", m.start(p), name)
				for _, f := range p.Portable.Functions {
					for _, instr := range f.Code {
						operands += 1 + len(instr.Args)
					}
				}
				return operands
			}
			assert.Less(t, size(300), 4*size(100), name)
		}
	}
}
