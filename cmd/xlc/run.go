package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
)

type runFlags struct {
	input        onceFlag
	asJSON, tree bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a script",
		Long: `Run a script. FILE ends in .hl, .x or .xlb, or is - for standard input, with --lang.

Hyperlambda's result prints as Hyperlambda text. x-lang prints only what it displays.`,
		Example: `  xlc run rule.hl --input '{"price": 120}' --json
  xlc run report.hl --input @order.json --allow-read ./prices
  echo '(display (* 6 7))' | xlc run - --lang x`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeScripts,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args[0], f) },
	}
	cmd.Flags().Var(&f.input, "input", "the input, as `JSON` or @FILE")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	cmd.Flags().BoolVar(&f.tree, "tree", false, "print Hyperlambda's whole tree as it is after the run")
	return cmd
}

func (a *app) run(ctx context.Context, file string, f runFlags) error {
	input, err := a.readInput(string(f.input), file)
	if err != nil {
		return err
	}
	s, err := a.readScript(file)
	if err != nil {
		return err
	}
	out := a.buffer()
	options := []base.Option{base.Output(out), base.Stdin(out.before(a.stdin))}
	if f.tree {
		if s.compiled || s.language != base.Hyperlambda {
			return fmt.Errorf("--tree needs Hyperlambda source, which %s is not", s.name)
		}
		options = append(options, base.Tree())
	}
	b, err := a.newBase(options...)
	if err != nil {
		return err
	}
	program, err := s.prepare(b)
	if err != nil {
		return err
	}
	easeCollection()
	result, err := a.runOnce(ctx, program, input)
	if err == nil {
		err = printResult(out, result, program.Language(), f.asJSON)
	}
	return cmp.Or(err, out.Flush())
}

func (a *app) runOnce(ctx context.Context, program *base.Program, input base.JSON) (base.Result, error) {
	if input == nil {
		result, err := program.Run(ctx, nil)
		if fields, _ := program.Fields(); len(fields) > 0 && statusOf(err) == statusFailed {
			a.show(yellow, fmt.Sprintf("xlc: note: the script reads the field %q, and no --input was given", fields[0]))
		}
		return result, err
	}
	result, err := program.Run(ctx, input)
	if statusOf(err) != statusUsage {
		for _, remark := range program.Misspelt(input) {
			a.warn(remark)
		}
	} else if records, _ := splitRecords(input); len(records) > 1 {
		err = fmt.Errorf("--input holds %d records, and run takes one; xlc batch runs a script for each", len(records))
	}
	return result, err
}

func printResult(w io.Writer, result base.Result, language base.Language, asJSON bool) (err error) {
	var text string
	switch {
	case asJSON:
		var line []byte
		line, err = result.JSON()
		text = string(line) + "\n"
	case language == base.Hyperlambda:
		text, err = result.Text()
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}
