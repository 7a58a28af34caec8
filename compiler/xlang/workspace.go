package xlang

import (
	"sync"

	"github.com/xlc-vm/xlc/compiler"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// workspace is the memory that a unit is parsed in. It is reused, since for a small unit allocating it would take
// longer than the rest of the work.
type workspace struct {
	options Options
	reader  syntax.Reader
	learned lessons

	// The rest is reset for each pass.
	names         map[string]*name
	parser        parser
	scopeSlab     compiler.Slab[scope]
	referenceList compiler.Slab[*reference]
	nodeSlab      compiler.Slab[node]
	partSlab      compiler.Slab[*node]
	formSlab      compiler.Slab[syntax.Form]
	nameSlab      compiler.Slab[name]
	referenceSlab compiler.Slab[reference]
	variableSlab  compiler.Slab[variable]
	watchSlab     compiler.Slab[watch]
}

var workspaces = sync.Pool{New: func() any { return &workspace{names: map[string]*name{}} }}

func newWorkspace(o Options) *workspace {
	w := workspaces.Get().(*workspace)
	w.options = o
	return w
}

// maxNames is the size beyond which a map is quicker to replace than to clear.
const maxNames = 128

func (w *workspace) reset() {
	if len(w.names) > maxNames {
		w.names = map[string]*name{}
	}
	clear(w.names)
	w.parser = parser{}
	w.scopeSlab.Reset()
	w.referenceList.Reset()
	w.nodeSlab.Reset()
	w.partSlab.Reset()
	w.formSlab.Reset()
	w.nameSlab.Reset()
	w.referenceSlab.Reset()
	w.variableSlab.Reset()
	w.watchSlab.Reset()
}

func (w *workspace) release() {
	w.reset()
	w.reader.Reset("")
	w.options, w.learned = Options{}, lessons{}
	workspaces.Put(w)
}
