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

// code is what a base keeps of the code that has run in it.
type code struct {
	value.Header
	root environment
	// loose is whether operatives have been passed around as values, and plain whether a session does not optimise.
	loose, plain bool

	// watches has the cells of the watches that are not stale, and watchers the watches that list each name.
	watches  map[string]*value.Cell
	watchers map[string][]string
	// expiries counts the times that watches have gone stale.
	expiries int

	// compiled has the forms that were run lately, which occupy size bytes.
	compiled map[source]*compiled
	size     int
	methods  map[[2]string]*vm.Slot
}

// source identifies a form by its parts, so that one made by putting a head on old operands is known again.
type source struct {
	first, rest value.Value
	head        string
	framed      bool
}

// compiled is a form that is ready to run, wherever names are bound as they were.
type compiled struct {
	main     value.Value
	answers  []answer
	loose    bool
	expiries int
	// cost is the fuel for using it again.
	cost int
}

type answer struct {
	name    value.Value
	binding xlang.Binding
}

const (
	codeSize  = 256
	watchSize = 96
	// cacheSize is the most bytes of compiled forms that a base keeps.
	cacheSize = 2 << 20
	// loadCost is the fuel for compiling a form, beyond what its size costs, and reuseCost for finding it again.
	loadCost  = 1500
	reuseCost = 40
)

func codeOf(b *object.Base) *code {
	c, ok := b.Code.(*code)
	if !ok {
		c = &code{root: environment{base: b}}
		b.Code = c
	}
	return c
}

// Measure forgets the compiled forms, since they can be made again and may hold on to much.
func (c *code) Measure(s *value.Sizer) {
	c.compiled, c.size = nil, 0
	s.Bytes(codeSize + len(c.methods)*watchSize)
	for watch := range c.watches {
		s.Bytes(watchSize + len(watch))
	}
	for _, watches := range c.watchers {
		s.Bytes(watchSize + cap(watches)*value.ValueSize)
	}
}

// Global returns the cell of a watch.
func (c *code) Global(t *vm.Thread, watch string) (*value.Cell, error) {
	if cell := c.watches[watch]; cell != nil {
		return cell, nil
	} else if c.watches == nil {
		c.watches, c.watchers = map[string]*value.Cell{}, map[string][]string{}
	}
	for name := range strings.FieldsSeq(strings.TrimSuffix(watch[len(xlang.WatchPrefix):], ")")) {
		if err := t.Alloc(2*watchSize + len(name)); err != nil {
			return nil, err
		}
		c.watchers[name] = append(c.watchers[name], watch)
	}
	cell := &value.Cell{Value: value.Bool(false)}
	c.watches[watch] = cell
	return cell, nil
}

// expire makes stale the watches that list a name.
func (c *code) expire(t *vm.Thread, name string) error {
	for _, watch := range c.watchers[name] {
		if err := t.Spend(reuseCost + len(watch)/8); err != nil {
			return err
		}
		if cell := c.watches[watch]; cell != nil {
			cell.Value = value.Bool(true)
			c.expiries++
			delete(c.watches, watch)
		}
	}
	delete(c.watchers, name)
	return nil
}

func (c *code) loosen(t *vm.Thread) error {
	if c.loose {
		return nil
	}
	c.loose = true
	return c.expire(t, xlang.AnyCallee)
}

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
	ready := c.compiled[key]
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

// compile compiles a form for e, and notes in ready, unless that is nil, what the compiler was told.
func (e *environment) compile(t *vm.Thread, form syntax.Form, head string, ready *compiled) (*bytecode.Program, error) {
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
		if ready != nil {
			ready.answers = append(ready.answers, answer{name, binding})
		}
		return binding
	}
	return xlang.CompileForm(form, &xlang.Site{
		Bound: bound, Framed: e.parent != nil, Bare: e.base.Origin != object.Full, Loose: c.loose, Head: head,
		Meter: &t.Meter,
	}, options)
}

func (e *environment) load(t *vm.Thread, key source, form value.Value) (*compiled, error) {
	c := codeOf(e.base)
	ready := &compiled{loose: c.loose, expiries: c.expiries, cost: reuseCost}
	// The program holds the run's own data, so it has no key by which another run could find it.
	program, err := t.Load("", e.base.Vocabulary, func() (*bytecode.Program, error) {
		return e.compile(t, syntax.Form{Value: form}, key.head, ready)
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
	ready.main, ready.cost = value.OfClosure(main), reuseCost+size/256
	if c.size += size; c.compiled == nil || c.size > cacheSize {
		c.compiled, c.size = map[source]*compiled{}, size
	}
	c.compiled[key] = ready
	return ready, nil
}
