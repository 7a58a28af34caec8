package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
)

// verdict is what check finds out about a file.
type verdict struct {
	File        string    `json:"file"`
	Needs       []string  `json:"needs"`
	Dynamic     bool      `json:"dynamic"`
	Diagnostics []finding `json:"diagnostics"`

	err error
	// known is whether Needs and Dynamic are.
	known bool
	notes []base.Diagnostic
}

type finding struct {
	Kind    base.Kind `json:"kind"`
	Message string    `json:"message"`
	Line    int       `json:"line"`
	Column  int       `json:"column"`
	Slot    string    `json:"slot,omitempty"`
	Mend    string    `json:"mend,omitempty"`
}

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Verify scripts without running them, and list the slots that they need",
		Example: `  xlc check rules/*.hl
  xlc check rule.hl --vocabulary allowed.txt --static
  xlc check rule.hl --extern discount --json`,
		Args:              arguments(1, -1),
		ValidArgsFunction: completeScripts,
		RunE:              func(_ *cobra.Command, files []string) error { return a.check(files, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON per file")
	a.registerExtern(cmd.Flags())
	return cmd
}

func (a *app) check(files []string, asJSON bool) error {
	b, err := a.newBase()
	if err != nil {
		return err
	}
	worst := statusDone
	for _, file := range files {
		v := a.judge(b, file)
		if worst = max(worst, statusOf(v.err)); asJSON {
			err = writeJSON(a.stdout, v)
		} else {
			err = a.printVerdict(v)
		}
		if err != nil {
			return err
		}
	}
	return worst.err()
}

func (a *app) judge(b *base.Base, file string) verdict {
	v := verdict{File: file, Needs: []string{}, Diagnostics: []finding{}}
	var program *base.Program
	s, err := a.readScript(file)
	if v.err = err; err == nil {
		if program, v.err = s.prepare(b); v.err != nil {
			program = a.prepareUnrestricted(b, s)
		}
	}
	if v.known = program != nil; v.known {
		v.Needs, v.Dynamic = program.Needs(), program.Dynamic()
		v.notes = slices.DeleteFunc(program.Notes(), func(d base.Diagnostic) bool { return d.Kind != base.KindShape })
	}
	faults := a.diagnostics(v.err)
	if v.err != nil && len(faults) == 0 {
		faults = []base.Diagnostic{{Kind: base.KindInput, Message: v.err.Error()}}
	}
	for _, d := range append(faults, v.notes...) {
		v.Diagnostics = append(v.Diagnostics, finding{d.Kind, d.Message, d.Line, d.Column, d.Slot, d.Mend})
	}
	return v
}

// prepareUnrestricted finds out what a refused script would need. It returns nil if no vocabulary would do.
func (a *app) prepareUnrestricted(refuser *base.Base, s script) *base.Program {
	var names []string
	for _, slot := range allSlots(refuser) {
		names = append(names, slot.Name)
	}
	b, err := base.New(base.Allow(names...), base.Extern(a.extern...))
	if err != nil {
		return nil
	}
	program, _ := s.prepare(b)
	return program
}

func (a *app) printVerdict(v verdict) error {
	a.report(v.err)
	for _, note := range v.notes {
		a.warn(note)
	}
	if !v.known {
		return nil
	}
	outcome, needs, builds := "ok", strings.Join(v.Needs, ","), "no"
	if v.err != nil {
		outcome = "refused"
	}
	if needs == "" {
		needs = "nothing"
	}
	if v.Dynamic {
		builds = "yes, and that code may need more"
	}
	_, err := fmt.Fprintf(a.stdout, "%s: %s\n  needs: %s\n  builds code at run time: %s\n", v.File, outcome, needs, builds)
	return err
}

// writeJSON writes one line.
func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
