package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/batch"
)

// batchFlags are the options of a batch, as they are typed.
type batchFlags struct {
	batch.Options
	output      onceFlag
	types, keep listFlag
}

func (a *app) batchCommand() *cobra.Command {
	var f batchFlags
	cmd := &cobra.Command{
		Use:   "batch FILE [INPUT...]",
		Short: "Run a script once for each record of JSON Lines, a JSON array, CSV or TSV",
		Long: `Run a script once for each record, and print a line for each, in order: {"result":...} or {"error":{...}}.

The format follows from each input's extension, and .gz after it means gzip. Without an input, or for -, standard input
is read. Each record has a fresh state and its own limits. What the script prints goes to standard error.

The exit status is 1 if any record failed.`,
		Example: `  xlc batch rule.hl orders.jsonl --keep id -o prices.jsonl
  xlc batch large.x orders.csv --types price:double,quantity:int --filter`,
		Args: arguments(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.finish(); err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.runBatch(cmd.Context(), args[0], args[1:], f)
		},
	}
	flags := cmd.Flags()
	flags.VarP(&f.output, "output", "o", "write to `FILE`, which is replaced only when the batch is complete")
	flags.BoolVar(&f.Filter, "filter", false, "print the records whose result is true, and failures to standard error")
	flags.Var(&f.keep, "keep", "copy these input `FIELDS` onto result and error lines")
	flags.BoolVar(&f.FailFast, "fail-fast", false, "stop at the first record that fails")
	flags.IntVar(&f.Workers, "workers", 0, "evaluate `N` records at once (default one for each core)")
	flags.StringVar((*string)(&f.Format), "format", "", "read the inputs as `json|jsonl|csv|tsv`, whatever their names")
	flags.Var(&f.types, "types", "give fields a type, as `NAME:TYPE,...`; a table's cells are otherwise text")
	flags.Func("delimiter", "the `CHARACTER` between a table's cells, or tab", characterFlag(&f.Delimiter))
	flags.Func("decimal-mark", "the `CHARACTER`, . or , before the decimals in a table's numbers",
		characterFlag(&f.DecimalMark))
	flags.IntVar(&f.SkipRows, "skip-rows", 0, "skip `N` lines above a table's header")
	return cmd
}

func characterFlag(to *byte) func(string) error {
	return func(text string) error {
		if text == "tab" || text == `\t` {
			text = "\t"
		}
		if len(text) != 1 {
			return errors.New("expected one ASCII character")
		}
		*to = text[0]
		return nil
	}
}

// finish puts the lists into the options.
func (f *batchFlags) finish() error {
	f.Keep, f.Types = f.keep, map[string]string{}
	for _, entry := range f.types {
		colon := strings.LastIndexByte(entry, ':')
		if colon < 0 {
			return fmt.Errorf("--types takes NAME:TYPE, and %q has no colon", entry)
		}
		f.Types[strings.TrimSpace(entry[:colon])] = strings.TrimSpace(entry[colon+1:])
	}
	return nil
}

func (a *app) runBatch(ctx context.Context, script string, files []string, f batchFlags) error {
	inputs, err := a.batchInputs(script, files)
	if err != nil {
		return err
	}
	// Everything shares the terminal with the bar, and workers print at once.
	bar := newProgressBar(a.stderr)
	out, shared := a.stdout, *a
	if shared.stderr = bar.above(a.stderr); isTerminal(out) {
		out = bar.above(out)
	}
	program, err := shared.open(script, base.Output(shared.stderr))
	if err != nil {
		return err
	}
	f.Failures, f.Progress = shared.stderr, bar.update

	// The first signal ends the batch in good order. A second one is not caught.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	signal.Ignore(syscall.SIGPIPE)

	// A batch holds so little that the collector would run all the time. Memory that is never touched spaces it out.
	defer runtime.KeepAlive(make([]byte, 16<<20))

	var summary batch.Summary
	if path := string(f.output); path == "" || path == standardStream {
		summary, err = batch.Run(ctx, program, out, inputs, f.Options)
	} else if err = spareSources(path, script); err == nil {
		summary, err = batch.RunToFile(ctx, program, path, inputs, f.Options)
	}
	bar.close(summary, f.Filter)
	for _, field := range summary.Missing {
		a.show(yellow, "xlc: note: "+field.String())
	}
	if len(summary.Untyped) > 0 {
		a.show(yellow, "xlc: note: cells without a type were read as text; unless that was meant, pass --types "+
			strings.Join(summary.Untyped, ","))
	}
	return a.batchOutcome(ctx, summary, string(f.output), err)
}

func (a *app) batchInputs(script string, files []string) ([]batch.Input, error) {
	if len(files) == 0 {
		if isTerminal(a.stdin) {
			return nil, errors.New("name the input files, or pipe records to standard input")
		}
		files = []string{standardStream}
	}
	if script == standardStream && slices.Contains(files, standardStream) {
		return nil, errors.New("standard input cannot hold both the script and the records")
	}
	inputs := make([]batch.Input, len(files))
	for i, file := range files {
		if namedLikeScript(file) {
			return nil, fmt.Errorf("%s is named like a script; a batch takes one script, and then files of records", file)
		}
		if inputs[i].Name = file; file == standardStream {
			inputs[i] = batch.Input{Name: "<stdin>", Reader: a.stdin}
		}
	}
	return inputs, nil
}

// statusInterrupted is what a shell reports for a command that Ctrl-C ended.
const statusInterrupted status = 130

func (a *app) batchOutcome(ctx context.Context, summary batch.Summary, output string, err error) error {
	unwritten := ""
	if output != "" && output != standardStream {
		unwritten = "; " + output + " was not written"
	}
	switch {
	case errors.Is(err, batch.ErrStopped) && unwritten != "":
		a.show(red, "xlc: "+err.Error()+unwritten)
	case errors.Is(err, batch.ErrStopped), errors.Is(err, syscall.EPIPE): // as under head, the reader has all it wants
	case err != nil && ctx.Err() != nil:
		a.show(red, fmt.Sprintf("xlc: interrupted after %d records%s", summary.Records, unwritten))
		return statusInterrupted
	case err != nil:
		return err
	}
	if summary.Failed > 0 {
		return statusFailed
	}
	return nil
}
