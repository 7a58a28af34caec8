package xlang

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// kind says what a node is, and what its parts are.
type kind uint8

const (
	constant    kind = iota // form is the value
	read                    // of ref
	slotValue               // of slot
	slotCall                // operands…
	walk                    // function operands…: a call of slot that has become a loop
	intrinsic               // operands…
	call                    // callee operands…
	operation               // callee: a call whose operands are not compiled
	environment             // the current one
	within                  // callee: what apply is given
	sequence                // statements…
	checked                 // statement: one that is compiled anew if its watch is stale
	choice                  // test result test result … otherwise
	conjunction             // operands…
	disjunction             // operands…
	keep                    // x: its value, which a kept node gives again
	kept                    // keep
	among                   // kept constants…: whether it is the same as one of them
	block                   // initial values… body, in scope
	closure                 // of scope.function
	definition              // value, for ref.variable
	assignment              // value, for ref
	guard                   // body handler, the latter in scope
	field                   // otherwise present read: otherwise if the input lacks the field that is read
)

// node is an expression whose special forms have been recognised.
type node struct {
	kind kind
	// assigns is whether there is a def or set! inside.
	assigns bool
	// tame is whether an operative that the node gives goes straight to a variable or a call.
	tame bool
	// end is the parser's clock after the node.
	end int32
	// register holds the value of a keep.
	register bytecode.Operand
	form     syntax.Form
	// slot is the library name that the node uses. It is empty for a special form that is held as a value.
	slot  string
	parts []*node
	ref   *reference
	scope *scope
	// tailOf is the function whose result a call gives, if any.
	tailOf *function
	// watch is that of a call, or of a statement.
	watch *watch
}

func (n *node) last() *node { return n.parts[len(n.parts)-1] }

// selector returns the first operand of a call if it is written as a symbol, and so may be a method's name.
func (n *node) selector() value.Value {
	if operands := n.form.Value.Pair().Rest.Pair(); operands != nil && operands.First.IsSymbol() {
		return operands.First
	}
	return value.Nil
}

// function is a fn, an op or a named let, or the unit itself.
type function struct {
	name  string
	scope *scope
	// params has a variable for each register that receives an argument. If variadic, the last lists the surplus.
	params   []*variable
	variadic bool
	// self is the first parameter of a closure that is given itself there.
	self *variable
	body *node
	// source is the list of the body's forms.
	source syntax.Form
	watch  *watch
	// start and end are the parser's clock around the function.
	start, end int32

	// inlined is whether the function is called where it is written, and otherwise only by its own tail calls, so that
	// it needs no closure. That call is in tail position of tailOf.
	inlined bool
	tailOf  *function
	// host is its home, once that has been asked for.
	host *function
	// loops is whether the function's code has a backward jump.
	loops    bool
	captures []*variable
	captured map[*variable]int32
	loop     *loop
}

// home returns the function whose registers hold f's variables.
func (f *function) home() *function {
	if !f.inlined {
		return f
	} else if f.host == nil {
		f.host = f.scope.parent.function.home()
	}
	return f.host
}

// takes reports whether a call of f with that many operands fills its parameters exactly.
func (f *function) takes(operands int) bool {
	return f.self != nil && !f.variadic && operands == len(f.params)-1
}

// watch lists the names that some code relies on.
type watch struct {
	names []string
	// global is the one that they make, counting from 1, once it is in use.
	global int32
}

func positionOf(form syntax.Form) value.Position {
	if form.Place == nil {
		return value.Position{}
	}
	return form.Place.Position
}
