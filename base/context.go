package base

import (
	"context"
	"errors"
	"sync"

	"github.com/xlc-vm/xlc/vm"
)

// callContext is the context of one call of a bound function. It may be kept, so it lets go of the run at the end.
type callContext struct {
	context.Context
	// lock guards thread, which is nil after the call and while a callback has it. lending is held by that callback.
	lock, lending sync.Mutex
	thread        *vm.Thread
}

type callKey struct{}

func (c *callContext) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.Context.Value(key)
}

func (c *callContext) swap(t *vm.Thread) *vm.Thread {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.thread, t = t, c.thread
	return t
}

var errLateCallback = errors.New("a script's function can be called only during the call that it was passed to, " +
	"and by one goroutine at a time")

// lend gives work the thread, if the call is still under way and no other callback has it.
func (c *callContext) lend(work func(*vm.Thread) error) error {
	if !c.lending.TryLock() {
		return errLateCallback
	}
	defer c.lending.Unlock()
	t := c.swap(nil)
	if t == nil {
		return errLateCallback
	}
	defer c.swap(t)
	return work(t)
}

func (c *callContext) end() {
	c.lending.Lock()
	defer c.lending.Unlock()
	c.swap(nil)
}

func charge(ctx context.Context, how func(Call, int) error, amount int) error {
	c, ok := ctx.Value(callKey{}).(*callContext)
	if !ok {
		return nil
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.thread == nil {
		return nil
	}
	return how(Call{c.thread}, amount)
}

// Spend charges fuel to the run that gave ctx to a bound function; a unit is a nanosecond or two of work. After an
// error the run is over, whatever the function returns. Outside such a call, Spend does nothing.
func Spend(ctx context.Context, fuel int) error { return charge(ctx, Call.Spend, fuel) }

// Alloc is [Spend] for memory that is about to be allocated.
func Alloc(ctx context.Context, bytes int) error { return charge(ctx, Call.Alloc, bytes) }
