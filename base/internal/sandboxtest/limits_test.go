package sandboxtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// samples use most of each language, including handlers, sandboxes and code that is made at run time.
func samples(t *testing.T) []script {
	all := []script{
		{"built.hl", `hyper2lambda:"math.add:int:1\n   .:int:2\nreturn:x:-"
try
   invoke:x:@hyper2lambda
   json2lambda:@"{""b"":[3,1,2]}"
   sort:x:-/0/*
      set-value:x:@.result
         math.subtract:x:@.lhs/#
            .:x:@.rhs/#
   strings.regex-replace:a1b22
      .:[0-9]+
      .:-
   log.info:done
   yield
      sum:x:@invoke
      sorted:x:@sort/*
      text:x:@strings.regex-replace
.catch
   return:caught`},
		{"handlers.x", `(def t (Type make "T" (list (pair 'write (fn (_ x) (guard (e 'caught) (display (first x))))))))
(guard (e 'caught)
  (list (Str str (Type make-instance t 1)) (List sort < '(3 1 2)) (Regex split "a1b" (Regex compile "[0-9]"))
        (Tok read-str (Base make) "(a 1)") (Str format "{:>4}" 1.5) (eval '(+ 1 2))))`},
	}
	for _, name := range []string{"orders.hl", "orders.x"} {
		source, err := os.ReadFile(filepath.Join(testdata, "golden", name))
		require.NoError(t, err)
		all = append(all, script{name, string(source)})
	}
	return all
}

var order = base.JSON(`{"rate": 1.5, "rows": [{"n": 2, "k": "a"}, {"n": 4, "k": "b"}]}`)

// sweep runs each sample with one limit raised from zero until the sample passes. Before that it must end at the limit,
// the same way twice; no handler may see that.
func sweep(t *testing.T, resource base.Resource, limit func(int64) base.Option, next func(int64) int64) {
	for _, sample := range samples(t) {
		t.Run(sample.name, func(t *testing.T) {
			inBothForms(t, nil, func(t *testing.T, b *base.Base) {
				whole := compile(t, b, sample.name, sample.source)
				want, usage, err := printed(t, whole, order)
				require.NoError(t, err)
				for n := int64(0); ; n = next(n) {
					child, err := b.Child(limit(n))
					require.NoError(t, err)
					program, err := child.Link(whole.Bytecode())
					require.NoError(t, err)
					result, err := program.Run(t.Context(), order)
					if err == nil {
						// Printing has a budget of its own.
						if got, err := result.Text(); err == nil {
							require.Equal(t, want, got, "at %d", n)
						}
						assert.Equal(t, usage.Fuel, result.Usage().Fuel)
						assert.NotZero(t, n)
						break
					}
					requireClean(t, err)
					reached, ok := errors.AsType[*base.LimitError](err)
					require.True(t, ok && reached.Resource == resource && reached.Limit == n, "at %d: %v", n, err)
					require.LessOrEqual(t, result.Usage().Fuel, child.Limits().Fuel)
					if n%16 == 0 {
						got, again, err := printed(t, whole, order)
						require.NoError(t, err, "after %d", n)
						require.Equal(t, want, got, "after %d", n)
						require.Equal(t, usage.Fuel, again.Fuel, "after %d", n)
					}
				}
			})
		})
	}
}

func TestEveryFuelLimitEndsCleanly(t *testing.T) {
	sweep(t, base.ResourceFuel, base.Fuel, func(n int64) int64 { return n + 1 })
}

func TestManyMemoryLimitsEndCleanly(t *testing.T) {
	sweep(t, base.ResourceMemory, base.Memory, func(n int64) int64 { return n + 8 + n/100 })
}

func TestFuelIsTheSameFromRunToRunAndFromAFile(t *testing.T) {
	inBothForms(t, []base.Option{base.Fuel(20_000_000)}, func(t *testing.T, b *base.Base) {
		// The other base has caches of its own, and links without fast instructions.
		other, compared := newBase(t, base.Fuel(20_000_000), base.Trace(func(*vm.Thread, vm.Site, int64) {})), 0
		for _, c := range cases(t) {
			program, err := b.Compile(c.name, c.source)
			if err != nil {
				continue
			}
			loaded, err := other.Load(saved(t, program))
			require.NoError(t, err, c.name)
			want, usage, _ := printed(t, program, nil)
			for _, again := range []*base.Program{program, loaded} {
				got, spent, _ := printed(t, again, nil)
				assert.Equal(t, want, got, c.name)
				assert.Equal(t, usage.Fuel, spent.Fuel, c.name)
			}
			compared++
		}
		assert.Greater(t, compared, len(cases(t))/2)
	})
}

func TestFirstRunsOnManyGoroutinesAgree(t *testing.T) {
	for _, sample := range samples(t) {
		inBothForms(t, nil, func(t *testing.T, b *base.Base) {
			program := compile(t, b, sample.name, sample.source)
			outcomes := make([]string, 16)
			var runs sync.WaitGroup
			for i := range outcomes {
				runs.Go(func() {
					text, usage, err := printed(t, program, order)
					outcomes[i] = fmt.Sprint(err, text, usage.Fuel)
				})
			}
			runs.Wait()
			assert.Len(t, slices.Compact(outcomes), 1, sample.name)
			assert.Regexp(t, "^<nil>", outcomes[0])
		})
	}
}

func TestARunSeesNothingOfTheOneBefore(t *testing.T) {
	for name, source := range map[string]string{
		"a.hl": `.list
slots.exists:f
get-count:x:@.list/*
slots.create:f
add:x:@.list
   .
      a
semaphore:lock
   context:c
      value:1
      .lambda
         switch:x:@.arguments/*/end
            case:fail
               throw:failed
            case:spin
               while:bool:true
yield
   defined:x:@slots.exists
   count:x:@get-count`,
		"a.x": `(def literal #(0))
(def seen (list (Vector ref 0 literal) (Io write-to-str 1) (guard (e 'unbound) (eval 'left))))
(Vector set! 0 1 literal)
((Type wrap (Type of 1)) push-write (fn (_ n) (display "pushed")))
(eval '(def left 1))
(def end (Assoc get 'end arguments))
(cond ((equal? end "fail") (error "failed")) ((equal? end "spin") (let go () (go))) (else seen))`,
	} {
		inBothForms(t, []base.Option{base.Fuel(200_000)}, func(t *testing.T, b *base.Base) {
			program, calm := compile(t, b, name, source), map[string]string{"end": "calm"}
			want, usage, err := printed(t, program, calm)
			require.NoError(t, err)
			for _, end := range []string{"calm", "fail", "spin"} {
				_, _, err := printed(t, program, map[string]string{"end": end})
				require.Equal(t, end != "calm", err != nil, "%s: %v", end, err)
				got, spent, err := printed(t, program, calm)
				require.NoError(t, err)
				assert.Equal(t, want, got, "%s after %s", name, end)
				assert.Equal(t, usage.Fuel, spent.Fuel, "%s after %s", name, end)
			}
		})
	}
}

func TestTablesDoNotGrowOverManyRuns(t *testing.T) {
	for name, source := range map[string]string{
		"a.x": `(def s (Assoc get 's arguments))
(Regex match "" (Regex compile (Str sub 0 100 s)))
(eval (list 'def (Str ->sym s) (Type make s ())))`,
		"a.hl": `strings.substring:x:@.arguments/*/s
   .:int:0
   .:int:100
strings.matches:a
   .:x:@strings.substring
strings.concat
   .:"get-value:x:@"
   .:x:@.arguments/*/s
hyper2lambda:x:-
eval:x:-`,
	} {
		program, runs := compile(t, newBase(t), name, source), 0
		// Caches fill and are emptied in turn, so what counts is the peak.
		peak := func() (most int64) {
			for range 1500 {
				runs++
				_, err := program.Run(t.Context(), map[string]string{"s": fmt.Sprint("s", runs, strings.Repeat("x", 4000))})
				if require.NoError(t, err); runs%75 == 0 {
					most = max(most, int64(heap(withRetention).HeapAlloc))
				}
			}
			return most
		}
		// Keeping just the text of each run would add 6 MB.
		warm := peak()
		assert.Less(t, peak()-warm, int64(3<<20), name)
		runtime.KeepAlive(program)
	}
}

func TestStatedLimitsAreExact(t *testing.T) {
	b := newBase(t)
	nested := func(open, shut string) func(int) string {
		return func(n int) string { return strings.Repeat(open, n) + "0" + strings.Repeat(shut, n) }
	}
	source := func(name string, text func(int) string) func(int) error {
		return func(n int) error {
			_, err := b.Compile(name, text(n))
			return err
		}
	}
	input := func(name, source string) func(int) error {
		return func(n int) error {
			_, err := b.Eval(t.Context(), name, source, base.JSON(nested("[", "]")(n)))
			return err
		}
	}
	for name, limit := range map[string]struct {
		most int
		try  func(n int) error
	}{
		"x-lang size":      {bytecode.MaxSourceSize, source("a.x", func(n int) string { return strings.Repeat(";", n) })},
		"Hyperlambda size": {bytecode.MaxSourceSize, source("a.hl", func(n int) string { return strings.Repeat("/", n) })},
		"x-lang forms": {bytecode.MaxElements, source("a.x", func(n int) string {
			return "#(" + strings.Repeat(" 1", n-1) + ")"
		})},
		"Hyperlambda nodes": {bytecode.MaxElements, func(n int) error {
			_, err := syntax.ParseKept(strings.Repeat(".\n", n))
			return err
		}},
		"x-lang nesting": {bytecode.MaxNesting, source("a.x", nested("#(", ")"))},
		"Hyperlambda nesting": {bytecode.MaxNesting, source("a.hl", func(n int) (text string) {
			for i := range n {
				text += strings.Repeat("   ", i) + ".a\n"
			}
			return text
		})},
		"path nesting": {value.MaxPathNesting, source("a.hl", func(n int) string {
			return ".a:x:" + strings.Repeat("{", n) + "-" + strings.Repeat("}", n)
		})},
		"path steps": {value.MaxPathSteps, source("a.hl", func(n int) string {
			return ".a:x:-" + strings.Repeat("/-", n-1)
		})},
		"x-lang input":      {bytecode.MaxNesting, input("a.x", "arguments")},
		"Hyperlambda input": {bytecode.MaxNesting, input("a.hl", "return-nodes:x:@.arguments/*")},
	} {
		require.NoError(t, limit.try(limit.most), name)
		assert.Regexp(t, fmt.Sprintf(`limit of %d\b`, limit.most), limit.try(limit.most+1), name)
	}
}
