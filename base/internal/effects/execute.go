package effects

import (
	"errors"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func executeEffects() []effect { return nil }

func runChildren(call, *value.Node) error { return errors.New("a log entry needs a value") }
