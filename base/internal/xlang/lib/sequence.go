package lib

import (
	"cmp"
	"iter"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

const (
	// stepCost is the fuel for going from one element to the next.
	stepCost = 2
	// slab is how many pairs value.List allocates at once.
	slab = 16
	// pollEvery is how many elements are made, once they have been paid for, between two looks at the clock.
	pollEvery = 1 << 16
)

// cursor goes through a list, a vector, a queue or the characters of a string, and pays for each step.
type cursor struct {
	t *vm.Thread
	// rest is what is left of a list.
	rest  value.Value
	items []value.Value
	text  string
	// current keeps a vector's element live, since a callback may replace it.
	current *value.Cell
	// err is why the cursor stopped early.
	err error
}

func over(t *vm.Thread, sequence value.Value) cursor {
	if v := sequence.Vector(); v != nil {
		return cursor{t: t, items: v.Items, current: hold(t, value.Nil)}
	} else if sequence.IsString() {
		return cursor{t: t, text: sequence.Str()}
	} else if q, ok := sequence.Object().(*vm.Queue); ok {
		front, items := q.Contents()
		return cursor{t: t, rest: front, items: items}
	}
	return cursor{t: t, rest: sequence}
}

// all yields the elements. Afterwards the caller must look at err. As a literal, it is inlined in the caller's loop.
func (c *cursor) all() iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		for {
			var item value.Value
			if p := c.rest.Pair(); p != nil && c.t.Fuel >= stepCost {
				item, c.rest = p.First, p.Rest
				c.t.Fuel -= stepCost
			} else if len(c.items) > 0 && p == nil && c.current == nil && c.t.Fuel >= stepCost {
				item, c.items = c.items[0], c.items[1:]
				c.t.Fuel -= stepCost
			} else if c.rest.IsNil() && len(c.items)+len(c.text) == 0 {
				return
			} else if next, more := c.next(); more {
				item = next
			} else {
				return
			}
			if !yield(item) {
				return
			}
		}
	}
}

func (c *cursor) next() (item value.Value, more bool) {
	switch p := c.rest.Pair(); {
	case p != nil:
		item, c.rest = p.First, p.Rest
	case len(c.items) > 0:
		if item, c.items = c.items[0], c.items[1:]; c.current != nil {
			c.current.Value.Set(item)
		}
	case c.text != "":
		r, size := utf8.DecodeRuneInString(c.text)
		item, c.text = value.Char(r), c.text[size:]
	case c.rest.IsNil():
		return item, false
	default:
		c.err = improperList()
		return item, false
	}
	c.err = c.t.Spend(stepCost)
	return item, c.err == nil
}

func improperList() error { return object.Fail("type", "List fold: improper list") }

// count returns how many elements a sequence has.
func count(t *vm.Thread, sequence value.Value) (int, error) {
	if v := sequence.Vector(); v != nil {
		return len(v.Items), nil
	}
	n, c := 0, over(t, sequence)
	for range c.all() {
		n++
	}
	return n, c.err
}

// gather copies a sequence into a vector, which counts as live until the running slot returns.
func gather(t *vm.Thread, sequence value.Value) (*value.Vector, error) {
	n, err := count(t, sequence)
	if err != nil {
		return nil, err
	}
	v, err := newVector(t, int64(n))
	if err != nil {
		return nil, err
	}
	i, c := 0, over(t, sequence)
	for item := range c.all() {
		v.Items[i] = item
		i++
	}
	return v, c.err
}

// newVector makes a vector of nils, which counts as live until the running slot returns.
func newVector(t *vm.Thread, length int64) (*value.Vector, error) {
	if err := t.AllocEach(min(length, vm.Unlimited)+2, value.ValueSize); err != nil {
		return nil, err
	}
	if length > value.MaxLength {
		return nil, errTooLong
	}
	v := &value.Vector{Items: make([]value.Value, length)}
	t.Keep(value.OfVector(v))
	return v, nil
}

var errTooLong = &fault{"value", "the result would be too long"}

// builder makes a list from the front, straight into its pairs. The list counts as live from its first element on.
type builder struct {
	t    *vm.Thread
	head value.Value
	// last is the last pair that is filled, and free the one after it, if that has been allocated.
	last, free *value.Pair
	// size is the length of the next slab, if it is known. They double, so that a short list wastes little.
	size int
}

// builderFor returns a builder for a list that is as long as another.
func builderFor(t *vm.Thread, list value.Value) builder {
	b := builder{t: t}
	for p := list.Pair(); p != nil && b.size < slab; p = p.Rest.Pair() {
		b.size++
	}
	return b
}

func (b *builder) add(item value.Value) error {
	if b.free == nil {
		if err := b.grow(item); err != nil {
			return err
		}
	}
	p := b.free
	p.First = item
	b.last, b.free = p, p.Rest.Pair()
	return nil
}

func (b *builder) grow(item value.Value) error {
	size := cmp.Or(b.size, 4)
	pairs := value.Blanks(size)
	b.free, b.size = pairs.Pair(), min(max(2*size, 4), slab)
	if b.free.First = item; b.last == nil {
		b.head = pairs
		b.t.Keep(pairs)
	} else {
		b.last.Rest = pairs
	}
	return b.t.Alloc(size * value.PairSize)
}

// addSome adds the first n elements that c has left, or all that there are.
func (b *builder) addSome(c *cursor, n int64) error {
	if n <= 0 {
		return nil
	}
	for item := range c.all() {
		if err := b.add(item); err != nil {
			return err
		}
		if n--; n == 0 {
			break
		}
	}
	return c.err
}

func (b *builder) addAll(sequence value.Value) error {
	if sequence.IsNil() {
		return nil
	}
	c := over(b.t, sequence)
	return b.addSome(&c, vm.Unlimited)
}

// onto ends the list with a tail.
func (b *builder) onto(tail value.Value) value.Value {
	if b.last == nil {
		return tail
	}
	b.last.Rest = tail
	return b.head
}

func (b *builder) list() value.Value { return b.onto(value.Nil) }

// listOf makes a list of items.
func listOf(t *vm.Thread, items ...value.Value) (value.Value, error) {
	if len(items) > pollEvery {
		return tabulate(t, int64(len(items)), func(i int64) value.Value { return items[i] })
	}
	if err := t.Alloc(len(items) * value.PairSize); err != nil {
		return value.Nil, err
	}
	return value.List(items, value.Nil), nil
}

// tabulate makes a list of n elements, paying for all of it first.
func tabulate(t *vm.Thread, n int64, element func(index int64) value.Value) (value.Value, error) {
	if err := t.AllocEach(n, value.PairSize); err != nil {
		return value.Nil, err
	}
	if n > value.MaxLength {
		return value.Nil, errTooLong
	}
	var items [slab]value.Value
	list := value.Nil
	for n > 0 {
		size := min(n, slab)
		n -= size
		for i := range size {
			items[i] = element(n + i)
		}
		if list = value.List(items[:size], list); n >= pollEvery && n%pollEvery < slab {
			if err := t.Poll(); err != nil {
				return value.Nil, err
			}
		}
	}
	return list, nil
}

func cons(t *vm.Thread, first, rest value.Value) (value.Value, error) {
	return value.Cons(first, rest), t.Alloc(value.PairSize)
}

// transform lists what f makes of each element of a sequence, leaving out Absent.
func transform(t *vm.Thread, sequence value.Value, f func(value.Value) (value.Value, error)) (value.Value, error) {
	out, c := builderFor(t, sequence), over(t, sequence)
	for item := range c.all() {
		result, err := f(item)
		if err == nil && !result.IsAbsent() {
			err = out.add(result)
		}
		if err != nil {
			return value.Nil, err
		}
	}
	return out.list(), c.err
}

// only gives transform the item if it is kept.
func only(item value.Value, kept bool, err error) (value.Value, error) {
	if !kept {
		return value.Absent(), err
	}
	return item, err
}

type condition func(value.Value) (bool, error)

// search returns the first element of a sequence that passes, and its index or else nil.
func search(t *vm.Thread, sequence value.Value, passes condition) (found, index value.Value, _ error) {
	i, c := 0, over(t, sequence)
	for item := range c.all() {
		if ok, err := passes(item); ok || err != nil {
			return item, long(i), err
		}
		i++
	}
	return value.Nil, value.Nil, c.err
}
