// Package vm links verified programs and runs them under limits.
//
// A Program is immutable and can be shared. A Thread holds all the state of one run: a stack of registers, a stack of
// frames and the meter.
//
// Link binds each entry of the capability table to its slot, once, and turns each portable instruction into a step,
// which Thread.step knows how to carry out whatever its operands. It then picks a linked instruction for each step.
// Those are specialised for the common case, and the loop in loop.go runs most of them without a call; in any other
// case the loop falls back on the step. So the meaning of an instruction is written once, in step.go, and the loop is
// only a quicker way to the same result.
//
// Fuel is paid ahead: entering a function charges for all its instructions, a jump forward or a return refunds those
// skipped, and a jump back charges again. The total is the cost of the portable instructions that ran, however they
// were linked. Fuel is handed out in slices, and the clock and the context are polled between them.
package vm

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Thread runs programs, one at a time. What slots store with State lasts from one run to the next until Release.
type Thread struct {
	value.Meter

	// closure is the function that is running, and base the index of its first register.
	closure *Closure
	base    int
	// registers beyond high are null.
	registers []value.Value
	high      int
	// frames[:depth] are the calls that wait for a result. Its length is how far depth may go without a check.
	frames []frame
	depth  int
	// slack is how much of depth does not count against the limit.
	slack int
	// nesting counts the calls from Go that are under way.
	nesting int
	// result and failure are the outcome of the loop.
	result  value.Value
	failure error

	host   *Host
	budget budget
	kept   []value.Value
	tail   []value.Value
	states []value.Object
}

// firstRegisters, and one frame, are ready when a run starts, which is enough for a small rule.
const firstRegisters = 16

var threads = sync.Pool{New: func() any {
	t := &Thread{registers: make([]value.Value, 256), frames: make([]frame, 0, 64)}
	t.Budget = t
	return t
}}

// NewThread returns a thread without any state. Release makes it available for reuse.
func NewThread(host *Host) *Thread {
	t := threads.Get().(*Thread)
	t.host = host
	return t
}

// Release ends the use of t.
func (t *Thread) Release() {
	t.Forget()
	t.host = nil
	if len(t.registers) <= 1<<16 {
		threads.Put(t)
	}
}

// Forget drops the state that slots have stored, so that the next run sees nothing of earlier ones.
func (t *Thread) Forget() {
	if len(t.states) > 0 {
		clear(t.states)
		t.states = t.states[:0]
	}
}

// Host returns where t runs.
func (t *Thread) Host() *Host { return t.host }

// Run gives work a full budget. Inside it, work may charge t and call into scripts.
func (t *Thread) Run(ctx context.Context, work func() error) (err error) {
	t.open(ctx)
	t.frames, t.high = t.frames[:1], firstRegisters
	defer func() {
		if reason := recover(); reason != nil {
			err = recovered(reason)
		} else if t.budget.halt != nil && !errors.Is(err, t.budget.halt) {
			err = t.budget.halt
		}
		t.close()
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	return work()
}

func recovered(reason any) error {
	if reason == value.ErrFrozen { //nolint:errorlint // the very value of the panic
		return fmt.Errorf("bad bytecode: %w", value.ErrFrozen)
	}
	return &Panic{fmt.Sprint(reason), debug.Stack()}
}

func (t *Thread) close() {
	t.budget.close()
	t.Meter.Forget()
	clear(t.registers[:t.high])
	clear(t.frames)
	t.Drop(0)
	t.frames, t.closure, t.result = t.frames[:0], nil, value.Nil
	t.base, t.high, t.depth, t.slack, t.nesting = 0, 0, 0, 0, 0
}

// State returns the thread's T, making a zero one at first. It counts against the memory limit.
func State[T any, P interface {
	*T
	value.Object
}](t *Thread) P {
	for _, state := range t.states {
		if found, ok := state.(P); ok {
			return found
		}
	}
	state := P(new(T))
	t.states = append(t.states, state)
	return state
}

// Keep counts v as live until the running slot returns.
func (t *Thread) Keep(v value.Value) { t.kept = append(t.kept, v) }

// Kept returns a mark for Drop.
func (t *Thread) Kept() int { return len(t.kept) }

// Drop undoes every Keep since the mark, for a slot that loops.
func (t *Thread) Drop(mark int) {
	if len(t.kept) > mark {
		clear(t.kept[mark:])
		t.kept = t.kept[:mark]
	}
}

// Print writes a script's output.
func (t *Thread) Print(text []byte) error {
	if err := t.ChargeOutput(len(text)); err != nil || t.host.Output == nil {
		return err
	}
	if _, err := t.host.Output.Write(text); err != nil {
		return t.Halt(err)
	}
	return nil
}

// Sleep waits, but not beyond the end of the run.
func (t *Thread) Sleep(d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-t.Context().Done():
	}
	return t.Poll()
}
