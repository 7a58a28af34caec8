package hyper

import (
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// inherentSlots are the parts of the language that compiled code calls, and no script can name.
func inherentSlots() []vm.Slot {
	inherent := func(name string, args int, fast vm.Fast, f vm.Func, help string) vm.Slot {
		s := signature{Name: name, Powers: bytecode.Inherent, Min: args, Max: args}
		return vm.Slot{Signature: s, Func: f, Fast: fast, Help: help}
	}
	return []vm.Slot{
		inherent(hyperlambda.RunSlot, 3, vm.NotFast, runProgram, "Runs a program in the general form."),
		inherent("%failure", 1, vm.NotFast, describeFailure, "The .arguments of a .catch."),
		inherent("%failure-field", 2, vm.NotFast, failureField, "One value of the .arguments of a .catch."),
		inherent("%rethrow", 1, vm.NotFast, rethrow, "Raises a caught failure again."),
		inherent("%holder", 1, vm.NotFast, asHolder, "A result as a node."),
		inherent("%set", 1, vm.NotFast, isSet, "Whether a result ends its block."),
		inherent("%value", 1, vm.FastValue, soleValue, "The value of a selection's match, if it has exactly one."),
		inherent("%one", 1, vm.NotFast, onlyMatch, "A selection, which must not have several matches."),
		inherent("%reference", 1, vm.FastReference, referenceTo, "A reference to the one node of a selection."),
		inherent("%target", 1, vm.FastTarget, target, "The node that a value refers to, if any."),
		inherent("%private", 1, vm.FastPlain, privateValue, "A value, with a copy of any node that it refers to."),
		inherent("%contexts", 1, vm.NotFast, keepContexts, "Ends the contexts beyond a number, and counts the others."),
		inherent("%name", 1, vm.FastText, asName, "A value as the name of a node."),
		inherent("%list", 1, vm.NotFast, listFor, "An empty list with room for a selection."),
		inherent("%item", 2, vm.FastAppend, listItem, "Adds to a list."),
		inherent("%mapped", 2, vm.FastAppendLeaf, listMapped, "Adds the result of a pass of map to a list."),
		inherent("%nodes", 1, vm.NotFast, holderOfItems, "A list of values as the children of a node."),
		inherent("%by-key", 3, vm.NotFast, sortByKey, "Sorts without running the body, if it can."),
		inherent("%result", 1, vm.NotFast, takeChildren, "A holder that has taken over the children of a node."),
		inherent("%first", 1, vm.FastFirst, first, "The first of a pair."),
		inherent("%rest", 1, vm.FastRest, rest, "The second of a pair."),
	}
}

func runProgram(t *vm.Thread, args []value.Value) (value.Value, error) {
	tree, input, wantTree := args[0].Match(), args[1].Match(), args[2].Bool()
	if tree == nil {
		return value.Nil, errOperand
	}
	root, err := tree.Copy(&t.Meter)
	if err == nil && input != nil {
		err = giveInput(t, root, input)
	}
	if err != nil {
		return value.Nil, err
	}
	s := stateOf(t)
	s.settle(t, 1)
	result, err := s.enter(t, root, frame{scope: s.scope, program: t.Program(), boundary: programBoundary})
	if wantTree && err == nil {
		return value.Match(root), nil
	}
	return result, err
}

// giveInput puts the input in the place of the script's own .arguments, or else first.
func giveInput(t *vm.Thread, root, input *value.Node) (err error) {
	if input.Frozen() {
		if input, err = input.Copy(&t.Meter); err != nil {
			return err
		}
	}
	input.SetName(shape.Arguments)
	written := root.Child(shape.Arguments)
	if written == nil {
		root.InsertBefore(input, root.First())
		return nil
	}
	if input.Origin() != written.Origin() {
		if err := shape.Declarations(written); err != nil {
			return err
		}
	}
	root.InsertBefore(input, written)
	written.Detach()
	return nil
}

func asHolder(t *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Match() != nil {
		return args[0], nil
	}
	holder, err := newNode(t, "", args[0].OrNil())
	return value.Match(holder), err
}

func isSet(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Bool(args[0].OrNil().IsSet()), nil
}

func first(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if pair := args[0].Pair(); pair != nil {
		return pair.First, nil
	}
	return value.Nil, errOperand
}

func rest(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if pair := args[0].Pair(); pair != nil {
		return pair.Rest, nil
	}
	return value.Nil, errOperand
}

func soleValue(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Count() > 1 {
		return value.Nil, nil
	}
	return args[0].OneValue()
}

func asName(t *vm.Thread, args []value.Value) (value.Value, error) {
	return text.Result(text.Of(&t.Meter, args[0]))
}

func onlyMatch(_ *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := args[0].One()
	return value.Match(n), err
}

func referenceTo(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Reference(args[0].Match()), nil
}

func target(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Match(args[0].Node()), nil
}

func privateValue(t *vm.Thread, args []value.Value) (value.Value, error) { return private(t, args[0]) }

func takeChildren(t *vm.Thread, args []value.Value) (value.Value, error) {
	donor := args[0].Match()
	if donor == nil || donor.Parent() != nil {
		return value.Nil, errOperand
	}
	holder, err := take(t, "", donor)
	return value.Match(holder), err
}
