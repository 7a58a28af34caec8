//go:build unix

package effects_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestAPipeDoesNotHangARun(t *testing.T) {
	h, folder := withFolder(t)
	require.NoError(t, unix.Mkfifo(filepath.Join(folder, "pipe"), 0o666))
	for _, source := range []string{"io.file.load:/pipe", "io.file.save:/pipe\n   .:x", "io.file.copy:/pipe\n   .:/a"} {
		h.fails("not an ordinary file", source)
	}
	h.fails("not a folder", "io.file.list:/pipe")
	h.fails("not a directory", "io.file.load:/pipe/a")
}

func TestSavingKeepsAFilePrivate(t *testing.T) {
	h, folder := withFolder(t)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a"), nil, 0o600))
	h.does("io.file.save:/a\n   .:x")
	info, err := os.Stat(filepath.Join(folder, "a"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}
