package main

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/cpuid/v2"

	"github.com/xlc-vm/xlc/bench/engine"
)

const blank = "–"

func hardware() string {
	return fmt.Sprintf("%s, %d cores, %s/%s, %s",
		cpuid.CPU.BrandName, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// columns returns the engines that have a figure in any of the outcomes.
func columns(outcomes []outcome) (names []string) {
	for _, e := range append(engine.All(), engine.Engine{Name: engine.Go}) {
		if slices.ContainsFunc(outcomes, func(o outcome) bool { _, ok := o.figure(e.Name); return ok }) {
			names = append(names, e.Name)
		}
	}
	return names
}

func printTimes(w io.Writer, outcomes []outcome) {
	names := columns(outcomes)
	table := [][]string{append([]string{"Workload"}, names...)}
	for _, o := range outcomes {
		line := []string{o.name + ": " + o.title}
		for _, name := range names {
			cell := blank
			if f, ok := o.figure(name); ok {
				cell = digits(f.nanoseconds / 1e6)
			}
			line = append(line, cell)
		}
		table = append(table, line)
	}
	printTable(w, "Milliseconds for a run", table)
}

func printSpeeds(w io.Writer, outcomes []outcome) {
	names := columns(outcomes)
	table := [][]string{slices.Concat([]string{"Workload"}, names, []string{"Fastest peer", "Fallback"})}
	for _, o := range outcomes {
		line := []string{o.name}
		for _, name := range names {
			line = append(line, times(o.speed(name)))
		}
		peer, fallback := blank, blank
		if f, ok := o.baseline(); ok {
			peer = f.name
		}
		if f, ok := o.figure(engine.Hyperlambda); ok {
			if fallback = "no"; len(f.fallbacks) > 0 {
				fallback = "yes"
			}
		}
		table = append(table, append(line, peer, fallback))
	}
	means, counts := []string{"**Geometric mean**"}, []string{"Rows in the mean"}
	for _, name := range names {
		mean, rows := meanSpeed(outcomes, name)
		means, counts = append(means, times(mean, rows > 0)), append(counts, fmt.Sprint(rows))
	}
	printTable(w, "Times as fast as the fastest Go peer", append(table, append(means, "", ""), append(counts, "", "")))
}

func printTargets(w io.Writer, outcomes []outcome) {
	table := [][]string{{"Work", "Target", "Engine", "Time", "Allocations", "Times as fast", "Time over"}}
	for _, o := range outcomes {
		title, goal := o.title, o.goal
		for _, f := range o.figures {
			allocations, over := blank, blank
			if !math.IsNaN(f.allocations) {
				allocations = fmt.Sprintf("%.0f", f.allocations)
			}
			if baseline, ok := o.baseline(); ok && f.nanoseconds > baseline.nanoseconds {
				over = duration(f.nanoseconds - baseline.nanoseconds)
			}
			table = append(table,
				[]string{title, goal, f.name, duration(f.nanoseconds), allocations, times(o.speed(f.name)), over})
			title, goal = "", ""
		}
	}
	printTable(w, "Other targets", table)
}

func printFallbacks(w io.Writer, outcomes []outcome) {
	heading := "\n### Code that xlc left in the general form\n\n"
	for _, o := range outcomes {
		for _, f := range o.figures {
			for _, note := range f.fallbacks {
				fmt.Fprintf(w, "%s- %s, %s: `%s`\n", heading, o.name, f.name, note)
				heading = ""
			}
		}
	}
}

// printTable prints Markdown that is aligned in a terminal too. The first line is the head.
func printTable(w io.Writer, heading string, table [][]string) {
	widths := make([]int, len(table[0]))
	for _, line := range table {
		for i, cell := range line {
			widths[i] = max(widths[i], 3, utf8.RuneCountInString(cell))
		}
	}
	rule := []string{strings.Repeat("-", widths[0])}
	for _, width := range widths[1:] {
		rule = append(rule, strings.Repeat("-", width-1)+":")
	}
	fmt.Fprintf(w, "\n### %s\n\n", heading)
	for _, line := range slices.Insert(table, 1, rule) {
		fmt.Fprintf(w, "| %-*s |", widths[0], line[0])
		for i, cell := range line[1:] {
			fmt.Fprintf(w, " %*s |", widths[i+1], cell)
		}
		fmt.Fprintln(w)
	}
}

// digits gives three significant digits, without an exponent.
func digits(x float64) string {
	if x == 0 {
		return "0"
	}
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(x)))), x)
}

func times(speed float64, known bool) string {
	if !known {
		return blank
	}
	return fmt.Sprintf("%.2f", speed)
}

func duration(nanoseconds float64) string {
	switch {
	case nanoseconds < 1e3:
		return digits(nanoseconds) + " ns"
	case nanoseconds < 1e6:
		return digits(nanoseconds/1e3) + " µs"
	}
	return digits(nanoseconds/1e6) + " ms"
}
