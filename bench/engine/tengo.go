package engine

import (
	"github.com/d5/tengo/v2"
	"github.com/d5/tengo/v2/stdlib"
)

// A Tengo script sets the variable result.
func prepareTengo(source string, in Input) (*Job, error) {
	name, data := list(in, builder[tengo.Object]{
		number: func(n int) tengo.Object { return &tengo.Int{Value: int64(n)} },
		text:   func(s string) tengo.Object { return &tengo.String{Value: s} },
		flag: func(b bool) tengo.Object {
			if b {
				return tengo.TrueValue
			}
			return tengo.FalseValue
		},
		list: func(items []tengo.Object) tengo.Object { return &tengo.Array{Value: items} },
		object: func(keys []string, values []tengo.Object) tengo.Object {
			fields := map[string]tengo.Object{}
			for i, key := range keys {
				fields[key] = values[i]
			}
			return &tengo.Map{Value: fields}
		},
	})
	fee := &tengo.UserFunction{Value: func(args ...tengo.Object) (tengo.Object, error) {
		return &tengo.Int{Value: Fee(args[0].(*tengo.Int).Value, args[1].(*tengo.Int).Value)}, nil
	}}
	script := tengo.NewScript([]byte(source))
	script.SetImports(stdlib.GetModuleMap("text"))
	for name, value := range map[string]any{"n": in.N, name: data, "fee": fee} {
		if err := script.Add(name, value); err != nil {
			return nil, err
		}
	}
	compiled, err := script.Compile()
	if err != nil {
		return nil, err
	}
	return NewJob(func() (*tengo.Compiled, error) { return compiled, compiled.Run() }, exportTengo), nil
}

func freshTengo(line string) *Job {
	source := []byte(line)
	return NewJob(func() (*tengo.Compiled, error) { return tengo.NewScript(source).Run() }, exportTengo)
}

func exportTengo(compiled *tengo.Compiled) (any, error) { return compiled.Get("result").Value(), nil }
