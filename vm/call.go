package vm

import (
	"errors"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Start runs a program's first function. Its globals, and its closures, belong to the realm, which may be nil for a
// program without globals.
func (t *Thread) Start(p *Program, realm Realm, args ...value.Value) (value.Value, error) {
	main, err := t.Instantiate(p, realm)
	if err != nil {
		return value.Nil, err
	}
	return t.Invoke(main, args...)
}

// Instantiate returns a program's first function as a closure of the realm, which Invoke can run many times.
func (t *Thread) Instantiate(p *Program, realm Realm) (*Closure, error) {
	if realm == nil {
		return &p.Functions[0].bare, nil
	}
	names := p.Portable.Globals
	if err := t.Alloc(2*closureSize + len(names)*value.ValueSize); err != nil {
		return nil, err
	}
	in := &instance{program: p, realm: realm, globals: make([]*value.Cell, len(names))}
	for i, name := range names {
		var err error
		if in.globals[i], err = realm.Global(t, name); err != nil {
			return nil, err
		}
	}
	return newClosure(&p.Functions[0], in, 0), nil
}

// Bare returns f as a closure without a realm, or nil if f captures values.
func (f *Function) Bare() *Closure {
	if f.Portable.Captures != 0 {
		return nil
	}
	return &f.bare
}

// Invoke runs a closure with exactly those arguments. It shares the budget and the depth of the run.
func (t *Thread) Invoke(c *Closure, args ...value.Value) (value.Value, error) {
	return t.reenter(c, value.Absent(), args)
}

// Call calls a value as the Call instruction does: a closure gets itself before the arguments, and anything else goes
// to the Applicative runtime.
func (t *Thread) Call(callee value.Value, args ...value.Value) (value.Value, error) {
	if c := AsClosure(callee); c != nil {
		return t.reenter(c, callee, args)
	}
	if err := t.nest(); err != nil {
		return value.Nil, err
	}
	mark := t.Kept()
	t.kept = appendCall(t.kept, callee, args)
	result, err := t.apply(slices.Clip(t.kept[mark:]))
	t.Drop(mark)
	if result, err = t.settle(result, err); err == errTailCall { //nolint:errorlint // never wrapped
		tail := t.takeTail()
		result, err = t.reenter(AsClosure(tail[0]), tail[0], tail[1:])
	}
	t.nesting--
	return result, err
}

func appendCall(to []value.Value, callee value.Value, args []value.Value) []value.Value {
	to = append(to, callee)
	for _, arg := range args { //nolint:staticcheck // so few are quicker to append one by one
		to = append(to, arg)
	}
	return to
}

func (t *Thread) apply(args []value.Value) (value.Value, error) {
	applicative, ok := t.host.Runtimes[bytecode.XLang].(Applicative)
	if !ok {
		return value.Nil, errOperand
	} else if err := t.Spend(slotCost + len(args)); err != nil {
		return value.Nil, err
	}
	return applicative.Apply(t, args)
}

var errTailCall = errors.New("a tail call was not passed on to the VM")

// TailCall asks for the running slot's result to be that of Call, without keeping the slot's place on any stack. The
// slot must return what TailCall returns. Go code that calls such a slot's Func itself must be a slot that passes the
// outcome on, or else give it to Finish.
func (t *Thread) TailCall(callee value.Value, args ...value.Value) (value.Value, error) {
	t.tail = appendCall(t.tail[:0], callee, args)
	return value.Nil, errTailCall
}

// Finish carries out the tail call in the outcome of a Func, if there is one.
func (t *Thread) Finish(result value.Value, err error) (value.Value, error) {
	if err != errTailCall { //nolint:errorlint // never wrapped
		return result, err
	}
	tail := t.takeTail()
	return t.Call(tail[0], tail[1:]...)
}

// takeTail returns the pending tail call. It is valid until the next TailCall.
func (t *Thread) takeTail() []value.Value {
	tail := t.tail
	t.tail = tail[:0]
	return tail
}

// settle follows tail calls until there is an outcome, or the callee is a closure.
func (t *Thread) settle(result value.Value, err error) (value.Value, error) {
	for err == errTailCall && AsClosure(t.tail[0]) == nil { //nolint:errorlint // never wrapped
		mark := t.Kept()
		t.kept = append(t.kept, t.takeTail()...)
		t.budget.mark = t.Room
		result, err = t.apply(slices.Clip(t.kept[mark:]))
		t.Drop(mark)
	}
	return result, err
}

// Realm returns the realm of the innermost running closure that has one, or nil.
func (t *Thread) Realm() Realm {
	c := t.closure
	for depth := t.depth; c != nil && c.instance == nil && depth > 0; depth-- {
		c = t.frames[depth-1].closure
	}
	if c == nil {
		return nil
	}
	return c.Realm()
}

// Program returns the program of the running function, or nil.
func (t *Thread) Program() *Program {
	if t.closure == nil {
		return nil
	}
	return t.closure.function.Program
}

// Callers appends the sites of the calls that are under way, innermost first. Calls from Go have none.
func (t *Thread) Callers(sites []Site) []Site {
	for _, waiting := range slices.Backward(t.frames[:t.depth]) {
		if waiting.call != nil {
			sites = append(sites, waiting.closure.function.site(waiting.call))
		}
	}
	return sites
}

// Nesting returns how many calls from Go are under way.
func (t *Thread) Nesting() int { return t.nesting }

// reenter runs a closure from Go. Its arguments are self, unless that is Absent, and args.
func (t *Thread) reenter(c *Closure, self value.Value, args []value.Value) (result value.Value, err error) {
	caller, base, depth, slack, nesting := t.closure, t.base, t.depth, t.slack, t.nesting
	f, top := c.function, t.top()
	if caller == nil || f.Portable.General {
		t.slack++
	}
	t.Fuel -= reentryCost
	first := int(flag(!self.IsAbsent()))
	if int(f.params) == first+len(args) && t.Fuel >= f.cost && depth < len(t.frames) && (nesting+1)%nestingStride != 0 &&
		nesting < maxNesting && top+int(f.window) <= t.high {
		// Nothing needs to grow, be padded or be cleared.
		registers := t.registers[top:]
		registers[0].Set(self)
		for i, arg := range args {
			registers[first+i].Set(arg)
		}
		t.frames[depth] = frame{nil, caller}
		t.closure, t.base, t.depth, t.nesting, t.Fuel = c, top, depth+1, nesting+1, t.Fuel-f.cost
	} else if err = t.nest(); err == nil {
		if err = t.push(nil); err == nil {
			err = t.enter(c, top, self, args)
		}
	}
	if err == nil {
		result, t.Fuel, err = run(t, f.entry, t.window(), t.Fuel)
	}
	t.closure, t.base, t.depth, t.nesting, t.budget.mark = caller, base, depth, nesting, t.Room
	if t.slack != slack {
		t.slack = slack
		t.limitFrames()
	}
	return result, err
}
