package hyper

import (
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// state is what the general form keeps on a thread. Whoever changes a frame or a stack puts it back, failure or not.
type state struct {
	value.Header
	frame
	host scope

	// operands is a stack of the arguments of slots.
	operands []value.Value
	// idle is a list of walks for reuse.
	idle *walk
	// references counts the times that a node may have been given away. While it stands still, a loop can reuse nodes.
	references uint64
	// edits counts the times that a list of nodes may have changed, from 1.
	edits uint64

	// loaded has the blocks compiled in this run, by their list of names.
	loaded     map[string]*vm.Function
	loadedSize int
	names      []byte
	// parts has the resolved code, or nil, for each hot part that this run has described.
	parts     map[string]*vm.Program
	partsSize int
	// marks has an entry per vocabulary that nodes have left.
	marks map[string]*mark
}

// frame is the part of the state that a call replaces.
type frame struct {
	scope *scope
	// program is the one that the Block of an origin is first looked up in.
	program *vm.Program
	// result is null, a value, or the Match of a holder.
	result   value.Value
	boundary boundary
	// reviewed is the count of edits when all the code in the running block was checked against the vocabulary, or 0.
	reviewed uint64
	// trying is whether a try of this tree is under way.
	trying bool
}

// boundary says what a result is about to leave.
type boundary uint8

const (
	noBoundary boundary = iota
	programBoundary
	sandboxBoundary
)

func stateOf(t *vm.Thread) *state {
	s := vm.State[state](t)
	if s.scope == nil {
		s.host.vocabulary, s.scope, s.edits = t.Host().Vocabulary, &s.host, 1
	}
	return s
}

// settle drops what a run that was cut short has left, if no other is under way. Dynamic slots stay.
func (s *state) settle(t *vm.Thread, ownNesting int) {
	if t.Nesting() <= ownNesting {
		s.frame, s.host.ambient, s.operands = frame{scope: &s.host}, ambient{}, s.operands[:0]
	}
}

// Vocabulary returns what the running statement may call, with its pins.
func Vocabulary(t *vm.Thread) *capcheck.Vocabulary { return stateOf(t).scope.vocabulary }

// Measure implements value.Object.
func (s *state) Measure(sizer *value.Sizer) {
	sizer.Bytes(int(unsafe.Sizeof(*s)) + cap(s.operands)*value.ValueSize + cap(s.names) + s.loadedSize + s.partsSize)
	sizer.Add(s.operands...)
	sizer.Add(s.result, value.Of(&s.host))
	if s.scope != nil {
		sizer.Add(value.Of(s.scope))
	}
	for _, m := range s.marks {
		sizer.Add(value.Of(m))
	}
}
