package base

import (
	"github.com/xlc-vm/xlc/bytecode/value"
)

// basic is a type that crosses without reflection.
type basic interface {
	int | int64 | float64 | string | bool
}

// direct returns a Func that calls f without reflection if its signature is a common one: one or two arguments of one
// basic type, a basic result and perhaps an error. Arguments that need converting still go to general.
func direct(f any, general Func) Func {
	for _, try := range [...]func(any, Func) Func{
		wholes[int], wholes[int64], reals, taking[int], taking[int64], taking[float64], taking[string], taking[bool],
	} {
		if found := try(f, general); found != nil {
			return found
		}
	}
	return general
}

// wholes and reals are for arithmetic, which is so quick that any step on the way to it shows.
//
//go:noinline // or Go would inline nothing into the closure
func wholes[N int | int64](f any, general Func) Func {
	switch f := f.(type) {
	case func(N) N:
		return func(call Call, args []Value) (Value, error) {
			if len(args) != 1 || !fits[N](args[0]) {
				return general(call, args)
			}
			return value.Long(int64(f(N(args[0].Int64())))), nil
		}
	case func(N, N) N:
		return func(call Call, args []Value) (Value, error) {
			if len(args) != 2 || !fits[N](args[0]) || !fits[N](args[1]) {
				return general(call, args)
			}
			return value.Long(int64(f(N(args[0].Int64()), N(args[1].Int64())))), nil
		}
	}
	return nil
}

func fits[N int | int64](v Value) bool { return v.IsWhole() && int64(N(v.Int64())) == v.Int64() }

//go:noinline // or Go would inline nothing into the closure
func reals(f any, general Func) Func {
	switch f := f.(type) {
	case func(float64) float64:
		return func(call Call, args []Value) (Value, error) {
			if len(args) != 1 || !args[0].IsReal() {
				return general(call, args)
			}
			return value.Double(f(args[0].Real())), nil
		}
	case func(float64, float64) float64:
		return func(call Call, args []Value) (Value, error) {
			if len(args) != 2 || !args[0].IsReal() || !args[1].IsReal() {
				return general(call, args)
			}
			return value.Double(f(args[0].Real(), args[1].Real())), nil
		}
	}
	return nil
}

func taking[A basic](f any, general Func) Func {
	for _, try := range [...]func(any, Func) Func{
		shaped[A, int], shaped[A, int64], shaped[A, float64], shaped[A, string], shaped[A, bool],
	} {
		if found := try(f, general); found != nil {
			return found
		}
	}
	return nil
}

func shaped[A, R basic](f any, general Func) Func {
	var arity int
	var apply func(a, b A) (R, error)
	switch f := f.(type) {
	case func() R:
		apply = func(A, A) (R, error) { return f(), nil }
	case func(A) R:
		arity, apply = 1, func(a, _ A) (R, error) { return f(a), nil }
	case func(A) (R, error):
		arity, apply = 1, func(a, _ A) (R, error) { return f(a) }
	case func(A, A) R:
		arity, apply = 2, func(a, b A) (R, error) { return f(a, b), nil }
	case func(A, A) (R, error):
		arity, apply = 2, f
	default:
		return nil
	}
	return func(call Call, args []Value) (Value, error) {
		var a, b A
		if len(args) != arity || arity > 0 && !load(&a, args[0]) || arity > 1 && !load(&b, args[1]) {
			return general(call, args)
		}
		result, err := apply(a, b)
		if err != nil {
			return value.Nil, err
		}
		return store(call, &result)
	}
}

// load sets *target to v, if v is of that type already.
func load(target any, v Value) bool {
	switch target := target.(type) {
	case *int:
		*target = int(v.Int64())
		return fits[int](v)
	case *int64:
		*target = v.Int64()
		return v.IsWhole()
	case *float64:
		*target = v.Real()
		return v.IsReal()
	case *string:
		*target = v.Str()
		return v.IsString()
	case *bool:
		*target = v.Bool()
		return v.IsBool()
	}
	return false
}

func store(call Call, result any) (Value, error) {
	switch result := result.(type) {
	case *int:
		return value.Long(int64(*result)), nil
	case *int64:
		return value.Long(*result), nil
	case *float64:
		return value.Double(*result), nil
	case *string:
		return value.String(*result), call.Alloc(len(*result))
	}
	return value.Bool(*result.(*bool)), nil
}
