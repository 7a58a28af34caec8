// Package validators holds Hyperlambda's validators.* slots.
package validators

import (
	"cmp"
	"fmt"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Slots returns the slots.
func Slots() []vm.Slot {
	enumerates := checking("validators.enum", "", enum, "Refuses a value that is none of the children's.")
	enumerates.Children, enumerates.Max = bytecode.Listed, bytecode.Many
	return []vm.Slot{
		{
			Signature: bytecode.Signature{
				Name: "validators.mandatory", Group: "pure",
				Subject: bytecode.MatchedNodes, Literal: true, Labelled: true, Result: bytecode.KeepsValue,
			},
			Func: mandatory, Help: "Refuses a node that is missing, or has neither value nor children.",
		},
		{
			Signature: bytecode.Signature{
				Name: "validators.default", Group: "pure", Powers: bytecode.ChangesChildren,
				Subject: bytecode.MatchedNodes, Children: bytecode.RawTree, Result: bytecode.KeepsValue, Clears: true,
			},
			Func: fillDefaults, Help: "Gives each match those of the children that it lacks.",
		},
		enumerates,
		checking("validators.integer", "min max", integer, "Refuses what is not a whole number from min to max."),
		checking("validators.date", "min max", date, "Refuses what is not a date from min to max."),
		checking("validators.string", "min max", length, "Refuses text whose length is not from min to max."),
		checking("validators.regex", "regex", matching, "Refuses text in which a regular expression finds no match."),
		checking("validators.email", "", spelled(isEmail, "an email address"), "Refuses what is not an email address."),
		checking("validators.url", "", spelled(isURL, "an http or https URL"), "Refuses what is not an http(s) URL."),
	}
}

// checking describes a slot that checks each of its values. Its arguments are those, the field and the children.
func checking(name, children string, f vm.Func, help string) vm.Slot {
	slot := vm.Slot{
		Signature: bytecode.Signature{
			Name: name, Group: "pure", Subject: bytecode.MatchedValues, Literal: true, Labelled: true,
			Names: children, Clears: true, ClearsOnFailure: true,
		},
		Cost: 4, Func: f, Help: help,
	}
	if children != "" {
		slot.Children = bytecode.Named
	}
	return slot
}

// Refusal is the failure of a value that a validator does not pass. To a script it is a public error of status 400.
type Refusal struct{ Message, Field string }

func (r *Refusal) Error() string { return r.Message }

// refuse makes the failure for a field, which is null for a literal.
func refuse(field value.Value, fallback, demand string) error {
	name := fallback
	if field.IsString() {
		name = field.Str()
	}
	return &Refusal{bytecode.Shorten(cmp.Or(name, "the value"), 100) + " must be " + demand, name}
}

// each checks the values that are not null. A check returns what the value should have been, or nothing if it passes.
func each(t *vm.Thread, args []value.Value, check func(v value.Value) (demand string, err error)) (value.Value, error) {
	return value.Nil, args[0].Resolved(&t.Meter, func(v value.Value) error {
		if v.OrNil().IsNil() {
			return nil
		}
		demand, err := check(v)
		if demand == "" || err != nil {
			return err
		}
		return refuse(args[1], "value of node", fmt.Sprintf("%s, but is %s", demand, value.Describe(v)))
	})
}

// eachText is each for a test of the values as text.
func eachText(t *vm.Thread, args []value.Value, demand string, passes func(string) (bool, error)) (value.Value, error) {
	return each(t, args, func(v value.Value) (string, error) {
		s, err := text.Of(&t.Meter, v)
		if err != nil {
			return "", err
		}
		if ok, err := passes(s); ok || err != nil {
			return "", err
		}
		return demand, nil
	})
}

func mandatory(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := args[0].One()
	if err != nil {
		return value.Nil, err
	}
	var v value.Value
	if n == nil {
		v, err = args[0].OneValue()
	} else {
		v, err = n.Resolve(&t.Meter)
	}
	if err == nil && v.IsNil() && (n == nil || n.Len() == 0) {
		err = refuse(args[1], "", "given")
	}
	return value.Nil, err
}

func fillDefaults(t *vm.Thread, args []value.Value) (value.Value, error) {
	defaults := args[1].Match()
	if defaults == nil {
		return value.Nil, nil
	}
	for target := range args[0].Nodes() {
		if err := t.Spend(1); err != nil {
			return value.Nil, err
		}
		for fallback := range defaults.Children() {
			if err := fillDefault(t, target, fallback); err != nil {
				return value.Nil, err
			}
		}
	}
	return value.Nil, nil
}

func fillDefault(t *vm.Thread, target, fallback *value.Node) error {
	if err := t.Spend((1 + target.Len()) * (2 + len(fallback.Name())/vm.ShortText)); err != nil {
		return err
	}
	if given := target.Child(fallback.Name()); given != nil {
		if given.Value().IsNil() {
			given.SetValue(fallback.Value())
		}
		return nil
	}
	duplicate, err := fallback.Copy(&t.Meter)
	if err == nil {
		target.Append(duplicate)
	}
	return err
}
