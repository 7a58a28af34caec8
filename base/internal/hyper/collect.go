package hyper

import (
	"errors"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// A starter begins map, filter, include or sort. The outcome is a holder; or if listing, for resolved code that only goes
// through it, a value.Vector of values and of nodes that are not copied.
type starter func(t *vm.Thread, selection value.Value, listing bool) (vm.Iterator, error)

// collector is the iterator of map, filter and include. It is told what the body returned for the last item.
type collector struct {
	value.Header
	// items from next on have yet to be handed out.
	items *value.Vector
	next  int
	// At most one of holder and list is set, for the outcome.
	holder *value.Node
	list   *value.Vector
	accept func(c *collector, t *vm.Thread, item, result value.Value) error
}

// passCost is the fuel for dealing with one result.
const passCost = 4

// Measure implements value.Object.
func (c *collector) Measure(s *value.Sizer) {
	s.Bytes(entrySize)
	s.Node(c.holder)
	s.Add(value.OfVector(c.items), value.OfVector(c.list))
}

// itemsOf returns the matches of a selection as a list, which must not be changed.
func itemsOf(t *vm.Thread, selection value.Value) (*value.Vector, error) {
	if list := selection.Vector(); list != nil {
		return list, nil
	}
	list, err := newList(t, selection.Count())
	if err != nil {
		return nil, err
	}
	for n := range selection.Nodes() {
		list.Items = append(list.Items, value.Match(n))
	}
	return list, nil
}

func newList(t *vm.Thread, room int) (*value.Vector, error) {
	if err := t.Alloc((room + 2) * value.ValueSize); err != nil {
		return nil, err
	}
	return &value.Vector{Items: make([]value.Value, 0, room)}, nil
}

// newCollector starts a collector whose list, if it is listing, has room for one item in every few.
func newCollector(t *vm.Thread, selection value.Value, listing bool, few int) (c *collector, err error) {
	c = new(collector)
	if c.items, err = itemsOf(t, selection); err != nil {
		return nil, err
	}
	if listing {
		c.list, err = newList(t, len(c.items.Items)/few)
	} else {
		c.holder, err = newHolder(t)
	}
	return c, err
}

// Next implements vm.Iterator.
func (c *collector) Next(t *vm.Thread, result value.Value) (value.Value, bool, error) {
	err, items := t.Spend(passCost), c.items.Items
	if err == nil && c.next > 0 && c.next <= len(items) {
		err = c.accept(c, t, items[c.next-1], result)
	}
	switch c.next++; {
	case err != nil:
		return value.Nil, false, err
	case c.next <= len(items):
		return items[c.next-1], true, nil
	case c.list != nil:
		return value.OfVector(c.list), false, nil
	}
	return value.Match(c.holder).OrNil(), false, nil
}

func startMap(t *vm.Thread, selection value.Value, listing bool) (vm.Iterator, error) {
	c, err := newCollector(t, selection, listing, 1)
	if err != nil {
		return nil, err
	}
	if c.accept = (*collector).mapped; !listing {
		c.holder.SetShape(value.ShapeArray)
	}
	return c, nil
}

var errNothingMapped = errors.New("the body of map must return a value or nodes")

func (c *collector) mapped(t *vm.Thread, _, result value.Value) error {
	if c.list != nil && result.IsLeaf() && !result.IsNil() {
		return c.list.Extend(&t.Meter, result)
	}
	if !result.OrNil().IsSet() {
		return errNothingMapped
	}
	outcome := c.holder
	if c.list != nil {
		outcome = value.NewNode("", value.Nil)
	}
	if err := t.Alloc(value.NodeSize); err != nil {
		return err
	}
	parent := outcome
	if v := valueOf(result); !v.IsNil() {
		parent = outcome.Add(".", v)
	}
	err := c.included(t, value.Match(parent), result)
	for n := outcome.First(); c.list != nil && n != nil && err == nil; n = n.Next() {
		err = c.list.Extend(&t.Meter, value.Match(n))
	}
	return err
}

func startFilter(t *vm.Thread, selection value.Value, listing bool) (vm.Iterator, error) {
	c, err := newCollector(t, selection, listing, 2)
	if err != nil {
		return nil, err
	}
	if c.accept = (*collector).filtered; listing {
		return c, nil
	}
	return c, takeShape(t, c.holder, selection)
}

func (c *collector) filtered(t *vm.Thread, item, result value.Value) error {
	switch {
	case !result.Bool() && (result.IsBool() || !value.Truth(valueOf(result))):
		return nil
	case c.list != nil:
		return c.list.Extend(&t.Meter, item)
	}
	return c.holder.AppendCopies(&t.Meter, item)
}

func startInclude(t *vm.Thread, selection value.Value, _ bool) (vm.Iterator, error) {
	items, err := itemsOf(t, selection)
	return &collector{items: items, accept: (*collector).included}, err
}

func (c *collector) included(t *vm.Thread, item, result value.Value) error {
	holder, n := result.Match(), item.Match()
	if holder == nil || n == nil {
		return nil
	}
	err := apart(t, holder, n)
	if err == nil {
		n.Adopt(holder)
	}
	return err
}

// holderOfItems returns a holder with a nameless child for each value of a list.
func holderOfItems(t *vm.Thread, args []value.Value) (value.Value, error) {
	list := args[0].Vector()
	if list == nil {
		return value.Nil, errOperand
	}
	if err := t.Alloc((len(list.Items) + 1) * value.NodeSize); err != nil {
		return value.Nil, err
	}
	slab := value.NewSlab(len(list.Items) + 1)
	holder := slab.Node(nil, "", value.Nil)
	for _, item := range list.Items {
		slab.Node(holder, "", item)
	}
	return value.Match(holder), nil
}
