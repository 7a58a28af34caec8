//go:build unix

// Command batch compares xlc batch, end to end, with a Go loop of sonic and expr, with jq and with DuckDB.
//
//	go run ./batch [-duckdb PATH] [-records N] [-rounds N]
//
// Each tool reads the same JSON Lines file of 200-byte records on one thread, applies the same rule to three fields and
// writes a line for each record. The tools take turns, each one's best round counts, and all results must be equal.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var (
	records = flag.Int("records", 1_000_000, "the number of records")
	rounds  = flag.Int("rounds", 5, "how often each tool runs")
	jq      = flag.String("jq", "jq", "the jq program")
	duckdb  = flag.String("duckdb", "duckdb", "the DuckDB program")
)

const module = "github.com/xlc-vm/xlc"

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "xlc-batch-")
	if err == nil {
		err = compare(folder)
		os.RemoveAll(folder)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func compare(folder string) error {
	listed, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return fmt.Errorf("run this in the bench folder: %w", err)
	}
	root := strings.TrimSpace(string(listed))
	here := filepath.Join(root, "bench", "batch")
	xlc, sonic := filepath.Join(folder, "xlc"), filepath.Join(folder, "sonicexpr")
	input := filepath.Join(folder, "orders.jsonl")
	for program, source := range map[string]string{xlc: root + "/cmd/xlc", sonic: here + "/sonicexpr"} {
		if said, err := exec.Command("go", "build", "-C", source, "-o", program).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, said)
		}
	}
	size, err := generate(input, *records)
	if err != nil {
		return err
	}

	// Ten times the records are the same file, named ten times.
	batch := func(name, rule string, workers, times int) *tool {
		command := []string{xlc, "batch", "--workers", fmt.Sprint(workers), filepath.Join(here, rule)}
		return &tool{name: name, threads: workers, command: append(command, slices.Repeat([]string{input}, times)...)}
	}
	hl, x := batch("xlc, Hyperlambda", "rule.hl", 1, 1), batch("xlc, x-lang", "rule.x", 1, 1)
	hl2, x2 := batch(hl.name, "rule.hl", 2, 1), batch(x.name, "rule.x", 2, 1)
	hl10, x10 := batch(hl.name, "rule.hl", 2, 10), batch(x.name, "rule.x", 2, 10)
	single := append([]*tool{hl, x}, peers(sonic, input)...)
	if err := race(append(slices.Clone(single), hl2, x2), filepath.Join(folder, "out.jsonl")); err != nil {
		return err
	}
	for _, t := range []*tool{hl10, x10} {
		if err := t.run(os.DevNull); err != nil {
			return err
		}
	}

	fmt.Printf("%d records of %d bytes, best of %d rounds, %s/%s, %d cores, %s\n\n",
		*records, size/int64(*records), *rounds, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Println("| One thread | Wall | CPU | Peak memory | Against Hyperlambda (wall, CPU) | Against x-lang (wall, CPU) |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	for _, t := range single {
		fmt.Printf("| %s | %.2f s | %.2f s | %.0f MiB | %.1f×, %.1f× | %.1f×, %.1f× |\n", t.name, t.wall, t.cpu, t.peak,
			t.wall/hl.wall, t.cpu/hl.cpu, t.wall/x.wall, t.cpu/x.cpu)
	}
	fmt.Println("\n| Two workers | Wall | Against one worker | Peak memory | With ten times the records |")
	fmt.Println("|---|--:|--:|--:|--:|")
	for _, row := range [][3]*tool{{hl, hl2, hl10}, {x, x2, x10}} {
		one, two, long := row[0], row[1], row[2]
		fmt.Printf("| %s | %.2f s | %.2f× | %.0f MiB | %.0f MiB |\n",
			two.name, two.wall, one.wall/two.wall, two.peak, long.peak)
	}
	return nil
}

// peers returns the other tools, but for those that are not installed.
func peers(sonic, input string) []*tool {
	query := "SET threads = 1; " +
		"COPY (SELECT CASE WHEN member THEN price * quantity * 0.9 ELSE price * quantity END AS result " +
		"FROM read_ndjson('" + strings.ReplaceAll(input, "'", "''") + "')) TO '/dev/stdout' (FORMAT json)"
	return slices.DeleteFunc([]*tool{
		{name: "sonic and expr", threads: 1, command: []string{
			sonic, "member ? price * quantity * 0.9 : price * quantity", input,
		}},
		{name: "jq", threads: 1, command: []string{
			*jq, "-c", "{result: (if .member then .price * .quantity * 0.9 else .price * .quantity end)}", input,
		}},
		{name: "DuckDB", threads: 1, command: []string{*duckdb, "-c", query}},
	}, func(t *tool) bool {
		_, err := exec.LookPath(t.command[0])
		if err != nil {
			log.Printf("%s is left out: %v", t.name, err)
		}
		return err != nil
	})
}

// race runs the tools in turn, and checks that they agree.
func race(tools []*tool, output string) error {
	var want digest
	for round := range *rounds {
		for i, t := range tools {
			if err := t.run(output); err != nil {
				return err
			}
			if round > 0 {
				continue
			}
			got, err := digestOf(output)
			if err != nil {
				return fmt.Errorf("the output of %s: %w", t.name, err)
			}
			if i == 0 {
				want = got
			}
			if got != want || got.lines != *records {
				return fmt.Errorf("the results of %s differ from those of %s", t.name, tools[0].name)
			}
		}
	}
	return nil
}
