package main

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

func (a *app) buildCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "build FILE",
		Short: "Verify a script and save its bytecode",
		Long: `Verify a script and save its bytecode, which includes the source text for diagnostics.

The file grants nothing: it is verified again, against the vocabulary of whoever loads it.`,
		Example: `  xlc build rule.hl -o rule.xlb
  xlc build rule.hl --extern discount`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeScripts,
		RunE: func(cmd *cobra.Command, args []string) error {
			file := args[0]
			if out == "" && file != standardStream {
				out = strings.TrimSuffix(file, filepath.Ext(file)) + ".xlb"
			}
			if out == "" || out == standardStream && isTerminal(a.stdout) {
				return usageError(cmd, "name the file to write with -o")
			}
			return a.build(file, out)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write to `OUT`, or - for standard output (default FILE, ending in .xlb)")
	a.registerExtern(cmd.Flags())
	return cmd
}

func (a *app) build(file, out string) error {
	if err := spareSources(out, file); err != nil {
		return err
	}
	program, err := a.open(file)
	if err != nil {
		return err
	}
	for _, note := range program.Notes() {
		if note.Kind == base.KindShape {
			a.warn(note)
		}
	}
	// Without its folder, a script gives the same bytes wherever it is built.
	portable := *program.Bytecode()
	portable.Name = filepath.Base(portable.Name)
	xlb, err := bytecode.Encode(&portable)
	if err != nil {
		return err
	}
	return a.writeFile(out, func(w io.Writer) error {
		_, err := w.Write(xlb)
		return err
	})
}
