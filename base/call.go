package base

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Value is a script's value as the VM holds it. Package bytecode/value makes and reads them. Wherever this package
// converts Go data, a Value passes as it is.
type Value = value.Value

// Func is the low-level form of a bound function, for which nothing is converted. The arguments may be of any number
// and kind, and the slice is valid only until the function returns. In Hyperlambda the result must be a scalar.
type Func = func(call Call, args []Value) (Value, error)

// Call is a [Func]'s hold on the run that called it. It is valid only on that goroutine, until the function returns.
// After an error from Spend or Alloc the run is over, whatever the function returns.
type Call struct{ thread *vm.Thread }

// Context returns the run's context, which is also done when the time limit is reached.
func (c Call) Context() context.Context { return c.thread.Context() }

// Spend charges the run fuel, of which a unit is a nanosecond or two of work.
func (c Call) Spend(fuel int) error { return c.thread.Spend(max(fuel, 0)) }

// Alloc charges the run for memory that is about to be allocated.
func (c Call) Alloc(bytes int) error { return c.thread.Alloc(max(bytes, 0)) }

// Invoke calls a function of an x-lang script. The call shares the run's budget and depth.
func (c Call) Invoke(function Value, args ...Value) (result Value, err error) {
	// The VM's frames are not unwound by a panic, so the run must end even if the bound function recovers.
	returned := false
	defer func() {
		if !returned {
			_ = c.thread.Halt(errors.New("a callback panicked"))
		}
	}()
	result, err = c.thread.Call(function, args...)
	returned = true
	return result, err
}

// PanicError is the cause of the [ScriptError] of a run in which a bound function panicked. No script can catch it.
type PanicError struct {
	// Function is the name under which the function was bound.
	Function string
	Reason   any
	// Stack is the Go stack at the panic.
	Stack []byte
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("the bound function %s panicked: %v", e.Function, e.Reason)
}

// guarded returns a slot's implementation that outlasts f's panics, and ends the run if f has ignored a limit.
func guarded(name string, f Func) vm.Func {
	return func(t *vm.Thread, args []value.Value) (result value.Value, err error) {
		// A function may be slow without charging for it. Reading the clock on every call would cost more than a quick
		// one does, so one call in about thirty does that.
		if uint32(t.Fuel)*2654435761>>27 == 0 {
			if err := t.Poll(); err != nil {
				return value.Nil, err
			}
		}
		returned := false
		defer func() {
			if !returned {
				err = t.Halt(&PanicError{name, recover(), debug.Stack()})
			}
		}()
		result, err = f(Call{t}, args)
		if returned = true; err != nil || t.Halted() != nil {
			return value.Nil, failed(t, err)
		}
		return result.OrNil(), nil
	}
}

// failed returns the failure of a bound function. One that came out of a callback goes on as it was.
func failed(t *vm.Thread, err error) error {
	if _, passed := err.(*vm.Error); passed && t.Halted() == nil { //nolint:errorlint // a wrapped one is the host's own
		return err
	}
	if halted := t.Poll(); halted != nil {
		return halted
	}
	return hostError{err}
}

// hostError keeps the error of a bound function, such as that of a context of its own, from passing for the run's.
type hostError struct{ error }

func (e hostError) Unwrap() error { return e.error }
