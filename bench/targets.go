package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/google/cel-go/cel"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bench/engine"
)

var languages = []string{engine.Hyperlambda, engine.XLang}

// targetRows returns the rows that have a target of their own.
func targetRows(scale float64) ([]row, error) {
	rule, err1 := readWorkload("workloads/targets/rule.txtar")
	line, err2 := readWorkload("workloads/targets/fresh.txtar")
	built, err3 := readWorkload("workloads/targets/built-code.txtar")
	calls, err4 := readWorkload("workloads/targets/closure-calls.txtar")
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return nil, err
	}
	return []row{
		closureCalls(calls, scale), ruleOnStruct(rule), ruleOnMap(rule), ruleCompile(rule),
		load("load-hl", engine.Hyperlambda), load("load-x", engine.XLang),
		fresh(line), builtCode(built, scale), process(line),
	}, nil
}

type order struct {
	Country string `json:"country" expr:"country"`
	Tier    string `json:"tier" expr:"tier"`
	Total   int    `json:"total" expr:"total"`
	Items   int    `json:"items" expr:"items"`
}

// sample is passed by value, which spares expr an allocation for each field.
var sample = order{Country: "SE", Tier: "gold", Total: 80, Items: 1}

// ruleRow has xlc and expr read the fields from the Go value on every run.
func ruleRow(w *workload, name, kind, goal string, input any) row {
	r := row{name: name, title: w.title + ", on a " + kind, goal: goal, reference: engine.Expr}
	for _, language := range languages {
		r.enter(language, func() (*engine.Job, error) {
			program, err := engine.Compile(language, w.scripts[language])
			if err != nil {
				return nil, err
			}
			return engine.Running(program, input), nil
		})
	}
	r.enter(engine.Expr, func() (*engine.Job, error) { return engine.RunningExpr(w.scripts[engine.Expr], input) })
	return r
}

func ruleOnStruct(w *workload) row {
	r := ruleRow(w, "rule-struct", "struct", "2 times expr, no allocation", sample)
	r.enter(engine.Go, func() (*engine.Job, error) {
		return engine.NewJob(func() (bool, error) {
			return (sample.Country == "NO" || sample.Tier == "gold") && (sample.Total >= 100 || sample.Items == 1), nil
		}, engine.Plain), nil
	})
	return r
}

func ruleOnMap(w *workload) row {
	m := map[string]any{"country": sample.Country, "tier": sample.Tier, "total": sample.Total, "items": sample.Items}
	r := ruleRow(w, "rule-map", "map", "1.3 times expr, no allocation", m)
	r.enter(engine.CEL, func() (*engine.Job, error) {
		return engine.RunningCEL(w.scripts[engine.CEL], m,
			cel.Variable("country", cel.StringType), cel.Variable("tier", cel.StringType),
			cel.Variable("total", cel.IntType), cel.Variable("items", cel.IntType))
	})
	r.enter(engine.Go, func() (*engine.Job, error) {
		return engine.NewJob(func() (bool, error) {
			return (m["country"] == "NO" || m["tier"] == "gold") && (m["total"].(int) >= 100 || m["items"] == 1), nil
		}, engine.Plain), nil
	})
	return r
}

func ruleCompile(w *workload) row {
	r := row{name: "rule-compile", title: "Compile, verify and link that rule", goal: "2 times expr"}
	for _, language := range languages {
		r.enter(language, func() (*engine.Job, error) { return compiling(language, w.scripts[language], sample) })
	}
	r.enter(engine.Expr, func() (*engine.Job, error) {
		script, env := w.scripts[engine.Expr], expr.Env(sample)
		return engine.NewJob(
			func() (*vm.Program, error) { return expr.Compile(script, env) },
			func(program *vm.Program) (any, error) { return expr.Run(program, sample) }), nil
	})
	return r
}

// compiling returns the job of compiling a script. Its result is that of a run on the input.
func compiling(language, script string, input any) (*engine.Job, error) {
	b, err := engine.NewBase()
	name := engine.FileName(language)
	return engine.NewJob(func() (*base.Program, error) { return b.Compile(name, script) }, resultOn(input)), err
}

func resultOn(input any) func(*base.Program) (any, error) {
	return func(program *base.Program) (any, error) {
		result, err := program.Run(context.Background(), input)
		if err != nil {
			return nil, err
		}
		return result.Value()
	}
}

func load(name, language string) row {
	r := row{name: name, title: "Load an .xlb of 1,000 statements", goal: "2 times its source"}
	r.reference = language + " source"
	r.enter(language, func() (*engine.Job, error) {
		b, err := engine.NewBase()
		if err != nil {
			return nil, err
		}
		program, err := b.Compile(engine.FileName(language), longScript(language))
		if err != nil {
			return nil, err
		}
		xlb, err := program.Bytes()
		return engine.NewJob(func() (*base.Program, error) { return b.Load(xlb) }, resultOn(sample)), err
	})
	r.enter(r.reference, func() (*engine.Job, error) { return compiling(language, longScript(language), sample) })
	return r
}

// longScript returns 1,000 top-level statements that work out a score: assignments and branches in turn.
func longScript(language string) string {
	head, tail := "(def score 0)\n", "score\n"
	pair := `(set! score (%% (+ (* score 3) %[1]d) 1009))
(when (> (Assoc get 'total arguments) %[1]d) (set! score (+ score (Assoc get 'items arguments))))
`
	if language == engine.Hyperlambda {
		head, tail = ".score:int:0\n", "return:x:@.score\n"
		pair = `set-value:x:@.score
   math.modulo
      math.add
         math.multiply:x:@.score
            .:int:3
         .:int:%[1]d
      .:int:1009
if
   mt:x:@.arguments/*/total
      .:int:%[1]d
   .lambda
      math.increment:x:@.score
         get-value:x:@.arguments/*/items
`
	}
	var body strings.Builder
	for i := range 499 {
		fmt.Fprintf(&body, pair, i)
	}
	return head + body.String() + tail
}

func closureCalls(w *workload, scale float64) row {
	r := w.row(scale)
	r.goal = "5 times the fastest peer"
	return r
}

func fresh(w *workload) row {
	r := row{name: w.name, title: w.title, goal: "1 times the fastest peer"}
	for _, e := range engine.All() {
		if line, ok := w.scripts[e.Name]; ok {
			r.enter(e.Name, func() (*engine.Job, error) { return e.Fresh(strings.TrimSpace(line)), nil })
		}
	}
	return r
}

func builtCode(w *workload, scale float64) row {
	r := w.row(scale)
	r.goal, r.reference = "0.33 times the same written out", "xlc-hl written out, no-optimize"
	r.enter(r.reference, func() (*engine.Job, error) {
		return engine.PrepareXLC(engine.Hyperlambda, w.scripts["written-out"], w.input(scale), base.NoOptimize())
	})
	return r
}
