// Package engine runs a linked program of either language on a thread. It is the part of package base that base's
// sub-packages need too: a *base.Program converts to a *Program.
package engine

import (
	"context"
	"sync"

	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Explainer turns the error that ended a run of a program into one of package base's.
type Explainer interface {
	Explain(language bytecode.Language, name string, err error) error
}

// Worker gives work a thread and a full budget.
type Worker interface {
	Work(work func(*vm.Thread) error) error
}

// Origin is the program or the session that a result came from, and so what converts it.
type Origin struct {
	Language bytecode.Language
	Worker
	Usage vm.Usage
}

// Program is a linked program, with what it takes to run it. It is safe for concurrent use.
type Program struct {
	host      *vm.Host
	linked    *vm.Program
	explainer Explainer
	origin    Origin
	input     govalue.Input
	decoders  sync.Pool // of *jsondata.Decoder
	// quick is whether the program takes a few fields, and not the whole input.
	quick bool
	// leaf is whether it may not even need a thread.
	leaf bool
	// bare is the first function of a Hyperlambda program.
	bare *vm.Closure
}

// quickFields is the most arguments that Run has room for on its stack.
const quickFields = 8

// New returns a program that was linked against the host.
func New(host *vm.Host, linked *vm.Program, explainer Explainer) *Program {
	portable := linked.Portable
	p := &Program{
		host: host, linked: linked, explainer: explainer,
		input: govalue.Input{Input: &portable.Input, Language: portable.Language},
		quick: !portable.Input.Whole && len(portable.Input.Fields) <= quickFields,
		leaf:  !portable.Input.Whole && linked.IsLeaf(),
	}
	p.origin = Origin{Language: portable.Language, Worker: p}
	if portable.Language == bytecode.Hyperlambda {
		p.bare = linked.Functions[0].Bare()
	}
	return p
}

// Origin returns the origin of the program's results.
func (p *Program) Origin() *Origin { return &p.origin }

// Host returns where the program runs, for vm.NewThread.
func (p *Program) Host() *vm.Host { return p.host }

// Linked returns the VM's program. Its Portable says what arguments it takes.
func (p *Program) Linked() *vm.Program { return p.linked }

// Start runs the program on its arguments. Call it within Thread.Run, and call Thread.Forget between runs.
func (p *Program) Start(t *vm.Thread, args ...value.Value) (value.Value, error) {
	if p.bare != nil {
		return t.Invoke(p.bare, args...)
	}
	result, err := eval.Start(t, p.linked, args...)
	if err != nil {
		return value.Nil, Describe(t, err)
	}
	return result, nil
}

// Evaluate converts the input and runs the program, within Thread.Run.
func (p *Program) Evaluate(t *vm.Thread, input any) (value.Value, error) {
	var room [2 * quickFields]value.Value
	args, err := p.arguments(t, room[:0], input)
	if err != nil {
		return value.Nil, err
	}
	return p.Start(t, args...)
}

// Explain turns the error of Thread.Run, which must not be nil, into one of package base's. An *InputFault gives an
// InputError.
func (p *Program) Explain(err error) error {
	return p.explainer.Explain(p.input.Language, p.linked.Portable.Name, err)
}

// Run converts the input and runs the program, with a fresh state and a full budget.
func (p *Program) Run(ctx context.Context, input any) (result value.Value, usage vm.Usage, err error) {
	if p.leaf && ctx.Err() == nil {
		var registers vm.Registers
		if p.input.Quick(registers[:len(p.input.Fields)], input) {
			if result, fuel, done := p.linked.RunLeaf(&registers); done {
				return result, vm.Usage{Fuel: fuel}, nil
			}
		}
	}
	return p.runOnThread(ctx, input)
}

func (p *Program) runOnThread(ctx context.Context, input any) (result value.Value, usage vm.Usage, err error) {
	t := vm.NewThread(p.host)
	err = t.Run(ctx, func() (err error) {
		var room [quickFields]value.Value
		if args := room[:min(len(p.input.Fields), quickFields)]; !p.quick || !p.input.Quick(args, input) {
			result, err = p.Evaluate(t, input)
		} else if p.bare != nil {
			result, err = t.Invoke(p.bare, args...)
		} else {
			result, err = p.Start(t, args...)
		}
		return err
	})
	usage = t.Usage()
	t.Release()
	if err != nil {
		return value.Nil, usage, p.Explain(err)
	}
	return result, usage, nil
}

// Work gives work a thread of its own and a full budget.
func (p *Program) Work(work func(*vm.Thread) error) error {
	t := vm.NewThread(p.host)
	defer t.Release()
	if err := t.Run(context.Background(), func() error { return work(t) }); err != nil {
		return p.Explain(err)
	}
	return nil
}
