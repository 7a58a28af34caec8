package resolve

import (
	"sync"

	"github.com/xlc-vm/xlc/compiler"
)

// memory is what the resolver works in. It serves one program after another, since for a small one allocating it would
// take longer than the rest of the work.
type memory struct {
	// nodes has every node, in slabs.
	nodes         [][]node
	lists         compiler.Slab[*node]
	names         compiler.Slab[string]
	argumentsSlab compiler.Slab[arguments]
	blockSlab     compiler.Slab[block]
	functionSlab  compiler.Slab[function]
	scopeSlab     compiler.Slab[scope]
	unitSlab      compiler.Slab[unit]
}

var resolvers = sync.Pool{New: func() any { return &resolver{memory: memory{nodes: [][]node{make([]node, 0, 48)}}} }}

func newResolver(b *compiler.Builder, outside *Part) *resolver {
	r := resolvers.Get().(*resolver)
	r.Builder, r.outside = b, outside
	return r
}

func (r *resolver) release() {
	clear(r.nodes[0])
	clear(r.nodes[1:])
	clear(r.functions)
	r.nodes = append(r.nodes[:0], r.nodes[0][:0])
	r.lists.Reset()
	r.names.Reset()
	r.argumentsSlab.Reset()
	r.blockSlab.Reset()
	r.functionSlab.Reset()
	r.scopeSlab.Reset()
	r.unitSlab.Reset()
	*r = resolver{memory: r.memory, functions: r.functions[:0]}
	resolvers.Put(r)
}
