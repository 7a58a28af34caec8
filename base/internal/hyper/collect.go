package hyper

import (
	"errors"
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// A starter begins map, filter, include or sort, whose outcome is a holder.
type starter func(t *vm.Thread, selection value.Value) (vm.Iterator, error)

// collector is the iterator of map, filter and include. It is told what the body returned for the last item.
type collector struct {
	value.Header
	// items from next on have yet to be handed out.
	items []*value.Node
	next  int
	// outcome is nil for include.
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
	s.Bytes(2*entrySize + len(c.items)*pointerSize)
	s.Node(c.outcome)
	for _, item := range c.items {
		s.Node(item)
	}
}

func newCollector(t *vm.Thread, selection value.Value) (*collector, error) {
	size := selection.Count()
	if err := t.Alloc(2*entrySize + size*pointerSize + value.NodeSize); err != nil {
		return nil, err
	}
	return &collector{items: slices.AppendSeq(make([]*value.Node, 0, size), selection.Nodes()), outcome: value.NewNode("", value.Nil)}, nil
}

// Next implements vm.Iterator.
func (c *collector) Next(t *vm.Thread, result value.Value) (value.Value, bool, error) {
	err := t.Spend(passCost)
	if err == nil && c.next > 0 && c.next <= len(c.items) {
		err = c.accept(t, c.outcome, c.items[c.next-1], result)
	}
	if c.next++; err == nil && c.next <= len(c.items) {
		return value.Match(c.items[c.next-1]), true, nil
	}
	return value.Match(c.outcome).OrNil(), false, err
}

func startMap(t *vm.Thread, selection value.Value) (vm.Iterator, error) {
	c, err := newCollector(t, selection)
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
	return outcome.AppendCopies(&t.Meter, value.Match(item))
}

func startInclude(t *vm.Thread, selection value.Value) (vm.Iterator, error) {
	c, err := newCollector(t, selection)
	if err != nil {
		return nil, err
	}
	c.accept, c.outcome = acceptIncluded, nil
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
