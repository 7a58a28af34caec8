package eval

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// inherent returns the slots that package xlang specifies. None reaches a slot that the base was not granted.
func inherent() []vm.Slot {
	part := func(name string, least, most int, run vm.Func) vm.Slot {
		return vm.Slot{Signature: bytecode.Signature{Name: name, Powers: bytecode.Inherent, Min: least, Max: most}, Func: run}
	}
	content := part(xlang.Content, 1, 1, func(_ *vm.Thread, args []value.Value) (value.Value, error) {
		first, _, _ := object.Parts(args[0])
		return first, nil
	})
	content.Fast = vm.FastFirst
	return []vm.Slot{
		content,
		part(xlang.Frame, 2, bytecode.Many, frame(false)),
		part(xlang.Snapshot, 2, bytecode.Many, frame(true)),
		part(xlang.Lookup, 2, 2, lookup),
		part(xlang.Define, 3, 3, store((*environment).define)),
		part(xlang.Assign, 3, 3, store((*environment).assign)),
		part(xlang.Callee, 2, 2, callee),
		part(xlang.Operate, 3, 3, operate),
		part(xlang.Within, 2, 2, within),
		part(xlang.Resume, 2, 2, resume),
		part(xlang.Loosen, 0, 0, loosen),
		part(xlang.MakeOp, 1, 1, makeOperative),
		part(xlang.Template, 2, bytecode.Many, template),
		part(xlang.CaseKey, 1, 1, caseKey),
		part(xlang.Class, 1, 1, class),
		part(xlang.Method, 2, 2, methodRef),
		part(xlang.Literal, 1, 1, literal),
		part(xlang.Fail, 1, 1, fail),
		part(xlang.Index, 2, 2, index),
	}
}

var errOperand = errors.New("bad bytecode: an operand is of the wrong kind")

func frame(snapshot bool) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		env, err := environmentOf(t, args[0])
		if err == nil {
			env, err = env.extend(t, args[1], args[2:], snapshot)
		}
		if err != nil {
			return value.Nil, err
		}
		return value.Of(env), nil
	}
}

func lookup(t *vm.Thread, args []value.Value) (value.Value, error) {
	env, err := environmentOf(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	return env.lookup(t, args[1])
}

func store(how func(e *environment, t *vm.Thread, name, v value.Value) error) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		env, err := environmentOf(t, args[0])
		if err != nil {
			return value.Nil, err
		}
		return args[2], how(env, t, args[1], args[2])
	}
}

func within(t *vm.Thread, args []value.Value) (value.Value, error) {
	env, err := environmentOf(t, args[1])
	if err != nil || !isOperative(args[0]) {
		return args[0], err
	}
	return object.Made(t, &placed{callee: args[0], env: env})
}

func resume(t *vm.Thread, args []value.Value) (value.Value, error) {
	env, err := environmentOf(t, args[1])
	if err != nil {
		return value.Nil, err
	}
	return env.run(t, "do", args[0])
}

func loosen(t *vm.Thread, _ []value.Value) (value.Value, error) {
	return value.Nil, codeOf(object.Current(t)).loosen(t)
}

func makeOperative(t *vm.Thread, args []value.Value) (value.Value, error) {
	if vm.AsClosure(args[0]) == nil {
		return value.Nil, errOperand
	}
	return object.Made(t, &operative{body: args[0], base: object.Current(t)})
}

func template(t *vm.Thread, args []value.Value) (result value.Value, err error) {
	plan, items := args[0].Str(), args[1:len(args)-1]
	if result = args[len(args)-1]; len(plan) != len(items) {
		return value.Nil, errOperand
	}
	for i := len(plan) - 1; i >= 0; i-- {
		if plan[i] != '@' {
			continue
		}
		if result, err = list(t, items[i+1:], result); err != nil {
			return value.Nil, err
		}
		if result, err = splice(t, items[i], result); err != nil {
			return value.Nil, err
		}
		items = items[:i]
	}
	return list(t, items, result)
}

// splice copies a list in front of a tail, a few pairs at a time.
func splice(t *vm.Thread, spliced, tail value.Value) (head value.Value, _ error) {
	end := &head
	for few := make([]value.Value, 0, fewValues); spliced.Pair() != nil; few = few[:0] {
		for p := spliced.Pair(); p != nil && len(few) < fewValues; p = spliced.Pair() {
			few, spliced = append(few, p.First), p.Rest
		}
		part, err := list(t, few, value.Nil)
		if err != nil {
			return value.Nil, err
		}
		for *end = part; !end.IsNil(); {
			end = &end.Pair().Rest
		}
	}
	if !spliced.IsNil() {
		return value.Nil, object.Fail("type", "unquote-splicing: not a list")
	}
	*end = tail
	return head, nil
}

// fewValues is how many values a slot gathers on its own stack.
const fewValues = 16

func index(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Pair() == nil || !object.HandlerOf(t, args[0], object.OnCall).IsNil() {
		return value.Absent(), nil
	}
	return element(t, args[0], args[1:])
}

func caseKey(_ *vm.Thread, args []value.Value) (value.Value, error) { return xlang.KeyOf(args[0]), nil }

func class(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if c := object.ClassNamed(args[0].Str()); c != nil {
		return value.Of(c), nil
	}
	return value.Nil, errOperand
}

func methodRef(t *vm.Thread, args []value.Value) (value.Value, error) {
	return object.Made(t, &method{receiver: args[0], name: args[1], base: object.Current(t)})
}

func fail(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Nil, errors.New(args[0].Str())
}

// literals has a run's copies of the pairs and vectors in its program's constants, which other runs share.
type literals struct {
	value.Header
	copies map[value.Value]value.Value
}

const copySize = 4 * value.ValueSize

func (l *literals) Measure(s *value.Sizer) {
	for _, copied := range l.copies {
		s.Bytes(copySize)
		s.Add(copied)
	}
}

func literal(t *vm.Thread, args []value.Value) (value.Value, error) {
	l := vm.State[literals](t)
	if l.copies == nil {
		l.copies = map[value.Value]value.Value{}
	}
	return l.copy(t, args[0], 0)
}

var errDeepLiteral = errors.New("a literal is nested beyond the nesting limit")

func (l *literals) copy(t *vm.Thread, v value.Value, depth int) (value.Value, error) {
	if v.Pair() == nil && v.Vector() == nil {
		return v, nil
	} else if copied, found := l.copies[v]; found {
		return copied, t.Spend(reuseCost)
	} else if depth > 2*bytecode.MaxNesting {
		return value.Nil, errDeepLiteral
	}
	var items []value.Value
	var tail value.Value
	err := t.Alloc(4 * copySize)
	if vector := v.Vector(); err == nil && vector == nil {
		items, tail, err = spread(t, v)
	} else if err == nil {
		items, _, err = spread(t, value.Nil, vector.Items...)
	}
	for i := 0; i < len(items) && err == nil; i++ {
		if err = t.Alloc(value.PairSize); err == nil {
			items[i], err = l.copy(t, items[i], depth+1)
		}
	}
	if err == nil {
		tail, err = l.copy(t, tail, depth+1)
	}
	if err != nil {
		return value.Nil, err
	}
	if l.copies[v] = value.OfVector(&value.Vector{Items: items}); v.Pair() != nil {
		l.copies[v] = value.List(items, tail)
	}
	return l.copies[v], nil
}
