package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bench/engine"
)

func TestEnginesAgree(t *testing.T) {
	rows, err := allRows(0.02)
	require.NoError(t, err)
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			if r.name == "process" && testing.Short() {
				t.Skip("it builds the command")
			}
			o, err := measure(r, 1, 0)
			require.NoError(t, err)
			assert.Len(t, o.figures, len(r.entrants))
			_, compared := o.baseline()
			assert.True(t, compared)
		})
	}
}

// fixed is an entrant whose every run takes the given time and gives the result.
func fixed(name string, each time.Duration, result any) entrant {
	return entrant{name, func() (*engine.Job, error) {
		return &engine.Job{
			Time:   func(runs int) (time.Duration, error) { return time.Duration(runs) * each, nil },
			Result: func() (any, error) { return result, nil },
		}, nil
	}}
}

func TestDifferentResultsGiveNoFigures(t *testing.T) {
	o, err := measure(row{entrants: []entrant{fixed(engine.XLang, 1, 41), fixed(engine.Goja, 1, 42)}}, 1, 0)
	require.ErrorContains(t, err, "the results differ")
	assert.Empty(t, o.figures)
}

func TestSpeedsAreAgainstTheFastestGoPeer(t *testing.T) {
	var outcomes []outcome
	for _, peer := range []time.Duration{20, 80} {
		o, err := measure(row{entrants: []entrant{
			fixed(engine.XLang, 10, int64(3_000_000)), fixed(engine.Goja, 100, 3e6), fixed(engine.Tengo, peer, 3000000),
			fixed(engine.CLua, 5, "3000000.0"), fixed(engine.Go, 1, 3000000),
		}}, 2, time.Microsecond)
		require.NoError(t, err)
		outcomes = append(outcomes, o)
	}
	mean, rows := meanSpeed(outcomes, engine.XLang)
	assert.InDelta(t, 4, mean, 1e-9)
	assert.Equal(t, 2, rows)
}

func TestReportAndChart(t *testing.T) {
	s := settings{workloads: *regexp.MustCompile("^(loop|rule-map)$"), engines: *regexp.MustCompile("xlc|expr"),
		rounds: 1, scale: 0.01, chart: filepath.Join(t.TempDir(), "chart.svg")}
	var report strings.Builder
	require.NoError(t, compare(&report, &s))
	assert.Regexp(t, `\| loop +\| +[\d.]+ \| +[\d.]+ \| +1.00 \| +expr \|`, report.String())
	assert.Contains(t, report.String(), "rule, on a map")
	assert.NotContains(t, report.String(), engine.Goja)

	text, err := os.ReadFile(s.chart)
	require.NoError(t, err)
	var svg struct {
		Marks []string `xml:"circle>title"`
	}
	require.NoError(t, xml.Unmarshal(text, &svg))
	assert.Contains(t, svg.Marks, "expr: 1.00×")
}

func BenchmarkRows(b *testing.B) {
	rows, err := allRows(*scale)
	require.NoError(b, err)
	for _, r := range rows {
		b.Run(r.name, func(b *testing.B) {
			for _, e := range r.entrants {
				b.Run(e.name, e.benchmark)
			}
		})
	}
}

func (e entrant) benchmark(b *testing.B) {
	job, err := e.prepare()
	require.NoError(b, err)
	if job.Close != nil {
		b.Cleanup(job.Close)
	}
	if !job.External {
		b.ReportAllocs()
	}
	b.ResetTimer()
	elapsed, err := job.Time(b.N)
	b.StopTimer()
	require.NoError(b, err)
	b.ReportMetric(float64(elapsed)/float64(b.N), "ns/op")
}
