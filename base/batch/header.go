package batch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// delimiters are those that a table is tested for when it does not split at its own.
const delimiters = ",;\t|"

// table is what the header of a CSV or TSV input says.
type table struct {
	delimiter byte
	// header is the row as it was written, and names its cells.
	header string
	names  []string
	// unnamed marks the columns that were given a name such as column3. They count only where they have content.
	unnamed []bool
	// least is the number of columns up to the last that has a name.
	least int
	// padded is whether the header has blanks after its delimiters, which are then no part of any cell.
	padded bool
	// columns has the column of each of the plan's names, or -1.
	columns []int
}

// openTable reads up to the end of the header. It returns nil for an input that has none.
func (p *plan) openTable(s *source, format Format) (*table, error) {
	delimiter, err := p.skipPreamble(s, format)
	if err != nil {
		return nil, err
	}
	rows, err := sample(s, delimiter, 1)
	if len(rows) == 0 {
		return nil, err
	}
	s.take(rows[0].start)
	t := &table{delimiter: delimiter, header: string(s.data[:rows[0].end-rows[0].start])}
	if !utf8.ValidString(t.header) || strings.Contains(t.header, "\x00") {
		return nil, s.faultAt(0, "%w", errEncoding)
	}
	if err := p.checkLayout(s, t); err != nil {
		return nil, err
	}
	if err := p.nameColumns(t); err != nil {
		return nil, s.faultAt(0, "in the header, %w", err)
	}
	s.take(len(t.header))
	return t, nil
}

// skipPreamble passes the lines that the options say to skip, and Excel's sep= line. It returns the delimiter.
func (p *plan) skipPreamble(s *source, format Format) (byte, error) {
	delimiter := byte(',')
	if format == TSV {
		delimiter = '\t'
	}
	line, err := s.firstLine()
	if err != nil {
		return 0, err
	}
	skip := p.SkipRows
	if mark, found := bytes.CutPrefix(line, []byte("sep=")); found && len(mark) == 1 {
		delimiter, skip = mark[0], max(skip, 1)
	}
	lines := lineSplitter{end: s.lineEnd}
	err = s.fillUntil(func() bool {
		for ; skip > 0; skip-- {
			_, used, _ := lines.next(s.data, false)
			if used == 0 {
				return false
			}
			s.take(used)
		}
		return true
	})
	if skip > 0 && err == nil && p.SkipRows > 0 {
		err = fmt.Errorf("%s has no header after the %d lines that --skip-rows passes over", s.name, p.SkipRows)
	} else if skip > 0 {
		s.take(len(s.data))
	}
	return cmp.Or(p.Delimiter, delimiter), err
}

func (p *plan) nameColumns(t *table) (err error) {
	if t.names, err = splitRow(nil, t.header, t.delimiter, true); err != nil {
		return err
	}
	t.padded = isPadded(t.header, string(t.delimiter))
	t.unnamed = make([]bool, len(t.names))
	columns := make(map[string]int, len(t.names))
	for i, name := range t.names {
		if name = strings.TrimSpace(name); name == "" {
			name, t.unnamed[i] = "column"+strconv.Itoa(i+1), true
		} else {
			t.least = i + 1
		}
		if first := columns[name]; first > 0 && (p.input.Whole || slices.Contains(p.names, name)) {
			return fmt.Errorf("columns %d and %d are both named %s; rename one", first, i+1, value.Excerpt(name))
		}
		t.names[i], columns[name] = name, i+1
	}
	for _, name := range p.names {
		t.columns = append(t.columns, columns[name]-1)
	}
	return nil
}

// isPadded reports whether a header has a blank after each of its delimiters.
func isPadded(header, delimiter string) bool {
	var all, padded int
	for i, part := range strings.Split(header, `"`) {
		if i%2 == 0 { // outside quotes
			all, padded = all+strings.Count(part, delimiter), padded+strings.Count(part, delimiter+" ")
		}
	}
	return all > 0 && padded == all
}

// reading is one way to split the start of a table.
type reading struct {
	delimiter byte
	// row is where the header seems to be, and known and named count its cells.
	row          int
	known, named int
}

// checkLayout refuses a table that evidently has another delimiter, or a title above its header.
func (p *plan) checkLayout(s *source, t *table) error {
	const enoughRows = 30
	given := p.read(t.header, t.delimiter)
	if given.known > 1 || given.known == 1 && given.named > 1 {
		return nil
	}
	rows, err := sample(s, t.delimiter, 2)
	if err != nil {
		return err
	}
	// Looking further would hold up a slow stream, so it takes a reason.
	if len(rows) == 2 && given.known == 0 &&
		(len(p.names) > 0 || given.named < max(2, p.read(s.text(rows[1]), t.delimiter).named) || t.hasUnnamed()) {
		if rows, err = sample(s, t.delimiter, enoughRows); err != nil {
			return err
		}
	}
	best := given
	for _, delimiter := range []byte(string(t.delimiter) + delimiters) {
		for i, row := range rows {
			other := p.read(s.text(row), delimiter)
			if other.row = i; other.beats(best) && p.isEvident(other, given, s, rows) {
				best = other
			}
		}
	}
	var faults, flags []string
	if best.delimiter != t.delimiter {
		faults = append(faults, fmt.Sprintf("the cells seem to be separated by %q, not %q", best.delimiter, t.delimiter))
		flags = append(flags, "--delimiter "+strings.Replace(strconv.QuoteRune(rune(best.delimiter)), `'\t'`, "tab", 1))
	}
	if line := s.lineAt(rows[best.row].start); best.row > 0 {
		faults = append(faults,
			fmt.Sprintf("%s seems to be a title, above the header on line %d", value.Excerpt(t.header), line))
		flags = append(flags, fmt.Sprintf("--skip-rows %d", line-1))
	}
	if faults == nil {
		return nil
	}
	return s.faultAt(0, "%s; pass %s", strings.Join(faults, ", and "), strings.Join(flags, " "))
}

func (s *source) text(at span) string { return string(s.data[at.start:at.end]) }

func (t *table) hasUnnamed() bool { return strings.HasSuffix(t.header, string(t.delimiter)) }

// read counts the cells of a row that could be names, and those that are names which the batch uses.
func (p *plan) read(row string, delimiter byte) reading {
	r := reading{delimiter: delimiter}
	cells, _ := splitRow(nil, row, delimiter, true)
	for _, cell := range cells {
		if cell = strings.TrimSpace(cell); cell != "" {
			r.named++
		}
		if slices.Contains(p.names, cell) {
			r.known++
		}
	}
	return r
}

func (r reading) beats(other reading) bool {
	return r.known > other.known || r.known == other.known && r.named > other.named
}

// isEvident reports whether another reading is more than a chance fit of some row of data.
func (p *plan) isEvident(other, given reading, s *source, rows []span) bool {
	switch {
	case other.named < 2:
		return false
	case other.row == 0:
		return other.known > 0 || given.named < 2 || p.Delimiter == 0
	case other.known > 0:
		return given.known == 0
	case given.known > 0 || p.SkipRows > 0 || other.row == len(rows)-1:
		return false
	}
	// With no name to go by, a header has no numbers, is much fuller than what is above it, and as wide as what is below.
	cells, _ := splitRow(nil, s.text(rows[other.row]), other.delimiter, true)
	below, _ := splitRow(nil, s.text(rows[other.row+1]), other.delimiter, true)
	return len(cells) == len(below) && other.named >= 2*given.named && !slices.ContainsFunc(cells, startsWithDigit) &&
		(other.delimiter == given.delimiter || slices.ContainsFunc(below, startsWithDigit))
}

func startsWithDigit(cell string) bool {
	cell = strings.TrimLeft(cell, " -")
	return cell != "" && cell[0]-'0' <= 9
}
