package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/profile"
)

func TestBench(t *testing.T) {
	inFolder(t, map[string]string{
		"half.hl":   "math.divide\n   .:int:8\n   get-value:x:@.arguments/*/n\nreturn:x:-\n",
		"say.x":     `(display "dropped")`,
		"good.json": "{\"n\":1}\r\n{\"n\":2}", "zero.json": `{"n":1} {"n":0}`, "torn.json": `{"n":1} {"n`,
	})
	const bench = "bench --duration 1ms --input @good.json "
	text := xlc(bench+"half.hl say.x --pprof out.pprof", "").stdout
	assert.Regexp(t, `^ +half.hl +say.x\ntime per run `, text)
	assert.Contains(t, text, " 1: math.divide\n")
	assert.NotContains(t, text, "\ndropped")
	assert.FileExists(t, "out.pprof")

	var report profile.Report
	require.NoError(t, json.Unmarshal([]byte(xlc(bench+"half.hl --json", "").stdout), &report))
	assert.Equal(t, 2, report.Inputs)
	assert.Positive(t, report.Fuel)
	assert.Regexp(t, `\nBenchmarkRun/half.hl\t\d+\t[\d.]+ ns/op\t[\d.]+ fuel/op\t`, xlc(bench+"half.hl --go", "").stdout)

	assertFails(t, "bench half.hl --input @zero.json", statusFailed, "record 2 of the input failed")
	assertFails(t, "bench half.hl --input @torn.json", statusUsage, "record 2 of the input is not JSON")
	assertFails(t, bench+"half.hl --pprof good.json", statusUsage, "also being read")
}
