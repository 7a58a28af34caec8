package hyper

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
	"github.com/xlc-vm/xlc/vm"
)

// One unpredictable statement puts a program in the general form, but it need not slow the program's loops and dynamic
// slots. When one of those has run often enough it is compiled as it then stands, to the resolved form. That code is
// used for as long as the data that it is given is plain: free of expressions and references.
//
// Every decision here goes by counts, never by the state of a shared cache, so fuel stays the same from run to run.

const (
	// warmUp is how many passes or calls come before the first attempt. It doubles after each attempt that fails.
	warmUp = 16
	// mostPartNodes bounds a part, with the dynamic slots that it calls.
	mostPartNodes = 5000
	// resolveCost is the fuel for compiling a node, and describeCost that for finding the compiled code again.
	resolveCost, describeCost = 1500, 40
	// checksPerPass is how many nodes of data may be checked for each node and pass that ran in the general form.
	checksPerPass = 16
)

// hot is the progress of one loop, or one dynamic slot, towards the resolved form.
type hot struct {
	passes, failures int
	// code, if not nil, takes args: the parameters of its kind, and then nodes from outside the part.
	code *vm.Closure
	args []value.Value
	// callees are the dynamic slots that were compiled in, and size is the number of nodes.
	callees []namedSlot
	size    int
	// refers is whether the code makes references.
	refers bool
}

type namedSlot struct {
	name string
	slot *dynamicSlot
}

// resolved does a pass of a loop with resolved code, if it can.
func (b *loopBody) resolved(t *vm.Thread, kind hyperlambda.PartKind, items ...*value.Node) (value.Value, bool, error) {
	if b.exposed {
		b.code = nil
		return value.Nil, false, nil
	}
	if ready, err := b.ready(t, b.state, kind, b.loop); !ready {
		return value.Nil, false, err
	}
	return b.run(t, b.state, b.size*checksPerPass, items...)
}

// accept makes what resolved code returned the current result.
func (s *state) accept(t *vm.Thread, result value.Value, err error) error {
	holder := result.Match()
	if err != nil || !result.IsSet() {
		return err
	}
	if holder != nil && s.boundary == sandboxBoundary {
		return s.returnChildren(t, holder, false)
	}
	s.result = result
	return nil
}

// resolved does a call of a dynamic slot with resolved code, if it can.
func (d *dynamicSlot) resolved(t *vm.Thread, s *state, inside frame, arguments *value.Node) (value.Value, bool, error) {
	caller := s.frame
	defer func() { s.frame = caller }()
	if s.frame = inside; d.code != nil && !d.current(d.scope) {
		d.code = nil
	}
	if ready, err := d.ready(t, s, hyperlambda.Call, d.body); !ready || !namesDiffer(arguments) {
		return value.Nil, false, err
	}
	if err := t.Spend(lookupCost * len(d.callees)); err != nil {
		return value.Nil, false, err
	}
	// Arguments are copies, so looking through them all costs less than making them did.
	result, ran, err := d.run(t, s, math.MaxInt, arguments)
	if !result.IsSet() {
		result = value.Nil
	}
	return result, ran, err
}

// namesDiffer reports whether the arguments are few, and can be told apart by name.
func namesDiffer(arguments *value.Node) bool {
	const few = 16
	if arguments == nil {
		return true
	}
	for n := range arguments.Children() {
		if arguments.Len() > few || len(n.Name()) > vm.ShortText || arguments.Child(n.Name()) != n {
			return false
		}
	}
	return true
}

// ready counts a pass or a call, and reports whether resolved code can do it. The root must be as it is between passes.
func (h *hot) ready(t *vm.Thread, s *state, kind hyperlambda.PartKind, root *value.Node) (bool, error) {
	if h.code != nil {
		return true, nil
	}
	// A .catch may look into a loop that has failed, and resolved code leaves nothing there to see.
	if h.passes++; h.passes < warmUp<<h.failures || s.trying && kind != hyperlambda.Call ||
		s.program == nil || !s.program.Portable.Optimized || t.Host().Static {
		return false, nil
	}
	h.failures++
	p, err := h.load(t, s, kind, root)
	if p == nil {
		return false, err
	}
	h.args = make([]value.Value, len(p.Portable.Input.Fields))
	allowance := h.passes * h.size * checksPerPass
	for i := kind.Params(); i < len(h.args); i++ {
		nearest := []value.Step{{Kind: value.StepNearest, Name: p.Portable.Input.Fields[i].Name}}
		if h.args[i], err = value.Select(&t.Meter, root, nearest, nil); err != nil {
			return false, err
		}
		if plain, err := isPlain(t, h.args[i].Match(), &allowance); !plain {
			return false, err
		}
	}
	h.code = p.Functions[0].Bare()
	h.refers = slices.ContainsFunc(p.Portable.Capabilities, func(c bytecode.Capability) bool { return c.Name == "%reference" })
	return true, nil
}

// run calls the resolved code with the nodes as its parameters. If they are not plain it does nothing, and forgets the
// code, since the general form may now change anything.
func (h *hot) run(t *vm.Thread, s *state, allowance int, nodes ...*value.Node) (result value.Value, ran bool, err error) {
	for i, n := range nodes {
		if plain, err := isPlain(t, n, &allowance); !plain {
			h.code = nil
			return value.Nil, false, err
		}
		h.args[i] = value.Match(n)
	}
	if s.edits++; h.refers {
		s.references++
	}
	result, err = t.Invoke(h.code, h.args...)
	clear(h.args[:len(nodes)])
	return result, true, err
}

// isPlain reports whether n, which may be nil, is plain, if that can be seen within the allowance of nodes.
func isPlain(t *vm.Thread, n *value.Node, allowance *int) (bool, error) {
	before, at := *allowance, n
	for ; at != nil && *allowance > 0 && at.Value().Path() == nil && at.Value().Node() == nil; at = at.Following(n) {
		*allowance--
	}
	err := t.Spend(2 * (before - *allowance))
	return at == nil && err == nil, err
}

// load returns the resolved program for a part, or nil if it has none.
func (h *hot) load(t *vm.Thread, s *state, kind hyperlambda.PartKind, root *value.Node) (*vm.Program, error) {
	in := s.scope
	d := description{t: t, scope: in, key: []byte{'p', byte(kind)}, slots: map[string]*value.Node{}}
	if kind == hyperlambda.Call {
		d.calls(root.Value())
	} else {
		d.add(root)
	}
	for i := 0; i < len(d.callees) && d.possible(); i++ {
		d.add(d.callees[i].slot.body)
	}
	if err := t.Spend(d.size*describeCost + len(d.key)); err != nil || !d.possible() {
		return nil, err
	}
	h.callees, h.size = d.callees, d.size
	key := string(d.key) + in.vocabulary.Key()
	if p, known := s.parts[key]; known {
		return p, nil
	}
	if err := t.Spend(d.size * resolveCost); err != nil {
		return nil, err
	}
	// A part that is refused stays in the general form, which says so when the call at fault is reached.
	p, _ := t.Load(string(d.key), in.vocabulary, func() (*bytecode.Program, error) {
		return hyperlambda.CompilePart(hyperlambda.Part{Kind: kind, Root: root, Slots: d.slots}, runtimeOf(t).signature)
	})
	size := len(key) + entrySize
	if p != nil {
		size += p.Size()
	}
	if s.parts == nil || s.partsSize+size > mostLoaded {
		s.parts, s.partsSize = map[string]*vm.Program{}, 0
	}
	s.parts[key], s.partsSize = p, s.partsSize+size
	return p, t.Alloc(size)
}

// current reports whether each dynamic slot that was compiled in still has its name.
func (h *hot) current(in *scope) bool {
	for _, callee := range h.callees {
		if in.slots[callee.name] != callee.slot {
			return false
		}
	}
	return true
}

// description is all that the compiled code of a part depends on.
type description struct {
	t       *vm.Thread
	scope   *scope
	key     []byte
	size    int
	callees []namedSlot
	slots   map[string]*value.Node
	// unfit is whether a node has more to it than the resolver knows of.
	unfit bool
}

func (d *description) possible() bool {
	return !d.unfit && d.size <= mostPartNodes && len(d.key) <= mostLoaded
}

func (d *description) add(root *value.Node) {
	for n := range root.Subtree() {
		v := n.Value()
		d.size++
		d.unfit = d.unfit || markOf(n) != nil || n.Shape() != value.ShapeNone || v.Kind() > value.KindPath ||
			len(n.Name())+len(v.Str()) > mostLoaded
		if !d.possible() {
			return
		}
		text := value.Format(v)
		d.key = append(appendName(appendName(d.key, n.Name()), text), byte(v.Kind()))
		if v.Kind() < value.KindAbsent {
			d.key = binary.AppendUvarint(d.key, v.Bits())
		}
		for _, number := range [...]int{n.Len(), int(n.Position().Line), int(n.Position().Column)} {
			d.key = binary.AppendVarint(d.key, int64(number))
		}
		if name := n.Name(); name == "signal" || name == "execute" || name == "try-signal" {
			d.calls(v)
		}
	}
}

// calls adds the dynamic slot of that name, if it is one of the scope's own that may be called.
func (d *description) calls(name value.Value) {
	slot := d.scope.slots[name.Str()]
	if slot == nil || !name.IsString() || d.slots[name.Str()] != nil {
		return
	}
	if permitted, _ := d.scope.signals(d.t, name.Str()); permitted {
		d.slots[name.Str()], d.callees = slot.body, append(d.callees, namedSlot{name.Str(), slot})
	}
}
