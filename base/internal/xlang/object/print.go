package object

import (
	"errors"
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Mode is a way to print.
type Mode = Hook

// The modes. Write shows a value as source text would, and Display shows text as it is.
const (
	Write   = OnWrite
	Display = OnDisplay
)

const (
	// chunk is how much output is gathered before it is sent, and how much of a string is taken at a time.
	chunk = 4096
	// levelSize is the memory for each list or vector that is open.
	levelSize = 96
	// The fuel for each value, and the surplus for a float.
	printCost, floatCost = 8, 40
)

var errTooLong = errors.New("the text is too long for a string")

// printer turns values into text without recursion. Its methods take and return the buffer, so that one can live on
// the caller's stack.
type printer struct {
	t    *vm.Thread
	base *Base
	// output is where the text goes, or nil if it stays in the buffer.
	output *session
}

// open is a list or vector that is being printed.
type open struct {
	// rest is what is left of a list, or the whole of a vector, of which next is the next index.
	rest value.Value
	next int
	mode Mode
	// shape is ListType, SpineType or VectorType.
	shape Builtin
}

func (p *printer) all(buf []byte, mode Mode, values []value.Value) (_ []byte, err error) {
	for i := 0; i < len(values) && err == nil; i++ {
		if v := values[i]; v.Kind() < value.KindPair && p.base.types == nil {
			buf, err = p.atom(buf, v, mode)
		} else {
			buf, err = p.print(buf, v, mode)
		}
	}
	return buf, err
}

func (p *printer) print(buf []byte, v value.Value, mode Mode) (_ []byte, err error) {
	var few [8]open
	stack, deepest, mark := few[:0], len(few), p.t.Kept()
	for more := true; more && err == nil; {
		start := len(buf)
		if handler := p.handler(v, mode); !handler.IsNil() {
			buf, err = p.call(buf, handler, v, deepest*levelSize)
			start = len(buf)
		} else if prefix, quoted := shorthand(v); prefix != "" {
			buf, err = p.account(append(buf, prefix...), start)
			v = quoted
			continue
		} else if o, opening := opened(v, mode); opening != "" {
			// A handler may cut v loose from what is being printed.
			p.t.Keep(v)
			if buf, stack = append(buf, opening...), append(stack, o); len(stack) > deepest {
				deepest++
				err = p.t.Alloc(levelSize)
			}
		} else {
			buf, err = p.atom(buf, v, mode)
			start = len(buf)
		}
		for more = false; !more && len(stack) > 0; {
			top := &stack[len(stack)-1]
			if buf, v, more = top.advance(buf); !more {
				stack = stack[:len(stack)-1]
				p.t.Drop(mark + len(stack))
			}
			mode = top.mode
		}
		if err == nil {
			buf, err = p.account(buf, start)
		}
	}
	p.t.Drop(mark)
	return buf, err
}

func opened(v value.Value, mode Mode) (o open, opening string) {
	if v.Pair() != nil {
		return open{rest: v, mode: mode, shape: ListType}, "("
	} else if v.Vector() != nil {
		return open{rest: v, mode: Write, shape: VectorType}, "#("
	} else if _, ok := value.As[*Spine](v); ok {
		return open{rest: v, mode: mode, shape: SpineType}, "("
	}
	return o, ""
}

// advance appends what comes before the next element and returns that element, or else closes the list.
func (o *open) advance(buf []byte) (_ []byte, element value.Value, more bool) {
	if o.shape == VectorType {
		if items := o.rest.Vector().Items; o.next < len(items) {
			element, more = items[o.next], true
		}
	} else if first, rest, ok := Parts(o.rest); ok && (o.rest.Pair() != nil) == (o.shape == ListType) {
		element, o.rest, more = first, rest, true
	} else if !o.rest.IsNil() {
		element, o.rest, more = o.rest, value.Nil, true
		buf = append(buf, " ."...)
	}
	if !more {
		return append(buf, ')'), element, false
	}
	if o.next++; o.next > 1 {
		buf = append(buf, ' ')
	}
	return buf, element, true
}

// shorthand returns the mark that a quasiquote form is printed with, and what follows it.
func shorthand(v value.Value) (prefix string, quoted value.Value) {
	head := v.Pair()
	if head == nil || !head.First.IsSymbol() {
		return "", value.Nil
	}
	second := head.Rest.Pair()
	if second == nil || !second.Rest.IsNil() {
		return "", value.Nil
	}
	switch head.First.Str() {
	case "quasi":
		prefix = "`"
	case "unquote":
		prefix = ","
	case "unquote-splicing":
		prefix = ",@"
	}
	return prefix, second.First
}

// handler returns the handler that prints v, or nil if the printer does.
func (p *printer) handler(v value.Value, mode Mode) value.Value {
	if p.base.types == nil && v.Kind() != value.KindObject {
		return value.Nil
	}
	y := p.base.Handlers(HandleOf(v))
	handler := y.Handler(mode)
	// The types up to CharacterType have a display form of their own.
	if handler.IsNil() && y != nil && y.Handle.number > int(CharacterType) {
		handler = y.Handler(Write)
	}
	if primitive, ok := value.As[*Primitive](handler); ok && primitive.native {
		return value.Nil
	}
	return handler
}

// call has a handler print v. Meanwhile the buffer and that many bytes of stack count as live.
func (p *printer) call(buf []byte, handler, v value.Value, stack int) ([]byte, error) {
	run, waiting := vm.State[session](p.t), cap(buf)+stack
	run.held += waiting
	defer func() { run.held -= waiting }()
	if p.output == nil {
		text, err := run.capture(p.t, handler, v)
		if err != nil {
			return buf, err
		}
		return p.account(append(buf, text...), len(buf))
	}
	err := p.flush(buf)
	if err == nil {
		_, err = p.t.Call(handler, v)
	}
	return buf[:0], err
}

// account charges for what was appended since start, which is never much, and sends on a full buffer.
func (p *printer) account(buf []byte, start int) ([]byte, error) {
	if err := p.t.Spend(printCost); err != nil {
		return buf, err
	}
	switch {
	case len(buf) > value.MaxLength:
		return buf, errTooLong
	case p.output == nil:
		return buf, p.t.Alloc(len(buf) - start)
	case len(buf) >= chunk:
		return buf[:0], p.flush(buf)
	}
	return buf, nil
}

// flush sends a copy of buf, since a buffer that is given to a writer cannot be on the stack.
func (p *printer) flush(buf []byte) error {
	p.output.sent = append(p.output.sent[:0], buf...)
	return p.output.emit(p.t, p.output.sent)
}

// text appends a string, a chunk at a time.
func (p *printer) text(buf []byte, s string, escaped bool) (_ []byte, err error) {
	for s != "" && err == nil {
		start, piece := len(buf), s[:min(len(s), chunk)]
		if len(piece) == chunk && p.output == nil {
			// Long text is copied again as the buffer grows. Left to append, that would be five times over.
			if err := p.t.Spend(chunk / 4); err != nil {
				return buf, err
			} else if cap(buf)-len(buf) < chunk {
				buf = slices.Grow(buf, len(buf))
			}
		}
		if s = s[len(piece):]; !escaped {
			buf = append(buf, piece...)
		} else if err = p.t.Spend(len(piece)); err == nil {
			buf = appendEscaped(buf, piece)
		}
		if err == nil {
			buf, err = p.account(buf, start)
		}
	}
	return buf, err
}
