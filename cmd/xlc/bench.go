package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/profile"
)

type benchFlags struct {
	input        onceFlag
	pprof        string
	duration     time.Duration
	asJSON, asGo bool
}

func (a *app) benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench FILE...",
		Short: "Measure what a run costs, by slot and by line",
		Long: `Measure what a run costs: time, fuel and memory, in all and by slot and by line.

The script really runs, many times, with whatever it is granted and under the same limits. What it prints is dropped.`,
		Example: `  xlc bench rule.hl --input @orders.jsonl
  xlc bench old.hl new.hl --input '{"price": 120}'
  xlc bench rule.hl --pprof rule.pprof && go tool pprof -top rule.pprof`,
		Args:              arguments(1, -1),
		ValidArgsFunction: completeScripts,
		RunE:              func(cmd *cobra.Command, files []string) error { return a.bench(cmd.Context(), files, f) },
	}
	flags := cmd.Flags()
	flags.Var(&f.input, "input", "one record as `JSON`, or @FILE with one or more, which are taken in turn")
	flags.DurationVar(&f.duration, "duration", time.Second, "about how much `TIME` to spend timing each file")
	flags.BoolVar(&f.asJSON, "json", false, "print a line of JSON per file")
	flags.BoolVar(&f.asGo, "go", false, "print Go's benchmark format, for benchstat")
	flags.StringVar(&f.pprof, "pprof", "", "also write a profile for go tool pprof to `OUT`")
	cmd.MarkFlagsMutuallyExclusive("json", "go")
	return cmd
}

func (a *app) bench(ctx context.Context, files []string, f benchFlags) error {
	if err := spareSources(f.pprof, append(files, strings.TrimPrefix(string(f.input), "@"))...); err != nil {
		return err
	}
	reports, err := a.measure(ctx, files, f)
	if err != nil {
		return err
	}
	if f.pprof != "" {
		if err := a.writeFile(f.pprof, func(w io.Writer) error { return profile.WritePprof(w, reports...) }); err != nil {
			return err
		}
	}
	switch {
	case f.asGo:
		return printGoBenchmarks(a.stdout, reports)
	case !f.asJSON:
		return printReports(a.stdout, reports)
	}
	for _, report := range reports {
		if err := writeJSON(a.stdout, report); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) measure(ctx context.Context, files []string, f benchFlags) (reports []*profile.Report, err error) {
	subject := profile.Subject{Duration: f.duration}
	if subject.Inputs, err = a.readRecords(string(f.input), files...); err != nil {
		return nil, err
	}
	if subject.Base, err = a.newBase(base.Logger(slog.New(slog.DiscardHandler))); err != nil {
		return nil, err
	}
	for _, file := range files {
		s, err := a.readScript(file)
		if err != nil {
			return nil, err
		}
		subject.Prepare = s.prepare
		report, err := profile.Measure(ctx, subject)
		if failed := (*profile.InputError)(nil); errors.As(err, &failed) {
			a.show(red, fmt.Sprintf("xlc: record %d of the input failed", failed.Number))
		}
		if err != nil {
			return nil, err
		}
		report.File = s.name
		reports = append(reports, report)
	}
	return reports, nil
}
