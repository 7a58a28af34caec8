// Package profile finds out what a script costs: time, fuel and memory per run, by slot and by source line.
//
// Times come from ordinary runs. The tables come from one more run per input, in which every instruction is traced.
// The base's limits hold in all of them.
package profile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/xlc-vm/xlc/base"
)

// Subject is what to measure.
type Subject struct {
	Base *base.Base
	// Prepare compiles or loads the script in a base. It is called many times.
	Prepare func(*base.Base) (*base.Program, error)
	// Inputs are taken in turn, and the figures are means over them. With none, the script runs without input.
	Inputs []any
	// Duration is about how long to spend on timing runs.
	Duration time.Duration
}

// Report is what a script costs. Times are in nanoseconds, and everything but Stages is per run.
type Report struct {
	File   string `json:"file"`
	Inputs int    `json:"inputs"`
	// Time is that of the Samples.
	Time    Spread   `json:"time"`
	Samples []Sample `json:"samples"`
	// Fuel and Memory are what the meter charged.
	Fuel   float64 `json:"fuel"`
	Memory float64 `json:"memory"`
	// Allocations and Allocated count what Go allocated, in objects and in bytes.
	Allocations float64 `json:"allocations"`
	Allocated   float64 `json:"allocated"`
	Stages      Stages  `json:"stages"`
	// Slots are in order of falling fuel, and Lines in the order of the source.
	Slots []Slot `json:"slots"`
	Lines []Line `json:"lines"`
	// Partial is whether a traced run, being slower, reached the time limit. The tables then cover what had run.
	Partial bool `json:"partial"`

	calls *call
	// traced is the number of runs in calls.
	traced int
}

// Cost is a part of a run, without the functions that it calls.
type Cost struct {
	Instructions float64 `json:"instructions"`
	Fuel         float64 `json:"fuel"`
	Memory       float64 `json:"memory"`
	// Time is an estimate: the part's share of a traced run, applied to the median time.
	Time float64 `json:"time"`
}

// Overhead is the name of the [Slot] that has what no instruction did: chiefly, converting the input.
const Overhead = "(input and overhead)"

// Slot is the cost of the instructions that carry a slot. The one without a Name has the other instructions.
type Slot struct {
	Name string `json:"name"`
	Cost
}

// Line is the cost of a source line. Number 0 has what belongs to no line, such as converting the input.
type Line struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
	Cost
	// Fallbacks say why this line keeps code in its general, slower form.
	Fallbacks []string `json:"fallbacks,omitempty"`
}

// Measure runs a script many times. It stops at the first run that fails, with an error that wraps the run's.
func Measure(ctx context.Context, s Subject) (*Report, error) {
	program, err := s.Prepare(s.Base)
	if err != nil {
		return nil, err
	}
	r := &Report{File: program.Name(), Inputs: len(s.Inputs)}
	if len(s.Inputs) == 0 {
		s.Inputs = []any{nil}
	}
	if err := r.timeRuns(ctx, program, s); err != nil {
		return nil, err
	}
	if r.Stages, err = timeStages(program, s); err != nil {
		return nil, err
	}
	if err := r.trace(ctx, program, s); err != nil {
		return nil, err
	}
	r.tabulate(program)
	return r, nil
}

// InputError says which of several inputs a run failed on.
type InputError struct {
	// Number counts from 1.
	Number int
	Err    error
}

func (e *InputError) Error() string { return fmt.Sprintf("input %d: %v", e.Number, e.Err) }
func (e *InputError) Unwrap() error { return e.Err }

func (s Subject) blame(index int, err error) error {
	if len(s.Inputs) == 1 {
		return err
	}
	return &InputError{index + 1, err}
}

func (r *Report) trace(ctx context.Context, program *base.Program, s Subject) error {
	t := newTracer()
	traced, err := s.Base.Child(base.Trace(t.instruction))
	if err != nil {
		return err
	}
	if program, err = traced.Link(program.Bytecode()); err != nil {
		return err
	}
	r.calls = t.root
	for i := 0; i < len(s.Inputs) && !r.Partial; i++ {
		t.begin()
		result, err := program.Run(ctx, s.Inputs[i])
		var limit *base.LimitError
		if r.Partial = errors.As(err, &limit) && limit.Resource == base.ResourceTime; err != nil && !r.Partial {
			return s.blame(i, err)
		}
		t.end(result.Usage())
		r.traced++
	}
	return nil
}
