package effects

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// maxPath bounds the bytes of a path.
const maxPath = 4096

var (
	errOutside   = errors.New("the path leads out of the granted folder")
	errNotFile   = errors.New("it is not an ordinary file")
	errNotFolder = errors.New("it is not a folder")
)

// place is a path that a call may touch.
type place struct {
	call
	root *os.Root
	// name is clean and relative to the root.
	name string
}

func (c call) readable(subject value.Value) (place, error) {
	if c.Read == nil {
		return place{}, notGranted("a folder to read")
	}
	return c.locate(c.Read, subject)
}

func (c call) writable(subject value.Value) (place, error) {
	if c.Write == nil {
		return place{}, notGranted("a folder to write")
	}
	return c.locate(c.Write, subject)
}

func (c call) locate(root *os.Root, subject value.Value) (place, error) {
	given, err := text.Required(&c.Meter, subject, "the path")
	if err != nil {
		return place{}, err
	} else if len(given) > maxPath {
		return place{}, fmt.Errorf("the path is longer than %d bytes", maxPath)
	}
	p := place{c, root, path.Clean(strings.TrimLeft(strings.ReplaceAll(given, `\`, "/"), "/"))}
	if p.name == ".." || strings.HasPrefix(p.name, "../") {
		return place{}, fmt.Errorf("%q: %w", given, errOutside)
	}
	if err := c.permit(p.String(), p.String()+"/", p.name); err != nil {
		return place{}, err
	}
	return p, p.charge()
}

// String returns the path as scripts see it.
func (p place) String() string { return path.Join("/", p.name) }

func (p place) below(name string) place { return place{p.call, p.root, path.Join(p.name, name)} }

// charge pays for reaching p, which a root does one folder at a time. A disk may be slow, so it looks at the clock too.
func (p place) charge() error {
	return cmp.Or(p.Spend(2*systemCost*(1+strings.Count(p.name, "/"))), p.Poll())
}

// blame names p in a failure, and keeps the host's own path out of it.
func (p place) blame(err error) error {
	if err == nil || p.Halted() != nil {
		return err
	}
	for {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
			err = failure.Err
		} else {
			return fmt.Errorf("%q: %w", p, err)
		}
	}
}

// open opens an ordinary file, or a folder if kind is fs.ModeDir. Anything else might never answer.
func (p place) open(kind fs.FileMode) (*os.File, fs.FileInfo, error) {
	info, err := p.root.Stat(p.name)
	if err = expect(kind, info, err); err != nil {
		return nil, nil, err
	}
	// It may have been replaced since.
	file, err := p.root.OpenFile(p.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err = file.Stat()
	if err = expect(kind, info, err); err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// expect checks the outcome of a Stat.
func expect(kind fs.FileMode, info fs.FileInfo, err error) error {
	switch {
	case err != nil || info.Mode().Type() == kind:
		return err
	case kind == fs.ModeDir:
		return errNotFolder
	}
	return errNotFile
}

// pour copies at the price of one fuel a byte, looking at the clock as it goes.
func (c call) pour(to io.Writer, from io.Reader) error {
	for buffer := make([]byte, 4<<10); ; {
		n, err := from.Read(buffer)
		if err := cmp.Or(c.Spend(systemCost/4+n), c.Poll()); err != nil {
			return err
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if n == len(buffer) && n < 64<<10 {
			buffer = make([]byte, 64<<10)
		}
	}
}

// drain reads everything, having first charged for the size that is expected.
func (c call) drain(from io.Reader, size int64) (string, error) {
	b := text.Builder{Meter: &c.Meter}
	if !b.Reserve(int(min(max(size, 0), value.MaxLength+1))) {
		return "", b.Err()
	}
	if err := c.pour(&b, from); err != nil {
		return "", err
	}
	return b.Text()
}
