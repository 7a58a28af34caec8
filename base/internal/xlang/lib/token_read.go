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
	lists []openList
}

// Measure implements value.Object.
func (n *nest) Measure(s *value.Sizer) {
	s.Bytes(cap(n.lists) * object.Size)
	for i := range n.lists {
		s.Add(n.lists[i].head)
	}
}

// value reads the next whole value, or gives Absent if there is none. It does not recurse into lists.
func (b *buffer) value(t *vm.Thread) (value.Value, error) {
	var open *nest
	defer t.Drop(t.Kept())
	for {
		kind, v, err := b.token(t)
		depth := 0
		if open != nil {
			depth = len(open.lists)
		}
		switch {
		case err != nil:
			return value.Nil, err
		case kind == noToken && depth > 0:
			return value.Nil, errUnterminated
		case kind == noToken:
			return value.Absent(), nil
		case kind == blankToken:
			continue
		case kind == openToken:
			if open == nil {
				open = new(nest)
				t.Keep(value.Of(open))
			}
			if open.lists = append(open.lists, openList{builder: builder{t: t}}); t.Alloc(2*object.Size) != nil {
				return value.Nil, t.Halted()
			}
			continue
		case kind == closeToken && depth == 0:
			return value.Nil, errStrayClose
		case kind == dotToken && depth > 0:
			if list := &open.lists[depth-1]; list.last == nil || list.dotted {
				return value.Nil, errStrayDot
			}
			open.lists[depth-1].dotted = true
			continue
		case kind == closeToken:
			depth--
			if list := open.lists[depth]; list.dotted != list.ended {
				return value.Nil, errStrayDot
			} else if v = list.head; !list.dotted {
				v = list.list()
			}
			open.lists[depth] = openList{}
			open.lists = open.lists[:depth]
		}
		if depth == 0 {
			return v, nil
		}
		if err := open.lists[depth-1].take(v); err != nil {
			return value.Nil, err
		}
	}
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
