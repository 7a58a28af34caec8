package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/compiler"
)

// unit is the state of the compilation of one function.
type unit struct {
	*compiler.Function
	function *function
	root     *node
	scope    *scope
	// block is the innermost block, and loop the innermost that repeats.
	block, loop *block
	exit        *exit
	// buffer is that of the innermost strings.builder.
	buffer *operand
	// resolvesResult is whether expressions among the children of a return are resolved.
	resolvesResult bool
	// unset is the result if none is set.
	unset operand
	// imports stands for what is outside, in a part of a running program.
	imports *node
	chain   int
}

// function is a root that is run with a result of its own.
type function struct {
	name  string
	root  *node
	scope *scope
	// arguments is the node .arguments, if the function gets one.
	arguments *node
	// optionalArguments is whether it gets none when it is given none.
	optionalArguments bool
	isProgram         bool
	// nodes is whether the result may be a holder, and shaped whether an empty one matters.
	nodes, shaped bool
	compiled
}

type compiled struct {
	code *compiler.Function
	// called is whether a call has been emitted.
	called bool
	// order is the function's place among the definitions, and needs the last place among all that it may call.
	order, needs int
	callers      []*function
}

// scope is the program or a whitelist, with the dynamic slots that it defines.
type scope struct {
	outer     *scope
	number    int32
	depth     int
	entries   []string
	functions map[string]*function
}

// call is a call that is made when only so many dynamic slots have been defined.
type call struct {
	at      *node
	callee  *function
	defined int
}

func (r *resolver) newFunction(name string, root *node, in *scope) *function {
	root.function = r.functionSlab.New(function{name: name, root: root, scope: in})
	r.functions = append(r.functions, root.function)
	return root.function
}

// newScope finds the dynamic slots that root defines. They are known only if each is defined once, and for certain.
func (r *resolver) newScope(root *node, outer *scope) *scope {
	s := r.scopeSlab.New(scope{outer: outer})
	if outer != nil {
		if s.depth = outer.depth + 1; s.depth >= bytecode.MaxScopeNesting {
			r.refuse(root, "whitelists are nested too deeply")
		}
	}
	for _, n := range root.children {
		if n.form != formDefine {
			continue
		}
		name := n.source.Value()
		if !name.IsString() || s.functions[name.Str()] != nil {
			r.refuse(n, "a dynamic slot has no plain name, or is defined twice")
		}
		if s.functions == nil {
			s.functions = map[string]*function{}
		}
		s.functions[name.Str()] = r.withArguments(r.newFunction(name.Str(), n, s), true)
	}
	return s
}

func (r *resolver) codeOf(f *function) *compiler.Function {
	if f.code == nil {
		f.code = r.Builder.Function(f.name, f.scope.number)
	}
	return f.code
}

// compile emits a function, whose statements are emitted by contents.
func (r *resolver) compile(f *function, resolvesResult bool, contents func()) {
	outer := r.unit
	r.unit = r.unitSlab.New(unit{
		Function: r.codeOf(f), function: f, root: f.root, scope: f.scope, resolvesResult: resolvesResult,
	})
	r.At, r.unset = f.root.position(), r.null()
	if f.shaped {
		r.unset = r.Value(bytecode.Move, 0, r.unset)
	}
	if f.arguments != nil {
		r.openArguments(f)
	}
	contents()
	r.Do(bytecode.Return, 0, r.unset)
	if f.arguments != nil {
		r.closeArguments(f)
	}
	r.Finish()
	r.unit = outer
}

func (r *resolver) compileBody(f *function, resolvesResult bool) {
	r.compile(f, resolvesResult, func() { r.body(f.root) })
}

func (r *resolver) program(root *node) {
	r.compileBody(root.function, true)
	r.describeInput(root.function.arguments)
}

// define compiles slots.create.
func (r *resolver) define(n *node) {
	if n.function == nil || n.patched {
		r.refuse(n, "%s is not at the top of its program or whitelist", n.name)
	}
	r.mention(n)
	r.defined++
	n.function.order = r.defined
	r.compileBody(n.function, false)
}

// whitelist compiles the slot of that name.
func (r *resolver) whitelist(n *node) {
	vocabulary, lambda := n.named("vocabulary", nil), n.named(".lambda", nil)
	if len(vocabulary) == 0 || len(lambda) == 0 || len(n.tails) > 0 || n.renamedChild || n.children[vocabulary[0]].patched || r.outside != nil {
		r.refuse(n, "this whitelist is only known at run time")
	}
	if r.references.exist {
		r.refuse(n, "a reference may reach this whitelist")
	}
	root := n.children[lambda[0]]
	if root.function == nil {
		s := r.newScope(root, r.scope)
		for _, entry := range n.children[vocabulary[0]].children {
			if pin := entry.source.Value(); pin.IsNil() {
				s.entries = append(s.entries, entry.name)
			} else if entry.name == "signal" && pin.IsString() {
				s.entries = append(s.entries, "signal:"+pin.Str())
			} else {
				r.refuse(entry, "the vocabulary has a pin")
			}
		}
		r.newFunction(n.name, root, s)
	}
	f := root.function
	f.scope.number = r.Scope(r.scope.number, f.scope.entries)
	var args []operand
	r.patches(root, func(register *operand) { args = append(args, *register) })
	r.compile(f, true, func() {
		r.patches(root, func(register *operand) { *register = r.Param() })
		r.body(root)
	})
	r.invoke(n, f, args)
}

// patches visits each register that holds something that was put into a whitelist's body from outside.
func (r *resolver) patches(n *node, visit func(register *operand)) {
	if !n.patched {
		return
	}
	if n.value.computed {
		if n.variable || n.value.of != nil {
			n.value, n.variable = computed(r.raw(n).register), false
		}
		visit(&n.value.register)
	}
	if n.renamed {
		visit(&n.newName)
	}
	for i := range n.tails {
		// No loop inside is the one that it was made in, so it is copied.
		n.tails[i].loop, n.tails[i].opened = outsideLoop, nil
		visit(&n.tails[i].tree)
	}
	for _, child := range n.children {
		r.patches(child, visit)
	}
}

var outsideLoop = new(block)
