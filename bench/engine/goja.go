package engine

import (
	"errors"

	"github.com/dop251/goja"
)

// A JavaScript script defines main(n, list). The list is made of native objects, since goja wraps Go's on each access.
func prepareGoja(script string, in Input) (*Job, error) {
	program, err := goja.Compile("script.js", script, true)
	if err != nil {
		return nil, err
	}
	js := goja.New()
	_, data := list(in, builder[any]{
		number: func(n int) any { return n },
		text:   func(s string) any { return s },
		flag:   func(b bool) any { return b },
		list:   func(items []any) any { return js.NewArray(items...) },
		object: func(keys []string, values []any) any {
			object := js.NewObject()
			for i, key := range keys {
				err = errors.Join(err, object.Set(key, values[i]))
			}
			return object
		},
	})
	err = errors.Join(err, js.Set("fee", func(call goja.FunctionCall) goja.Value {
		return js.ToValue(Fee(call.Argument(0).ToInteger(), call.Argument(1).ToInteger()))
	}))
	if err != nil {
		return nil, err
	}
	if _, err := js.RunProgram(program); err != nil {
		return nil, err
	}
	main, ok := goja.AssertFunction(js.Get("main"))
	if !ok {
		return nil, errors.New("the script defines no function main")
	}
	args := []goja.Value{js.ToValue(in.N), js.ToValue(data)}
	return NewJob(func() (goja.Value, error) { return main(goja.Undefined(), args...) }, exportGoja), nil
}

func freshGoja(line string) *Job {
	return NewJob(func() (goja.Value, error) { return goja.New().RunString(line) }, exportGoja)
}

func exportGoja(result goja.Value) (any, error) { return result.Export(), nil }
