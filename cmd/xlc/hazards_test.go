package main

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/testdata/hazards"
)

// describe puts the outcome of a hazard in the form that it expects.
func describe(got outcome) string {
	if got.status == 0 {
		return fmt.Sprintf("ok: %.300s", got.stdout)
	}
	kinds := [...]string{1: "script", "input", "syntax", "limit"}
	// What was logged comes first.
	return kinds[got.status] + ": " + got.stderr[max(len(got.stderr)-20_000, 0):]
}

// hazardLine writes the files of a hazard, and returns the command line that runs it.
func hazardLine(tb testing.TB, h hazards.Hazard) string {
	tb.Chdir(tb.TempDir())
	file := path.Base(h.Name)
	require.NoError(tb, os.WriteFile(file, []byte(h.Source), 0o600))
	if h.Input == "" {
		return "run --json " + file
	}
	require.NoError(tb, os.WriteFile("input.json", []byte(h.Input), 0o600))
	return "run --json --input @input.json " + file
}

func TestHazards(t *testing.T) {
	for _, h := range hazards.All(20_000) {
		t.Run(h.Name, func(t *testing.T) {
			limits := " --memory 16MiB --depth 2000 --max-output 64KiB --timeout none --fuel 5M"
			switch row, _, _ := strings.Cut(h.Name, "/"); row {
			case "waiting":
				limits = " --timeout 20ms"
			case "slow-compile", "honest":
				limits = " --timeout none"
			}
			got := describe(xlc(hazardLine(t, h)+limits, ""))
			assert.Regexp(t, h.Want, got)
			assert.NotContains(t, got, "internal error")
		})
	}
}

func TestNoFlagLosesALimit(t *testing.T) {
	inFolder(t, map[string]string{
		"fuel.hl": "while:bool:true", "fuel.x": "(let go () (go))",
		"depth.hl": "slots.create:f\n   signal:f\nsignal:f", "depth.x": "((fn (f) (+ 1 (f))))",
		"memory.hl": "crypto.random\n   min:200000\n   max:200001", "memory.x": `(Str repeat 200000 "a")`,
		"output.hl": "while:bool:true\n   log.info:a", "output.x": `(let go () (display "a") (go))`,
		"time.hl": "sleep:100000000", "time.x": "(sleep 100000000)", "one.jsonl": "{}\n",
	})
	for resource, limit := range map[string]string{
		"fuel": "--fuel 10k", "depth": "--depth 50", "memory": "--memory 100kB", "output": "--max-output 100",
		"time": "--timeout 5ms",
	} {
		for _, extension := range []string{".hl", ".x"} {
			file := resource + extension
			require.Zero(t, xlc("build "+file+" -o saved.xlb", "").status)
			lines := []string{
				"run " + file, "run --json " + file, "run --no-optimize " + file, "run --static " + file, "run saved.xlb",
				"run --trusted " + file, "run --input {} " + file, "bench " + file, "bench --no-optimize " + file,
				"batch " + file + " one.jsonl", "batch --workers 2 " + file + " one.jsonl",
			}
			if extension == ".hl" {
				lines = append(lines, "run --tree "+file)
			}
			for _, line := range lines {
				got := xlc(line+" "+limit, "")
				assert.NotZero(t, got.status, line)
				assert.Contains(t, got.stdout+got.stderr, "the "+resource+" limit", line)
			}
		}
	}
}
