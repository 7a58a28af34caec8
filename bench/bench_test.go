package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEnginesAgree(t *testing.T) {
	rows, err := allRows(0.02)
	require.NoError(t, err)
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			o, err := measure(r, 1, 0)
			require.NoError(t, err)
			assert.Len(t, o.figures, len(r.entrants))
			_, compared := o.baseline()
			assert.True(t, compared)
		})
	}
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
