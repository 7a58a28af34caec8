package main

import (
	"errors"
	"fmt"

	"github.com/xlc-vm/xlc/base"
)

// status is an exit status. As an error, it ends a command that has already said what went wrong.
type status int

const (
	statusDone    status = iota
	statusFailed         // the script failed; in a batch, some record did
	statusUsage          // bad usage or unreadable input
	statusRefused        // refused before running
	statusLimit          // a limit was reached
)

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// err returns nil for statusDone, and otherwise s.
func (s status) err() error {
	if s == statusDone {
		return nil
	}
	return s
}

func statusOf(err error) status {
	var reported status
	if err == nil || errors.As(err, &reported) {
		return reported
	}
	if diagnostics := base.Diagnostics(err); len(diagnostics) > 0 {
		switch diagnostics[0].Kind {
		case base.KindScript:
			return statusFailed
		case base.KindSyntax, base.KindCapability, base.KindBytecode:
			return statusRefused
		case base.KindLimit:
			return statusLimit
		}
	}
	return statusUsage
}
