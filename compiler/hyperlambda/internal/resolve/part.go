package resolve

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

// Part is a piece of a running program that has turned out to be hot.
//
// Its code takes the parameters that its Kind says, and then, as Input.Fields lists them, the node that each @name
// finds outside it, or Absent. The caller must make sure that no node that it passes has an expression or a reference
// in or below it.
type Part struct {
	Kind PartKind
	// Root is the statement, or the stored body of the dynamic slot.
	Root *value.Node
	// Slots are the stored bodies of the dynamic slots that the part may call, by name.
	Slots map[string]*value.Node
}

// PartKind says what a Part is.
type PartKind uint8

// The kinds of part.
const (
	// While is the rest of a while loop, up to but without the effects of the test that ends it. It has no parameter.
	While PartKind = iota
	// Pass is one pass of a for-each, map, filter or include. It takes the item, and gives the result.
	Pass
	// Comparison is one pass of a sort. It takes the two items, and gives .result.
	Comparison
	// Call is the call of a dynamic slot. It takes .arguments, or Absent.
	Call
)

// Compile compiles the part into b.Program, or says what stands in the way.
func (p Part) Compile(b *compiler.Builder) *bytecode.Note {
	r := newResolver(b, &p)
	defer r.release()
	var f *function
	var imports *node
	return r.passes(func() {
		if f == nil {
			f, imports = r.newFunction(p.Root.Name(), r.mirror(p.Root, nil, statement), new(scope)), r.newNode("", nil)
			imports.arguments = r.newArguments(f)
		}
		r.compile(f, false, func() { r.part(f.root, imports) })
		for i := 0; i < len(r.functions); i++ { //nolint:intrange // compiling one may adopt another
			if adopted := r.functions[i]; adopted.root.form == formDefine && adopted != f {
				r.compileBody(adopted, false)
			}
		}
		b.Program.Input.Fields = make([]bytecode.Field, p.Kind.Params())
		for _, imported := range imports.arguments.fields {
			b.Program.Input.Fields = append(b.Program.Input.Fields, bytecode.Field{Name: imported.name, Nested: true})
		}
	})
}

// Params returns how many parameters come before the nodes from outside.
func (k PartKind) Params() int { return [...]int{While: 0, Pass: 1, Comparison: 2, Call: 1}[k] }

func (r *resolver) part(root, imports *node) {
	params := make([]operand, r.outside.Kind.Params())
	for i := range params {
		params[i] = r.Param()
	}
	r.imports, r.block, root.running = imports, new(block), true
	for _, imported := range imports.arguments.fields {
		r.openField(imported)
	}
	switch r.outside.Kind {
	case While:
		r.exit = noExit
		if root.hasLambda() && !r.onlyReads(root) {
			r.refuse(root, "the condition of while has effects")
		}
		r.while(root)
	case Pass:
		r.point(root, ".dp", params[0], found{})
		r.body(root)
	case Comparison:
		result := r.Register()
		r.comparison(root, params[0], params[1], result, found{})
		r.Do(bytecode.Return, 0, result)
	case Call:
		r.Do(bytecode.Return, 0, r.enter(root, params[0]))
	}
}

// onlyReads reports whether the statements among n's children do nothing but compute their own values.
func (r *resolver) onlyReads(n *node) bool {
	for _, child := range n.children {
		s := child.signature
		if child.role == statement && (child.form != formLogic && (child.form != formOther || s.Group != "pure" ||
			s.Result != bytecode.SetsValue) || !r.onlyReads(child)) {
			return false
		}
	}
	return true
}

// enter calls the dynamic slot whose body is root, with the node .arguments.
func (r *resolver) enter(root *node, given operand) operand {
	f := r.adopt(root.source.Value().Str())
	if f == nil {
		r.refuse(root, "the dynamic slot has no plain name")
	}
	args, a := []operand{given}, f.arguments.arguments
	if !a.whole {
		args = args[:0]
		for _, parameter := range a.fields {
			op, steps := bytecode.Read, []value.Step{everyChild.Path().Steps[0], {Text: `\` + parameter.name, Name: parameter.name}}
			if parameter.nested || parameter.counted {
				op = bytecode.Select
			}
			arg := r.run(op, found{owner: root, start: given, steps: steps})
			if !parameter.nested && parameter.counted {
				r.learn(&parameter.nested)
			}
			args = append(args, arg)
		}
	}
	f.called = true
	result := r.Register()
	r.Emit(bytecode.Invoke, r.Capability("signal"), result, r.codeOf(f).Index, args...)
	return result
}

// adopt returns a dynamic slot of the running program, or nil.
func (r *resolver) adopt(name string) *function {
	s := r.scope
	if s.functions[name] == nil && r.outside.Slots[name] != nil {
		if s.functions == nil {
			s.functions = map[string]*function{}
		}
		s.functions[name] = r.withArguments(r.newFunction(name, r.mirror(r.outside.Slots[name], nil, statement), s), true)
	}
	return s.functions[name]
}

// imported returns the node that @name finds outside the part.
func (r *resolver) imported(name string) *node {
	n := r.imports.arguments.named(name)
	if n == nil {
		n = r.addField(r.imports, name)
		n.nested = true
		r.openField(n)
	}
	return n
}
