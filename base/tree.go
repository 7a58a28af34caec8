package base

import (
	"fmt"

	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
	"github.com/xlc-vm/xlc/compiler/xlang"
)

// Node is a node of a Hyperlambda program that is built in Go. Nothing in it is parsed but an [Expression], so text
// from a user stays text.
type Node struct {
	Name string
	// Value is an Expression, or Go data as for the input of a run. An object or array gives the first children.
	Value    any
	Children []Node
}

// Expression is a Hyperlambda expression, such as "@.arguments/*/price".
type Expression string

// Symbol returns an x-lang symbol, for [Base.CompileForms] or as a part of any Go data that a script is given.
func Symbol(name string) Value { return value.Symbol(name) }

// CompileTree compiles a Hyperlambda program from its top-level nodes. In errors, a node's line is the one that it
// would be printed on.
func (b *Base) CompileTree(name string, nodes ...Node) (*Program, error) {
	builder, root := treeBuilder{meter: bounded()}, value.NewNode("", value.Nil)
	if err := builder.add(root, nodes, 0); err != nil {
		return nil, b.refusal(Hyperlambda, name, "", err)
	}
	portable, err := hyperlambda.CompileTree(name, root, b.hyperlambdaOptions())
	if err != nil {
		return nil, b.refusal(Hyperlambda, name, "", err)
	}
	return b.link(portable)
}

// CompileForms compiles an x-lang program from its top-level forms. A list is a slice, a name is a [Symbol], and
// anything else is converted as the input of a run is.
func (b *Base) CompileForms(name string, forms ...any) (*Program, error) {
	list, err := govalue.Encode(bounded(), XLang, forms)
	if err != nil {
		return nil, &SyntaxError{Diagnostic{Kind: KindSyntax, Message: err.Error(), Position: Position{File: name}}}
	}
	portable, err := xlang.CompileForms(name, list, b.xlangOptions())
	if err != nil {
		return nil, b.refusal(XLang, name, "", err)
	}
	return b.link(portable)
}

type treeBuilder struct {
	meter *value.Meter
	line  int32
}

func (t *treeBuilder) add(parent *value.Node, nodes []Node, depth int32) error {
	for _, node := range nodes {
		t.line++
		at := value.Position{Line: t.line, Column: 3*depth + 1}
		n, err := t.node(node, depth)
		if err != nil {
			return bytecode.Refuse(bytecode.Syntax, at, "%v", err)
		}
		n.SetOrigin(&value.Origin{Position: at})
		parent.Append(n)
		if err := t.add(n, node.Children, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// node converts a node without its Children.
func (t *treeBuilder) node(node Node, depth int32) (*value.Node, error) {
	if depth >= bytecode.MaxNesting {
		return nil, fmt.Errorf("the tree contains itself, or passes the nesting limit of %d levels", bytecode.MaxNesting)
	}
	if err := t.meter.Alloc(2 * value.NodeSize); err != nil {
		return nil, err
	}
	if expression, ok := node.Value.(Expression); ok {
		v, err := value.Parse(value.KindPath, string(expression))
		return value.NewNode(node.Name, v), err
	}
	v, err := govalue.Encode(t.meter, Hyperlambda, node.Value)
	n := v.Match()
	if n == nil {
		return value.NewNode(node.Name, v), err
	}
	n.SetName(node.Name)
	for below := range n.Subtree() {
		if below != n {
			t.line++
		}
	}
	return n, nil
}
