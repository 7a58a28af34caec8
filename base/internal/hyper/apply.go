package hyper

import (
	"fmt"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// applyInPlace moves the arguments instead of copying them, so that a reference among them keeps its target.
func applyInPlace(t *vm.Thread, n *value.Node) error {
	arguments, err := take(t, "", n)
	if err != nil {
		return err
	}
	selection, err := matches(t, n)
	if err != nil {
		return err
	}
	filled, err := apply(t, []value.Value{selection, value.Match(arguments)})
	if err == nil {
		Deliver(n, filled)
	}
	return err
}

func apply(t *vm.Thread, args []value.Value) (value.Value, error) {
	arguments := args[1].Match()
	if arguments == nil {
		return value.Nil, errOperand
	}
	holder, err := newHolder(t)
	if err != nil {
		return value.Nil, err
	}
	for template := range args[0].Nodes() {
		filled, err := template.Copy(&t.Meter)
		if err != nil {
			return value.Nil, err
		}
		for n := filled.First(); n != nil; n = n.Following(filled) {
			if err := fill(t, n, arguments); err != nil {
				return value.Nil, err
			}
		}
		holder.Adopt(filled)
	}
	return value.Match(holder), nil
}

func fill(t *vm.Thread, n, arguments *value.Node) error {
	if v := n.Value(); v.IsString() {
		argument, err := substitute(t, n, v.Str(), arguments)
		if err != nil {
			return err
		}
		if argument != nil {
			n.SetValue(argument.Value())
		}
	}
	argument, err := substitute(t, n, n.Name(), arguments)
	if argument == nil {
		return err
	}
	name, err := text.Of(&t.Meter, argument.Value())
	n.SetName(name)
	return err
}

// substitute returns the argument that text names in braces, having given n copies of its children, or nil.
func substitute(t *vm.Thread, n *value.Node, text string, arguments *value.Node) (*value.Node, error) {
	if len(text) < 2 || text[0] != '{' || text[len(text)-1] != '}' {
		return nil, nil
	}
	if err := t.Spend(arguments.Len() * (1 + len(text)/vm.ShortText)); err != nil {
		return nil, err
	}
	argument := arguments.Child(text[1 : len(text)-1])
	if argument == nil {
		return nil, fmt.Errorf("apply has no argument for %s", value.Excerpt(text))
	}
	if err := n.AppendCopies(&t.Meter, value.ChildrenOf(argument)); err != nil {
		return nil, err
	}
	return argument, nil
}
