package engine

import (
	"math"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

// A typed environment lets expr find fields by index, and [expr.Function] spares it a call by reflection. It is
// fastest on a struct that it gets by value, and on a list of pointers.
func prepareExpr(script string, in Input) (*Job, error) {
	fee := func(args ...any) (any, error) { return int(Fee(int64(args[0].(int)), int64(args[1].(int)))), nil }
	return RunningExpr(script, in, expr.Function("fee", fee, new(func(int, int) int)))
}

// RunningExpr returns the job of running an expression, compiled for the type of env, on one reused machine.
func RunningExpr(script string, env any, options ...expr.Option) (*Job, error) {
	program, err := expr.Compile(script, append(options, expr.Env(env))...)
	if err != nil {
		return nil, err
	}
	machine := vm.VM{MemoryBudget: math.MaxInt}
	return NewJob(func() (any, error) { return machine.Run(program, env) }, Plain), nil
}

func freshExpr(line string) *Job {
	return NewJob(func() (any, error) { return expr.Eval(line, nil) }, Plain)
}
