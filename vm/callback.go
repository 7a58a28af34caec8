package vm

import "github.com/xlc-vm/xlc/bytecode/value"

// Callback calls one value many times, as Thread.Call would, for a slot such as map. For a closure it sets up the frame
// once. Until End, the slot must not ask for the thread's Realm or Program.
type Callback struct {
	t      *Thread
	callee value.Value
	// closure is nil if every call must go through Thread.Call.
	closure, caller  *Closure
	base, callerBase int
	count            int
}

// Callback prepares for calls with count arguments, 1 or 2. The slot must call End before it returns.
func (t *Thread) Callback(callee value.Value, count int) Callback {
	cb := Callback{t: t, callee: callee, count: count}
	c, top := AsClosure(callee), t.top()
	if c == nil || int(c.function.params) != 1+count || t.closure == nil || t.nesting >= maxNesting ||
		int64(t.depth-t.slack) >= t.host.Limits.Depth {
		return cb
	}
	// If one of these fails the run has ended, and the first call says so.
	if t.reserve(top+int(c.function.window)) == nil && t.nest() == nil && t.push(nil) == nil {
		cb.closure, cb.caller, cb.base, cb.callerBase = c, t.closure, top, t.base
		t.closure, t.base = c, top
	}
	return cb
}

// Call makes one call. If the count is 1, the second argument is ignored.
func (cb *Callback) Call(first, second value.Value) (result value.Value, err error) {
	t, c := cb.t, cb.closure
	if c == nil {
		return t.Call(cb.callee, []value.Value{first, second}[:cb.count]...)
	}
	if err := t.Spend(reentryCost + int(c.function.cost)); err != nil {
		return value.Nil, err
	}
	// Every window has room for three, and the third register is written before it is read if it is no parameter.
	r := t.window()
	r.at(registerAt(0)).Set(cb.callee)
	r.at(registerAt(1)).Set(first)
	r.at(registerAt(2)).Set(second)
	result, t.Fuel, err = run(t, c.function.entry, r, t.Fuel)
	if t.base, t.budget.mark = cb.base, t.Room; t.closure != c {
		t.closure = c
	}
	return result, err
}

// End returns to the frame of the slot's caller.
func (cb *Callback) End() {
	if t := cb.t; cb.closure != nil {
		t.closure, t.base, t.depth, t.nesting, cb.closure = cb.caller, cb.callerBase, t.depth-1, t.nesting-1, nil
	}
}
