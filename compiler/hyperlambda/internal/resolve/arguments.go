package resolve

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
)

// arguments is what is known of how a function, or the program, uses its .arguments. As long as it only reads them by
// name, each name is a parameter and the node is never made.
type arguments struct {
	of *function
	// whole is whether the one parameter is the node itself.
	whole  bool
	fields []*node
	// byName indexes many fields.
	byName map[string]*node
	// names are those that are read, even if whole.
	names []string
}

// field is the facts of a child of .arguments that is a parameter.
type field struct {
	// nested is whether the parameter is the node, not its value.
	nested bool
	// counted is whether a missing argument must be told from a null one, and so is passed as Absent.
	counted bool
}

func (n *node) isField() bool { return n.parent != nil && n.parent.arguments != nil && n.source == nil }

const fewFields = 8

func (r *resolver) newArguments(of *function) *arguments {
	return r.argumentsSlab.New(arguments{of: of, fields: r.lists.Take(fewFields)[:0], names: r.names.Take(fewFields)[:0]})
}

// named returns the last field of that name, or nil.
func (a *arguments) named(name string) *node {
	if a.byName != nil {
		return a.byName[name]
	}
	for _, field := range slices.Backward(a.fields) {
		if field.name == name {
			return field
		}
	}
	return nil
}

func (a *arguments) read(name string) {
	if len(a.names) < 1000 && !slices.Contains(a.names, name) {
		a.names = append(a.names, name)
	}
}

// withArguments gives f an inserted .arguments.
func (r *resolver) withArguments(f *function, optional bool) *function {
	f.arguments = r.insert(f.root, ".arguments")
	f.arguments.arguments, f.optionalArguments = r.newArguments(f), optional
	f.root.inserting = false
	return f
}

// findInput makes the program's function. The input takes the place of a written .arguments, or else comes first.
func (r *resolver) findInput(root *node) {
	f := r.newFunction("main", root, root.scope)
	f.isProgram = true
	written := root.named(".arguments", nil)
	if len(written) == 0 {
		r.withArguments(f, true)
		return
	}
	f.arguments = root.children[written[0]]
	f.arguments.arguments = r.newArguments(f)
	if err := shape.Declarations(f.arguments.source); err != nil {
		r.refuse(f.arguments, "%v", err)
	}
	for n := range f.arguments.source.Subtree() {
		if k := n.Value().Kind(); k == value.KindPath || k == value.KindNode {
			r.refuse(f.arguments, "the written .arguments holds an expression or a reference")
		}
	}
	for _, declared := range f.arguments.children {
		a := f.arguments.arguments
		a.whole = a.whole || a.named(declared.name) != nil || declared.name == "" || declared.name == "."
		r.addField(f.arguments, declared.name)
	}
}

func (r *resolver) addField(parent *node, name string) *node {
	a, n := parent.arguments, r.newNode(name, parent)
	if a.fields, n.index = append(a.fields, n), -1; a.byName != nil {
		a.byName[name] = n
	} else if len(a.fields) > fewFields {
		a.byName = map[string]*node{}
		for _, field := range a.fields {
			a.byName[field.name] = field
		}
	}
	a.read(name)
	return n
}

// field returns the parameter of that name.
func (r *resolver) field(parent *node, name string) *node {
	n := parent.arguments.named(name)
	if n == nil {
		n = r.addField(parent, name)
		r.openField(n)
		r.learned = r.learned || parent.arguments.of.called
	}
	return n
}

func (r *resolver) openArguments(f *function) {
	n := f.arguments
	f.root.inserting, n.optional = n.source == nil, f.optionalArguments
	if n.arguments.whole {
		n.real, n.holdsValue, n.tree = true, true, r.Param()
		return
	}
	for _, field := range n.arguments.fields {
		r.openField(field)
	}
}

func (r *resolver) openField(n *node) {
	n.optional, n.tree = true, r.Param()
	n.real, n.holdsValue = n.nested, n.nested
}

// closeArguments begins the program by turning each missing field into null, where the two need not be told apart.
func (r *resolver) closeArguments(f *function) {
	if !f.isProgram || f.arguments.arguments.whole {
		return
	}
	code := r.Cut(0)
	for _, n := range f.arguments.arguments.fields {
		if n.valueRead && !n.nested && !n.counted {
			r.nullIfAbsent(n.tree)
		}
	}
	r.Paste(code)
}

func (r *resolver) nullIfAbsent(register operand) {
	present := r.Label()
	r.Jump(bytecode.JumpUnlessSame, 0, present, register, r.absent())
	r.Move(register, r.null())
	r.Place(present)
}

// revise sets a fact about a field. That takes another pass only if code has relied on it.
func (r *resolver) revise(n *node, fact *bool) {
	if !*fact {
		*fact, r.learned = true, r.learned || n.valueRead || n.selected || n.parent.arguments.of.called
	}
}

func (r *resolver) nest(n *node) {
	r.revise(n, &n.nested)
	n.real, n.holdsValue = true, true
}

func (r *resolver) fieldValue(n *node) content {
	if n.valueRead = true; !n.counted {
		return computed(n.tree)
	}
	v := r.Value(bytecode.Move, 0, n.tree)
	r.nullIfAbsent(v)
	return computed(v)
}

func (r *resolver) fieldSelection(n *node) operand {
	r.revise(n, &n.counted)
	n.selected = true
	return n.tree
}

// passArguments emits what a call hands to f, made of the statement's children.
func (r *resolver) passArguments(n *node, f *function) (args []operand) {
	a := f.arguments.arguments
	for i, child := range n.children {
		r.spend(child, i/16)
		if child.renamed || slices.ContainsFunc(n.children[:i], func(c *node) bool { return c.name == child.name }) {
			r.learn(&a.whole)
		}
		r.mustBePlain(child)
	}
	if len(n.tails) > 0 {
		r.learn(&a.whole)
	}
	if a.whole {
		return []operand{r.wholeArguments(n, f)}
	}
	for _, child := range n.children {
		if parameter := a.named(child.name); parameter == nil || !parameter.nested {
			r.dropLists(child)
		}
	}
	for _, parameter := range a.fields {
		r.spend(n, 1)
		switch given := n.named(parameter.name, make([]int, 0, 1)); {
		case len(given) == 0 && (parameter.nested || parameter.counted):
			args = append(args, r.absent())
		case len(given) == 0:
			args = append(args, r.null())
		case parameter.nested:
			p := plan{resolver: r, how: moving}
			p.node(n.children[given[0]])
			args = append(args, p.emit())
		default:
			args = append(args, r.operand(r.raw(n.children[given[0]])))
		}
	}
	return args
}

func (r *resolver) mustBePlain(n *node) {
	if n.item == nil {
		r.plain(n)
	}
	for _, child := range r.childrenOf(n, toUnwrap) {
		r.mustBePlain(child)
	}
}

// wholeArguments emits the node .arguments, or Absent where a signal has no children.
func (r *resolver) wholeArguments(n *node, f *function) operand {
	tree := r.holdChildren(".arguments", r.null(), moving, n)
	if len(n.children) > 0 || !f.optionalArguments {
		return tree
	}
	some := r.Label()
	r.Jump(bytecode.JumpIf, 0, some, r.intrinsic("%set", tree))
	r.Move(tree, r.absent())
	r.Place(some)
	return tree
}

// describeInput tells the host what the program takes.
func (r *resolver) describeInput(n *node) {
	input := &r.Program.Input
	input.Whole, input.Changed = n.arguments.whole, n.changed
	if input.Whole {
		for _, name := range n.arguments.names {
			input.Fields = append(input.Fields, bytecode.Field{Name: name})
		}
		return
	}
	input.Fields = make([]bytecode.Field, len(n.arguments.fields))
	for i, field := range n.arguments.fields {
		input.Fields[i] = bytecode.Field{Name: field.name, Nested: field.nested}
	}
}
