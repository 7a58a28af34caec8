package effects

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// entry is something in a folder. A symbolic link is no folder, so no walk follows one.
type entry struct {
	name string
	kind fs.FileMode
}

// entries returns what is in the folder p, a piece at a time so that each piece is paid for.
func (p place) entries() ([]entry, error) {
	const piece, entrySize = 256, 64
	folder, _, err := p.open(fs.ModeDir)
	if err != nil {
		return nil, p.blame(err)
	}
	defer folder.Close()
	var entries []entry
	for {
		found, err := folder.ReadDir(piece)
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err = cmp.Or(err, p.charge()); err != nil {
			return nil, p.blame(err)
		}
		for _, e := range found {
			if err := cmp.Or(p.Spend(systemCost), p.Alloc(entrySize+len(e.Name()))); err != nil {
				return nil, err
			}
			entries = append(entries, entry{e.Name(), e.Type()})
		}
	}
}

// listing is what a slot lists.
type listing struct{ folders, deep, hidden, system bool }

func (l listing) list(c call, args []value.Value) (value.Value, error) {
	top, err := c.readable(args[0])
	if err != nil {
		return value.Nil, err
	}
	l.hidden, l.system = value.Truth(args[1]), args[2].IsAbsent() || value.Truth(args[2])
	var paths []string
	for pending := []place{top}; len(pending) > 0; pending = pending[1:] {
		entries, err := pending[0].entries()
		if err != nil {
			return value.Nil, err
		}
		for _, e := range entries {
			p := pending[0].below(e.name)
			if err := c.Alloc(value.NodeSize + len(p.name)); err != nil {
				return value.Nil, err
			}
			if shown, ok := l.shows(p, e); ok {
				paths = append(paths, shown)
			}
			if l.deep && e.kind.IsDir() && (l.hidden || e.name[0] != '.') {
				pending = append(pending, p)
			}
		}
	}
	slices.Sort(paths)
	slab := value.NewSlab(1 + len(paths))
	holder := slab.Node(nil, "", value.Nil)
	holder.SetShape(value.ShapeArray)
	for _, shown := range paths {
		slab.Node(holder, "", value.String(shown))
	}
	return value.Match(holder), nil
}

// shows returns an entry's path, if it is to be listed. A link counts as what it leads to within the root.
func (l listing) shows(p place, e entry) (string, bool) {
	if e.kind == fs.ModeSymlink && p.charge() == nil {
		if info, err := p.root.Stat(p.name); err == nil {
			e.kind = info.Mode().Type()
		}
	}
	shown, wanted := p.String(), fs.FileMode(0)
	if l.folders {
		shown, wanted = shown+"/", fs.ModeDir
	}
	top, _, below := strings.Cut(shown[1:], "/")
	system := below && (top == "system" || top == "misc" || top == "data" || top == "config")
	return shown, e.kind == wanted && (l.hidden || e.name[0] != '.') && (l.system || !system)
}

func createFolder(c call, args []value.Value) (value.Value, error) {
	p, err := c.writable(args[0])
	if err != nil {
		return value.Nil, err
	}
	if info, err := p.root.Stat(p.name); err == nil && info.IsDir() {
		return value.Nil, nil
	}
	if err := p.ChargeOutput(entryOutput * (1 + strings.Count(p.name, "/"))); err != nil {
		return value.Nil, err
	}
	return value.Nil, p.blame(p.root.MkdirAll(p.name, 0o777))
}

var errGrantedFolder = errors.New("the granted folder itself cannot be deleted")

func deleteFolder(c call, args []value.Value) (value.Value, error) {
	p, err := c.writable(args[0])
	if err != nil {
		return value.Nil, err
	} else if p.name == "." {
		return value.Nil, errGrantedFolder
	}
	info, err := p.root.Lstat(p.name)
	if err = expect(fs.ModeDir, info, err); err != nil {
		return value.Nil, p.blame(err)
	}
	return value.Nil, p.remove(true)
}

// remove is Root.RemoveAll under the run's limits.
func (p place) remove(folder bool) error {
	if folder {
		entries, err := p.entries()
		for i := 0; i < len(entries) && err == nil; i++ {
			err = p.below(entries[i].name).remove(entries[i].kind.IsDir())
		}
		if err != nil {
			return err
		}
	}
	if err := p.charge(); err != nil {
		return err
	}
	return p.blame(p.root.Remove(p.name))
}
