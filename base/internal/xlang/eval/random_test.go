package eval_test

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In a pattern, E is an expression, N one that is likely to be a number, B a body, V a variable and F a function's name.
var (
	numberPatterns = []string{
		"(+ N N)", "(- N N)", "(* N 2)", "(+ N N N)", "(- N)", "(% N 3)", "(set! V N)", "(def V N)", "(F N)", "(F N N)",
		"(F V)", "(F V N)", "(if E N N)", "(let ((V N) (V N)) B N)", "(do B N)", "(guard (V B N) B N)", "(or (and E N) N)",
		"((fn (_ V V) B N) N N)", "(cond (E N) ((and E N) => F) (else B N))", "(match (E N) (E N) (#t N))",
		"(case N ((0 1) N) ((2 x #\\a 3.0) B N) (else N))", "(apply F (list N))", "(List sum (List map F (list N N)))",
		"(let go ((i 0) (V N) (V N)) (if (< i 3) (do B (go (+ i 1) N N)) N))",
		"(let go ((V N) (i 3) (V N)) (cond ((= i 0) N) (E (go V (- i 1) V)) (else B (go N (- i 1) N))))",
		"(let go ((i 2) (V N)) (if (= i 0) N (let in ((j 2) (V N)) (if (= j 0) (go (- i 1) N) (in (- j 1) N)))))",
		"(let go ((V 1) (V 2) (i 2) (V 3)) (if (= i 0) (+ a (* 3 b) (* 9 c)) (go N (def V N) (- i 1) N)))",
		"(let go ((i 2) (V N)) B (if (= i 0) N (+ N (go (- i 1) N))))",
		"(let go ((i 2) (V N)) (guard (e (if (> i 0) (go (- i 1) N) N)) (error N)))",
		"((fn (go i V) (if (< i 1) N (go (- i 1) N))) 2 N)",
		"(let go ((i 0) (all ())) (if (< i 2) (go (+ i 1) (pair (fn (_) (+ i N)) all)) (+ ((first all)) ((all 1)))))",
		"(letrec ((F (fn (_ V) B N)) (V N) (F (fn (_ V) N))) B N)", "(let ((F (fn (_ V) B N))) B N)",
		"(do (def F (fn (_ V) B N)) (def F (fn (_ V V) N)) N)", "(do (set! F (fn (_ V) N)) N)",
		"(do (def h (fn (_ i) (if (< i 1) N (k (- i 1))))) B (def k (fn (_ i) (if (< i 1) N (h (- i 1))))) (h 2))",
		"(do (def h (fn (_ i V) (if (< i 1) N (h (- i 1) N)))) (h 2 N))",
		"(List fold (fn (_ V V) B N) N (list N N))", "(List fold (fn (_ V V) N) N (List range (% N 2) (% N 4)))",
		"(List fold F N (Vector of N N))", "(List sum (List map (fn (_ V) B N) (List range 0 2)))",
		"(do (List for-each (fn (_ V) B (set! V N)) (list N N)) N)", "(List count-if (fn (_ V) B E) (list N N))",
		"(List sum (List filter (fn (_ V) B E) (list N N)))", "(List sum (List reject F (list N N)))",
		"(List sum (List flat-map (fn (_ V) (when E (list N V))) (list N N)))",
		"(or (List find (fn (_ V) B E) (List range 0 3)) N)", "((list N N) 1)",
		"(List fold (fn (_ V F) (F V)) N (List map (fn (_ V) B (fn (_ V) N)) (list N N)))",
		"(List fold (fn (go i V) (if (> i 0) (go (- i 1) N) (% V 2))) 1 (list N N))",
		"(List length (List filter (fn (_ V) E) (List map F (List flat-map (fn (_ V) (list V N)) (list N N)))))",
		"(apply + N (List map (fn (_ V) N) (List range 0 (* 4 (% N 3)))))", "(let ((F -)) B N)", "(do (def F (method-ref Num abs)) N)", "(Assoc get 'y (list (pair 'x N) (pair 'y N)))",
		"(let ((r (list (pair 'x N)))) (+ (Assoc get 'x r) (if E (Assoc get 'x r) N) (Assoc get 'x r)))",
		"(let go ((r '((x . 1))) (V N)) (if (Assoc get 'x r) (go (and (Assoc get 'x r) ()) (+ (Assoc get 'x r) N)) V))",
		"(List fold (fn (_ a V) (if E N a)) N (list N N))", "(List fold (method-ref Num max) N (list N N))",
		"(List sum (List map (method-ref Num dec) (list N N)))", "(Num min N (Num inc N) (Num abs N))",
		"((Fn pipe (Fn curry - N) (Fn compose F (method-ref Num inc))) N)", "(List fold (method-ref Num inc) N (list N))",
		"(let ((list N)) (+ list N))", "((fn (_) (def F (fn (_) (first (list N)))) B (def first (fn (_ V) N)) (F)))",
	}
	otherPatterns = []string{
		"(< N N)", "(= N N)", "(not E)", "(and E E)", "(or E E E)", "(and)", "(or E)", "(when E B)", "(unless E B)",
		"(display N)", "(write E)", "(list E E)", "(pair E E)", "`(x ,E ,@(list E) . ,E)", "(if E (def V N))", "(null? E)",
		"(fn (_ V . V) B)", "((fn V B) E)", "(guard (e e) (first E))", "(guard (e e) (error E))", "(V E)", "(N inc)", "()", "#f",
		"'x", "(def V N)", "(set! V N)", "(%seq E E)", "(Vector set! 0 N #(1))",
		"(List any? (fn (_ V) B E) E)", "(List all? (fn (_ V) E) (list E N))", "(List none? F (list N))",
		"(List sort-by F (List map (fn (_ V) N) (list N N)))", `(Str join "," (List map (fn (_ x) (Str str N)) E))`,
		"(List map (fn (_ V) E) E)", "(List map (fn (_ x) x) (List range 0 E))", `(List map (fn (_ x) (list x N)) "aé")`,
		"(Num zero? N)", "(Num positive? E)", "(List filter (method-ref Num negative?) (list N -0.5 E))", "(List map first E)",
		"((Fn juxt F (method-ref Num inc)) N)",
		"(guard (e e) (List for-each (fn (_ V) (display V)) (pair N E)))",
	}
	// These make code at run time.
	openPatterns = []string{
		"(eval 'N)", "(eval '(def V N))", "(twice N)", "(bump V)", "(zero V)", "(my-if E N N)", "(eval 'N (here))",
		"((op (x) e (+ N (eval x e))) N)", "((wrap (op (x) e (eval 'V e))) N)", "(let ((w when)) (w #t N))",
		"((fn (_ F) (F N)) twice)", "(apply twice '(N))", "(do (zero rest) (+ rest N))",
	}
)

const (
	plainPrelude = "(def a 1) (def b 2) (def c 3) (def f (fn (_ x) (+ x 1))) (def g (fn (_ x) (* x 2)))\n"
	openPrelude  = `(def twice (op (x) e (eval x e) (eval x e)))
(def bump (op (v) e (eval (list 'set! v (list '+ v 1)) e)))
(def zero (op (v) e (tail-eval (list 'def v 0) e)))
(def my-if (op (c a b) e (tail-eval (if (eval c e) a b) e)))
(def here (op () e e))
`
)

type generator struct {
	*rand.Rand
	strings.Builder
	open bool
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) expand(pattern string, depth int) {
	for i, c := range []byte(pattern) {
		if i+1 < len(pattern) && pattern[i+1] >= 'a' {
			g.WriteByte(c)
			continue
		}
		switch deeper := depth > 0 && g.IntN(4) > 0; {
		case c == 'V':
			g.WriteString(g.pick("a", "b", "c"))
		case c == 'F':
			g.WriteString(g.pick("f", "g"))
		case c == 'B':
			g.expand(g.pick("", "E", "E E"), depth)
		case c == 'E' && deeper:
			g.expand(g.pick(otherPatterns...), depth-1)
		case c != 'E' && c != 'N':
			g.WriteByte(c)
		case !deeper:
			g.WriteString(g.pick("a", "b", "c", "a", "b", "0", "1", "7"))
		case g.open && g.IntN(10) == 0:
			g.expand(g.pick(openPatterns...), depth-1)
		default:
			g.expand(g.pick(numberPatterns...), depth-1)
		}
	}
}

func randomProgram(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), open: seed%3 == 0}
	if g.WriteString(plainPrelude); g.open {
		g.WriteString(openPrelude)
	}
	for range 1 + g.IntN(4) {
		g.expand(g.pick("(write (guard (e e) N))\n", "(write (guard (e e) E))\n", "(def F (fn (_ V) B N))\n"), 1+g.IntN(3))
	}
	g.WriteString("(write (list a b c (guard (e e) (f 1))))")
	return g.String()
}

// programCount returns how many programs to try, which XLC_RANDOM_PROGRAMS can raise.
func programCount() uint64 {
	count, _ := strconv.ParseUint(os.Getenv("XLC_RANDOM_PROGRAMS"), 10, 64)
	return max(count, 400)
}

func TestRandomProgramsRunTheSameOptimised(t *testing.T) {
	plain, optimised := newMachine(t, false), newMachine(t, true)
	plain.Limits.Fuel, plain.Limits.Depth, optimised.Limits.Fuel = 1_000_000, 60, 20_000_000
	var compared uint64
	for seed := range programCount() {
		source := randomProgram(seed)
		want := plain.program(source)
		if strings.Contains(want, "limit of") {
			continue
		}
		compared++
		require.NotContains(t, want, "refused", "seed %d\n%s", seed, source)
		require.Equal(t, want, optimised.program(source), "seed %d\n%s", seed, source)
		require.Equal(t, plain.session(source), optimised.session(source), "seed %d in a session\n%s", seed, source)
	}
	assert.Greater(t, compared, programCount()/2)
}

// mangled replaces, drops or repeats a few words of a program, which keeps its parentheses balanced.
func mangled(source string, random *rand.Rand) string {
	words := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(source))
	spare := strings.Fields("() . 1 a f go else => fn op let letrec def set! guard cond case quasi unquote eval List arguments")
	for range 1 + random.IntN(4) {
		if i := random.IntN(len(words)); words[i] != "(" && words[i] != ")" {
			words[i] = []string{"", words[i] + " " + words[i], spare[random.IntN(len(spare))]}[random.IntN(3)]
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "# (", "#(")
}

// checkSound runs any text. The compiler must never emit what the verifier or the VM takes for bad bytecode.
func checkSound(t *testing.T, source string) {
	t.Helper()
	for _, optimize := range []bool{true, false} {
		m := newMachine(t, optimize)
		m.Limits.Fuel, m.Limits.Depth = 300_000, 60
		require.NotPanics(t, func() { require.NotContains(t, m.program(source), "bad bytecode:", source) }, source)
	}
}

func TestMalformedProgramsEndCleanly(t *testing.T) {
	for seed := range programCount() {
		checkSound(t, mangled(randomProgram(seed), rand.New(rand.NewPCG(seed, 2))))
	}
}

func FuzzProgram(f *testing.F) {
	f.Add(randomProgram(1))
	f.Add(randomProgram(3))
	f.Fuzz(checkSound)
}
