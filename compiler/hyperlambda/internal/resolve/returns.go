package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

// exit is where a result that is set goes, when that is not out of the function.
type exit struct {
	result operand
	label  compiler.Label
	// last is the return that ends the body, if there is one.
	last *node
}

// noExit is the exit of a condition or an operand, where a return has no agreed meaning.
var noExit = new(exit)

// giveBack compiles return, return-value, return-nodes and yield.
func (r *resolver) giveBack(n *node) {
	if r.exit == noExit {
		r.refuse(n, "%s is inside a condition, an operand, a sort, a context or a .finally", n.name)
	}
	slot := r.Capability(n.name)
	if n.name == "yield" {
		r.unwrapLists(n)
	}
	hasChildren, hasPath := len(n.children) > 0 || len(n.tails) > 0, n.value.literal.Path() != nil
	switch {
	case n.name == "return-value", n.name == "return" && !hasChildren && !hasPath:
		r.leave(r.operand(r.resolve(n)), false, slot)
	case n.name == "return" && !hasChildren:
		r.returnMatches(n, slot)
	case n.name == "return" || r.literal(n).IsNil():
		how := moving
		if r.resolvesResult && r.exit == nil && (n.name == "return" || !r.function.isProgram) {
			how |= resolving
		}
		r.leave(r.holdChildren("", r.operand(r.plain(n)), how, n), true, slot)
		r.clear(n)
	default:
		if f := r.matches(n, toRead); f.owner == nil && len(f.nodes) > 1 {
			r.leave(r.hold(f.nodes, exactly), true, slot)
		} else if r.keepShape(); r.canGiveAway(f) {
			r.leave(r.intrinsic("%result", f.start), true, slot)
		} else {
			r.leave(r.Value(bytecode.CallSlot, slot, r.selection(f)), true, 0)
		}
	}
}

func (r *resolver) returnMatches(n *node, slot bytecode.Cap) {
	switch f := r.matches(n, toRead); {
	case f.owner != nil && len(f.steps) > 0:
		r.leave(r.Value(bytecode.CallSlot, slot, r.run(bytecode.Select, f)), true, 0)
	case len(f.nodes) > 1:
		r.leave(r.hold(f.nodes, exactly), true, slot)
	default:
		r.leave(r.operand(r.single(n, f, r.plain)), false, slot)
	}
}

// canGiveAway reports whether the matches are all the children of a tree that this function has made for itself. If
// there are any the function ends, so the result can have them without a copy.
func (r *resolver) canGiveAway(f found) bool {
	owner := f.owner
	return r.exit == nil && !r.references.exist && owner != nil && f.list == nil && f.start == owner.tree && f.start.IsRegister() && owner.source != nil &&
		owner.real && owner.arguments == nil && len(f.steps) == 1 && f.steps[0].Kind == value.StepChildren
}

// keepShape notes that the program's result may be an empty array or object, which does not end it.
func (r *resolver) keepShape() {
	if r.function.isProgram && r.exit == nil {
		r.learn(&r.function.shaped)
	}
}

// leave gives up a result if it is set. It may be a holder only if nodes is true.
func (r *resolver) leave(result operand, nodes bool, slot bytecode.Cap) {
	if r.exit == nil {
		if nodes && !r.function.nodes {
			r.function.nodes, r.learned = true, r.learned || r.function.called
		}
		if r.function.shaped {
			r.Move(r.unset, result)
		}
		r.Do(bytecode.ReturnIfSet, slot, result)
		return
	}
	if n := r.exit.last; n != nil && n.running {
		// Nothing follows, so a result that is not set does as well as none.
		if slot == 0 {
			r.Move(r.exit.result, result)
		} else {
			r.Emit(bytecode.CallMove, slot, r.exit.result, 0, result)
		}
		return
	}
	stay := r.Label()
	if nodes {
		r.Jump(bytecode.JumpUnless, slot, stay, r.intrinsic("%set", result))
	} else {
		r.Jump(bytecode.JumpSame, slot, stay, result, r.null())
	}
	r.Move(r.exit.result, result)
	r.Jump(bytecode.Jump, 0, r.exit.label)
	r.Place(stay)
}
