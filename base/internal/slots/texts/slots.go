// Package texts holds Hyperlambda's strings.* slots.
package texts

import (
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// The fuel for a call that makes a string, and for one that only looks.
const makeCost, lookCost = 16, 4

// Slots returns the slots.
func Slots() []vm.Slot {
	concatenates := with("strings.concat", 0, bytecode.Many, makeCost, concat,
		"Joins the children's values, or else those of the matches.")
	concatenates.Subject = bytecode.MatchedValuesIfChildless
	joins := with("strings.join", 0, bytecode.Many, makeCost, join, "Joins the matches' values with a separator.")
	joins.Subject = bytecode.MatchedValues
	splits := with("strings.split", 1, bytecode.Many, makeCost, split,
		"Cuts text at each separator, and gives a node per piece that is not empty.")
	splits.Children, splits.Result = bytecode.Dotted, bytecode.AddsItems
	finds := with("strings.matches", 1, 1, makeCost, matches, "Gives a node per match of a regular expression.")
	finds.Result = bytecode.SetsNodes

	return []vm.Slot{
		concatenates, joins, splits, finds,
		{
			Signature: bytecode.Signature{Name: "strings.mixin", Group: "pure", Powers: bytecode.Builds},
			Usage:     "text; [strip] [arguments]", Cost: makeCost, Statement: mixin,
			Help: "Replaces each {{…}} in text by what the Hyperlambda inside it returns.",
		},
		alone("strings.length", lookCost, length, "The number of UTF-16 units in text."),
		alone("strings.byte-count", lookCost, byteCount, "The number of UTF-8 bytes in text."),
		alone("strings.to-upper", makeCost, changing(upper.Text), "Text in upper case."),
		alone("strings.to-lower", makeCost, changing(lower.Text), "Text in lower case."),
		alone("strings.capitalize", makeCost, changing(capitalize), "Text with its first character in upper case."),
		alone("strings.url-encode", makeCost, coding(text.URLEncode), "Escapes text for a query or a form."),
		alone("strings.url-decode", makeCost, coding(text.URLDecode), "Undoes the escapes of a query or a form."),
		alone("strings.html-encode", makeCost, coding(htmlEncode), "Escapes text for HTML."),
		alone("strings.html-decode", makeCost, coding(htmlDecode), "Replaces HTML 4's entities by their characters."),
		with("strings.contains", 1, 1, lookCost, asking(contains), "Whether text holds other text."),
		with("strings.starts-with", 1, 1, lookCost, asking(edge(strings.HasPrefix)), "Whether text starts with other text."),
		with("strings.ends-with", 1, 1, lookCost, asking(edge(strings.HasSuffix)), "Whether text ends with other text."),
		with("strings.trim", 0, 1, makeCost, trimming(text.Both), "Strips white space, or given characters, from both ends."),
		with("strings.trim-start", 0, 1, makeCost, trimming(text.Start), "Trims the start of text."),
		with("strings.trim-end", 0, 1, makeCost, trimming(text.End), "Trims the end of text."),
		with("strings.substring", 1, bytecode.Many, makeCost, substring, "The text from a start, up to an optional length."),
		keeping(with("strings.replace", 1, 2, makeCost, replace, "Replaces every occurrence of some text.")),
		keeping(with("strings.replace-not-of", 2, 2, makeCost, replaceNotOf, "Replaces each character that is not listed.")),
		with("strings.regex-replace", 2, 2, makeCost, regexReplace, "Replaces every match of a regular expression."),
	}
}

// alone describes a slot that takes only its subject.
func alone(name string, cost int, f vm.Func, help string) vm.Slot {
	return vm.Slot{
		Signature: bytecode.Signature{Name: name, Group: "pure", Subject: bytecode.Resolved},
		Help:      help, Cost: cost, Func: f,
	}
}

// with describes a slot that also runs its children, takes their values and clears them.
func with(name string, least, most, cost int, f vm.Func, help string) vm.Slot {
	slot := alone(name, cost, f, help)
	slot.Min, slot.Max, slot.Runs, slot.Children, slot.Clears = least, most, true, bytecode.Listed, true
	return slot
}

func keeping(slot vm.Slot) vm.Slot {
	slot.Clears = false
	return slot
}

type change func(m *value.Meter, s string) (string, error)

//go:noinline // or Go would inline nothing into the closure
func changing(f change) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		s, err := subject(t, args)
		if err != nil {
			return value.Nil, err
		}
		return text.Result(f(&t.Meter, s))
	}
}

// coding is changing, with null giving null.
func coding(f change) vm.Func {
	changed := changing(f)
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if args[0].OrNil().IsNil() {
			return value.Nil, nil
		}
		return changed(t, args)
	}
}

func subject(t *vm.Thread, args []value.Value) (string, error) {
	return text.Required(&t.Meter, args[0], "the text")
}

// subjectAnd reads the subject and the first child, which is named by what.
func subjectAnd(t *vm.Thread, args []value.Value, what string) (s, first string, err error) {
	if args[0].IsString() && args[1].IsString() {
		return args[0].Str(), args[1].Str(), nil
	} else if s, err = subject(t, args); err == nil {
		first, err = text.Required(&t.Meter, args[1], what)
	}
	return s, first, err
}

// optional reads an argument that is empty if it is absent or null.
func optional(t *vm.Thread, args []value.Value, i int) (string, error) {
	if i >= len(args) {
		return "", nil
	}
	return text.Of(&t.Meter, args[i])
}
