package base_test

import (
	"context"
	"testing"

	"github.com/xlc-vm/xlc/base"
)

type booking struct {
	Origin, Country string
	Adults, Value   int
}

// rules are one four-comparison rule in each language.
var rules = map[string]string{
	"rule.hl": `
and
   or
      eq:x:@.arguments/*/Origin
         .:OSL
      eq:x:@.arguments/*/Country
         .:NO
   or
      mte:x:@.arguments/*/Value
         .:int:100
      eq:x:@.arguments/*/Adults
         .:int:1
return:x:-
`,
	"rule.x": `
(and (or (equal? (Assoc get 'Origin arguments) "OSL") (equal? (Assoc get 'Country arguments) "NO"))
     (or (>= (Assoc get 'Value arguments) 100) (= (Assoc get 'Adults arguments) 1)))
`,
}

// bookings pass the rule only by its last comparison.
var bookings = map[string]any{
	"struct": &booking{"BGO", "NO", 1, 80},
	"map":    map[string]any{"Origin": "BGO", "Country": "NO", "Adults": 1, "Value": 80},
	"json":   base.JSON(`{"Origin": "BGO", "Country": "NO", "Adults": 1, "Value": 80}`),
}

func BenchmarkRule(b *testing.B) {
	for name, source := range rules {
		for kind, input := range bookings {
			b.Run(name+"/"+kind, func(b *testing.B) {
				rule := must(usual(b).Compile(name, source))
				b.ReportAllocs()
				for b.Loop() {
					if result, err := rule.Run(context.Background(), input); err != nil || !result.Bool() {
						b.Fatal(result, err)
					}
				}
			})
		}
	}
}

func BenchmarkCompileRule(b *testing.B) {
	for name, source := range rules {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			sandbox := usual(b)
			for b.Loop() {
				must(sandbox.Compile(name, source))
			}
		})
	}
}

func BenchmarkFreshBase(b *testing.B) {
	for name, source := range map[string]string{"line.hl": "return:int:3", "line.x": "(+ 1 2)"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(must(base.New(base.Allow("@pure"))).Eval(context.Background(), name, source, nil))
			}
		})
	}
}

// BenchmarkBoundFunction makes a thousand calls in each run.
func BenchmarkBoundFunction(b *testing.B) {
	for name, f := range map[string]any{
		"direct":     func(a, b int) int { return a + b },
		"reflection": func(a, b int32) int32 { return a + b },
		"low-level":  func(_ base.Call, args []base.Value) (base.Value, error) { return args[0], nil },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			loop := must(usual(b, base.Bind("f", f)).Compile("calls.x",
				`(let loop ((i 0) (sum 0)) (if (< i 1000) (loop (+ i 1) (f sum i)) sum))`))
			for b.Loop() {
				must(loop.Run(context.Background(), nil))
			}
		})
	}
}
