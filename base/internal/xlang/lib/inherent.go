package lib

import (
	"errors"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// declareInherent declares the parts with which compiled code does the work of some library functions itself.
func declareInherent(c *catalogue) {
	part := func(name string, least, most int, fast vm.Fast, run vm.Func) {
		signature := bytecode.Signature{Name: name, Powers: bytecode.Inherent, Min: least, Max: most}
		c.slots = append(c.slots, vm.Slot{Signature: signature, Func: run, Fast: fast})
	}
	part(xlang.IsPair, 1, 1, vm.FastIsPair, isKind(value.KindPair))
	part(xlang.Rest, 1, 1, vm.FastRest, rest)
	part(xlang.Below, 2, 2, vm.FastLess, comparison("<", less))
	part(xlang.Plus, 2, 2, vm.FastAdd, plus.binary)
	part(xlang.Elements, 1, 1, vm.NotFast, elements)
	part(xlang.MoreElements, 1, 1, vm.NotFast, moreElements)
	part(xlang.Collect, 2, 2, vm.FastPush, collect)
	part(xlang.CollectAll, 2, 2, vm.NotFast, collectAll)
	part(xlang.Collected, 1, 1, vm.NotFast, collected)
	part(xlang.Release, 1, 1, vm.NotFast, release)
	part(xlang.Entries, 2, xlang.MaxEntries*2, vm.NotFast, entries)
}

var errOperand = errors.New("bad bytecode: an operand is of the wrong kind")

// remainder ends a list that has only some elements of a vector or a string, and stands for those from an offset.
type remainder struct {
	value.Header
	sequence value.Value
	offset   int
}

// Measure implements value.Object.
func (r *remainder) Measure(s *value.Sizer) {
	s.Bytes(object.Size)
	s.Add(r.sequence)
}

// next lists some more elements. Those of a vector come one by one, since the loop may replace the later ones.
func (r *remainder) next(t *vm.Thread) (value.Value, error) {
	items := make([]value.Value, 0, slab)
	if v := r.sequence.Vector(); v != nil && r.offset < len(v.Items) {
		items = append(items, v.Items[r.offset])
		r.offset++
	}
	for s := r.sequence.Str(); r.offset < len(s) && len(items) < slab; {
		c, size := utf8.DecodeRuneInString(s[r.offset:])
		items, r.offset = append(items, value.Char(c)), r.offset+size
	}
	if len(items) == 0 {
		return value.Nil, nil
	}
	return value.List(items, value.Of(r)), t.Alloc(len(items) * value.PairSize)
}

func elements(t *vm.Thread, args []value.Value) (value.Value, error) {
	switch sequence := args[0]; {
	case sequence.IsNil():
		return sequence, nil
	case sequence.Vector() == nil && !sequence.IsString():
		return value.Nil, improperList()
	}
	if err := t.Alloc(object.Size); err != nil {
		return value.Nil, err
	}
	return (&remainder{sequence: args[0]}).next(t)
}

func moreElements(t *vm.Thread, args []value.Value) (value.Value, error) {
	if r, ok := args[0].Object().(*remainder); ok {
		return r.next(t)
	}
	return value.Nil, improperList()
}

// queueOf returns the queue that v is, or an empty one for nil.
func queueOf(t *vm.Thread, v value.Value) (*vm.Queue, error) {
	if q, ok := v.Object().(*vm.Queue); ok {
		return q, nil
	} else if !v.IsNil() {
		return nil, errOperand
	}
	return t.Queue()
}

func collect(t *vm.Thread, args []value.Value) (value.Value, error) {
	q, err := queueOf(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	return q.Value(), q.Push(t, args[1])
}

func collectAll(t *vm.Thread, args []value.Value) (value.Value, error) {
	q, err := queueOf(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	c := over(t, args[1])
	for item := range c.all() {
		if err := q.Push(t, item); err != nil {
			return value.Nil, err
		}
	}
	return q.Value(), c.err
}

func collected(t *vm.Thread, args []value.Value) (value.Value, error) {
	if q, ok := args[0].Object().(*vm.Queue); ok {
		return q.List(t)
	}
	return value.Nil, nil
}

func release(t *vm.Thread, args []value.Value) (value.Value, error) {
	if q, ok := args[0].Object().(*vm.Queue); ok {
		q.Release(t)
	}
	return value.Nil, nil
}

func entries(t *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Record(args), t.Alloc(len(args) * value.PairSize)
}
