package batch

import (
	"bytes"
	"errors"
	"fmt"
)

// A splitter finds where records start and end. It judges nothing inside them, which is the workers' job.
type splitter interface {
	// next looks at data from the end of the last record. It returns the bytes that it is done with, and the record
	// among them, if there is one. After it has used none it gets the same data and more, so it resumes its search.
	next(data []byte, ended bool) (record span, used int, err error)
}

// span is a range of bytes. An empty one is no record.
type span struct{ start, end int }

// openJSON tells from the start of the text how its records are laid out.
func openJSON(s *source, format Format) (splitter, error) {
	if err := s.skipSpace(); err != nil {
		return nil, err
	}
	if format == JSON && s.startsWith("[") {
		s.take(1)
		return &valueSplitter{inArray: true}, nil
	}
	line, err := s.firstLine()
	switch line = bytes.TrimRight(line, space); {
	case err != nil:
		return nil, err
	case string(line) == "{":
		return &valueSplitter{}, nil
	case string(line) == "[":
		return nil, s.faultAt(0, "this is a JSON array, not JSON Lines; pass --format json")
	case !bytes.ContainsAny(line, "{[") && bytes.ContainsAny(line, delimiters) && !isQuoted(line) && format == JSON:
		return nil, s.faultAt(0, "this is not JSON; if it is a table, pass --format csv or --format tsv")
	}
	return &lineSplitter{end: s.lineEnd}, nil
}

func isQuoted(line []byte) bool {
	return line[0] == '"' && bytes.Count(line, []byte(`"`))-bytes.Count(line, []byte(`\"`)) == 2
}

// lineSplitter cuts at every line end.
type lineSplitter struct {
	end      byte
	searched int
}

func (l *lineSplitter) next(data []byte, ended bool) (span, int, error) {
	end := l.searched + bytes.IndexByte(data[l.searched:], l.end)
	used := end + 1
	if end < l.searched {
		if l.searched = len(data); !ended {
			return span{}, 0, nil
		}
		end, used = len(data), len(data)
	}
	l.searched = 0
	for end > 0 && isSpace(data[end-1]) {
		end--
	}
	return span{0, end}, used, nil
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

// valueSplitter cuts JSON values by their brackets: the items of an array, or values that follow one another.
type valueSplitter struct {
	inArray bool
	// last is what came last between the items of an array: an item, a comma, the closing bracket or nothing yet.
	last byte
	// The state of the search for the end of a value.
	searched, depth int
	quoted          bool
}

const anItem = 'v'

func (v *valueSplitter) next(data []byte, ended bool) (span, int, error) {
	switch {
	case len(data) == 0 && ended && v.inArray && v.last != ']':
		return span{}, 0, errors.New("the array has no closing ], so the text may be cut short")
	case len(data) == 0:
		return span{}, 0, nil
	case isSpace(data[0]):
		return span{}, len(data) - len(bytes.TrimLeft(data, space)), nil
	case !v.inArray:
	case v.last == ']':
		return span{}, 0, errors.New("there is text after the array; if each line is a record, pass --format jsonl")
	case data[0] == ',' && v.last == anItem, data[0] == ']' && v.last != ',':
		v.last = data[0]
		return span{}, 1, nil
	case v.last == anItem:
		return span{}, 0, errors.New("expected , or ] after an item of the array")
	}
	end := v.valueEnd(data)
	switch {
	case end == 0:
		return span{}, 0, fmt.Errorf("expected a JSON value, but found %q", data[0])
	case end > 0:
		*v = valueSplitter{inArray: v.inArray, last: anItem}
		return span{0, end}, end, nil
	case ended:
		return span{}, 0, errors.New("the record that starts here never ends: it is cut short, or lacks a bracket")
	}
	return span{}, 0, nil
}

// valueEnd returns the offset after the value that data starts with, or -1 if it has not all come.
func (v *valueSplitter) valueEnd(data []byte) int {
	i, depth, quoted := v.searched, v.depth, v.quoted
	for ; i < len(data); i++ {
		switch b := data[i]; {
		case quoted:
			for i < len(data) && data[i] != '"' && data[i] != '\\' && data[i] != '\n' {
				i++
			}
			if i == len(data) {
				i--
			} else if quoted = data[i] == '\\'; quoted { // a line end closes it too, so a lost quote spoils one record
				i++
			}
		case b == '"':
			quoted = true
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			if depth--; depth <= 0 {
				return i + 1 + depth
			}
		case depth == 0 && (b == ',' || isSpace(b)):
			return i
		}
	}
	v.searched, v.depth, v.quoted = i, depth, quoted
	return -1
}

// rowSplitter cuts a table at the line ends that are outside quotes.
type rowSplitter struct {
	delimiter, end byte
	// The state of the search for the end of a row.
	searched int
	quoted   bool
	// closed is the offset after the last closing quote.
	closed int
}

func (r *rowSplitter) next(data []byte, ended bool) (span, int, error) {
	end := r.rowEnd(data)
	used := end + 1
	switch {
	case end >= 0:
	case !ended:
		return span{}, 0, nil
	case r.quoted:
		return span{}, 0, errors.New("a quote in the row that starts here is never closed")
	default:
		end, used = len(data), len(data)
	}
	r.searched, r.closed = 0, 0
	for end > 0 && data[end-1] == '\r' {
		end--
	}
	if r.isBlank(data[:end]) {
		end = 0
	}
	return span{0, end}, used, nil
}

func (r *rowSplitter) rowEnd(data []byte) int {
	lineEnd := -1
	for i := r.searched; ; i++ {
		if lineEnd < i {
			if lineEnd = i + bytes.IndexByte(data[i:], r.end); lineEnd < i {
				lineEnd = len(data)
			}
		}
		quote := bytes.IndexByte(data[i:lineEnd], '"')
		switch {
		case quote >= 0:
			if i += quote; r.quoted {
				r.quoted, r.closed = false, i+1
			} else {
				r.quoted = i == r.closed || r.startsCell(data[:i])
			}
		case lineEnd == len(data):
			r.searched = len(data)
			return -1
		case !r.quoted:
			return lineEnd
		default:
			i = lineEnd
		}
	}
}

// startsCell reports whether a quote after that much of a row opens a cell. Elsewhere it is text, as in 5" pipe.
func (r *rowSplitter) startsCell(before []byte) bool {
	i := len(before)
	for i > 0 && before[i-1] == ' ' && r.delimiter != ' ' {
		i--
	}
	return i == 0 || before[i-1] == r.delimiter
}

// isBlank reports whether a row is empty as a spreadsheet saves one: with nothing but delimiters and empty cells.
func (r *rowSplitter) isBlank(row []byte) bool {
	for i := 0; i < len(row); i++ {
		switch b := row[i]; {
		case b == r.delimiter || isSpace(b):
		case b == '"' && i+1 < len(row) && row[i+1] == '"' && (i+2 == len(row) || row[i+2] == r.delimiter):
			i++
		default:
			return false
		}
	}
	return true
}

// sample returns the first rows of a table without taking them.
func sample(s *source, delimiter byte, rows int) (spans []span, err error) {
	split := rowSplitter{delimiter: delimiter, end: s.lineEnd}
	for at := 0; len(spans) < rows; {
		row, used, fault := split.next(s.data[at:], s.ended)
		switch {
		case fault != nil && len(spans) == 0:
			return nil, s.faultAt(at, "%w", fault)
		case row.end > 0:
			spans = append(spans, span{at, at + row.end})
		case used > 0:
		case s.ended || len(spans) > 0 && len(s.data) > readSize:
			return spans, nil
		default:
			if err := s.fill(); err != nil {
				return nil, err
			}
		}
		at += used
	}
	return spans, nil
}
