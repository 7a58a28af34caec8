package eval

import (
	"slices"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Slots returns x-lang's core forms, the Base class, and the parts of the language that compiled code calls.
func Slots() []vm.Slot { return slices.Concat(specialForms(), evaluation(), baseClass(), inherent()) }

func slot(name string, least, most int, usage, help string, run vm.Func) vm.Slot {
	signature := bytecode.Signature{Name: name, Group: "pure", Min: least, Max: most}
	return vm.Slot{Signature: signature, Usage: usage, Help: help, Func: run}
}

func having(powers bytecode.Power, slot vm.Slot) vm.Slot {
	slot.Powers = powers
	return slot
}

func specialForms() []vm.Slot {
	form := func(name, usage, help string) vm.Slot { return slot(name, 0, bytecode.Many, usage, help, nil) }
	do := form("do", "form…", "Evaluates forms in order, and gives the last value.")
	do.Aliases = []string{"begin"}
	const callable = bytecode.Defines | bytecode.Loops
	return []vm.Slot{
		do,
		form("lit", "datum", "Gives its operand, unevaluated."),
		form("quasi", "template", "Copies a template, with the values of its unquoted parts."),
		form("%seq", "a b", "Evaluates a and then b."),
		form("if", "test then [else]", "Evaluates one of two forms."),
		form("when", "test form…", "Evaluates forms if the test is true."),
		form("unless", "test form…", "Evaluates forms if the test is false."),
		form("and", "x…", "Gives #f at the first false operand, or else the last."),
		form("or", "x…", "Gives the first true operand, or else the last."),
		form("match", "(test x)…", "Gives the x of the first true test."),
		form("cond", "(test form…)…", "Evaluates the first clause whose test is true."),
		form("case", "x ((datum…) form…)…", "Evaluates the first clause that lists x."),
		form("letrec", "((name x)…) form…", "Binds names whose values can refer to one another."),
		form("method-ref", "Class name", "Gives a method as a function."),
		having(bytecode.Defines, form("def", "name x", "Binds a name in the current frame.")),
		having(bytecode.Defines, form("set!", "name x", "Assigns the nearest binding of a name.")),
		having(callable, form("fn", "(self name…) form…", "Makes a closure, which gets itself as its first argument.")),
		having(callable, form("let", "[name] ((name x)…) form…", "Binds names in a new frame, or loops.")),
		having(bytecode.Defines, form("op", "(name…) env form…", "Makes an operative, which gets its operands as written.")),
		having(bytecode.Catches, form("guard", "(name handler…) form…", "Catches what the forms raise.")),
	}
}

func evaluation() []vm.Slot {
	return []vm.Slot{
		having(bytecode.Builds, slot("eval", 1, 2, "form [env]", "Evaluates a form.", evaluate)),
		having(bytecode.Builds, slot("eval!", 1, 2, "form", "Evaluates a form in the caller's environment.", evaluate)),
		having(bytecode.Builds, slot("tail-eval", 1, 2, "form env", "Evaluates a form as a tail call.", evaluate)),
		slot("apply", 1, bytecode.Many, "f x… list", "Calls f on some arguments and a list's elements.", applyToList),
		slot("wrap", 1, 1, "callable", "Makes a procedure that evaluates its operands for an operative.", wrap),
		slot("unwrap", 1, 1, "wrapped", "Gives what wrap was given.", unwrap),
		slot("error", 1, 1, "x", "Raises a value.", raise),
		slot(primRefName, 2, 2, "group name", "Gives a granted primitive from the catalogue, or nil.", primRef),
	}
}

func evaluate(t *vm.Thread, args []value.Value) (value.Value, error) {
	env, err := environmentOf(t, argument(args, 1))
	if err != nil {
		return value.Nil, err
	}
	return env.evaluate(t, args[0])
}

func applyToList(t *vm.Thread, args []value.Value) (_ value.Value, err error) {
	last := max(len(args)-1, 1)
	rest, few := argument(args, last), make([]value.Value, 0, fewValues/2)
	if q, ok := value.As[*vm.Queue](rest); ok {
		if front, items := q.Contents(); front.IsNil() && last+len(items) <= cap(few) {
			few = append(append(few, args[1:last]...), items...)
			q.Release(t)
			return t.TailCall(args[0], few...)
		} else if rest, err = q.List(t); err != nil {
			return value.Nil, err
		}
	} else if tail := rest; last <= cap(few) {
		few = append(few, args[1:last]...)
		for p := tail.Pair(); p != nil && len(few) < cap(few); p = tail.Pair() {
			few, tail = append(few, p.First), p.Rest
		}
		if tail.IsNil() {
			return t.TailCall(args[0], few...)
		}
	}
	values, tail, err := spread(t, rest, args[1:last]...)
	if err != nil {
		return value.Nil, err
	} else if !tail.IsNil() {
		return value.Nil, object.Fail("type", "apply: the last argument is not a list")
	}
	return t.TailCall(args[0], values...)
}

func wrap(t *vm.Thread, args []value.Value) (value.Value, error) {
	return object.Made(t, &wrapped{inner: args[0], base: object.Current(t)})
}

func unwrap(t *vm.Thread, args []value.Value) (value.Value, error) {
	if w, ok := value.As[*wrapped](args[0]); ok {
		return lend(t, w.inner, object.Current(t))
	}
	return value.Nil, object.Fail("type", "unwrap: not a wrapped callable")
}

func raise(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Nil, object.Raise(args[0])
}
