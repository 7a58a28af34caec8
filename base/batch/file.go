package batch

import (
	"cmp"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/xlc-vm/xlc/base"
)

// RunToFile is [Run] with a file for its output, compressed if the path ends in .gz. The file is replaced in one step,
// once every record has its line: if RunToFile fails, it is as it was. It cannot be one of the inputs.
func RunToFile(ctx context.Context, program *base.Program, path string, inputs []Input, options Options) (Summary, error) {
	if info, err := os.Stat(path); err == nil {
		if err := distinct(info, inputs); err != nil {
			return Summary{}, err
		}
	}
	var summary Summary
	err := replace(path, func(out io.Writer) (err error) {
		if !isGzip(path) {
			summary, err = Run(ctx, program, out, inputs, options)
			return err
		}
		zipped := gzip.NewWriter(out)
		summary, err = Run(ctx, program, zipped, inputs, options)
		return cmp.Or(err, zipped.Close())
	})
	return summary, err
}

// distinct fails if the output is one of the inputs, under any name.
func distinct(output fs.FileInfo, inputs []Input) error {
	for _, in := range inputs {
		if info, _ := in.stat(); info != nil && info.Mode().IsRegular() && os.SameFile(info, output) {
			return fmt.Errorf("the output %s is also the input %s; write to another file", output.Name(), in.Name)
		}
	}
	return nil
}

// replace gives the file at path the content that write makes, or leaves it alone if that fails.
func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	permissions := fs.FileMode(0o666)
	if old != nil {
		// Opening it shows that it may be written. A device or a pipe cannot be replaced, and is written in place.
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
