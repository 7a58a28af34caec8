package engine

import (
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// A Starlark script defines main(n, list).
func prepareStarlark(script string, in Input) (*Job, error) {
	_, data := list(in, builder[starlark.Value]{
		number: func(n int) starlark.Value { return starlark.MakeInt(n) },
		text:   func(s string) starlark.Value { return starlark.String(s) },
		flag:   func(b bool) starlark.Value { return starlark.Bool(b) },
		list:   func(items []starlark.Value) starlark.Value { return starlark.NewList(items) },
		object: func(keys []string, values []starlark.Value) starlark.Value {
			fields := starlark.StringDict{}
			for i, key := range keys {
				fields[key] = values[i]
			}
			return starlarkstruct.FromStringDict(starlarkstruct.Default, fields)
		},
	})
	data.Freeze()
	thread := new(starlark.Thread)
	globals, err := starlark.ExecFileOptions(&syntax.FileOptions{While: true, Recursion: true}, thread, "script.star",
		script, starlark.StringDict{"fee": starlark.NewBuiltin("fee", starlarkFee)})
	if err != nil {
		return nil, err
	}
	main, args := globals["main"], starlark.Tuple{starlark.MakeInt(in.N), data}
	return NewJob(func() (starlark.Value, error) { return starlark.Call(thread, main, args, nil) }, exportStarlark), nil
}

func starlarkFee(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	amount, _ := args[0].(starlark.Int).Int64()
	rate, _ := args[1].(starlark.Int).Int64()
	return starlark.MakeInt64(Fee(amount, rate)), nil
}

func freshStarlark(line string) *Job {
	return NewJob(func() (starlark.Value, error) {
		return starlark.EvalOptions(new(syntax.FileOptions), new(starlark.Thread), "script.star", line, nil)
	}, exportStarlark)
}

func exportStarlark(result starlark.Value) (any, error) {
	if text, ok := starlark.AsString(result); ok {
		return text, nil
	}
	return result.String(), nil
}
