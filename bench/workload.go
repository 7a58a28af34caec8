package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/xlc-vm/xlc/bench/engine"
)

//go:embed workloads
var files embed.FS

// A workload is the same work written for several engines. It is read from a txtar file, in which each section is a
// script, named after the engines that run it. The file starts with these lines, and then a blank one and any remarks:
//
//	title: what the work is
//	n: its size
//	growth: what one more of n multiplies the work by, if the work is not in proportion to n
//	list: numbers, words or records, and how many (a count, or n), if the scripts take a list
//	extends: the file that has the scripts which this one lacks, if any
type workload struct {
	name, title string
	n           int
	growth      float64
	list        string
	count       int // 0 stands for n
	scripts     map[string]string
}

func readWorkload(file string) (*workload, error) {
	text, err := files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	archive := txtar.Parse(text)
	// A number before the name only gives the order.
	name := strings.TrimLeft(strings.TrimSuffix(path.Base(file), ".txtar"), "0123456789-")
	w := &workload{name: name, scripts: map[string]string{}}
	header, _, _ := strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n\n")
	for line := range strings.Lines(header) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if err := w.set(key, value, path.Dir(file)); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", file, key, err)
		}
	}
	for _, section := range archive.Files {
		for name := range strings.FieldsSeq(section.Name) {
			w.scripts[name] = string(section.Data)
		}
	}
	return w, nil
}

func (w *workload) set(key, value, folder string) (err error) {
	switch key {
	case "title":
		w.title = value
	case "n":
		w.n, err = strconv.Atoi(value)
	case "growth":
		w.growth, err = strconv.ParseFloat(value, 64)
	case "list":
		if w.list, value, _ = strings.Cut(value, " "); value != "n" {
			w.count, err = strconv.Atoi(value)
		}
		if !slices.Contains([]string{"numbers", "words", "records"}, w.list) {
			return fmt.Errorf("unknown list %q", w.list)
		}
	case "extends":
		other, err := readWorkload(path.Join(folder, value))
		if err != nil {
			return err
		}
		maps.Copy(w.scripts, other.scripts)
	default:
		return errors.New("unknown setting")
	}
	return err
}

// input returns the input for scale times the usual work. It is the same on every call.
func (w *workload) input(scale float64) engine.Input {
	n := float64(w.n) * scale
	if w.growth != 0 {
		n = float64(w.n) + math.Log(scale)/math.Log(w.growth)
	}
	in := engine.Input{N: max(1, int(math.Round(n)))}
	count := w.count
	if count == 0 {
		count = in.N
	}
	random := rand.New(rand.NewPCG(1, 2))
	switch w.list {
	case "numbers":
		in.Numbers = random.Perm(count)
	case "words":
		vocabulary := strings.Fields(prose)
		for range count {
			in.Words = append(in.Words, vocabulary[random.IntN(len(vocabulary))])
		}
	case "records":
		regions := strings.Fields("north south east west centre coast hills islands")
		for id, rank := range random.Perm(count) {
			in.Records = append(in.Records, &engine.Record{
				ID: id, Region: regions[random.IntN(len(regions))], Price: 1 + random.IntN(500),
				Quantity: 1 + random.IntN(20), Paid: random.IntN(4) > 0, Rank: rank,
			})
		}
	}
	return in
}

// prose is what words are drawn from, so that some are commoner than others.
const prose = `the rain fell on the roof and the roof let the rain in so a cat left the house and went down to the river
where a dog and a bird sat under one old tree until the sun came out again and the day grew warm enough to walk home`

// row enters every engine that has a script for the workload, and plain Go.
func (w *workload) row(scale float64) row {
	r := row{name: w.name, title: w.title}
	for _, e := range engine.All() {
		script, ok := w.scripts[e.Name]
		if e.Name == engine.CLua {
			_, err := exec.LookPath(e.Name)
			ok = ok && err == nil
		}
		if ok {
			r.enter(e.Name, func() (*engine.Job, error) { return e.Prepare(script, w.input(scale)) })
		}
	}
	if work, ok := native[w.name]; ok {
		r.enter(engine.Go, func() (*engine.Job, error) {
			in := w.input(scale)
			return engine.NewJob(func() (int, error) { return work(in), nil }, engine.Plain), nil
		})
	}
	return r
}

// The suites are folders of workloads. Each has its own tables and means.
const (
	coreSuite     = "workloads"
	everydaySuite = "workloads/everyday"
)

// workloadRows returns a row for each file of a suite, in the order of their names.
func workloadRows(suite string, scale float64) (rows []row, err error) {
	names, err := fs.Glob(files, suite+"/*.txtar")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		w, err := readWorkload(name)
		if err != nil {
			return nil, err
		}
		r := w.row(scale)
		r.suite = suite
		rows = append(rows, r)
	}
	return rows, nil
}
