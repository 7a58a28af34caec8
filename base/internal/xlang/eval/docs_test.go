package eval_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualsExamples(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/xlang.md")
	require.NoError(t, err)
	blocks := strings.Split(string(manual), "```x\n")[1:]
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		block, _, _ = strings.Cut(block, "```")
		var forms, echoes []string
		for line := range strings.Lines(block) {
			if form, typed := strings.CutPrefix(line, "> "); typed {
				forms = append(forms, form)
			} else {
				echoes = append(echoes, strings.TrimSpace(line))
			}
		}
		assert.Equal(t, echoes, newMachine(t, true).session(strings.Join(forms, "")))
	}
}
