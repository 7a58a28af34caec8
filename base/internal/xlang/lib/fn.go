package lib

import (
	"slices"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareFn(c *catalogue) {
	const many = bytecode.Many
	c.add("Fn",
		row{"identity", "x", "Gives x.", pure(identity)},
		row{"default-to", "default x", "Gives x, unless it is nil.", pure(defaultTo)},
		row{"until", "done? f x", "Applies f to x until done? holds.", until},
		row{"const", "x", "Makes a function that always gives x.", combinator(0, constant)},
		row{"compose", "f g", "Makes a function that runs g and then f.", compose},
		row{"pipe", "f g", "Makes a function that runs f and then g.", pipe},
		row{"curry", "f a", "Fixes the first of two arguments.", combinator(1, partial)},
		row{"partial", "f a…", "Fixes the leading arguments.", combinator(many, partial)},
		row{"flip", "f", "Exchanges a function's two arguments.", combinator(2, flip)},
		row{"tap", "f", "Makes a function that calls f on its argument and gives the argument.", combinator(1, tap)},
		row{"complement", "p", "Makes the opposite of a predicate.", combinator(many, complement)},
		row{"juxt", "f…", "Makes a function that lists each f's result.", combinator(many, juxtapose)},
		row{"both", "p q", "Makes the and of two predicates.", combinator(1, both)},
		row{"either", "p q", "Makes the or of two predicates.", combinator(1, either)},
		row{"all-pass", "predicates", "Makes a test that all of them hold.", combinator(1, passing(false))},
		row{"any-pass", "predicates", "Makes a test that one of them holds.", combinator(1, passing(true))},
	)
}

func identity(args []value.Value) value.Value { return args[0] }

func defaultTo(args []value.Value) value.Value {
	if args[1].IsNil() {
		return args[0]
	}
	return args[1]
}

func until(t *vm.Thread, args []value.Value) (value.Value, error) {
	for x, mark := args[2], t.Kept(); ; t.Drop(mark) {
		t.Keep(x)
		done, err := holds(t, args[0], x)
		if done || err != nil {
			return x, err
		}
		if x, err = t.Call(args[1], x); err != nil {
			return value.Nil, err
		}
	}
}

// combination is the body of a function that was made from the values in given.
type combination func(t *vm.Thread, given, args []value.Value) (value.Value, error)

// combinator makes a slot that gives a function of that many arguments.
func combinator(arity int, body combination) vm.Func {
	return (&object.Combinator{Arity: arity, Run: body}).Make
}

func constant(_ *vm.Thread, given, _ []value.Value) (value.Value, error) { return given[0], nil }

// chain gives each of its functions the result of the one before.
var chain = object.Combinator{Arity: 1, Run: func(t *vm.Thread, links, args []value.Value) (x value.Value, err error) {
	x, last := args[0], len(links)-1
	for _, f := range links[:last] {
		if x, err = t.Call(f, x); err != nil {
			return value.Nil, err
		}
	}
	return t.TailCall(links[last], x)
}}

// pipe takes over the links of a short chain, so that it need not call it.
func pipe(t *vm.Thread, args []value.Value) (value.Value, error) {
	const short = 16
	links := make([]value.Value, 0, 2*short)
	for _, link := range args {
		if f, ok := value.As[*object.Function](link); ok && f.Combinator == &chain && len(f.Given) < short {
			links = append(links, f.Given...)
		} else {
			links = append(links, link)
		}
	}
	return chain.Make(t, links)
}

func compose(t *vm.Thread, args []value.Value) (value.Value, error) {
	return pipe(t, []value.Value{args[1], args[0]})
}

func partial(t *vm.Thread, given, args []value.Value) (value.Value, error) {
	if len(given) == 2 && len(args) == 1 {
		if op, ok := operatorOf(given[0]); ok {
			return op.apply(t, given[1], args[0])
		}
		return t.TailCall(given[0], given[1], args[0])
	}
	var few [8]value.Value
	if n := len(given) + len(args); n > len(few) {
		if err := t.Alloc(n * value.ValueSize); err != nil {
			return value.Nil, err
		}
		return t.TailCall(given[0], slices.Concat(given[1:], args)...)
	}
	return t.TailCall(given[0], append(append(few[:0], given[1:]...), args...)...)
}

func flip(t *vm.Thread, given, args []value.Value) (value.Value, error) {
	return t.TailCall(given[0], args[1], args[0])
}

func tap(t *vm.Thread, given, args []value.Value) (value.Value, error) {
	_, err := t.Call(given[0], args[0])
	return args[0], err
}

func complement(t *vm.Thread, given, args []value.Value) (value.Value, error) {
	ok, err := holds(t, given[0], args...)
	return value.Bool(!ok), err
}

func juxtapose(t *vm.Thread, given, args []value.Value) (value.Value, error) {
	return generate(t, int64(len(given)), func(i int64) (value.Value, error) { return t.Call(given[i], args...) })
}

func both(t *vm.Thread, given, args []value.Value) (value.Value, error) {
	if ok, err := holds(t, given[0], args[0]); !ok {
		return value.Bool(false), err
	}
	return t.TailCall(given[1], args[0])
}

func either(t *vm.Thread, given, args []value.Value) (value.Value, error) {
	if result, err := t.Call(given[0], args[0]); err != nil || object.Truth(result) {
		return result, err
	}
	return t.TailCall(given[1], args[0])
}

// passing tries predicates until one gives the decisive answer.
func passing(decisive bool) combination {
	return func(t *vm.Thread, given, args []value.Value) (value.Value, error) {
		_, index, err := search(t, given[0], func(predicate value.Value) (bool, error) {
			ok, err := holds(t, predicate, args[0])
			return ok == decisive, err
		})
		return value.Bool(index.IsNil() != decisive), err
	}
}
