package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/xlc-vm/xlc/base"
)

// writeFile gives write a file that takes the place of name only once it is complete. Standard output, a device or a
// pipe is written as it is.
func (a *app) writeFile(name string, write func(io.Writer) error) error {
	if name == standardStream {
		return write(a.stdout)
	}
	old, err := os.Stat(name)
	if err == nil && !old.Mode().IsRegular() {
		device, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(device), device.Close())
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	draft := filepath.Join(filepath.Dir(name), fmt.Sprintf(".xlc-%016x.tmp", rand.Uint64()))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	if old != nil {
		err = file.Chmod(old.Mode() & fs.ModePerm)
	}
	if err == nil {
		err = cmp.Or(write(file), file.Sync())
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// spareSources refuses an output file that is named like a script, or is one of the files being read.
func spareSources(out string, sources ...string) error {
	if _, isScript := base.LanguageOf(out); isScript {
		return fmt.Errorf("will not write to %s, which is named like a script", out)
	}
	if target, err := os.Stat(out); err == nil && target.Mode().IsRegular() {
		for _, source := range sources {
			if info, err := os.Stat(source); err == nil && os.SameFile(info, target) {
				return fmt.Errorf("will not write to %s, which is also being read", out)
			}
		}
	}
	return nil
}
