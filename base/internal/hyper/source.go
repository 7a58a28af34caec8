package hyper

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
	"github.com/xlc-vm/xlc/vm"
)

func sourceSlots() []vm.Slot {
	return []vm.Slot{
		pure(signature{
			Name: "hyper2lambda", Powers: bytecode.MakesPaths, Subject: bytecode.Resolved, Children: bytecode.Named,
			Names: "comments", Result: bytecode.SetsNodes, Clears: true,
		}, hyperToLambda, "The nodes of Hyperlambda source text."),
		control("lambda2hyper", 0, lambdaToHyper, "[expression]; [comments] | ; nodes",
			"The source text of the matches, or else of its children."),
		pure(signature{
			Name: "compose", Powers: bytecode.MakesPaths, Subject: bytecode.NoSubject, Children: bytecode.Listed, Max: many,
			Clears: true,
		}, compose, "The expression whose iterators are its children's values."),
	}
}

func hyperToLambda(t *vm.Thread, args []value.Value) (value.Value, error) {
	source, err := text.Required(&t.Meter, args[0], "the source")
	if err != nil {
		return value.Nil, err
	}
	root, err := parse(t, sourceKey{source, value.Truth(args[1])})
	return value.Match(root), err
}

// Parse returns a new tree for source text that a run has come by. Text that was read lately is not read again.
func Parse(t *vm.Thread, source string) (*value.Node, error) {
	return parse(t, sourceKey{source, false})
}

type sourceKey struct {
	text     string
	comments bool
}

// parsed is a frozen tree, with what it cost to read.
type parsed struct {
	root         *value.Node
	fuel, memory int
}

const (
	// longestCached is the length of the longest text that is cached, and cacheSize bounds the bytes of all the trees.
	longestCached = 64 << 10
	cacheSize     = 4 << 20
)

// parse charges the same whether or not the text is in the cache.
func parse(t *vm.Thread, key sourceKey) (*value.Node, error) {
	if len(key.text) > longestCached {
		return read(&t.Meter, key)
	}
	cache := &runtimeOf(t).parsed
	entry, found := cache.get(key)
	var err error
	if !found {
		m := value.Unmetered()
		fuel, room := m.Fuel, m.Room
		entry.root, err = read(m, key)
		if entry.fuel, entry.memory = int(fuel-m.Fuel), int(room-m.Room); err == nil {
			entry.root.Freeze()
			cache.put(key, entry)
		}
	}
	if limit := t.Spend(entry.fuel); limit != nil {
		return nil, limit
	}
	if err != nil {
		return nil, err
	}
	// The copy shares text and expressions with the cached tree.
	if err := t.Alloc(entry.memory); err != nil {
		return nil, err
	}
	return entry.root.Copy(&t.Meter)
}

func read(m *value.Meter, key sourceKey) (*value.Node, error) {
	reader := syntax.Parse
	if key.comments {
		reader = syntax.ParseWithComments
	}
	root, err := reader(m, key.text)
	var faults bytecode.Diagnostics
	if errors.As(err, &faults) {
		return nil, fmt.Errorf("the text is not valid Hyperlambda: %s", faults.Error())
	} else if err != nil {
		return nil, err
	}
	// Positions in this text would be taken for those of the program's own.
	for n := range root.Subtree() {
		n.SetOrigin(nil)
	}
	return root, nil
}

// parseCache keeps the trees of recent texts. When it is full it starts again.
type parseCache struct {
	lock  sync.RWMutex
	trees map[sourceKey]parsed
	size  int
}

func (c *parseCache) get(key sourceKey) (parsed, bool) {
	c.lock.RLock()
	defer c.lock.RUnlock()
	entry, found := c.trees[key]
	return entry, found
}

func (c *parseCache) put(key sourceKey, entry parsed) {
	key.text = strings.Clone(key.text)
	size := 2*entrySize + len(key.text) + entry.memory
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.trees == nil || c.size+size > cacheSize {
		c.trees, c.size = map[sourceKey]parsed{}, 0
	}
	c.trees[key], c.size = entry, c.size+size
}

var errNothingToPrint = errors.New("lambda2hyper needs an expression or children")

func lambdaToHyper(t *vm.Thread, n *value.Node) (err error) {
	selection, comments := value.ChildrenOf(n), false
	if n.Value().Path() != nil {
		if err = t.Spend(n.Len()); err == nil {
			selection, err = n.Select(&t.Meter)
		}
		if option := n.Child("comments"); option != nil && err == nil {
			comments, err = truth(t, option)
		}
	} else if n.Value().IsNil() && n.First() == nil {
		err = errNothingToPrint
	}
	if err != nil {
		return err
	}
	source, err := printed(t, selection, comments)
	if err == nil {
		n.SetValue(source)
	}
	return err
}

func printed(t *vm.Thread, selection value.Value, comments bool) (value.Value, error) {
	source, err := syntax.Append(&t.Meter, nil, selection, syntax.Options{Comments: comments})
	if err == nil && len(source) > value.MaxLength {
		err = text.ErrTooLong
	}
	if err != nil {
		return value.Nil, err
	}
	return value.String(string(source)), t.Scan(len(source))
}

func compose(t *vm.Thread, args []value.Value) (value.Value, error) {
	b := text.Builder{Meter: &t.Meter}
	for i, arg := range args {
		iterator, err := text.Of(&t.Meter, arg)
		if err != nil {
			return value.Nil, err
		}
		if i > 0 {
			b.AddByte('/')
		}
		b.Add(iterator)
	}
	written, err := b.Text()
	if err != nil {
		return value.Nil, err
	}
	return parsePath(t, written)
}

func parsePath(t *vm.Thread, written string) (value.Value, error) {
	// An expression is read again at each level of braces, and each iterator or name takes a record of its own.
	const stepSize = 128
	levels := min(strings.Count(written, "{"), value.MaxPathNesting)
	if err := t.Spend(convertCost + len(written)*(2+levels)); err != nil {
		return value.Nil, err
	}
	records := 1 + strings.Count(written, "/") + strings.Count(written, "{")
	if err := t.Alloc(len(written) + records*stepSize + strings.Count(written, "|")*value.ValueSize); err != nil {
		return value.Nil, err
	}
	return value.Parse(value.KindPath, written)
}
