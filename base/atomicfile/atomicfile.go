// Package atomicfile replaces a file in one step, so that no failure leaves half of a result behind.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file at path the content that write makes, or leaves it alone if that fails. It keeps the file's
// permissions, and follows a symbolic link. A device or a pipe cannot be replaced, and is written in place.
func Write(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	permissions := fs.FileMode(0o666)
	if old != nil {
		// Opening it shows that it may be written.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() {
			return cmp.Or(write(file), file.Close())
		}
		file.Close()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		permissions = old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(path), ".xlc-"+rand.Text())
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(name)
	if err = write(draft); err == nil && old != nil {
		err = draft.Chmod(permissions) // the umask may have taken some away
	}
	if err == nil {
		err = draft.Sync()
	}
	if err = cmp.Or(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(name, path)
}
