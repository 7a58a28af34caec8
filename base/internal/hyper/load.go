package hyper

import (
	"encoding/binary"
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
	"github.com/xlc-vm/xlc/vm"
)

// Blocks that the compiler did not see, or that have changed since.

// The fuel for looking a statement's slot up, for compiling a block, and for compiling each statement.
const lookupCost, compileCost, statementCost = 12, 1500, 400

const (
	// mostLoaded bounds the bytes of the blocks that a run keeps at hand.
	mostLoaded = 1 << 20
	// mostStatements is how many are compiled at once, so that a rename does not cost the whole rest of a long block.
	mostStatements = 64
	// longestName is beyond that of any slot.
	longestName = 1000
)

// runLoaded runs from the statement that waits, for as long as the statements keep their names and have one origin.
func (s *state) runLoaded(t *vm.Thread, w *walk) (err error) {
	outer := s.scope
	defer func(kept int) {
		s.scope = outer
		t.Drop(kept)
	}(t.Kept())
	w.origin = markOf(w.at)
	if m, ok := w.origin.(*mark); ok {
		if s.scope, err = outer.host(t, m); err != nil {
			return err
		}
	}
	f, err := s.load(t, w.at)
	if err != nil {
		return err
	}
	_, err = t.Invoke(f.Bare(), value.Of(w))
	if failure, ok := err.(*vm.Error); ok && w.at != nil { //nolint:errorlint // as the VM made it
		place(failure, f, s.program, w.at.Position())
	}
	return err
}

// place gives the last site of a failure its place in the source, which a function that many blocks share cannot have.
func place(failure *vm.Error, f *vm.Function, source *vm.Program, at value.Position) {
	if len(failure.Stack) == 0 || source == nil || at.Line == 0 {
		return
	}
	if site := &failure.Stack[len(failure.Stack)-1]; site.Function == f {
		instr, portable := *site.Instr, *f.Program.Portable
		instr.Position, portable.Name, portable.Source = at, source.Portable.Name, source.Portable.Source
		program := &vm.Program{Portable: &portable, Slots: f.Program.Slots}
		*site = vm.Site{Function: &vm.Function{Program: program, Portable: f.Portable}, Instr: &instr}
	}
}

// load returns a function for the statement first and some of those after it.
func (s *state) load(t *vm.Thread, first *value.Node) (*vm.Function, error) {
	key, count, err := s.key(t, first, nil)
	if err != nil {
		return nil, err
	}
	f := s.loaded[string(key)]
	if f == nil {
		if key, count, err = s.key(t, first, runtimeOf(t).find); err != nil {
			return nil, err
		}
		f = s.loaded[string(key)]
	}
	switch {
	case count == 0:
		return nil, refusal(t, s.scope.vocabulary, first.Name())
	case f != nil && s.scope.admits(f):
		return f, nil
	}
	names := string(key)
	p, err := compile(t, names, count, s.scope.vocabulary)
	if err != nil {
		return nil, err
	}
	size := len(names) + p.Size()
	if s.loaded == nil || s.loadedSize+size > mostLoaded {
		s.loaded, s.loadedSize = map[string]*vm.Function{}, 0
	}
	s.loaded[names], s.loadedSize = &p.Functions[1], s.loadedSize+size
	return &p.Functions[1], nil
}

// key lists the names of statements from first on that have its origin. Given find, it stops at a placeholder.
func (s *state) key(t *vm.Thread, first *value.Node, find func(string) *vm.Slot) (key []byte, count int, err error) {
	key, work := s.names[:0], lookupCost
	for n := first; n != nil && count < mostStatements; n = n.Next() {
		if work += 2; n.IsData() {
			continue
		}
		if markOf(n) != markOf(first) || len(n.Name()) > longestName || find != nil && find(n.Name()) == nil {
			break
		}
		key, count = appendName(key, n.Name()), count+1
	}
	s.names = key
	return key, count, t.Spend(work + len(key)/2)
}

func appendName(key []byte, name string) []byte {
	return append(binary.BigEndian.AppendUint32(key, uint32(len(name))), name...)
}

// compile returns the verified program for the names that appendName has put in a key.
func compile(t *vm.Thread, key string, count int, vocabulary *capcheck.Vocabulary) (*vm.Program, error) {
	const bytesEach = 512
	if err := t.Spend(compileCost + count*statementCost + len(key) + len(vocabulary.Key())); err != nil {
		return nil, err
	}
	if err := t.Alloc(count * bytesEach); err != nil {
		return nil, err
	}
	p, err := t.Load("block "+key, vocabulary, func() (*bytecode.Program, error) {
		names := make([]string, 0, count)
		for rest := key; rest != ""; {
			end := 4 + binary.BigEndian.Uint32([]byte(rest[:4]))
			names, rest = append(names, rest[4:end]), rest[end:]
		}
		return hyperlambda.CompileBlock(names, runtimeOf(t).signature)
	})
	if err != nil {
		return nil, fmt.Errorf("code made at run time was refused: %w", err)
	}
	return p, nil
}

// refusal returns what the verifier has against a name.
func refusal(t *vm.Thread, vocabulary *capcheck.Vocabulary, name string) error {
	if len(name) <= longestName {
		if _, err := compile(t, string(appendName(nil, name)), 1, vocabulary); err != nil {
			return err
		}
	}
	return fmt.Errorf("code made at run time was refused: unknown slot %s", value.Excerpt(name))
}

// review refuses a block before it starts if any code in it, however deep, would be refused when it was reached.
func (s *state) review(t *vm.Thread, block *value.Node) error {
	if s.reviewed == s.edits {
		return nil
	}
	r := reviewer{t: t, scope: s.scope, runtime: runtimeOf(t), top: block}
	if r.block(block, 0); r.err == nil {
		s.reviewed = s.edits
	}
	return r.err
}

type reviewer struct {
	t       *vm.Thread
	scope   *scope
	runtime *runtime
	top     *value.Node
	// mayRename is made when it is first needed.
	mayRename func(*value.Node) bool
	err       error
}

func (r *reviewer) block(block *value.Node, depth int) {
	for n := block.First(); n != nil && r.err == nil && depth < bytecode.MaxNesting; n = n.Next() {
		if r.err = r.t.Spend(1); r.err != nil || !shape.IsStatement(n) {
			continue
		}
		if r.err = r.t.Spend(2*lookupCost + n.Len() + len(n.Name())/4); r.err != nil {
			return
		}
		slot := r.runtime.find(n.Name())
		switch m, marked := markOf(n).(*mark); {
		case slot == nil && r.isPlaceholder(n):
		case r.err != nil:
		case slot == nil || slot.Has(bytecode.Inherent) || !r.scope.grants(slot):
			r.err = refusal(r.t, r.scope.vocabulary, n.Name())
		case marked && !m.vocabulary.Grants(&slot.Signature):
			r.err = refusal(r.t, m.vocabulary, n.Name())
		default:
			shape.Blocks(n, &slot.Signature, func(inner *value.Node) { r.block(inner, depth+1) })
		}
	}
}

// isPlaceholder reports whether a statement that names no slot may yet be renamed.
func (r *reviewer) isPlaceholder(n *value.Node) bool {
	if origin := n.Origin(); origin != nil && origin.Block != 0 {
		return true
	}
	if r.mayRename == nil {
		const fuelPerNode = 400
		for range r.top.Subtree() {
			if r.err = r.t.Spend(fuelPerNode); r.err != nil {
				return false
			}
		}
		r.mayRename = hyperlambda.Placeholders(r.top, r.runtime.signature)
	}
	return r.mayRename(n)
}
