package eval_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// The cases are written for a session. As whole programs they are compiled quite differently, and must do the same.
func TestCasesAsWholePrograms(t *testing.T) {
	archives, err := filepath.Glob("../../../../testdata/cases/xlang/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, archives)
	for _, file := range archives {
		archive, err := txtar.ParseFile(file)
		require.NoError(t, err)
		for _, section := range archive.Files {
			if filepath.Ext(section.Name) != ".x" {
				continue
			}
			source, m := string(section.Data), newMachine(t, true)
			var program strings.Builder
			for reader, start := syntax.NewReader(source), 0; ; start = reader.Offset() {
				if _, err := reader.Next(); err != nil {
					break
				}
				program.WriteString("(write " + source[start:reader.Offset()] + ")")
			}
			want := strings.Join(m.session(source), "") + "()"
			for _, m.optimize = range []bool{true, false} {
				if got := m.program(program.String()); strings.HasPrefix(got, "refused: ") {
					assert.Contains(t, got, "unknown slot", section.Name)
				} else {
					assert.Equal(t, want, got, section.Name)
				}
			}
		}
	}
}
