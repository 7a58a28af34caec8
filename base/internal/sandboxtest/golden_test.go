package sandboxtest

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

var writeGolden = flag.Bool("write-golden", false, "write the .xlb files that testdata/golden lacks")

// Every later version must load and run these files as they are, so nothing overwrites one.
func TestGoldenFilesStillRun(t *testing.T) {
	for _, golden := range []struct {
		file, source string
		general      bool
	}{
		{"hyperlambda-resolved.xlb", "orders.hl", false},
		{"hyperlambda-general.xlb", "orders.hl", true},
		{"xlang.xlb", "orders.x", false},
	} {
		t.Run(golden.file, func(t *testing.T) {
			read := func(name string) []byte {
				content, err := os.ReadFile(filepath.Join(testdata, "golden", name))
				require.NoError(t, err)
				return content
			}
			if *writeGolden {
				b := newBase(t)
				if golden.general {
					b = newBase(t, base.NoOptimize())
				}
				create(t, golden.file, saved(t, compile(t, b, golden.source, string(read(golden.source)))))
			}
			program, err := newBase(t).Load(read(golden.file))
			require.NoError(t, err)
			isGeneral := func(f bytecode.Function) bool { return f.General }
			assert.Equal(t, golden.general, slices.ContainsFunc(program.Bytecode().Functions, isGeneral))
			text, _, err := printed(t, program, order)
			require.NoError(t, err)
			assert.Equal(t, strings.TrimSpace(string(read(golden.source+".result"))), strings.TrimSpace(text))
		})
	}
}

func create(t *testing.T, name string, content []byte) {
	file, err := os.OpenFile(filepath.Join(testdata, "golden", name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if os.IsExist(err) {
		t.Logf("%s exists, and stays as it is", name)
		return
	}
	require.NoError(t, err)
	_, err = file.Write(content)
	require.NoError(t, errors.Join(err, file.Close()))
}
