package main

import (
	"context"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/xlc-vm/xlc/base/batch"
)

func TestBatchKeepsStandardOutputForItsLines(t *testing.T) {
	inFolder(t, map[string]string{"a.x": `(display "hi ") (Assoc get 'price arguments)`})
	assert.Equal(t, outcome{
		stdout: `{"result":null}` + "\n",
		stderr: `hi xlc: note: the script reads the field "price", which no record has; did you mean "prices"?` + "\n",
	}, xlc("batch a.x", `{"prices":1}`))
}

func TestBatchUsage(t *testing.T) {
	inFolder(t, map[string]string{"a.x": "1", "in.jsonl": "{}\n{\n"})
	for line, message := range map[string]string{
		"batch a.x in.jsonl none.jsonl":  "none.jsonl",
		"batch a.x .":                    "is a folder",
		"batch a.x in.jsonl -o in.jsonl": "is also the input",
		"batch a.x in.jsonl -o a.x":      "named like a script",
		"batch a.x --types price":        "NAME:TYPE",
		"batch a.x --delimiter ;;":       "one ASCII character",
		"batch - --lang x":               "both the script and the records",
	} {
		assertFails(t, line, statusUsage, message)
	}
	assertFails(t, "batch a.x in.jsonl --fail-fast -o out.jsonl", statusFailed, "out.jsonl was not written")
	assert.NoFileExists(t, "out.jsonl")
}

func TestBatchEndsCleanly(t *testing.T) {
	inFolder(t, map[string]string{"a.x": "1", "in.jsonl": "{}\n"})
	var stderr strings.Builder
	a := &app{stdout: writerFunc(func([]byte) (int, error) { return 0, syscall.EPIPE }), stderr: &stderr}
	assert.Zero(t, a.execute(t.Context(), words("batch a.x in.jsonl")))
	assert.Empty(t, stderr.String())

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.EqualValues(t, statusInterrupted, a.execute(ctx, words("batch a.x in.jsonl -o out.jsonl")))
	assert.Contains(t, stderr.String(), "out.jsonl was not written")
	assert.NoFileExists(t, "out.jsonl")
}

func TestProgressLines(t *testing.T) {
	s := batch.Summary{Records: 2_500_000, Failed: 2, Matched: 1000, Read: 25, Size: 100}
	assert.Equal(t, "[======                  ]  25% 2,500,000 records, 1,250,000/s, 6s left", progressLine(s, 2*time.Second))
	assert.Equal(t, "2,500,000 records, 1,000 matched, 2 failed, in 2s (1,250,000/s)", summaryLine(s, true, 2*time.Second))
	s.Size = 0
	assert.Equal(t, "2,500,000 records, 1,250,000/s", progressLine(s, 2*time.Second))
}
