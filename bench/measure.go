package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/xlc-vm/xlc/bench/engine"
)

// A row is one piece of work and those who do it.
type row struct {
	name, title string
	// A row is part of a suite, or else has a goal of its own.
	suite, goal string
	// reference is the entrant that the others are compared with. By default it is the fastest Go peer.
	reference string
	entrants  []entrant
}

type entrant struct {
	name    string
	prepare func() (*engine.Job, error)
}

func (r *row) enter(name string, prepare func() (*engine.Job, error)) {
	r.entrants = append(r.entrants, entrant{name, prepare})
}

// A figure is what was measured of an entrant.
type figure struct {
	name        string
	nanoseconds float64 // for a run, in the best round
	allocations float64 // for a run; NaN if it is in another process
	fallbacks   []string
}

// An outcome is a row's figures.
type outcome struct {
	row
	figures []figure
}

// A trial is an entrant that is being measured.
type trial struct {
	figure
	job    *engine.Job
	runs   int
	result string
}

// measure gives the entrants turns of about the given length, and keeps each one's best: whatever else the machine is
// doing can only add time. A turn is long enough to pay for its garbage. An entrant that fails has no figure, and if
// the results differ, none has.
func measure(r row, rounds int, turn time.Duration) (outcome, error) {
	var trials []*trial
	var failures error
	fail := func(name string, err error) {
		failures = errors.Join(failures, fmt.Errorf("%s on %s: %w", r.name, name, err))
	}
	for _, e := range r.entrants {
		job, err := e.prepare()
		if err != nil {
			fail(e.name, err)
			continue
		}
		if job.Close != nil {
			defer job.Close()
		}
		t := &trial{job: job, figure: figure{e.name, math.Inf(1), math.NaN(), job.Fallbacks}}
		if err := t.warmUp(turn); err != nil {
			fail(e.name, err)
			continue
		}
		trials = append(trials, t)
	}
	for range rounds {
		trials = slices.DeleteFunc(trials, func(t *trial) bool {
			err := t.takeTurn()
			if err != nil {
				fail(t.name, err)
			}
			return err != nil
		})
	}
	out := outcome{row: r}
	if err := agree(trials); err != nil {
		return out, errors.Join(failures, fmt.Errorf("%s: %w", r.name, err))
	}
	for _, t := range trials {
		out.figures = append(out.figures, t.figure)
	}
	return out, failures
}

// warmUp finds how many runs fill a turn.
func (t *trial) warmUp(turn time.Duration) error {
	for runs := 1; ; runs *= 4 {
		elapsed, err := t.job.Time(runs)
		if err != nil {
			return err
		}
		if elapsed >= turn/8 {
			t.runs = 1 + int(time.Duration(runs)*turn/(elapsed+1))
			return nil
		}
	}
}

func (t *trial) takeTurn() error {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	elapsed, err := t.job.Time(t.runs)
	if err != nil {
		return err
	}
	runtime.ReadMemStats(&after)
	t.nanoseconds = min(t.nanoseconds, float64(elapsed)/float64(t.runs))
	if !t.job.External {
		t.allocations = float64(after.Mallocs-before.Mallocs) / float64(t.runs)
	}
	if t.job.Result == nil {
		return nil
	}
	result, err := t.job.Result()
	t.result = canonical(result)
	return err
}

// canonical returns a result as text that does not depend on an engine's type of number.
func canonical(result any) string {
	text := fmt.Sprint(result)
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}

func agree(trials []*trial) error {
	givers := map[string][]string{}
	for _, t := range trials {
		if t.job.Result != nil {
			givers[t.result] = append(givers[t.result], t.name)
		}
	}
	if len(givers) > 1 {
		return fmt.Errorf("the results differ: %v", givers)
	}
	return nil
}

func (o outcome) figure(name string) (figure, bool) {
	i := slices.IndexFunc(o.figures, func(f figure) bool { return f.name == name })
	if i < 0 {
		return figure{}, false
	}
	return o.figures[i], true
}

// baseline returns the figure that the others are compared with.
func (o outcome) baseline() (best figure, found bool) {
	if o.reference != "" {
		return o.figure(o.reference)
	}
	for _, e := range engine.All() {
		if f, ok := o.figure(e.Name); ok && e.Peer && (!found || f.nanoseconds < best.nanoseconds) {
			best, found = f, true
		}
	}
	return best, found
}

// speed returns how many times as fast as the baseline an entrant is.
func (o outcome) speed(name string) (float64, bool) {
	f, ran := o.figure(name)
	baseline, compared := o.baseline()
	return baseline.nanoseconds / f.nanoseconds, ran && compared
}

// meanSpeed returns the geometric mean of an entrant's speeds, and the number of rows in it.
func meanSpeed(outcomes []outcome, name string) (mean float64, rows int) {
	for _, o := range outcomes {
		if speed, ok := o.speed(name); ok {
			mean += math.Log(speed)
			rows++
		}
	}
	return math.Exp(mean / float64(rows)), rows
}
