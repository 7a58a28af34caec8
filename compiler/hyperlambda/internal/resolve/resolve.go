// Package resolve compiles Hyperlambda to its resolved form, in which the running tree does not exist.
//
// The resolver runs the source tree in its mind, in the order of execution, and keeps for each node what is known of it
// at that point. Paths are followed at compile time. A node's value is a constant or a register, a loop's reset is
// nothing, and patching a later statement only changes what is known of that statement. Two things make a node more
// real than that: a write from inside a branch or a loop turns its value into a variable, and a use of its shape that
// depends on the run turns it into a small tree of its own, below which paths are followed at run time.
//
// Such trees hold no expression, and no path may climb out of one. That is what makes the rest of the
// tree unobservable. Wherever it cannot be shown, the resolver gives up and says why, and the general form is used.
//
// Each pass assumes the best. When it learns otherwise it records a fact, and the next pass starts from the facts.
package resolve

import (
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

type operand = bytecode.Operand

// maxPasses and workPerNode keep compile time linear in the size of the source.
const (
	maxPasses   = 12
	workPerNode = 200
)

type resolver struct {
	*compiler.Builder
	// unit is the function being compiled.
	*unit
	memory
	// count is the number of nodes.
	count int
	work  int
	// learned is whether this pass has found a fact that its own code does not reflect.
	learned bool
	// defined counts the dynamic slots defined so far, and calls are the signals that must wait for none.
	defined    int
	calls      []call
	functions  []*function
	references references
	// reshapes counts the statements that may have added, removed or renamed real nodes.
	reshapes int
	// contexts is whether the program has any.
	contexts bool
	// outside is set for a part of a running program.
	outside *Part
}

// refusal is the panic that ends a pass.
type refusal bytecode.Note

func (r *resolver) refuse(n *node, format string, args ...any) {
	at := n.position()
	if r.unit != nil && r.At.Line > 0 {
		at = r.At
	}
	panic(refusal{Kind: bytecode.Fallback, Message: fmt.Sprintf(format, args...), Position: at})
}

// learn sets a fact that code compiled earlier in this pass has assumed to be false.
func (r *resolver) learn(fact *bool) {
	if !*fact {
		*fact, r.learned = true, true
	}
}

func (r *resolver) spend(n *node, work int) {
	if r.work += work; r.work > workPerNode*(r.count+100) {
		r.refuse(n, "the paths are too costly to follow at compile time")
	}
}

// Program compiles a whole program into b.Program, or says what stands in the way.
func Program(b *compiler.Builder, root *value.Node) *bytecode.Note {
	r := newResolver(b, nil)
	defer r.release()
	var top *node
	return r.passes(func() {
		if top == nil {
			top = r.mirror(root, nil, body)
			top.scope = r.newScope(top, nil)
			r.findInput(top)
		}
		r.program(top)
	})
}

func (r *resolver) passes(compile func()) *bytecode.Note {
	for range maxPasses {
		note := r.pass(compile)
		if !r.learned {
			return note
		}
		r.Restart()
		r.unit, r.learned, r.work, r.defined, r.calls = nil, false, 0, 0, nil
		for _, slab := range r.nodes {
			for i := range slab {
				slab[i].reset()
			}
		}
		for _, f := range r.functions {
			f.compiled = compiled{}
		}
	}
	return &bytecode.Note{Kind: bytecode.Fallback, Message: "too many parts of the tree depend on one another"}
}

func (r *resolver) pass(compile func()) (note *bytecode.Note) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case refusal:
			note = (*bytecode.Note)(&reason)
		default:
			panic(reason)
		}
	}()
	compile()
	r.checkDefinitions()
	return nil
}

func (r *resolver) null() operand   { return r.Constant(value.Nil) }
func (r *resolver) absent() operand { return r.Constant(value.Absent()) }

func (r *resolver) intrinsic(name string, args ...operand) operand {
	return r.Value(bytecode.Intrinsic, r.Capability(name), args...)
}

// mention emits the call of a statement whose whole effect has been worked out at compile time.
func (r *resolver) mention(n *node) { r.Do(bytecode.CallMove, r.Capability(n.name), r.null()) }
