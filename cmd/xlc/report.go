package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

// report tells the user of an error, unless it is nil or a status.
func (a *app) report(err error) {
	if err == nil || errors.As(err, new(status)) {
		return
	}
	diagnostics := a.diagnostics(err)
	if diagnostics == nil {
		a.show(red, "xlc: "+err.Error())
	}
	for _, d := range diagnostics {
		a.show(red, d.Report())
	}
}

// warn shows a diagnostic that stops nothing.
func (a *app) warn(d base.Diagnostic) {
	d.Message = "note: " + d.Message
	a.show(yellow, d.Report())
}

// diagnostics returns the faults in err, with mends that speak of flags.
func (a *app) diagnostics(err error) []base.Diagnostic {
	diagnostics := slices.Clone(base.Diagnostics(err))
	var limit *base.LimitError
	for i := range diagnostics {
		if d := &diagnostics[i]; d.Group != "" {
			d.Mend = a.howToGrant(d.Slot, d.Group)
		} else if errors.As(err, &limit) && limit.Resource != base.ResourceContext {
			d.Mend = "raise the limit with --" + limitFlag(limit.Resource)
		}
	}
	return diagnostics
}

// The colours of a message's first line.
const (
	red    = "\x1b[1;31m"
	yellow = "\x1b[1;33m"
	plain  = "\x1b[0m"
)

// show writes a message to standard error. What a script or a file put in it cannot control the terminal.
func (a *app) show(colour, message string) {
	lines := strings.Split(strings.TrimRight(message, "\n"), "\n")
	for i, line := range lines {
		lines[i] = bytecode.Printable(line)
	}
	if os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(a.stderr) {
		lines[0] = colour + lines[0] + plain
	}
	fmt.Fprintln(a.stderr, strings.Join(lines, "\n"))
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
