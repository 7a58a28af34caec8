package resolve

import "github.com/xlc-vm/xlc/bytecode"

// context compiles the slot of that name, which binds the name and gives the number of contexts before it.
func (r *resolver) context(n *node) {
	given, lambda := r.childrenNamed([]*node{n}, "value", toRead), n.named(".lambda", nil)
	if r.needContexts(n); len(given) == 0 || len(lambda) == 0 {
		r.refuse(n, "context needs a value and a .lambda")
	}
	r.learn(&r.contexts)
	outer := r.exit
	if outer != nil || !r.function.isProgram {
		r.exit = noExit
	}
	count := r.Value(bytecode.CallSlot, r.Capability(n.name), r.operand(r.resolve(n)), r.operand(r.resolve(given[0])))
	r.body(n.children[lambda[0]])
	r.intrinsic("%contexts", count)
	r.exit = outer
}

// needContexts makes sure that the contexts here are the program's own.
func (r *resolver) needContexts(n *node) {
	if r.scope.outer != nil || r.outside != nil {
		r.refuse(n, "%s is inside a whitelist", n.name)
	}
}

// saveContexts returns what a handler emits to end the contexts that a failure has left.
func (r *resolver) saveContexts() (restore func()) {
	if !r.contexts {
		return func() {}
	}
	count := r.intrinsic("%contexts", r.null())
	return func() { r.intrinsic("%contexts", count) }
}
