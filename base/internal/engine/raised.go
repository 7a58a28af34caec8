package engine

import (
	"strings"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// described is the raising of a value, with that value as text.
type described struct {
	*vm.Raised
	text string
}

func (d described) Error() string { return d.text }
func (d described) Unwrap() error { return d.Raised }

// longestMessage is the most bytes of a raised value that an error shows.
const longestMessage = 2000

// Describe gives the failure of an x-lang script the text of the value that it raised, if it raised one. Printing may
// call the script's handlers, so this must be done within the run.
func Describe(t *vm.Thread, err error) error {
	switch err := err.(type) { //nolint:errorlint // a wrapped one has become another failure
	case *vm.Error:
		err.Err = Describe(t, err.Err)
	case *vm.Raised:
		return describe(t, err)
	}
	return err
}

func describe(t *vm.Thread, raised *vm.Raised) error {
	parts := []value.Value{raised.Value}
	if e, ok := value.As[*object.Err](raised.Value); ok {
		parts = []value.Value{e.Kind, value.String(": "), e.Message}
	}
	text, err := object.Text(t, object.Display, parts...)
	if err != nil {
		return raised
	}
	if len(text) > longestMessage {
		text = strings.ToValidUTF8(text[:longestMessage], "") + "…"
	}
	return described{raised, text}
}
