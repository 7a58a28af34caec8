package engine

import (
	"math"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/ext"
)

func prepareCEL(script string, in Input) (*Job, error) {
	name, data := list(in, builder[ref.Val]{
		number: func(n int) ref.Val { return types.Int(n) },
		text:   func(s string) ref.Val { return types.String(s) },
		flag:   func(b bool) ref.Val { return types.Bool(b) },
		list:   func(items []ref.Val) ref.Val { return types.NewRefValList(types.DefaultTypeAdapter, items) },
		object: func(keys []string, values []ref.Val) ref.Val {
			// CEL selects a field of a map[string]any directly.
			fields := map[string]any{}
			for i, key := range keys {
				fields[key] = values[i]
			}
			return types.NewStringInterfaceMap(types.DefaultTypeAdapter, fields)
		},
	})
	integers := cel.ListType(cel.IntType)
	return RunningCEL(script, map[string]any{"n": types.Int(in.N), name: data},
		ext.Bindings(), ext.Lists(ext.ListsMaxRangeSize(math.MaxInt32)), ext.Strings(),
		cel.Variable("n", cel.IntType),
		cel.Variable("numbers", integers),
		cel.Variable("records", cel.ListType(cel.MapType(cel.StringType, cel.DynType))),
		cel.Function("fee", cel.Overload("fee_int_int", []*cel.Type{cel.IntType, cel.IntType}, cel.IntType,
			cel.BinaryBinding(func(a, b ref.Val) ref.Val {
				return types.Int(Fee(int64(a.(types.Int)), int64(b.(types.Int))))
			}))),
		cel.Function("total", cel.Overload("total_list", []*cel.Type{integers}, cel.IntType, cel.UnaryBinding(celTotal))))
}

// celTotal adds up a list. CEL has no fold, and leaves such functions to its host.
func celTotal(list ref.Val) ref.Val {
	var total types.Int
	for it := list.(traits.Lister).Iterator(); it.HasNext() == types.True; {
		total += it.Next().(types.Int)
	}
	return total
}

// RunningCEL returns the job of running a checked and optimised expression on one activation.
func RunningCEL(script string, variables map[string]any, options ...cel.EnvOption) (*Job, error) {
	env, err := cel.NewEnv(options...)
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(script)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	program, err := env.Program(checked, cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, err
	}
	activation, err := cel.NewActivation(variables)
	if err != nil {
		return nil, err
	}
	return NewJob(func() (ref.Val, error) {
		result, _, err := program.Eval(activation)
		return result, err
	}, exportCEL), nil
}

func freshCEL(line string) *Job {
	return NewJob(func() (ref.Val, error) {
		env, err := cel.NewEnv()
		if err != nil {
			return nil, err
		}
		parsed, issues := env.Parse(line)
		if issues.Err() != nil {
			return nil, issues.Err()
		}
		program, err := env.Program(parsed)
		if err != nil {
			return nil, err
		}
		result, _, err := program.Eval(cel.NoVars())
		return result, err
	}, exportCEL)
}

func exportCEL(result ref.Val) (any, error) { return result.Value(), nil }
