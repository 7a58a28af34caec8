//go:build unix

package sandboxtest

import (
	"cmp"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// cpuTime includes the collector's work, but not that of other processes.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkWorstSlots reports the slots that take the most time per unit of fuel, and that keep the most heap per byte
// charged. With -v it names them.
func BenchmarkWorstSlots(b *testing.B) {
	const size, operandStack = 5000, 2 * 5000 * int64(value.ValueSize)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, language := range languages {
		b.Run(language.String(), func(b *testing.B) {
			l := newLaboratory(b, language, size, base.Fuel(5_000_000))
			slowness, weight := ranking{}, ranking{}
			l.clock = cpuTime
			for b.Loop() {
				for _, slot := range l.slots() {
					for _, c := range l.chosen(slot) {
						spent := l.measure(c, size, withAllocations)
						// The allowances are for the fixed cost of a measurement, and for passing the arguments.
						perFuel := func() float64 { return float64(spent.took) / float64(spent.Fuel+2000) }
						for tries := 0; tries < 4 && perFuel() > max(slowness[slot.Name].figure, 2); tries++ {
							spent.took = min(spent.took, l.measure(c, size, chargesOnly).took)
						}
						slowness.note(c, perFuel())
						perByte := func(bytes int64) float64 { return float64(bytes) / float64(spent.Memory+operandStack) }
						if perByte(spent.allocated) > max(weight[slot.Name].figure, 1) {
							weight.note(c, perByte(l.measure(c, size, withRetention).retained))
						}
					}
				}
			}
			slowness.report(b, "ns/fuel")
			weight.report(b, "heap/charged")
		})
	}
}

// BenchmarkWorstLateness reports how long past its time limit a slot can go on, with strings of 32 MB and more.
func BenchmarkWorstLateness(b *testing.B) {
	const size, limit = 4 << 20, 2 * time.Millisecond
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	isTree := func(argument string) bool {
		return !slices.Contains(texts, argument) && strings.ContainsAny(argument, "<N")
	}
	for _, language := range languages {
		b.Run(language.String(), func(b *testing.B) {
			l, lateness := newLaboratory(b, language, size, base.Timeout(limit)), ranking{}
			l.clock = cpuTime
			for b.Loop() {
				for _, slot := range l.slots() {
					for _, c := range l.chosen(slot) {
						if slices.ContainsFunc(c.arguments, isTree) {
							continue
						}
						late := math.Inf(1)
						for tries := 0; tries < 3 && late > max(lateness[slot.Name].figure, 10); tries++ {
							late = min(late, (l.measure(c, size, chargesOnly).took-limit).Seconds()*1000)
						}
						lateness.note(c, late)
					}
				}
			}
			lateness.report(b, "ms")
		})
	}
}

// ranking has the worst trial of each slot.
type ranking map[string]ranked

type ranked struct {
	trial
	figure float64
}

func (r ranking) note(c trial, figure float64) {
	if figure > r[c.slot.Name].figure {
		r[c.slot.Name] = ranked{c, figure}
	}
}

func (r ranking) report(b *testing.B, unit string) {
	worst := slices.SortedFunc(maps.Values(r), func(x, y ranked) int { return cmp.Compare(y.figure, x.figure) })
	b.ReportMetric(worst[0].figure, "worst-"+unit)
	b.ReportMetric(worst[len(worst)/2].figure, "median-"+unit)
	for _, entry := range worst[:min(len(worst), 10)] {
		b.Logf("%.1f %s: %v", entry.figure, unit, entry.trial)
	}
}
