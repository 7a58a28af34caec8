package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// usageError is a mistake on the command line.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%w; see '%s --help'", fmt.Errorf(format, args...), cmd.CommandPath())
}

// arguments accepts from least to most arguments, or any greater number if most is negative.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, "name a script: xlc %s", cmd.Use)
		case most >= 0 && len(args) > most:
			return usageError(cmd, "unexpected argument %q", args[most])
		}
		return nil
	}
}
