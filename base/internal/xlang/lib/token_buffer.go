package lib

import (
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareTokenizer(c *catalogue) {
	c.add("Tok",
		row{"read-str", "base s:string", "Lists the values that a base's types read from a text.", readString},
		row{"read", "buffer", "Reads the value that follows a token, in a read handler.", onBuffer(readNext)},
	)
	c.add("Buf",
		row{"tok", "buffer", "Gives the bytes that have been consumed.", onBuffer(bufferText)},
		row{"last-char", "buffer", "Gives the last byte that was consumed, as an integer.", onBuffer(lastByte)},
	)
	c.add("",
		row{"%buffer-unread", "buffer", "Gives back the last byte.", onBuffer(unread)},
		row{"%buffer-len", "buffer", "Counts the bytes that have been consumed.", onBuffer(consumed)},
		row{"%score-set", "score sign:int buffer", "Scores the bytes consumed, and gives the score.", setScore},
	)
}

// buffer is a handler's view of a text: the bytes of the token so far. It is where the tokenizer keeps its place too.
type buffer struct {
	value.Header
	base       *object.Base
	text       string
	start, end int
	// next is where the next token starts.
	next int
	// reading is whether the running handler is a read handler.
	reading bool
	score   *score
}

// Builtin implements object.Typed.
func (*buffer) Builtin() object.Builtin { return object.BufferType }

// Measure implements value.Object.
func (b *buffer) Measure(s *value.Sizer) {
	s.Bytes(2 * object.Size)
	s.Add(value.Of(b.base), value.String(b.text))
}

// score is the length that an attempt claims, and is negative for a weak claim.
type score struct {
	value.Header
	points int
}

// Measure implements value.Object.
func (*score) Measure(s *value.Sizer) { s.Bytes(object.Size) }

func onBuffer(method func(t *vm.Thread, b *buffer) (value.Value, error)) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if b, ok := value.As[*buffer](args[0]); ok {
			return method(t, b)
		}
		return value.Nil, object.Fail("type", "not a tokenizer's buffer")
	}
}

func bufferText(t *vm.Thread, b *buffer) (value.Value, error) {
	return text.Result(text.Cut(&t.Meter, b.text, b.start, b.end))
}

func lastByte(_ *vm.Thread, b *buffer) (value.Value, error) {
	if b.end == b.start {
		return value.Nil, nil
	}
	return long(int(b.text[b.end-1])), nil
}

func unread(_ *vm.Thread, b *buffer) (value.Value, error) {
	b.end = max(b.end-1, b.start)
	return value.Of(b), nil
}

func consumed(_ *vm.Thread, b *buffer) (value.Value, error) { return long(b.end - b.start), nil }

func setScore(_ *vm.Thread, args []value.Value) (value.Value, error) {
	s, isScore := value.As[*score](args[0])
	b, isBuffer := value.As[*buffer](args[2])
	if !isScore || !isBuffer {
		return value.Nil, &fault{"type", "not a tokenizer's score and buffer"}
	}
	s.points = order(args[1], value.Long(0)) * (b.end - b.start)
	return args[0], nil
}
