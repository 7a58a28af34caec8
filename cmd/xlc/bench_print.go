package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/base/profile"
	"github.com/xlc-vm/xlc/bytecode"
)

// mostLines is how many of a script's costliest lines are shown. --json has them all.
const mostLines = 40

func printReports(w io.Writer, reports []*profile.Report) error {
	t := newTable(w)
	printSummary(t, reports)
	for _, r := range reports {
		t.row()
		if r.Partial {
			t.row("The traced run of " + r.File + " reached the time limit, so the tables cover only its start; see --timeout.")
			t.row()
		}
		t.row("fuel", "share", "time", "memory", "instructions", r.File+" by slot")
		for _, slot := range r.Slots {
			t.row(append(costCells(r, slot.Cost), cmp.Or(slot.Name, "(calls, moves, paths and results)"))...)
		}
		t.row()
		printLines(t, r)
	}
	return t.Flush()
}

func printSummary(t table, reports []*profile.Report) {
	row := func(title string, cell func(r *profile.Report) string) {
		cells := []string{title}
		for _, r := range reports {
			cells = append(cells, cell(r))
		}
		t.row(cells...)
	}
	row("", func(r *profile.Report) string { return r.File })
	row("time per run", func(r *profile.Report) string { return showTime(r.Time.Median) })
	row("spread", func(r *profile.Report) string { return showTime(r.Time.Min) + " to " + showTime(r.Time.Max) })
	if len(reports) > 1 {
		row("against the first", func(r *profile.Report) string { return fmt.Sprintf("%.2fx", r.Time.Median/reports[0].Time.Median) })
	}
	row("runs timed", func(r *profile.Report) string { return strconv.Itoa(len(r.Samples) * r.Samples[0].Runs) })
	row("fuel", func(r *profile.Report) string { return showCount(r.Fuel) })
	row("memory charged", func(r *profile.Report) string { return showBytes(r.Memory) })
	row("allocations", func(r *profile.Report) string {
		return fmt.Sprintf("%s (%s)", showCount(r.Allocations), showBytes(math.Round(r.Allocated)))
	})
	row("compile or decode", func(r *profile.Report) string { return showTime(r.Stages.Compile) })
	row("verify", func(r *profile.Report) string { return showTime(r.Stages.Verify) })
	row("link", func(r *profile.Report) string { return showTime(r.Stages.Link) })
}

func printLines(t table, r *profile.Report) {
	lines := slices.Clone(r.Lines)
	slices.SortStableFunc(lines, func(a, b profile.Line) int { return cmp.Compare(b.Fuel, a.Fuel) })
	var shown []profile.Line
	for rank, line := range lines {
		if rank < mostLines || len(line.Fallbacks) > 0 {
			shown = append(shown, line)
		}
	}
	slices.SortFunc(shown, func(a, b profile.Line) int { return cmp.Compare(a.Number, b.Number) })
	t.row("fuel", "share", "time", "memory", "instructions", r.File+" by line")
	for _, line := range shown {
		text := fmt.Sprintf("%d: %s", line.Number, bytecode.Shorten(line.Text, 70))
		if line.Number == 0 {
			text = profile.Overhead
		}
		t.row(append(costCells(r, line.Cost), text)...)
		for _, why := range line.Fallbacks {
			t.row("", "", "", "", "", "  ^ falls back to the general form: "+why)
		}
	}
	if hidden := len(lines) - len(shown); hidden > 0 {
		t.row("", "", "", "", "", fmt.Sprintf("(%d cheaper lines; --json has them all)", hidden))
	}
}

func costCells(r *profile.Report, c profile.Cost) []string {
	share := fmt.Sprintf("%.1f%%", 100*c.Fuel/max(r.Fuel, 1))
	return []string{showCount(c.Fuel), share, showTime(c.Time), showBytes(c.Memory), showCount(c.Instructions)}
}

// showCount shows a mean to a tenth, if that matters.
func showCount(n float64) string {
	if n >= 1000 {
		n = math.Round(n)
	}
	return strconv.FormatFloat(math.Round(n*10)/10, 'f', -1, 64)
}

func showTime(nanoseconds float64) string {
	units := []string{"ns", "µs", "ms", "s"}
	for ; nanoseconds >= 999.5 && len(units) > 1; units = units[1:] {
		nanoseconds /= 1000
	}
	return fmt.Sprintf("%.3g%s", math.Round(nanoseconds*100)/100, units[0])
}

func printGoBenchmarks(w io.Writer, reports []*profile.Report) error {
	text := fmt.Appendf(nil, "goos: %s\ngoarch: %s\n", runtime.GOOS, runtime.GOARCH)
	for _, r := range reports {
		name := strings.Join(strings.Fields(filepath.ToSlash(r.File)), "_")
		for _, sample := range r.Samples {
			text = fmt.Appendf(text, "BenchmarkRun/%s\t%d\t%.1f ns/op\t%s fuel/op\t%.0f B/op\t%.0f allocs/op\n",
				name, sample.Runs, sample.Time, showCount(r.Fuel), r.Allocated, r.Allocations)
		}
	}
	_, err := w.Write(text)
	return err
}
