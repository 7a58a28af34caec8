package hyper

import (
	"fmt"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// scope is the host's sandbox, or that of one run of a whitelist. All that code can leave behind is kept here, so that
// nothing passes between scopes but arguments and results.
type scope struct {
	value.Header
	vocabulary *capcheck.Vocabulary
	outer      *scope
	// granted has slots that are known to be in the vocabulary.
	granted map[*vm.Slot]bool
	slots   map[string]*dynamicSlot
	mark    *mark
	ambient
}

// ambient is what follows calls within a scope. Each list has the innermost last.
type ambient struct {
	contexts []binding
	locks    []string
	builder  *builder
}

type binding struct {
	name  string
	value value.Value
}

const (
	scopeSize = 512
	entrySize = 64
)

// Measure implements value.Object.
func (c *scope) Measure(s *value.Sizer) {
	s.Bytes(scopeSize + (len(c.slots)+len(c.granted)+cap(c.contexts)+cap(c.locks))*entrySize)
	if c.outer != nil {
		s.Bytes(vocabularySize(c.vocabulary))
		s.Add(value.Of(c.outer))
	}
	for name, slot := range c.slots {
		s.Text(name)
		s.Node(slot.body)
		if slot.code != nil {
			s.Bytes(slot.code.Function().Program.Size())
		}
	}
	for _, b := range c.contexts {
		s.Text(b.name)
		s.Add(b.value)
	}
	for _, name := range c.locks {
		s.Text(name)
	}
	if c.builder != nil {
		s.Add(value.Of(c.builder))
	}
}

func vocabularySize(v *capcheck.Vocabulary) int { return 8 * len(v.Key()) }

func (c *scope) grants(slot *vm.Slot) bool {
	if c.granted[slot] {
		return true
	}
	if !c.vocabulary.Grants(&slot.Signature) {
		return false
	}
	if c.granted == nil {
		c.granted = map[*vm.Slot]bool{}
	}
	c.granted[slot] = true
	return true
}

// admits reports whether a verified block calls nothing that is beyond the scope.
func (c *scope) admits(f *vm.Function) bool {
	return f.Program.Vocabulary == c.vocabulary ||
		!slices.ContainsFunc(f.Statements, func(slot *vm.Slot) bool { return !c.grants(slot) })
}

// inner returns a new scope inside c, and keeps it.
func (c *scope) inner(t *vm.Thread, vocabulary *capcheck.Vocabulary) (*scope, error) {
	if err := checkDepth(t, vocabulary); err != nil {
		return nil, err
	}
	inner := &scope{vocabulary: vocabulary, outer: c}
	t.Keep(value.Of(inner))
	return inner, t.Alloc(scopeSize + vocabularySize(vocabulary))
}

// checkDepth bounds the levels of a vocabulary, since every question to it takes time in proportion.
func checkDepth(t *vm.Thread, vocabulary *capcheck.Vocabulary) error {
	levels := vocabulary.Depth() - t.Host().Vocabulary.Depth()
	if levels > bytecode.MaxScopeNesting {
		return fmt.Errorf("whitelists are nested deeper than the nesting limit of %d", bytecode.MaxScopeNesting)
	}
	return t.Spend(levels * (levels + 10*lookupCost))
}

// host returns the scope in which statements run, when they have come out of a sandbox and into c.
func (c *scope) host(t *vm.Thread, m *mark) (*scope, error) {
	if both := c.vocabulary.Intersect(m.vocabulary); both != c.vocabulary {
		return c.inner(t, both)
	}
	return c, nil
}

func scopeSlots() []vm.Slot {
	return []vm.Slot{
		control("whitelist", bytecode.Calls, whitelist, "vocabulary .lambda",
			"Runs a copy of .lambda, which can call only the slots listed and reaches nothing outside."),
		control("vocabulary", 0, listVocabulary, "[prefix]", "Lists the slots that may be called here."),
	}
}

func whitelist(t *vm.Thread, n *value.Node) error {
	if err := t.Spend(2 * n.Len()); err != nil {
		return err
	}
	listed, lambda, err := shape.Sections(n, "vocabulary")
	if err != nil {
		return err
	}
	entries, err := entriesOf(t, listed)
	if err != nil {
		return err
	}
	s := stateOf(t)
	sandbox, err := s.scope.inner(t, s.scope.vocabulary.Exactly(entries))
	if err != nil {
		return err
	}
	body, err := lambda.Copy(&t.Meter)
	if err != nil {
		return err
	}
	result, err := s.call(t, body, frame{scope: sandbox, program: s.program, boundary: sandboxBoundary})
	if err == nil {
		Deliver(n, result)
	}
	return err
}

func entriesOf(t *vm.Thread, vocabulary *value.Node) ([]string, error) {
	const entryCost = 100
	if err := t.Alloc(vocabulary.Len() * entrySize); err != nil {
		return nil, err
	}
	entries := make([]string, 0, vocabulary.Len())
	for child := range vocabulary.Children() {
		pin, err := resolveText(t, child)
		if err == nil {
			err = t.Spend(entryCost)
		}
		if err == nil {
			err = t.Alloc(4 * (len(child.Name()) + len(pin)))
		}
		if err != nil {
			return nil, err
		}
		pinned := !child.Value().IsNil()
		if pinned {
			if slot := runtimeOf(t).find(child.Name()); slot != nil && !slot.Has(bytecode.Pinnable) {
				return nil, fmt.Errorf("the slot %q cannot be pinned to a value; list it without one", slot.Name)
			}
		}
		if entry := shape.Entry(child.Name(), pin, pinned); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// resolveText resolves a node as text, in which null is empty.
func resolveText(t *vm.Thread, n *value.Node) (string, error) {
	v, err := n.Resolve(&t.Meter)
	if err != nil {
		return "", err
	}
	return text.Of(&t.Meter, v)
}

// resolveName resolves a statement as text that must be there, and pays for looking it up.
func resolveName(t *vm.Thread, n *value.Node) (string, error) {
	v, err := n.Resolve(&t.Meter)
	if err != nil {
		return "", err
	}
	return nameFor(t, n.Name(), v)
}

func nameFor(t *vm.Thread, slot string, v value.Value) (string, error) {
	if v.OrNil().IsNil() {
		return "", fmt.Errorf("%s needs a name as its value", slot)
	}
	name, err := text.Of(&t.Meter, v)
	if err != nil {
		return "", err
	}
	return name, t.Spend(lookupCost + len(name)/4)
}
