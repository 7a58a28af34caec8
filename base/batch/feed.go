package batch

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
)

// job is a run of records from one input, for one worker.
type job struct {
	*origin
	// text starts on that line, and after that many items if the input is an array.
	text        string
	line, items int64
	// heading is a line that goes before the output of the records.
	heading string
}

// origin is what the jobs of one input share.
type origin struct {
	name    string
	lineEnd string
	isArray bool
	// table is nil for JSON.
	table *table
}

// feed cuts the inputs into jobs. One goroutine uses it at a time.
type feed struct {
	*plan
	// inputs are those not yet opened.
	inputs []Input
	read   atomic.Int64

	source source
	// split is nil between inputs.
	split  splitter
	origin *origin
	items  int64
	// first is the origin of the first input that was not empty, and heading what is still to be written of it.
	first   *origin
	heading string
}

// next returns a job of about size bytes and appends its records, or returns io.EOF. It waits only while it has none.
func (f *feed) next(size int, records []span) (job, []span, error) {
	for s := &f.source; ; {
		if f.split == nil {
			if err := f.openNext(); err != nil {
				return job{}, records, err
			}
			continue
		}
		j := job{origin: f.origin, line: s.line, items: f.items, heading: f.heading}
		taken, stalled := 0, false
		for !stalled && taken < size {
			record, used, err := f.split.next(s.data[taken:], s.ended)
			if err != nil && len(records) == 0 { // otherwise those go first, and the fault is met again
				return job{}, records, s.faultAt(taken, "%w", err)
			}
			if record.end > 0 {
				records = append(records, span{taken + record.start, taken + record.end})
			}
			taken, stalled = taken+used, used == 0
		}
		if len(records) > 0 || j.heading != "" {
			j.text, f.items, f.heading = string(s.data[:taken]), f.items+int64(len(records)), ""
			s.take(taken)
			return j, records, nil
		}
		switch s.take(taken); {
		case !stalled:
		case s.ended:
			f.split = nil
		default:
			if err := s.fill(); err != nil {
				return job{}, records, err
			}
		}
	}
}

// openNext moves to the next input, and reads what comes before its records.
func (f *feed) openNext() (err error) {
	s := &f.source
	if s.close(); len(f.inputs) == 0 {
		return io.EOF
	}
	in := f.inputs[0]
	if err := s.open(in, &f.read); err != nil {
		return err
	}
	f.inputs, f.origin, f.items = f.inputs[1:], &origin{name: in.Name}, 0
	if format := f.formatOf(in.Name); format.isTable() {
		if f.origin.table, err = f.openTable(s, format); f.origin.table != nil {
			f.split = &rowSplitter{delimiter: f.origin.table.delimiter, end: s.lineEnd}
		}
	} else {
		f.split, err = openJSON(s, format)
		values, _ := f.split.(*valueSplitter)
		f.origin.isArray = values != nil && values.inArray
	}
	if f.origin.lineEnd = string(s.lineEnd); err != nil || f.split == nil || !f.Filter {
		return err
	}
	return f.joinOutput()
}

// joinOutput checks that the records of the current input can follow the earlier ones in a filter's output.
func (f *feed) joinOutput() error {
	t := f.origin.table
	if f.first == nil && t != nil {
		f.heading = t.header + "\n"
	}
	f.first = cmp.Or(f.first, f.origin)
	if first := f.first.table; (first == nil) != (t == nil) ||
		t != nil && (t.delimiter != first.delimiter || !slices.Equal(t.names, first.names)) {
		return fmt.Errorf("%s and %s differ in their format or their columns, so --filter cannot join them",
			f.first.name, f.origin.name)
	}
	return nil
}
