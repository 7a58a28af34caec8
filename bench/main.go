// Command bench compares xlc with the other script engines that a Go program can embed, with C Lua and with plain Go.
//
//	go run . [-workloads REGEXP] [-engines REGEXP] [-rounds N] [-scale X] [-chart FILE] [-cpuprofile FILE]
//
// It prints Markdown tables, and fails if an engine fails or the results of a row differ. The same rows are Go
// benchmarks:
//
//	go test -run '^$' -bench 'Rows/^recursion$/xlc' [-scale X]
//
// Each file under the folder workloads is a row, and the type workload describes its form. Package engine has each engine's
// set-up. C Lua takes part if lua5.4 is installed. Its figures are processor time, taken inside Lua.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"time"
)

var scale = flag.Float64("scale", 1, "multiply the size of the workloads by this")

type settings struct {
	workloads, engines regexp.Regexp
	rounds             int
	turn               time.Duration
	scale              float64
	chart, profile     string
}

func main() {
	log.SetFlags(0)
	var s settings
	flag.TextVar(&s.workloads, "workloads", regexp.MustCompile(""), "run the rows whose names match this `regexp`")
	flag.TextVar(&s.engines, "engines", regexp.MustCompile(""), "run the engines whose names match this `regexp`")
	flag.IntVar(&s.rounds, "rounds", 7, "the turns that each engine gets in a row, of which the best counts")
	flag.DurationVar(&s.turn, "turn", 50*time.Millisecond, "the least length of a turn")
	flag.StringVar(&s.chart, "chart", "", "draw the chart in this SVG `file`")
	flag.StringVar(&s.profile, "cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	if s.scale = *scale; flag.NArg() > 0 || s.rounds < 1 || !(s.scale > 0) {
		log.Fatal("bench takes only flags, and -rounds and -scale must be above 0")
	}
	if err := compare(os.Stdout, &s); err != nil {
		log.Fatal(err)
	}
}

// compare measures the chosen rows and reports on them. A failure in one does not stop the others.
func compare(w io.Writer, s *settings) error {
	rows, err := chosenRows(s)
	if err != nil {
		return err
	}
	if s.profile != "" {
		file, err := os.Create(s.profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	fmt.Fprintf(w, "%s. The best of %d rounds, at scale %g.\n", hardware(), s.rounds, s.scale)
	suites := map[string][]outcome{}
	var failures error
	for _, r := range rows {
		o, err := measure(r, s.rounds, s.turn)
		failures = errors.Join(failures, err)
		suites[r.suite] = append(suites[r.suite], o)
	}
	for _, suite := range []string{coreSuite, everydaySuite} {
		if outcomes := suites[suite]; len(outcomes) > 0 {
			fmt.Fprintf(w, "\n## %s\n", suite)
			printTimes(w, outcomes)
			printSpeeds(w, outcomes)
			printFallbacks(w, outcomes)
		}
	}
	if targets := suites[""]; len(targets) > 0 {
		printTargets(w, targets)
		printFallbacks(w, targets)
	}
	if s.chart != "" {
		failures = errors.Join(failures, os.WriteFile(s.chart, drawChart(suites[coreSuite]), 0o644))
	}
	return failures
}

func chosenRows(s *settings) ([]row, error) {
	rows, err := allRows(s.scale)
	if err != nil {
		return nil, err
	}
	var chosen []row
	for _, r := range rows {
		r.entrants = slices.DeleteFunc(r.entrants, func(e entrant) bool { return !s.engines.MatchString(e.name) })
		if s.workloads.MatchString(r.name) && len(r.entrants) > 0 {
			chosen = append(chosen, r)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no row matches both -workloads and -engines")
	}
	return chosen, nil
}

func allRows(scale float64) ([]row, error) {
	core, err1 := workloadRows(coreSuite, scale)
	everyday, err2 := workloadRows(everydaySuite, scale)
	targets, err3 := targetRows(scale)
	return slices.Concat(core, everyday, targets), errors.Join(err1, err2, err3)
}
