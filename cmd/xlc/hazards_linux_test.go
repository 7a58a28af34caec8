package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/testdata/hazards"
)

// BenchmarkHazards runs each hazard at full size, in a process of its own with the default limits.
func BenchmarkHazards(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "xlc")
	log, err := exec.CommandContext(b.Context(), "go", "build", "-o", binary, ".").CombinedOutput()
	require.NoError(b, err, "%s", log)
	for _, h := range hazards.All(1_000_000) {
		b.Run(h.Name, func(b *testing.B) {
			line := hazardLine(b, h)
			for b.Loop() {
				var stdout, stderr strings.Builder
				command := exec.CommandContext(b.Context(), binary, words(line)...)
				command.Stdout, command.Stderr = &stdout, &stderr
				require.NoError(b, command.Start())
				_ = command.Wait() // the status is a part of the outcome
				state := command.ProcessState
				got := describe(outcome{status(state.ExitCode()), stdout.String(), stderr.String()})
				assert.True(b, h.Want.MatchString(got), "%.300s", got)
				b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "cpu-s")
				b.ReportMetric(float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
			}
		})
	}
}
