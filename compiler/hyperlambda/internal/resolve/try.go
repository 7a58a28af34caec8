package resolve

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
)

// try compiles try with its handlers.
func (r *resolver) try(n *node) {
	var catch, finally *node
	for next := n.sibling(1); next != nil && next.role == body && next.name != ".lambda"; next = next.sibling(1) {
		if next.name == ".catch" {
			catch = next
		} else {
			finally = next
		}
	}
	if finally == nil {
		r.catch(n, catch)
		return
	}
	failure, outer := r.Value(bytecode.Move, 0, r.null()), r.exit
	cleanup, handled := &exit{result: r.Value(bytecode.Move, 0, r.null()), label: r.Label()}, r.Label()
	restore := r.saveContexts()
	r.Emit(bytecode.Try, r.Capability(n.name), failure, int32(cleanup.label))
	if outer != noExit {
		r.exit = cleanup
	}
	r.catch(n, catch)
	r.Place(cleanup.label)
	restore()
	r.exit = noExit
	r.body(finally)
	r.exit = outer
	r.Jump(bytecode.JumpSame, 0, handled, failure, r.null())
	r.intrinsic("%rethrow", failure)
	r.Place(handled)
	if outer != noExit {
		r.leave(cleanup.result, true, 0)
	}
}

func (r *resolver) catch(n, catch *node) {
	if catch == nil {
		r.mention(n)
		r.body(n)
		return
	}
	failure, handler, done := r.Register(), r.Label(), r.Label()
	restore := r.saveContexts()
	r.Emit(bytecode.Try, r.Capability(n.name), failure, int32(handler))
	r.body(n)
	r.Jump(bytecode.Jump, 0, done)
	r.Place(handler)
	restore()
	arguments := r.insert(catch, ".arguments")
	if arguments.lazy, arguments.tree = !arguments.observed, failure; arguments.observed {
		arguments.real, arguments.holdsValue, arguments.tree = true, true, r.intrinsic("%failure", failure)
	}
	r.body(catch)
	r.Place(done)
}

// failureField resolves @.arguments/*/name in a .catch without making the node.
func (r *resolver) failureField(holder *node, path *value.Path) (content, bool) {
	steps := path.Steps
	if len(steps) != 3 || steps[0].Kind != value.StepNearest || steps[0].Name != shape.Arguments ||
		steps[1].Kind != value.StepChildren || steps[2].Kind != value.StepNamed {
		return content{}, false
	}
	arguments, index := r.nearest(holder, shape.Arguments), slices.Index(shape.FailureFields[:], steps[2].Name)
	if arguments == nil || !arguments.lazy || arguments.real || index < 0 {
		return content{}, false
	}
	return computed(r.intrinsic("%failure-field", arguments.tree, r.Constant(value.Int(int32(index))))), true
}
