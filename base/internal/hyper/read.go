package hyper

import (
	"errors"
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func readSlots() []vm.Slot {
	values := func(name string, f vm.Func, help string) vm.Slot {
		return pure(signature{Name: name, Subject: bytecode.MatchedValues}, f, help)
	}
	return []vm.Slot{
		pure(signature{Name: "get-value", Subject: bytecode.Resolved}, getValue, "The value that its expression leads to."),
		withFast(pure(signature{Name: "get-name", Subject: bytecode.MatchedNodes}, getName, "The name of the match."), vm.FastName),
		withFast(values("get-count", getCount, "The number of matches."), vm.FastCount),
		pure(signature{Name: "get-nodes", Subject: bytecode.MatchedNodes, Literal: true, Result: bytecode.SetsNodes},
			getNodes, "Copies of the matches."),
		withFunc(control("get-first-value", 0, getFirstValue, "[expression]; [candidates]",
			"The first value that is not null, among the matches and then its children."), 1, 1, firstValue),
		withFast(values("exists", existence(true), "Whether anything matches."), vm.FastExists),
		withFast(values("not-exists", existence(false), "Whether nothing matches."), vm.FastNotExists),
		withFast(values("null", nullness(true), "Whether no match has a value."), vm.FastLacksValue),
		withFast(values("not-null", nullness(false), "Whether some match has a value."), vm.FastHasValue),
		pure(signature{Name: "reference", Powers: bytecode.MakesPaths, Subject: bytecode.MatchedNodes},
			reference, "A reference to the match, which # follows."),
		values("type", typeOf, "The name of the type of the match's value."),
		pure(signature{Name: "types", Subject: bytecode.NoSubject, Result: bytecode.AddsNodes}, types, "Lists the types."),
		pure(signature{
			Name: "convert", Powers: bytecode.MakesPaths, Subject: bytecode.MatchedValues, Children: bytecode.Listed,
			Min: 1, Max: many, Clears: true,
		}, convert, "The match's value as the type that its child names, or as base64, base64-url or from-base64."),
	}
}

func getValue(_ *vm.Thread, args []value.Value) (value.Value, error) { return args[0].OrNil(), nil }

func getName(_ *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := args[0].One()
	if n == nil {
		return value.Nil, err
	}
	return value.String(n.Name()), nil
}

func getCount(_ *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Int(int32(args[0].Count())), nil
}

var errLiteralNodes = errors.New("get-nodes needs an expression as its value, as in get-nodes:x:@.name/*")

func getNodes(t *vm.Thread, args []value.Value) (value.Value, error) {
	switch args[0].Kind() {
	case value.KindNil, value.KindAbsent, value.KindMatch, value.KindChildren, value.KindMatches:
		return returnedNodes(t, args)
	}
	return value.Nil, errLiteralNodes
}

var errFound = errors.New("a value was found")

// firstValue returns the first resolved value in a selection that is not null.
func firstValue(t *vm.Thread, args []value.Value) (found value.Value, err error) {
	err = args[0].Resolved(&t.Meter, func(v value.Value) error {
		if found = v; v.IsNil() {
			return nil
		}
		return errFound
	})
	if errors.Is(err, errFound) {
		err = nil
	}
	return found, err
}

func getFirstValue(t *vm.Thread, n *value.Node) (err error) {
	found := n.Value()
	if found.Path() != nil {
		if found, err = n.Select(&t.Meter); err == nil {
			found, err = firstValue(t, []value.Value{found})
		}
	}
	if err == nil && found.IsNil() {
		found, err = stateOf(t).runUntil(t, n, func(t *vm.Thread, child *value.Node) (value.Value, error) {
			return child.Resolve(&t.Meter)
		})
	}
	if found, err = plain(found, err); err == nil {
		Deliver(n, found)
	}
	return err
}

func existence(wanted bool) vm.Func {
	return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
		return value.Bool(args[0].Count() > 0 == wanted), nil
	}
}

func nullness(wanted bool) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if v, err := args[0].OneValue(); err == nil {
			return value.Bool(v.IsNil() == wanted), nil
		}
		nulls := 0
		for v := range args[0].Values() {
			if !v.IsNil() {
				break
			}
			nulls++
		}
		return value.Bool(nulls == args[0].Count() == wanted), t.Spend(nulls)
	}
}

func reference(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := args[0].One()
	stateOf(t).references++
	return value.Reference(n), err
}

func exactlyOne(slot string, selection value.Value) error {
	if count := selection.Count(); count != 1 {
		return fmt.Errorf("%s needs exactly one match, and its expression has %d", slot, count)
	}
	return nil
}

func typeOf(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if err := exactlyOne("type", args[0]); err != nil {
		return value.Nil, err
	}
	v, err := args[0].OneValue()
	if v.IsNil() {
		return value.Nil, err
	}
	return value.String(v.Kind().String()), nil
}

func types(t *vm.Thread, _ []value.Value) (value.Value, error) {
	holder, err := holderOfNames(t, []string{
		"bytes", "short", "ushort", "int", "uint", "long", "ulong", "decimal", "double", "single", "float", "char", "byte",
		"sbyte", "string", "bool", "date", "time", "guid", "x", "node",
	})
	return value.Match(holder), err
}
