package hyper

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// builder is the buffer of a strings.builder.
type builder struct {
	value.Header
	text.Builder
}

// Measure implements value.Object. The buffer doubles as it grows.
func (b *builder) Measure(s *value.Sizer) { s.Bytes(2*entrySize + 2*b.Len()) }

func builderSlots() []vm.Slot {
	return []vm.Slot{
		withFunc(control("strings.builder", 0, runBuilder, "; statements",
			"Runs its children, and gives the text that they append."), 0, 1, openOrRead),
		withFunc(control("strings.builder.append", 0, runAppend, "text",
			"Appends text to the innermost strings.builder."), 2, 2, appendText),
	}
}

// openOrRead returns a new buffer, or the text of the one that it is given.
func openOrRead(t *vm.Thread, args []value.Value) (value.Value, error) {
	if len(args) == 0 {
		return value.Of(&builder{Builder: text.Builder{Meter: &t.Meter}}), t.Alloc(2 * entrySize)
	}
	b, ok := value.As[*builder](args[0])
	if !ok {
		return value.Nil, errOperand
	}
	return text.Result(b.Text())
}

func appendText(t *vm.Thread, args []value.Value) (value.Value, error) {
	b, ok := value.As[*builder](args[0])
	if !ok {
		return value.Nil, errOperand
	}
	piece, err := text.Of(&t.Meter, args[1])
	if err != nil {
		return value.Nil, err
	}
	b.Add(piece)
	return value.Nil, b.Err()
}

func runBuilder(t *vm.Thread, n *value.Node) error {
	buffer, err := openOrRead(t, nil)
	if err != nil {
		return err
	}
	t.Keep(buffer)
	s := stateOf(t)
	c, outer := s.scope, s.scope.builder
	c.builder, _ = value.As[*builder](buffer)
	err = s.run(t, n)
	c.builder = outer
	built, failed := openOrRead(t, []value.Value{buffer})
	if n.SetValue(built); err != nil {
		return err
	}
	return failed
}

var errNoBuilder = errors.New("strings.builder.append must run inside a strings.builder")

func runAppend(t *vm.Thread, n *value.Node) error {
	b := stateOf(t).scope.builder
	if b == nil {
		return errNoBuilder
	}
	v, err := n.Resolve(&t.Meter)
	if err == nil {
		_, err = appendText(t, []value.Value{value.Of(b), v})
	}
	if err == nil {
		Deliver(n, value.Nil)
	}
	return err
}
