package resolve

import (
	"maps"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

// call compiles signal, execute, try-signal and invoke.
func (r *resolver) call(n *node) {
	if n.name == "execute" {
		r.unwrapLists(n)
	}
	if n.name == "invoke" {
		r.callKnown(n, r.lambda(n))
	} else if name := r.resolve(n); !name.literal.IsString() {
		r.callAny(n, r.operand(name))
	} else if f := r.dynamicSlot(n, name.literal); f != nil {
		r.callKnown(n, f)
	}
}

func (r *resolver) callKnown(n *node, f *function) { r.invoke(n, f, r.passArguments(n, f)) }

// callAny compiles a call whose name is computed: of whichever dynamic slot has it, or else of the slot itself, which
// calls the host's function or fails.
func (r *resolver) callAny(n *node, given operand) {
	functions := r.scope.functions
	if r.scope.outer != nil || r.outside != nil || functions[""] != nil {
		r.refuse(n, "the name of the dynamic slot is only known at run time")
	}
	name, result, done := r.intrinsic("%name", given), r.Register(), r.Label()
	names, labels := slices.Sorted(maps.Keys(functions)), make([]compiler.Label, len(functions))
	for i, known := range names {
		labels[i] = r.Label()
		r.Jump(bytecode.JumpEqual, 0, labels[i], name, r.Constant(value.String(known)))
	}
	r.branch(func() {
		r.Emit(bytecode.CallSlot, r.Capability(n.name), result, 0, given, r.holdChildren("", r.null(), moving, n))
		for i, known := range names {
			r.spend(n, 1+len(n.children))
			r.Jump(bytecode.Jump, 0, done)
			r.Place(labels[i])
			r.emitCall(n, functions[known], result, r.passArguments(n, functions[known]))
		}
	})
	r.Place(done)
	r.clear(n)
	r.receive(n, result)
}

// dynamicSlot finds the function that n signals. For one that the host has bound, it compiles the call itself.
func (r *resolver) dynamicSlot(n *node, name value.Value) *function {
	var f *function
	for s := r.scope; s != nil; s = s.outer {
		if s.outer != nil && !slices.Contains(s.entries, "signal:"+name.Str()) {
			r.refuse(n, "the whitelist has no entry signal:%s", name.Str())
		}
		if f == nil {
			f = s.functions[name.Str()]
		}
	}
	if f == nil && r.outside != nil {
		f = r.adopt(name.Str())
	}
	if f == nil {
		r.signalHost(n, name.Str())
	}
	return f
}

func (r *resolver) signalHost(n *node, name string) {
	host := r.Signatures(name)
	if host == nil || host.Group != "host" || host.Children != bytecode.Listed || r.scope.outer != nil ||
		r.outside != nil || n.name == "try-signal" {
		r.refuse(n, "the program does not define the dynamic slot %s", name)
	}
	var args []operand
	for _, child := range r.written(n) {
		args = append(args, r.operand(r.resolve(child)))
	}
	r.dropLists(n)
	r.mention(n)
	result := r.Value(bytecode.CallSlot, r.Capability(name), args...)
	if r.clear(n); host.Result == bytecode.SetsValue {
		r.assign(n, computed(result), 0)
	} else {
		r.receive(n, result)
	}
}

// lambda finds the data node that n invokes, which must be as it was written.
func (r *resolver) lambda(n *node) *function {
	f := r.matches(n, toRead)
	if len(f.nodes) != 1 || f.nodes[0].role != data || f.nodes[0].source == nil || f.nodes[0].patched || r.scope.outer != nil {
		r.refuse(n, "the code that invoke runs is only known at run time")
	}
	template := f.nodes[0]
	if template.invoked == nil {
		if template.source.Child(".arguments") != nil {
			r.refuse(n, "the code that invoke runs has its own .arguments")
		}
		template.invoked = r.withArguments(r.newFunction(template.name, r.mirror(template.source, nil, body), r.scope), false)
	}
	if template.invoked.code == nil {
		r.compileBody(template.invoked, false)
	}
	return template.invoked
}

// invoke emits a call, and leaves its result in n.
func (r *resolver) invoke(n *node, f *function, args []operand) {
	result := r.Register()
	r.emitCall(n, f, result, args)
	n.sealed = false
	if r.clear(n); f.nodes {
		r.receive(n, result)
	} else {
		r.assign(n, computed(result), 0)
	}
}

func (r *resolver) emitCall(n *node, f *function, result operand, args []operand) {
	if f.called = true; r.references.written {
		r.reshaped(&r.references.targets)
	}
	if f.callers = append(f.callers, r.function); r.resolvesResult {
		r.calls = append(r.calls, call{n, f, r.defined})
	}
	r.Emit(bytecode.Invoke, r.Capability(n.name), result, r.codeOf(f).Index, args...)
}

// receive leaves in n a result that may be a holder.
func (r *resolver) receive(n *node, result operand) {
	if n.observed {
		r.become(n, r.intrinsic("%holder", result), true)
		return
	}
	r.assign(n, computed(r.intrinsic("%value", result)), 0)
	n.lazy = true
}

// checkDefinitions makes sure that no call can reach a dynamic slot before its definition.
func (r *resolver) checkDefinitions() {
	if len(r.calls) == 0 {
		return
	}
	latestFirst := slices.SortedFunc(slices.Values(r.functions), func(a, b *function) int { return b.order - a.order })
	for _, f := range latestFirst {
		for waiting := []*function{f}; len(waiting) > 0; waiting = waiting[1:] {
			if caller := waiting[0]; caller.needs < f.order {
				caller.needs = f.order
				waiting = append(waiting, caller.callers...)
			}
		}
	}
	for _, c := range r.calls {
		if c.callee.needs > c.defined {
			r.refuse(c.at, "a dynamic slot may be called before it is defined")
		}
	}
}
