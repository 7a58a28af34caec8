package profile

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// Sample is the mean time of some runs in a row.
type Sample struct {
	Runs int     `json:"runs"`
	Time float64 `json:"time"`
}

// Spread sums up several times.
type Spread struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

// Stages is the time that it takes to make a script ready to run. For bytecode, Compile is the time to decode it.
type Stages struct {
	Compile float64 `json:"compile"`
	Verify  float64 `json:"verify"`
	Link    float64 `json:"link"`
}

// A slow script gets few samples, and any other gets enough for benchstat.
const fewestSamples, mostSamples = 3, 10

func spreadOf(times []float64) Spread {
	slices.Sort(times)
	last := len(times) - 1
	return Spread{(times[last/2] + times[(last+1)/2]) / 2, times[0], times[last]}
}

// sample times work, which it repeats as often as fits the duration. The first calls only find out how often that is.
func sample(duration time.Duration, work func() error) (repeats int, times []float64, err error) {
	batch := func() time.Duration {
		start := time.Now()
		for i := 0; i < repeats && err == nil; i++ {
			err = work()
		}
		return time.Since(start)
	}
	for repeats = 1; batch() < duration/(2*mostSamples) && err == nil; {
		repeats *= 2
	}
	var spent time.Duration
	for err == nil && len(times) < mostSamples && (len(times) < fewestSamples || spent < 2*duration) {
		took := batch()
		times, spent = append(times, float64(took)/float64(repeats)), spent+took
	}
	return repeats, times, err
}

func (r *Report) timeRuns(ctx context.Context, program *base.Program, s Subject) error {
	var runs, fuel, memory float64
	var before, after runtime.MemStats
	pass := func() error {
		for i, input := range s.Inputs {
			result, err := program.Run(ctx, input)
			if err != nil {
				return s.blame(i, err)
			}
			usage := result.Usage()
			runs, fuel, memory = runs+1, fuel+float64(usage.Fuel), memory+float64(usage.Memory)
		}
		return nil
	}
	// What the first pass sets up is not a cost of every run.
	if err := pass(); err != nil {
		return err
	}
	runs, fuel, memory = 0, 0, 0
	runtime.ReadMemStats(&before)
	passes, times, err := sample(s.Duration, pass)
	if err != nil {
		return err
	}
	runtime.ReadMemStats(&after)
	r.Fuel, r.Memory = fuel/runs, memory/runs
	r.Allocations, r.Allocated = float64(after.Mallocs-before.Mallocs)/runs, float64(after.TotalAlloc-before.TotalAlloc)/runs
	for i := range times {
		times[i] /= float64(len(s.Inputs))
		r.Samples = append(r.Samples, Sample{passes * len(s.Inputs), times[i]})
	}
	r.Time = spreadOf(times)
	return nil
}

// timeStages times the verifier and the linker alone. Compiling is the rest of preparing.
func timeStages(program *base.Program, s Subject) (Stages, error) {
	host, linked := (*engine.Program)(program).Host(), (*engine.Program)(program).Linked()
	var verified *capcheck.Verified
	var medians [3]float64
	for i, stage := range [...]func() error{
		func() error {
			_, err := s.Prepare(s.Base)
			return err
		},
		func() (err error) {
			verified, err = capcheck.Verify(linked.Portable, host.Signatures(program.Language()), linked.Vocabulary)
			return err
		},
		func() error {
			vm.Link(verified, host)
			return nil
		},
	} {
		_, times, err := sample(s.Duration/20, stage)
		if err != nil {
			return Stages{}, err
		}
		medians[i] = spreadOf(times).Median
	}
	return Stages{max(medians[0]-medians[1]-medians[2], 0), medians[1], medians[2]}, nil
}
