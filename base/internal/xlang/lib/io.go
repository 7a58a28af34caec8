package lib

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/base/internal/xlang/stream"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

func declareIo(c *catalogue) {
	inGroup("print", c.add("",
		row{"write", "x", "Prints a value as source text would have it.", printer(object.Write)},
		row{"display", "x…", "Prints values, with strings and characters as they are.", printer(object.Display)},
		row{"newline", "", "Ends the line.", newline},
	))
	inGroup("print", c.add("Io", row{"write-str", "s:string", "Prints a string as it is.", writeString}))
	c.add("Io",
		row{"write-to-str", "x", "Gives what write would print.", writeToString},
		row{"display-to-str", "x", "Gives what display would print.", display},
	)
	inGroup("stdin", c.add("Io",
		row{"read", "", "Reads a form from standard input, or gives nil at its end.", readForm},
		row{"read-char", "", "Reads a character from standard input, or gives nil at its end.", readChar},
	))
	nothing := pure(func([]value.Value) value.Value { return value.Nil })
	c.add("Heap", row{"collect", "", "Does nothing, since memory is collected as needed.", nothing})
}

func printer(mode object.Mode) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		return value.Nil, object.Print(t, mode, args...)
	}
}

func newline(t *vm.Thread, _ []value.Value) (value.Value, error) {
	return value.Nil, object.PrintText(t, "\n")
}

func writeString(t *vm.Thread, args []value.Value) (value.Value, error) {
	return value.Nil, object.PrintText(t, args[0].Str())
}

func writeToString(t *vm.Thread, args []value.Value) (value.Value, error) {
	return text.Result(object.Text(t, object.Write, args...))
}

// input is the run's view of standard input.
type input struct {
	value.Header
	reader *stream.Reader
}

// Measure implements value.Object.
func (*input) Measure(*value.Sizer) {}

// The fuel for each read, and for each byte of a form.
const readCost, readByteCost = 64, 16

func stdin(t *vm.Thread) *stream.Reader {
	in := vm.State[input](t)
	if in.reader == nil {
		in.reader = stream.Of(cmp.Or(t.Host().Input, io.Reader(strings.NewReader(""))))
	}
	return in.reader
}

// received is the outcome of a read. The end of the input is nil, and the end of the run outranks a failure.
func received(t *vm.Thread, v value.Value, err error) (value.Value, error) {
	switch {
	case errors.Is(err, io.EOF):
		v = value.Nil
	case err != nil:
		return value.Nil, cmp.Or(t.Poll(), unreadable(err))
	}
	return v, t.Spend(readCost)
}

func readChar(t *vm.Thread, _ []value.Value) (value.Value, error) {
	c, err := stdin(t).Character(t.Context())
	return received(t, value.Char(c), err)
}

func readForm(t *vm.Thread, _ []value.Value) (value.Value, error) {
	var form syntax.Form
	source, err := stdin(t).Form(t.Context())
	if err == nil {
		err = cmp.Or(t.Spend(readByteCost*len(source)), t.Alloc(value.PairSize*len(source)))
	}
	if err == nil {
		form, err = syntax.NewReader(source).Next()
	}
	return received(t, form.Value, err)
}

// unreadable turns the reader's refusal of some text into an engine error.
func unreadable(err error) error {
	if syntax.Unfinished(err) {
		return errUnterminated
	} else if faults, _ := errors.AsType[bytecode.Diagnostics](err); len(faults) > 0 {
		return errors.New(faults[0].Message)
	}
	return err
}

var errUnterminated = errors.New(syntax.Unterminated) //nolint:staticcheck // the language's words
