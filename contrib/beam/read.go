package xlcbeam

import (
	"bufio"
	"context"
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/fileio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/xlc-vm/xlc/base/batch"
)

func init() {
	register.Function3x1(readLines)
	register.Emitter1[batch.Record]()
}

// ReadLines gives a [batch.Record] for each line of the JSON Lines files that match a pattern. Gzip goes by extension.
//
// To number its lines, a file is read by one worker, and its records are then shared out. Where one file is too large
// for that, give [Evaluate] the strings of textio.Read.
func ReadLines(s beam.Scope, pattern string) beam.PCollection {
	s = s.Scope("xlc.ReadLines")
	files := fileio.ReadMatches(s, fileio.MatchFiles(s, pattern, fileio.MatchEmptyDisallow()))
	return beam.Reshuffle(s, beam.ParDo(s, readLines, files))
}

func readLines(ctx context.Context, file fileio.ReadableFile, emit func(batch.Record)) error {
	content, err := file.Open(ctx)
	if err != nil {
		return err
	}
	defer content.Close()
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, batch.MaxRecordSize)
	record := batch.Record{File: file.Metadata.Path, Line: 1}
	for ; lines.Scan(); record.Line++ {
		record.Text = lines.Text()
		emit(record)
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", record.File, record.Line, err)
	}
	return nil
}
