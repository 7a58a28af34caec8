package xlang

import (
	"sync"

	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// workspace is the memory that a unit is parsed in. It is reused, since for a small unit allocating it would take
// longer than the rest of the work.
type workspace struct {
	names         map[string]*name
	nodeSlab      slab[node]
	partSlab      slab[*node]
	formSlab      slab[syntax.Form]
	nameSlab      slab[name]
	referenceSlab slab[reference]
	variableSlab  slab[variable]
	watchSlab     slab[watch]
}

var workspaces = sync.Pool{New: func() any { return &workspace{names: map[string]*name{}} }}

func (w *workspace) reset() {
	if len(w.names) > slabLength {
		w.names = map[string]*name{}
	}
	clear(w.names)
	w.nodeSlab.reset()
	w.partSlab.reset()
	w.formSlab.reset()
	w.nameSlab.reset()
	w.referenceSlab.reset()
	w.variableSlab.reset()
	w.watchSlab.reset()
}

func (w *workspace) release() {
	w.reset()
	workspaces.Put(w)
}

// slab hands out parts of larger allocations. Its length is how much of the latest one is in use.
type slab[T any] []T

const slabLength = 128

func (s *slab[T]) take(count int) []T {
	if count > slabLength {
		return make([]T, count)
	} else if count > cap(*s)-len(*s) {
		*s = make([]T, 0, max(min(4*cap(*s), slabLength), count, 8))
	}
	start, end := len(*s), len(*s)+count
	*s = (*s)[:end]
	return (*s)[start:end:end]
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

func (s *slab[T]) reset() {
	clear(*s)
	*s = (*s)[:0]
}
