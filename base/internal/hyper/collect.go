package hyper

import (
	"errors"
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// collector is the iterator of map, filter and include. It is told what the body returned for the last item.
type collector struct {
	value.Header
	// items are those that have yet to be dealt with. The first has been handed out if started.
	items   []*value.Node
	size    int
	started bool
	// outcome is a holder, or nil for include.
	outcome *value.Node
	accept  func(t *vm.Thread, outcome, item *value.Node, result value.Value) error
}

const (
	pointerSize = 8
	// passCost is the fuel for dealing with one result.
	passCost = 4
)

// Measure implements value.Object.
func (c *collector) Measure(s *value.Sizer) {
	s.Bytes(2*entrySize + c.size*pointerSize)
	s.Node(c.outcome)
	for _, item := range c.items {
		s.Node(item)
	}
}

func newCollector(t *vm.Thread, selection value.Value) (*collector, error) {
	size := selection.Count()
	if err := t.Alloc(2*entrySize + size*pointerSize); err != nil {
		return nil, err
	}
	return &collector{items: slices.AppendSeq(make([]*value.Node, 0, size), selection.Nodes()), size: size}, nil
}

// Next implements vm.Iterator.
func (c *collector) Next(t *vm.Thread, result value.Value) (value.Value, bool, error) {
	if err := t.Spend(passCost); err != nil {
		return value.Nil, false, err
	}
	if c.started && len(c.items) > 0 {
		item := c.items[0]
		c.items[0], c.items = nil, c.items[1:]
		if err := c.accept(t, c.outcome, item, result); err != nil {
			return value.Nil, false, err
		}
	}
	if c.started = true; len(c.items) > 0 {
		return value.Match(c.items[0]), true, nil
	}
	return value.Match(c.outcome).OrNil(), false, nil
}

func startMap(t *vm.Thread, selection value.Value) (vm.Iterator, error) {
	c, err := newCollector(t, selection)
	if err == nil {
		c.outcome, err = newHolder(t)
	}
	if err != nil {
		return nil, err
	}
	c.accept = acceptMapped
	c.outcome.SetShape(value.ShapeArray)
	return c, nil
}

var errNothingMapped = errors.New("the body of map must return a value or nodes")

func acceptMapped(t *vm.Thread, outcome, _ *value.Node, result value.Value) error {
	if !result.OrNil().IsSet() {
		return errNothingMapped
	}
	if v := valueOf(result); !v.IsNil() {
		if err := t.Alloc(value.NodeSize); err != nil {
			return err
		}
		outcome = outcome.Add(".", v)
	}
	return acceptIncluded(t, nil, outcome, result)
}

func startFilter(t *vm.Thread, selection value.Value) (vm.Iterator, error) {
	c, err := newCollector(t, selection)
	if err == nil {
		c.outcome, err = newHolder(t)
	}
	if err != nil {
		return nil, err
	}
	c.accept = acceptFiltered
	return c, takeShape(t, c.outcome, selection)
}

func acceptFiltered(t *vm.Thread, outcome, item *value.Node, result value.Value) error {
	if !value.Truth(valueOf(result)) {
		return nil
	}
	duplicate, err := item.Copy(&t.Meter)
	if err == nil {
		outcome.Append(duplicate)
	}
	return err
}

func startInclude(t *vm.Thread, selection value.Value) (vm.Iterator, error) {
	c, err := newCollector(t, selection)
	if err != nil {
		return nil, err
	}
	c.accept = acceptIncluded
	return c, nil
}

func acceptIncluded(t *vm.Thread, _, item *value.Node, result value.Value) error {
	holder := result.Match()
	if holder == nil {
		return nil
	}
	err := apart(t, holder, item)
	if err == nil {
		item.Adopt(holder)
	}
	return err
}
