package hyper

import (
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// walk hands the statements of a block to the function that runs them. It is the vm.Iterator of the general form.
type walk struct {
	value.Header
	state *state
	block *value.Node
	stamp uint64
	// at is the statement that was reached last.
	at *value.Node
	// waiting is whether at has yet to run, and over whether nothing is left to.
	waiting, over bool
	// origin is the sandbox that the statements of the running function came out of, or nil.
	origin value.Object
	// judge, if not nil, is shown each child once it has run. Its first verdict other than null ends the walk.
	judge   judge
	verdict value.Value
	next    *walk
}

type judge func(t *vm.Thread, child *value.Node) (value.Value, error)

const (
	walkSize = 128
	// blockCost is the fuel for entering a block, beyond that for each child.
	blockCost = 8
)

// Measure implements value.Object.
func (w *walk) Measure(s *value.Sizer) {
	s.Bytes(walkSize)
	s.Node(w.block)
	s.Node(w.at)
	s.Add(w.verdict)
}

// Next gives the next statement, if it has the name that the function was compiled for.
func (w *walk) Next(t *vm.Thread, name value.Value) (value.Value, bool, error) {
	if !w.waiting {
		if err := w.advance(t); err != nil || w.over {
			return value.Nil, false, err
		}
	}
	if w.waiting = w.at.Name() != name.Str() || markOf(w.at) != w.origin; w.waiting {
		return value.Nil, false, nil
	}
	return value.Match(w.at), true, nil
}

// advance moves to the next statement.
func (w *walk) advance(t *vm.Thread) (err error) {
	if w.over = w.over || w.state.result.IsSet(); w.over {
		return nil
	}
	for n := w.at; ; {
		if n != nil && w.judge != nil {
			if w.verdict, err = w.judge(t, n); err != nil || !w.verdict.IsNil() {
				w.over = true
				return err
			}
		}
		switch {
		case w.block.Stamp() != w.stamp:
			return value.ErrListChanged
		case n == nil:
			n = w.block.First()
		default:
			n = n.Next()
		}
		if n == nil || !n.IsData() {
			w.at, w.over = n, n == nil
			return nil
		}
	}
}

// markOf returns the sandbox that a node came out of, or nil.
func markOf(n *value.Node) value.Object {
	if origin := n.Origin(); origin != nil {
		return origin.Scope
	}
	return nil
}

// RunChildren runs a statement's children as a block.
func RunChildren(t *vm.Thread, n *value.Node) error { return stateOf(t).run(t, n) }

func (s *state) run(t *vm.Thread, block *value.Node) error {
	first := block.First()
	for first != nil && first.IsData() {
		first = first.Next()
	}
	if first == nil {
		return t.Spend(block.Len())
	}
	_, err := s.runUntil(t, block, nil)
	return err
}

// runUntil runs a block until the judge, which may be nil, gives a verdict.
func (s *state) runUntil(t *vm.Thread, block *value.Node, judge judge) (value.Value, error) {
	if err := t.Spend(blockCost + 2*block.Len()); err != nil {
		return value.Nil, err
	}
	w := s.idle
	if w == nil {
		w = &walk{state: s}
	}
	s.idle = w.next
	w.block, w.stamp, w.judge, w.over = block, block.Stamp(), judge, false

	var err error
	reviewed := s.reviewed
	if f := s.compiled(block); f != nil {
		_, err = t.Invoke(f.Bare(), value.Of(w))
	} else if err = s.review(t, block); err == nil {
		err = w.advance(t)
		w.waiting = !w.over
	}
	for err == nil && w.waiting {
		err = s.runLoaded(t, w)
	}
	s.reviewed = reviewed

	verdict := w.verdict
	w.block, w.at, w.origin, w.verdict, w.waiting, w.over = nil, nil, nil, value.Nil, false, true
	w.next, s.idle = s.idle, w
	return verdict, err
}

// compiled returns the function that the compiler made for a block, if it still fits the block and the vocabulary.
func (s *state) compiled(block *value.Node) *vm.Function {
	origin := block.Origin()
	if origin == nil || s.program == nil || origin.Block <= 0 || int(origin.Block) >= len(s.program.Functions) {
		return nil
	}
	f := &s.program.Functions[origin.Block]
	left := f.Statements
	for n := block.First(); n != nil; n = n.Next() {
		if n.IsData() {
			continue
		}
		if len(left) == 0 || left[0].Name != n.Name() || markOf(n) != nil {
			return nil
		}
		left = left[1:]
	}
	if len(left) > 0 || !f.Portable.General || f.Bare() == nil || !s.scope.admits(f) {
		return nil
	}
	return f
}
