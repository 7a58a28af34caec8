// Command example is a Beam pipeline that evaluates an .xlb file over JSON Lines:
//
//	go run ./example --program rule.xlb --input 'orders-*.jsonl' --results results.jsonl --failures failures.jsonl
//
// It uses the Prism runner, within its own process, unless Beam's --runner flag names another.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	xlcbeam "github.com/xlc-vm/xlc/contrib/beam"
)

var (
	program  = flag.String("program", "", "the .xlb file")
	input    = flag.String("input", "", "a pattern for the JSON Lines files")
	keep     = flag.String("keep", "", "the fields to copy onto each line, since Beam keeps no order")
	results  = flag.String("results", "results.jsonl", "the file for result lines")
	failures = flag.String("failures", "failures.jsonl", "the file for error lines")
)

func main() {
	flag.Parse()
	beam.Init()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if *program == "" || *input == "" {
		return errors.New("give --program and --input")
	}
	xlb, err := os.ReadFile(*program)
	if err != nil {
		return err
	}
	config := xlcbeam.Config{
		Bytecode:   xlb,
		Vocabulary: []string{"@pure"},
		Keep:       strings.FieldsFunc(*keep, func(r rune) bool { return r == ',' }),
	}
	pipeline, s := beam.NewPipelineWithRoot()
	resultLines, errorLines, err := xlcbeam.Evaluate(s, config, xlcbeam.ReadLines(s, *input))
	if err != nil {
		return err
	}
	textio.Write(s, *results, resultLines)
	textio.Write(s, *failures, errorLines)
	return beamx.Run(ctx, pipeline)
}
