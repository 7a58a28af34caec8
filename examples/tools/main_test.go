package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARefusedScriptHasNoEffect(t *testing.T) {
	shelves := warehouse{"kettle": 3, "mug": 40}
	tools, err := shelves.tools()
	require.NoError(t, err)
	try := func(name string) string {
		script, err := os.ReadFile(name)
		require.NoError(t, err)
		return feedback(t.Context(), tools, name, string(script))
	}

	refusal := try("first.x")
	assert.Regexp(t, `first.x:3:\d: the slot "display" is not granted`, refusal)
	assert.Contains(t, refusal, `did you mean "reserve"?`)
	assert.Equal(t, warehouse{"kettle": 3, "mug": 40}, shelves)

	assert.JSONEq(t, `[{"product":"kettle","quantity":3},{"product":"mug","quantity":2}]`, try("second.x"))
	assert.Equal(t, warehouse{"kettle": 0, "mug": 38}, shelves)
	assert.Contains(t, try("second.x"), `cannot reserve 0 of "kettle"`)
}
