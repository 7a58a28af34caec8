package vm

import "github.com/xlc-vm/xlc/bytecode/value"

// Queue gathers what a loop makes, until that becomes a list or another loop takes it. A run reuses its queues, so a list
// that only passes from one loop to the next needs no memory of its own.
type Queue struct {
	// The Header comes first, so that its address is the queue's.
	value.Header
	// front has the earliest values of a long queue, as a list that no script has seen, and last is its last pair.
	front value.Value
	last  *value.Pair
	// items[taken:] are the other values. Beyond its length it has only scalars.
	items []value.Value
	taken int
	spare bool
	few   [8]value.Value
}

const (
	queueSize = 96 + len(Queue{}.few)*value.ValueSize
	// mostItems is the length at which a queue moves its items to its front.
	mostItems = 2048
	// mostSpare is the bytes that a run keeps in queues that are not in use.
	mostSpare = 1 << 17
)

// Value returns q as a value.
func (q *Queue) Value() value.Value { return value.OfKind(value.KindQueue, q) }

func asQueue(v value.Value) *Queue { return (*Queue)(v.Address(value.KindQueue)) }

func (q *Queue) size() int { return queueSize + (cap(q.items)-len(q.few))*value.ValueSize }

// Measure implements value.Object.
func (q *Queue) Measure(s *value.Sizer) {
	s.Bytes(q.size())
	s.Add(q.front)
	s.Add(q.items...)
}

type spareQueues struct {
	value.Header
	queues []*Queue
	size   int
}

func (p *spareQueues) Measure(s *value.Sizer) {
	for _, q := range p.queues {
		s.Add(q.Value())
	}
}

// Queue returns an empty queue.
func (t *Thread) Queue() (*Queue, error) {
	pool := State[spareQueues](t)
	if last := len(pool.queues) - 1; last >= 0 {
		q := pool.queues[last]
		pool.queues[last], pool.queues, pool.size, q.spare = nil, pool.queues[:last], pool.size-q.size(), false
		return q, nil
	}
	q := new(Queue)
	q.items = q.few[:0]
	return q, t.Alloc(queueSize)
}

// Release empties q, and lets the run use it again.
func (q *Queue) Release(t *Thread) {
	for i, item := range q.items {
		if !item.IsScalar() {
			q.items[i] = value.Nil
		}
	}
	if q.items, q.taken = q.items[:0], 0; q.last != nil {
		q.front, q.last = value.Nil, nil
	}
	if pool := State[spareQueues](t); !q.spare && pool.size+q.size() <= mostSpare {
		pool.queues, pool.size, q.spare = append(pool.queues, q), pool.size+q.size(), true
	}
}

// Push adds a value.
func (q *Queue) Push(t *Thread, v value.Value) error {
	if len(q.items) == cap(q.items) {
		if err := q.makeRoom(t); err != nil {
			return err
		}
	}
	q.push(v)
	return nil
}

func (q *Queue) push(v value.Value) {
	n := len(q.items)
	q.items = q.items[:n+1]
	q.items[n].Set(v)
}

func (q *Queue) makeRoom(t *Thread) error {
	if len(q.items) == mostItems {
		return q.moveToFront(t)
	}
	length := 4 * len(q.items)
	if err := t.Alloc(length * value.ValueSize); err != nil {
		return err
	}
	q.items = append(make([]value.Value, 0, length), q.items...)
	clear(q.few[:])
	return nil
}

func (q *Queue) moveToFront(t *Thread) error {
	if err := t.Alloc(len(q.items) * value.PairSize); err != nil {
		return err
	}
	moved := value.List(q.items[q.taken:], value.Nil)
	q.link(moved)
	for p := moved.Pair(); p != nil; p = p.Rest.Pair() {
		q.last = p
	}
	clear(q.items)
	q.items, q.taken = q.items[:0], 0
	return nil
}

func (q *Queue) link(list value.Value) {
	if q.front.IsNil() {
		q.front = list
	} else {
		q.last.Rest = list
	}
}

// Contents returns the values, which are those of the list and then those of the slice. A script must get no part of
// either but the values themselves.
func (q *Queue) Contents() (value.Value, []value.Value) { return q.front, q.items[q.taken:] }

// List returns the values as a list, and releases q.
func (q *Queue) List(t *Thread) (value.Value, error) {
	if err := t.Alloc(len(q.items) * value.PairSize); err != nil {
		return value.Nil, err
	}
	list := value.List(q.items[q.taken:], value.Nil)
	if !q.front.IsNil() {
		q.last.Rest, list = list, q.front
	}
	q.Release(t)
	return list, nil
}

// Next implements Iterator.
func (q *Queue) Next(*Thread, value.Value) (item value.Value, more bool, _ error) {
	if p := q.front.Pair(); p != nil {
		q.front = p.Rest
		return p.First, true, nil
	}
	if !q.ready() {
		return value.Nil, false, nil
	}
	return q.take(), true, nil
}

// ready reports whether the next value is among the items.
func (q *Queue) ready() bool { return uint(q.taken) < uint(len(q.items)) && q.front.IsNil() }

func (q *Queue) take() value.Value {
	item := q.items[q.taken]
	q.taken++
	return item
}
