package vm

import (
	"context"
	"time"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// fuelSlice is the fuel between two looks at the clock: a fraction of a millisecond.
const fuelSlice = 1 << 16

// budget is what a run has left beyond its Meter.
type budget struct {
	ctx context.Context
	// reserve is the fuel not yet handed to the Meter.
	reserve int64
	// room is all the memory ever handed to the Meter, and mark is the Meter's Room when the running slot began.
	room, mark int64
	printed    int64
	// deadline is zero until the clock is first read, which costs as much as a small rule.
	deadline time.Time
	timed    context.Context
	cancel   context.CancelFunc
	// halt is why the run must end. Once it is set every charge fails, and no handler runs.
	halt error
	// spent is the fuel used when halt was set.
	spent int64
}

func (t *Thread) open(ctx context.Context) {
	limits, b := &t.host.Limits, &t.budget
	t.Fuel, t.Room = min(limits.Fuel, fuelSlice), limits.Memory
	b.ctx, b.reserve, b.room, b.mark, b.printed = ctx, limits.Fuel-t.Fuel, t.Room, t.Room, 0
	if b.halt != nil {
		b.halt = nil
	}
}

func (b *budget) close() {
	if b.ctx = nil; b.deadline.IsZero() {
		return
	}
	if b.cancel != nil {
		b.cancel()
	}
	b.deadline, b.timed, b.cancel = time.Time{}, nil, nil
}

// Usage returns what the current run, or else the last, has spent.
func (t *Thread) Usage() Usage {
	usage := Usage{t.host.Limits.Fuel - t.budget.reserve - t.Fuel, t.budget.room - t.Room}
	if t.budget.halt != nil {
		usage.Fuel = t.budget.spent
	}
	return usage
}

// Halt ends the run with err, unless it has ended already, and returns the reason that it ended.
func (t *Thread) Halt(err error) error {
	if t.budget.halt == nil {
		t.budget.spent = min(t.Usage().Fuel, t.host.Limits.Fuel)
		t.budget.halt = err
	}
	t.Fuel = -Unlimited
	return t.budget.halt
}

// Halted returns why the run has ended, or nil. A slot that catches failures must not catch when this is set.
func (t *Thread) Halted() error { return t.budget.halt }

func (t *Thread) exhaust(resource Resource, limit int64) error {
	return t.Halt(&Exhausted{resource, limit})
}

// Refuel implements value.Budget.
func (t *Thread) Refuel() error {
	b := &t.budget
	if b.halt == nil && b.reserve+t.Fuel < 0 {
		return t.exhaust(Fuel, t.host.Limits.Fuel)
	}
	if err := t.Poll(); err != nil {
		return err
	}
	slice := min(b.reserve, fuelSlice-t.Fuel)
	t.Fuel, b.reserve = t.Fuel+slice, b.reserve-slice
	return nil
}

// Poll ends the run if its time is up or its context is done. A slot calls it after waiting for something.
func (t *Thread) Poll() error {
	switch b := &t.budget; {
	case b.halt != nil:
		return t.Halt(b.halt)
	case b.ctx.Err() != nil:
		return t.Halt(b.ctx.Err())
	case time.Until(t.deadline()) <= 0:
		return t.exhaust(Time, int64(t.host.Limits.Timeout))
	}
	return nil
}

func (t *Thread) deadline() time.Time {
	if t.budget.deadline.IsZero() {
		t.budget.deadline = time.Now().Add(t.host.Limits.Timeout)
	}
	return t.budget.deadline
}

// Context returns a context that is done when the run must end. It starts the clock.
func (t *Thread) Context() context.Context {
	if b := &t.budget; b.timed == nil {
		b.timed, b.cancel = context.WithDeadline(b.ctx, t.deadline())
	}
	return t.budget.timed
}

// Hold counts memory that earlier runs left on the thread as allocated, until it is next measured.
func (t *Thread) Hold(bytes int64) {
	t.Room, t.budget.room, t.budget.mark = t.Room-bytes, t.budget.room-bytes, t.budget.mark-bytes
}

// ChargeOutput counts bytes that leave the run as output.
func (t *Thread) ChargeOutput(bytes int) error {
	if t.budget.printed += int64(bytes); t.budget.printed > t.host.Limits.Output {
		return t.exhaust(Output, t.host.Limits.Output)
	}
	return t.Scan(bytes)
}

// MakeRoom implements value.Budget. It measures what is still reachable, and goes on if a quarter of the limit is free,
// so that a long run with little live data passes and the walks stay amortised.
func (t *Thread) MakeRoom() error {
	b, limit := &t.budget, t.host.Limits.Memory
	if err := t.Poll(); err != nil {
		return err
	}
	live := b.mark - t.Room
	if live <= limit {
		live += t.reachable()
	}
	if live > limit-limit/4 {
		t.Room = 0
		return t.exhaust(Memory, limit)
	}
	granted := limit - live - t.Room
	t.Room, b.room, b.mark = t.Room+granted, b.room+granted, b.mark+granted
	return nil
}

func (t *Thread) reachable() int64 {
	var s value.Sizer
	top := t.top()
	clear(t.registers[min(top, t.high):t.high])
	s.Add(t.registers[:top]...)
	s.Add(t.kept...)
	s.Add(t.tail...)
	for _, state := range t.states {
		s.Add(value.Of(state))
	}
	clear(t.frames[t.depth:])
	for _, waiting := range t.frames[:t.depth] {
		s.Add(waiting.closure.Value())
	}
	s.Add(t.closure.Value())
	s.Bytes((top+len(t.kept))*value.ValueSize + t.depth*frameSize + t.nesting*nestingSize)
	return s.Total()
}
