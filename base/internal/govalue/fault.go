package govalue

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Fault is a value that cannot be converted. An error of any other type is the meter's.
type Fault struct {
	// path leads to the value from the top.
	path    string
	message string
}

func (f *Fault) Error() string {
	if f.path == "" {
		return f.message
	}
	return "field " + value.Excerpt(strings.TrimPrefix(f.path, ".")) + ": " + f.message
}

func fault(format string, args ...any) error { return &Fault{message: fmt.Sprintf(format, args...)} }

// asFault makes a Fault of the error of something that has no meter.
func asFault(v value.Value, err error) (value.Value, error) {
	if err != nil {
		return value.Nil, &Fault{message: err.Error()}
	}
	return v, nil
}

func tooDeep() error {
	return fault("the value contains itself, or passes the nesting limit of %d levels", bytecode.MaxNesting)
}

// shownPath is more of a path than a message shows.
const shownPath = 100

func within(step string, err error) error {
	if f, ok := err.(*Fault); ok { //nolint:errorlint // never wrapped
		f.path = step[:min(len(step), shownPath)] + f.path[:min(len(f.path), shownPath)]
	}
	return err
}

func inMember(name string, err error) error { return within("."+name, err) }
func inItem(i int, err error) error         { return within("["+strconv.Itoa(i)+"]", err) }
