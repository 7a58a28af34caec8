package main

import (
	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/bytecode"
)

func (a *app) disasmCommand() *cobra.Command {
	var linked bool
	cmd := &cobra.Command{
		Use:   "disasm FILE",
		Short: "Show a script's capability table and instructions",
		Example: `  xlc disasm rule.hl
  xlc disasm rule.xlb --linked`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeScripts,
		RunE: func(_ *cobra.Command, args []string) error {
			program, err := a.open(args[0])
			switch {
			case err != nil:
				return err
			case linked:
				return program.Listing(a.stdout)
			}
			return bytecode.Disassemble(a.stdout, program.Bytecode())
		},
	}
	cmd.Flags().BoolVar(&linked, "linked", false, "show the specialised instructions that the VM runs")
	a.registerExtern(cmd.Flags())
	return cmd
}
