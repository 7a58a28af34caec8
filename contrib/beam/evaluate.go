// Package xlcbeam evaluates an xlc program over a collection of JSON records, with Apache Beam.
//
// The program travels to the workers as the bytes of an .xlb file. Each worker verifies it against the vocabulary, as
// it would any untrusted file, and gives for each record the line that xlc batch gives.
package xlcbeam

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/batch"
)

func init() {
	beam.RegisterType(reflect.TypeFor[batch.Record]())
	register.DoFn4x1[context.Context, batch.Record, func(string), func(string), error](&evaluateFn{})
	register.Function1x1(recordOf)
	register.Emitter1[string]()
}

// Config is what workers need in order to evaluate records.
type Config struct {
	// Bytecode is an .xlb file, from xlc build or [base.Program.Bytes].
	Bytecode []byte
	// Vocabulary is what the program may call, as for [base.Allow]. It is empty unless it is given.
	Vocabulary []string
	// Limits bound each record. A field that is zero has its default.
	Limits base.Limits
	// Types, Keep and Filter are those of [batch.Options].
	Types  map[string]string
	Keep   []string
	Filter bool
}

// Evaluate runs the program on each record, and gives two collections of strings: the result lines and the error lines.
// It fails if the program would be refused, before any worker is started.
//
// The records are of type [batch.Record], or are strings of JSON, whose error lines then name no file or line.
func Evaluate(s beam.Scope, config Config, records beam.PCollection) (results, failures beam.PCollection, err error) {
	trial, err := config.evaluator()
	if err != nil {
		return results, failures, err
	}
	trial.Close()
	if s = s.Scope("xlc.Evaluate"); records.Type().Type() == reflect.TypeFor[string]() {
		records = beam.ParDo(s, recordOf, records)
	}
	outputs, err := beam.TryParDo(s, &evaluateFn{Config: config}, records)
	if err != nil {
		return results, failures, err
	}
	return outputs[0], outputs[1], nil
}

func recordOf(text string) batch.Record { return batch.Record{Text: text} }

func (c *Config) evaluator() (*batch.Evaluator, error) {
	usual := base.DefaultLimits()
	b, err := base.New(
		base.Allow(c.Vocabulary...), base.Output(os.Stderr),
		base.Fuel(cmp.Or(c.Limits.Fuel, usual.Fuel)), base.Memory(cmp.Or(c.Limits.Memory, usual.Memory)),
		base.Depth(cmp.Or(c.Limits.Depth, usual.Depth)), base.MaxOutput(cmp.Or(c.Limits.Output, usual.Output)),
		base.Timeout(cmp.Or(c.Limits.Timeout, usual.Timeout)))
	if err != nil {
		return nil, err
	}
	program, err := b.Load(c.Bytecode)
	if err != nil {
		return nil, fmt.Errorf("the program is refused: %w", err)
	}
	return batch.NewEvaluator(program, batch.Options{Types: c.Types, Keep: c.Keep, Filter: c.Filter})
}

type evaluateFn struct {
	Config Config

	evaluator *batch.Evaluator
	line      []byte
}

func (fn *evaluateFn) Setup() (err error) {
	fn.evaluator, err = fn.Config.evaluator()
	return err
}

func (fn *evaluateFn) ProcessElement(ctx context.Context, record batch.Record, result, failure func(string)) error {
	var failed bool
	fn.line, failed = fn.evaluator.Append(ctx, fn.line[:0], record)
	switch line := string(bytes.TrimSuffix(fn.line, []byte("\n"))); {
	case failed && ctx.Err() != nil: // the bundle was canceled, which is not the record's fault
		return ctx.Err()
	case failed:
		failure(line)
	case line != "":
		result(line)
	}
	return nil
}

func (fn *evaluateFn) Teardown() {
	if fn.evaluator != nil {
		fn.evaluator.Close()
	}
}
