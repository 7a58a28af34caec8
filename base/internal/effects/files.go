package effects

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func fileEffects() []effect {
	type implementation = func(call, []value.Value) (value.Value, error)
	reads := func(name string, f implementation, help string) effect {
		signature := bytecode.Signature{Name: name, Group: "read", Powers: bytecode.Pinnable, Subject: bytecode.Resolved}
		return effect{Signature: signature, help: help, onValues: f}
	}
	lists := func(name string, l listing, help string) effect {
		e := reads(name, l.list, help)
		e.Children, e.Names, e.Result, e.Clears = bytecode.Named, "display-hidden display-system", bytecode.SetsNodes, true
		return e
	}
	writes := func(name string, children int, f implementation, help string) effect {
		e := reads(name, f, help)
		if e.Group, e.Result = "write", bytecode.KeepsValue; children > 0 {
			e.Runs, e.Children, e.Min, e.Max = true, bytecode.Listed, children, children
		}
		return e
	}
	loads := reads("io.file.load", load, "The text of a file.")
	loads.Signature = loadSignature()
	return append(executeEffects(),
		loads,
		reads("io.file.load.binary", loadBinary, "The bytes of a file."),
		reads("io.file.exists", exists(0), "Whether there is a file."),
		reads("io.folder.exists", exists(fs.ModeDir), "Whether there is a folder."),
		lists("io.file.list", listing{}, "The paths of the files in a folder."),
		lists("io.file.list-recursively", listing{deep: true}, "The paths of all the files below a folder."),
		lists("io.folder.list", listing{folders: true}, "The paths of the folders in a folder."),
		lists("io.folder.list-recursively", listing{folders: true, deep: true}, "The paths of all the folders below one."),
		writes("io.file.save", 1, save, "Creates or replaces a file, with text."),
		writes("io.file.save.binary", 1, save, "Creates or replaces a file, with bytes."),
		writes("io.file.copy", 1, copyFile, "Copies a file from the folder for reading to the one for writing."),
		writes("io.file.move", 1, moveFile, "Moves a file within the folder for writing."),
		writes("io.file.delete", 0, deleteFile, "Deletes a file, if there is one."),
		writes("io.folder.create", 0, createFolder, "Creates a folder and its parents."),
		writes("io.folder.delete", 0, deleteFolder, "Deletes a folder and all that is in it."),
	)
}

func loadSignature() bytecode.Signature {
	return bytecode.Signature{
		Name: "io.file.load", Aliases: []string{"load-file"}, Group: "read", Powers: bytecode.Pinnable,
		Subject: bytecode.Resolved,
	}
}

var (
	errNotText  = errors.New("it is not UTF-8 text; io.file.load.binary reads any file")
	errSameFile = errors.New("it is both the source and the destination")
)

func (p place) bytes() (string, error) {
	file, info, err := p.open(0)
	if err != nil {
		return "", p.blame(err)
	}
	defer file.Close()
	content, err := p.drain(file, info.Size())
	return content, p.blame(err)
}

func (p place) text() (string, error) {
	content, err := p.bytes()
	if err != nil {
		return "", err
	}
	if valid, err := text.Valid(&p.Meter, content); !valid {
		return "", p.blame(cmp.Or(err, errNotText))
	}
	return strings.TrimPrefix(content, "\uFEFF"), nil
}

func load(c call, args []value.Value) (value.Value, error) {
	p, err := c.readable(args[0])
	if err != nil {
		return value.Nil, err
	}
	return text.Result(p.text())
}

func loadBinary(c call, args []value.Value) (value.Value, error) {
	p, err := c.readable(args[0])
	if err != nil {
		return value.Nil, err
	}
	content, err := p.bytes()
	return value.Text(value.KindBytes, content), err
}

func exists(kind fs.FileMode) func(call, []value.Value) (value.Value, error) {
	return func(c call, args []value.Value) (value.Value, error) {
		p, err := c.readable(args[0])
		if err != nil {
			return value.Nil, err
		}
		info, err := p.root.Stat(p.name)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return value.Bool(false), nil
		}
		return value.Bool(err == nil && info.Mode().Type() == kind), p.blame(err)
	}
}

// content returns the bytes of a value, which unless it is bytes are those of its text.
func (c call) content(v value.Value, what string) (string, error) {
	if v.Kind() == value.KindBytes {
		return v.Str(), nil
	}
	return text.Required(&c.Meter, v, what)
}

func save(c call, args []value.Value) (value.Value, error) {
	p, err := c.writable(args[0])
	if err != nil {
		return value.Nil, err
	}
	content, err := c.content(args[1], "the content")
	if err != nil {
		return value.Nil, err
	}
	return value.Nil, p.blame(p.replace(strings.NewReader(content), 0o666))
}

// replaceable returns the file that is at p, if any, and fails if that may not be overwritten.
func (p place) replaceable() (fs.FileInfo, error) {
	info, err := p.root.Lstat(p.name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err = expect(0, info, err); err == nil && info.Mode()&0o200 == 0 {
		err = fs.ErrPermission
	}
	return info, err
}

// entryOutput is what a new file or folder counts against the output limit, besides its content.
const entryOutput = 512

// stored counts what is written to a file against the output limit.
type stored struct {
	t    *vm.Thread
	file *os.File
}

func (s stored) Write(content []byte) (int, error) {
	if err := s.t.ChargeOutput(len(content)); err != nil {
		return 0, err
	}
	return s.file.Write(content)
}

// replace writes beside p and then renames, so that a failure leaves what was there. A new file gets the mode.
func (p place) replace(content io.Reader, mode fs.FileMode) error {
	old, err := p.replaceable()
	if err != nil {
		return err
	} else if old != nil {
		mode = old.Mode().Perm()
	}
	if err := p.ChargeOutput(entryOutput); err != nil {
		return err
	}
	draft := path.Join(path.Dir(p.name), ".xlc-"+rand.Text())
	file, err := p.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = p.pour(stored{p.Thread, file}, content); err == nil && old != nil {
		err = file.Chmod(mode) // whatever the umask
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = p.root.Rename(draft, p.name)
	}
	if err != nil {
		_ = p.root.Remove(draft) // the first failure is the one to report
	}
	return err
}

// destination returns where a source is to go: to a path, or into a folder if the path ends in a slash.
func (p place) destination(subject value.Value, source fs.FileInfo) (place, error) {
	if given := subject.Str(); subject.IsString() && len(given) <= maxPath && strings.TrimRight(given, `/\`) != given {
		subject = value.String(given + path.Base(p.name))
	}
	to, err := p.writable(subject)
	if err != nil {
		return to, err
	}
	old, err := to.replaceable()
	if err == nil && old != nil && os.SameFile(old, source) {
		err = errSameFile
	}
	return to, to.blame(err)
}

func copyFile(c call, args []value.Value) (value.Value, error) {
	from, err := c.readable(args[0])
	if err != nil {
		return value.Nil, err
	}
	file, info, err := from.open(0)
	if err != nil {
		return value.Nil, from.blame(err)
	}
	defer file.Close()
	to, err := from.destination(args[1], info)
	if err != nil {
		return value.Nil, err
	}
	return value.Nil, to.blame(to.replace(file, info.Mode()&0o666|0o200))
}

func moveFile(c call, args []value.Value) (value.Value, error) {
	from, err := c.writable(args[0])
	if err != nil {
		return value.Nil, err
	}
	info, err := from.root.Lstat(from.name)
	if err = expect(0, info, err); err != nil {
		return value.Nil, from.blame(err)
	}
	to, err := from.destination(args[1], info)
	if err != nil {
		return value.Nil, err
	}
	return value.Nil, to.blame(to.root.Rename(from.name, to.name))
}

func deleteFile(c call, args []value.Value) (value.Value, error) {
	p, err := c.writable(args[0])
	if err != nil {
		return value.Nil, err
	}
	switch info, err := p.root.Lstat(p.name); {
	case errors.Is(err, fs.ErrNotExist):
		_, err = p.root.Stat(path.Dir(p.name))
		return value.Nil, p.blame(err)
	case err != nil || info.IsDir():
		return value.Nil, p.blame(cmp.Or(err, errNotFile))
	}
	return value.Nil, p.blame(p.root.Remove(p.name))
}
