package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

var languages = [...]base.Language{base.Hyperlambda, base.XLang}

func allSlots(b *base.Base) []base.Slot {
	return append(b.Slots(base.Hyperlambda), b.Slots(base.XLang)...)
}

func (a *app) slotsCommand() *cobra.Command {
	var granted bool
	cmd := &cobra.Command{
		Use:   "slots [PATTERN]",
		Short: "List the slots that scripts can be granted",
		Long: `List the slots that scripts can be granted: name, group, signature and help.

PATTERN is a prefix (math.*), a group (@pure), or any part of a name.`,
		Example: `  xlc slots 'strings.*'
  xlc slots sort --lang x
  xlc slots --granted --deny @random`,
		Args: arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.slots(strings.Join(args, ""), granted || a.replacesVocabulary() || a.deny != nil)
		},
		ValidArgsFunction: completeEntries,
	}
	cmd.Flags().BoolVar(&granted, "granted", false, "list only the vocabulary, as --only, --vocabulary and --deny also do")
	return cmd
}

func (a *app) slots(pattern string, onlyGranted bool) error {
	b, err := a.newBase()
	if err != nil {
		return err
	}
	t, listed := newTable(a.stdout), false
	for _, language := range languages {
		slots := slices.DeleteFunc(b.Slots(language), func(slot base.Slot) bool {
			return onlyGranted && !slot.Granted || !matches(slot, pattern)
		})
		if chosen, given := a.language.get(); len(slots) == 0 || given && chosen != language {
			continue
		}
		if listed {
			t.row()
		}
		listed = true
		t.row(language.String())
		for _, slot := range slots {
			t.row("  "+slot.Name, "@"+slot.Group, fmt.Sprintf("%-32s  %s", signatureOf(language, slot), slot.Help))
		}
	}
	if !listed && pattern != "" {
		return fmt.Errorf("no slot matches %q", pattern)
	}
	return t.Flush()
}

func matches(slot base.Slot, pattern string) bool {
	if prefix, isPrefix := strings.CutSuffix(pattern, "*"); isPrefix && prefix != "" {
		return strings.HasPrefix(slot.Name, prefix)
	}
	return pattern == "@"+slot.Group || strings.Contains(strings.ToLower(slot.Name), strings.ToLower(pattern))
}

// signatureOf shows what a slot takes: in Hyperlambda the statement's value, then a semicolon and its children.
func signatureOf(language base.Language, slot base.Slot) string {
	s := &slot.Signature
	switch {
	case slot.Usage != "":
		return slot.Usage
	case language == base.XLang:
		return howMany(s.Min, s.Max, "argument", "arguments")
	case s.Subject == bytecode.OwnNode && !s.CountsChildren():
		return "its own node"
	}
	subject := [...]string{
		bytecode.Resolved: "value", bytecode.FirstOperand: "[value]", bytecode.MatchedValues: "expression",
		bytecode.MatchedValuesIfChildless: "[expression]", bytecode.MatchedNodes: "expression",
	}[s.Subject]
	switch {
	case s.Children == bytecode.Named:
		return subject + "; [" + s.Names + "]"
	case s.CountsChildren():
		return subject + "; " + howMany(s.Min, s.Max, "child", "children")
	case s.Children != bytecode.NoChildren:
		return subject + "; nodes"
	}
	return subject
}

func howMany(least, most int, one, several string) string {
	switch {
	case least == 1 && most == 1:
		return "1 " + one
	case least == most:
		return fmt.Sprint(least, " ", several)
	case most == bytecode.Many:
		return fmt.Sprint(least, "+ ", several)
	}
	return fmt.Sprint(least, "-", most, " ", several)
}

// completeEntries offers a shell the names and groups that can follow the last comma.
func completeEntries(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	b, err := base.New()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	var entries []string
	for _, slot := range allSlots(b) {
		entries = append(entries, earlier+slot.Name, earlier+"@"+slot.Group)
	}
	return startingWith(typed, entries), cobra.ShellCompDirectiveNoFileComp
}

// startingWith returns the words that have a prefix, in order and once each.
func startingWith(prefix string, words []string) []string {
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) })
	slices.Sort(words)
	return slices.Compact(words)
}
