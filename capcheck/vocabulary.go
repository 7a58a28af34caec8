package capcheck

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
)

// Vocabulary is a set of slots. It is immutable, and can only be narrowed.
//
// An entry is a name, a prefix such as math.*, or a group such as @pure. A name may carry a pin, as in
// io.file.load:/prices/*, which limits the value that the slot is called with.
type Vocabulary struct {
	// A slot must pass every level.
	levels []*level
	key    string
}

type level struct {
	allow, deny []string // sorted
	pins        map[string][]string
	// exact is whether entries are names only, as in a whitelist.
	exact bool
}

// New returns the vocabulary of the slots that match an entry of allow and none of deny.
func New(allow, deny []string) *Vocabulary { return new(Vocabulary).Narrow(allow, deny) }

// Narrow returns the slots of v that match an entry of allow and none of deny.
func (v *Vocabulary) Narrow(allow, deny []string) *Vocabulary { return v.with(allow, deny, false) }

// Exactly returns the slots of v that are named by an entry, with no prefixes or groups.
func (v *Vocabulary) Exactly(entries []string) *Vocabulary { return v.with(entries, nil, true) }

func (v *Vocabulary) with(allow, deny []string, exact bool) *Vocabulary {
	// A short vocabulary takes one allocation, and its key another.
	made := new(struct {
		Vocabulary
		level
		first [1]*level
		names [4]string
	})
	l := &made.level
	l.allow, l.deny, l.exact = append(made.names[:0], allow...), slices.Clone(deny), exact
	for i, entry := range allow {
		if name, pin, pinned := strings.Cut(entry, ":"); pinned {
			if l.pins == nil {
				l.pins = map[string][]string{}
			}
			l.allow[i], l.pins[name] = name, append(l.pins[name], pin)
		}
	}
	slices.Sort(l.allow)
	slices.Sort(l.deny)
	key := strconv.AppendBool(append(make([]byte, 0, 128), v.key...), exact)
	for _, list := range [...][]string{allow, deny} {
		for _, entry := range list {
			key = append(append(strconv.AppendInt(key, int64(len(entry)), 10), ' '), entry...)
		}
		key = append(key, ';')
	}
	made.levels, made.key = append(append(made.first[:0], v.levels...), l), string(key)
	return &made.Vocabulary
}

// Intersect returns the slots that are in both v and other.
func (v *Vocabulary) Intersect(other *Vocabulary) *Vocabulary {
	levels := slices.Clip(v.levels)
	for _, l := range other.levels {
		if !slices.Contains(v.levels, l) {
			levels = append(levels, l)
		}
	}
	switch len(levels) {
	case len(v.levels):
		return v
	case len(other.levels):
		return other
	}
	return &Vocabulary{levels, v.key + other.key}
}

// Key is equal for two vocabularies only if they grant the same. Its length is a measure of v's size.
func (v *Vocabulary) Key() string { return v.key }

// Depth returns how many times v has been narrowed. Each question to v takes time in proportion.
func (v *Vocabulary) Depth() int { return len(v.levels) }

// Grants reports whether the slot is in v.
func (v *Vocabulary) Grants(slot *bytecode.Signature) bool {
	if slot.Has(bytecode.Inherent) {
		return true
	}
	for _, l := range v.levels {
		allowed := l.matches(l.allow, slot.Name, slot.Group) || l.matches(l.allow, slot.GrantedAs, "")
		if !allowed || len(l.deny) > 0 && l.denies(slot) {
			return false
		}
	}
	return len(v.levels) > 0
}

func (l *level) denies(slot *bytecode.Signature) bool {
	denied := func(name string) bool { return l.matches(l.deny, name, slot.Group) }
	return denied(slot.Name) || denied(slot.GrantedAs) || slices.ContainsFunc(slot.Aliases, denied)
}

func (l *level) matches(entries []string, name, group string) bool {
	if name == "" {
		return false
	}
	if _, found := slices.BinarySearch(entries, name); found || l.exact {
		return found
	}
	return slices.ContainsFunc(entries, func(entry string) bool {
		if strings.HasSuffix(entry, ".*") {
			return strings.HasPrefix(name, entry[:len(entry)-1])
		}
		return group != "" && strings.HasPrefix(entry, "@") && entry[1:] == group
	})
}

// Permits reports whether the pins of a slot that v grants let it touch subject, such as a cleaned path.
// In a pin, * matches within one path segment.
func (v *Vocabulary) Permits(slot *bytecode.Signature, subject string) bool {
	for _, l := range v.levels {
		pins := slices.Clip(l.pins[slot.Name])
		for _, alias := range slot.Aliases {
			pins = append(pins, l.pins[alias]...)
		}
		if len(pins) > 0 && !pinned(pins, subject) {
			return false
		}
	}
	return true
}

// Signals reports whether the dynamic slot of that name may be called. In a whitelist that takes an entry signal:name.
func (v *Vocabulary) Signals(name string) bool {
	for _, l := range v.levels {
		if pins := l.pins["signal"]; (l.exact || len(pins) > 0) && !pinned(pins, name) {
			return false
		}
	}
	return true
}

var onlyStars = strings.NewReplacer(`\`, `\\`, `?`, `\?`, `[`, `\[`)

func pinned(pins []string, subject string) bool {
	return slices.ContainsFunc(pins, func(pin string) bool {
		if !strings.Contains(pin, "*") {
			return pin == subject
		}
		matched, err := path.Match(onlyStars.Replace(pin), subject)
		return matched && err == nil
	})
}
