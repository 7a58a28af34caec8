package eval

import (
	"errors"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// loadCost is the fuel for compiling a form, beyond what its size costs, and reuseCost for finding it again.
const (
	loadCost  = 1500
	reuseCost = 40
)

// evaluate gives the value of a form, as the outcome of a slot: it may be a tail call.
func (e *environment) evaluate(t *vm.Thread, form value.Value) (value.Value, error) {
	switch {
	case form.IsSymbol():
		return e.lookup(t, form)
	case form.Pair() == nil:
		return form, nil
	}
	return e.run(t, "", form)
}

// run is evaluate for a pair. With a head, which names a special form, the form is its list of operands.
func (e *environment) run(t *vm.Thread, head string, form value.Value) (value.Value, error) {
	c, key := codeOf(e.base), source{rest: form, head: head, framed: e.parent != nil}
	if head == "" {
		key.first, key.rest = form.Pair().First, form.Pair().Rest
	}
	ready := c.cache.find(t, key)
	if ready == nil || !e.suits(t, c, ready) {
		var err error
		if ready, err = e.load(t, key, form); err != nil {
			return value.Nil, err
		}
	}
	if err := t.Spend(ready.cost); err != nil {
		return value.Nil, err
	} else if key.framed {
		return t.TailCall(ready.main, value.Of(e))
	}
	return t.TailCall(ready.main)
}

func (e *environment) suits(t *vm.Thread, c *code, ready *compiled) bool {
	for _, a := range ready.answers {
		if e.binding(t, a.name) != a.binding {
			return false
		}
	}
	return ready.loose == c.loose && ready.expiries == c.expiries
}

// binding says what a name holds. A limit that is reached meanwhile fails the next charge.
func (e *environment) binding(t *vm.Thread, name value.Value) xlang.Binding {
	variable, _, _ := e.nearest(t, name)
	switch {
	case variable == nil:
		return xlang.Unbound
	case vm.AsClosure(*content(variable)) != nil:
		return xlang.Procedure
	case isOperative(*content(variable)):
		return xlang.Operative
	}
	return xlang.Datum
}

// compile compiles a form for e, and notes in ready what the compiler was told.
func (e *environment) compile(t *vm.Thread, form syntax.Form, ready *compiled) (*bytecode.Program, error) {
	if err := t.Spend(loadCost); err != nil {
		return nil, err
	}
	c := codeOf(e.base)
	options := xlang.Options{Signatures: t.Host().Signatures(bytecode.XLang), Optimize: !c.plain}
	if running := t.Program(); running != nil {
		options.Optimize = running.Portable.Optimized
	}
	bound := func(name value.Value) xlang.Binding {
		binding := e.binding(t, name)
		ready.answers = append(ready.answers, answer{name, binding})
		return binding
	}
	site := xlang.Site{
		Bound: bound, Framed: e.parent != nil, Bare: e.base.Origin != object.Full, Loose: c.loose, Head: ready.head,
		Meter: &t.Meter,
	}
	program, err := xlang.CompileForm(form, &site, options)
	ready.quoted = site.Quoted
	return program, err
}

func (e *environment) load(t *vm.Thread, key source, form value.Value) (*compiled, error) {
	c := codeOf(e.base)
	ready := &compiled{source: key, loose: c.loose, expiries: c.expiries, cost: reuseCost}
	// The program holds the run's own data, so it has no key by which another run could find it.
	program, err := t.Load("", e.base.Vocabulary, func() (*bytecode.Program, error) {
		return e.compile(t, syntax.Form{Value: form}, ready)
	})
	if refused, ok := errors.AsType[bytecode.Diagnostics](err); ok && refused[0].Kind == bytecode.Forbidden {
		return nil, &Unbound{strings.TrimPrefix(refused[0].Slot, xlang.BinaryPrefix)}
	} else if ok {
		return nil, errors.New(refused[0].Message)
	} else if err != nil {
		return nil, err
	}
	size := program.Size()
	if err := t.Alloc(size); err != nil {
		return nil, err
	}
	main, err := t.Instantiate(program, e.base)
	if err != nil {
		return nil, err
	}
	ready.main, ready.cost = main.Value(), reuseCost+size/256
	c.cache.add(ready, size)
	return ready, nil
}
