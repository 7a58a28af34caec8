package lib

import (
	"errors"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// The tokenizer's upper half, which puts tokens together into values.

var (
	errStrayClose = errors.New("read: a ) closes nothing")
	errStrayDot   = errors.New("read: a dot may stand only before the last form of a list")
)

func readString(t *vm.Thread, args []value.Value) (value.Value, error) {
	b := &buffer{base: object.AsBase(args[0]), text: args[1].Str(), score: new(score)}
	if b.base == nil {
		return value.Nil, errNotBase
	}
	t.Keep(value.Of(b))
	values, err := generate(t, vm.Unlimited, func(int64) (value.Value, error) { return b.value(t) })
	line := b.base.Line()
	line.First = value.Long(line.First.Int64() + int64(strings.Count(b.text[:b.next], "\n")))
	if err != nil {
		return value.Nil, err
	}
	return values, t.Alloc(3 * object.Size)
}

func readNext(t *vm.Thread, b *buffer) (value.Value, error) {
	if !b.reading {
		return value.Nil, &fault{"value", "only a read handler can read"}
	}
	start, end := b.start, b.end
	v, err := b.value(t)
	b.start, b.end, b.reading = start, end, true
	return v.OrNil(), err
}

// openList is a list whose end has not been read yet.
type openList struct {
	builder
	// dotted is whether a dot has been read, and ended whether the value after it has.
	dotted, ended bool
}

// nest is the lists that are open, outermost first.
type nest struct {
	value.Header
	lists   []openList
	deepest int
}

// Measure implements value.Object.
func (n *nest) Measure(s *value.Sizer) {
	s.Bytes(n.deepest * 2 * object.Size)
	for i := range n.lists {
		s.Add(n.lists[i].head)
	}
}

// value reads the next whole value, or gives Absent if there is none.
func (b *buffer) value(t *vm.Thread) (value.Value, error) {
	for {
		switch kind, v, err := b.token(t); {
		case err != nil:
			return value.Nil, err
		case kind == noToken:
			return value.Absent(), nil
		case kind == openToken:
			return b.list(t)
		case kind == closeToken:
			return value.Nil, errStrayClose
		case kind != blankToken:
			return v, nil
		}
	}
}

// list reads the rest of a list that has just been opened. It does not recurse.
func (b *buffer) list(t *vm.Thread) (v value.Value, err error) {
	defer t.Drop(t.Kept())
	n := new(nest)
	t.Keep(value.Of(n))
	for err = n.open(t); err == nil; {
		var kind tokenKind
		if kind, v, err = b.token(t); err != nil {
			break
		}
		switch top := &n.lists[len(n.lists)-1]; kind {
		case blankToken:
		case noToken:
			err = errUnterminated
		case openToken:
			err = n.open(t)
		case dotToken:
			if top.last == nil || top.dotted {
				err = errStrayDot
			}
			top.dotted = true
		case closeToken:
			v, err = top.close()
			if n.lists = n.lists[:len(n.lists)-1]; len(n.lists) == 0 || err != nil {
				return v, err
			}
			err = n.lists[len(n.lists)-1].take(v)
		default:
			err = top.take(v)
		}
	}
	return value.Nil, err
}

func (n *nest) open(t *vm.Thread) error {
	if n.lists = append(n.lists, openList{builder: builder{t: t}}); len(n.lists) <= n.deepest {
		return nil
	}
	n.deepest++
	return t.Alloc(2 * object.Size)
}

func (l *openList) close() (value.Value, error) {
	switch {
	case l.ended:
		return l.head, nil
	case l.dotted:
		return value.Nil, errStrayDot
	}
	return l.list(), nil
}

func (l *openList) take(v value.Value) error {
	switch {
	case l.ended:
		return errStrayDot
	case l.dotted:
		l.onto(v)
		l.ended = true
		return nil
	}
	return l.add(v)
}
