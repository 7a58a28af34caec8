// Package batch runs one program over many records: JSON Lines, a JSON array, CSV or TSV.
//
// Every record gets a fresh state and the base's whole limits, and gives one line of JSON, in the order of the input:
//
//	{"result":116.955}
//	{"error":{"kind":"input","message":"…","file":"orders.jsonl","line":2}}
//
// Workers take turns to cut a run of records from the input, and evaluate their runs side by side. Only the fields that
// the program reads are converted, and only a few runs are under way at once, so memory does not grow with the input.
//
// The [Options] match the flags of xlc batch, and messages name those flags.
package batch

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/xlc-vm/xlc/base"
)

// Options say how records are read, and what is written for them. The zero value serves.
type Options struct {
	// Workers is how many records are evaluated at once. The default is one for each core.
	Workers int
	// Format overrides the inputs' extensions. Without either it is JSON, or CSV if there is a Delimiter.
	Format Format
	// Delimiter separates the cells of a table, in place of a comma or a tab. It is an ASCII character.
	Delimiter byte
	// SkipRows is the number of lines above a table's header.
	SkipRows int
	// DecimalMark, a point or a comma, is what numbers in a table have before their decimals. Once it is given, they
	// may have their thousands grouped.
	DecimalMark byte
	// Types gives fields a type, such as "decimal", as a script's own .arguments does.
	Types map[string]string
	// Keep names the fields that are copied onto result and error lines.
	Keep []string
	// Filter writes the records whose result is true in place of the results, and error lines to Failures.
	Filter   bool
	Failures io.Writer
	// FailFast ends the batch with ErrStopped after the first error line.
	FailFast bool
	// Progress, if not nil, is called on the caller's goroutine each time that output has been written.
	Progress func(Summary)
}

// Summary says how far a batch has come.
type Summary struct {
	// Records includes those that Failed, and those that a filter Matched.
	Records, Failed, Matched int64
	// Read is the bytes of input that have been read, out of Size, which is 0 if it is unknown.
	Read, Size int64
	// Missing are the fields that the script reads or the options name, and that no record had. It is set at the end.
	Missing []Missing
	// Untyped has an entry such as "member:bool" for each column that the script read as text, though it held only
	// numbers or only bools. It is set at the end.
	Untyped []string
}

// ErrStopped ends a batch at its first failed record, under [Options.FailFast].
var ErrStopped = errors.New("stopped at the first record that failed")

// Run evaluates the program for each record of the inputs, and writes a line for each to out as soon as it can.
//
// A record that fails is counted and gets an error line. Run itself fails if input cannot be read, output cannot be
// written or ctx is done, and out then has the lines of the records before that point. It does not wait for a Read that
// is blocked, but no script is running once it has returned.
func Run(ctx context.Context, program *base.Program, out io.Writer, inputs []Input, options Options) (Summary, error) {
	p, err := newPlan(program, options)
	if err != nil {
		return Summary{}, err
	}
	if file, ok := out.(fs.File); ok { // appending to an input would never end
		if info, err := file.Stat(); err == nil {
			if err := distinct(info, inputs); err != nil {
				return Summary{}, err
			}
		}
	}
	size, err := totalSize(inputs)
	if err != nil {
		return Summary{}, err
	}
	r := &run{plan: p, feed: feed{plan: p, inputs: inputs}, out: out, summary: Summary{Size: size}}
	err = r.execute(ctx)
	return r.summary, err
}
