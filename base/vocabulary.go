package base

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/catalog"
	"github.com/xlc-vm/xlc/base/internal/spelling"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// hostGroup is the group of the slots that are bound from Go.
const hostGroup = "host"

// level is what one base says of the vocabulary.
type level struct{ allow, deny []string }

// settleVocabulary checks the entries that the options gave, and narrows the parent's vocabulary by them.
func (b *Base) settleVocabulary(parent *Base) error {
	for _, entry := range b.allow {
		if err := b.checkEntry(entry); err != nil {
			return err
		}
	}
	for _, entry := range b.deny {
		if strings.Contains(entry, ":") {
			return fmt.Errorf("cannot deny %q: only an allowed slot takes a pin", entry)
		}
		if err := b.checkEntry(entry); err != nil {
			return err
		}
	}
	if parent != nil && !b.narrowed && len(b.deny) == 0 && len(b.bindings) == 0 {
		return nil
	}
	own := level{append(b.allow, b.powers...), b.deny}
	if parent == nil {
		own.allow = append(own.allow, "@"+hostGroup)
		b.levels, b.vocabulary = []level{own}, capcheck.New(own.allow, own.deny)
		return nil
	}
	if !b.narrowed {
		own.allow = withoutPins(b.levels[len(b.levels)-1].allow)
	}
	// What a child binds is its host's gift, so every level above lets it through.
	b.levels, b.vocabulary = append(slices.Clone(b.levels), own), new(capcheck.Vocabulary)
	for i := range b.levels {
		l := &b.levels[i]
		l.allow = slices.Clip(l.allow)
		for _, binding := range b.bindings {
			l.allow = append(l.allow, binding.name)
		}
		b.vocabulary = b.vocabulary.Narrow(l.allow, l.deny)
	}
	return nil
}

func withoutPins(entries []string) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i], _, _ = strings.Cut(entry, ":")
	}
	return names
}

// checkEntry makes sure that an entry means something, since a misspelt denial would otherwise deny nothing.
func (b *Base) checkEntry(entry string) error {
	name, _, pinned := strings.Cut(entry, ":")
	if b.isFamily(name) {
		if pinned {
			return fmt.Errorf("the pin in %q needs the name of one slot", entry)
		}
		return nil
	}
	for _, language := range languages {
		if slot := b.slots[language].Find(name); slot != nil && !slot.Has(bytecode.Inherent) {
			if pinned && !slot.Has(bytecode.Pinnable) {
				return fmt.Errorf("the slot %q cannot honour the pin in %q", name, entry)
			}
			return nil
		}
	}
	var known []string
	for _, language := range languages {
		for _, slot := range b.slots[language].All() {
			if slot.Has(bytecode.Inherent) {
				continue
			}
			known = append(known, slot.Name, "@"+slot.Group)
			if dot := strings.LastIndexByte(slot.Name, '.'); dot > 0 {
				known = append(known, slot.Name[:dot]+".*")
			}
		}
	}
	if nearest := spelling.Nearest(name, known); nearest != "" {
		return fmt.Errorf("no slot or group matches %q; did you mean %q?", name, nearest)
	}
	return fmt.Errorf("no slot or group matches %q", name)
}

// isFamily reports whether name is a group, or a prefix that some slot has.
func (b *Base) isFamily(name string) bool {
	if group, ok := strings.CutPrefix(name, "@"); ok {
		return slices.Contains(catalog.Groups, group)
	}
	if strings.HasSuffix(name, ".*") {
		belongs := func(slot *vm.Slot) bool { return strings.HasPrefix(slot.Name, name[:len(name)-1]) }
		for _, language := range languages {
			if slices.ContainsFunc(catalog.Of(language).All(), belongs) || slices.ContainsFunc(b.slots[language].own.All(), belongs) {
				return true
			}
		}
	}
	return false
}

func (b *Base) grants(slot *vm.Slot) bool { return b.vocabulary.Grants(&slot.Signature) }
