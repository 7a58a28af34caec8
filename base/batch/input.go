package batch

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
)

// MaxRecordSize is the most bytes that one record may have. A longer one ends the batch.
const MaxRecordSize = 64 << 20

// Input is a file or a stream of records.
type Input struct {
	// Name appears in errors. Its extension gives the format, and .gz after that means gzip.
	Name string
	// Reader has the content. If it is nil, Name is the path of a file.
	Reader io.Reader
}

// stat describes the file behind an input. It returns nil for a reader that is not a file.
func (in Input) stat() (fs.FileInfo, error) {
	if in.Reader == nil {
		info, err := os.Stat(in.Name)
		if err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a folder; name the files in it", in.Name)
		}
		return info, err
	}
	if file, ok := in.Reader.(fs.File); ok {
		return file.Stat()
	}
	return nil, nil
}

// totalSize returns the bytes in the inputs, or 0 if that is unknown. It finds a missing file before any work is done.
func totalSize(inputs []Input) (int64, error) {
	total, known := int64(0), true
	for _, in := range inputs {
		info, err := in.stat()
		if err != nil {
			return 0, err
		}
		if known = known && info != nil && info.Mode().IsRegular(); known {
			total += info.Size()
		} else {
			total = 0
		}
	}
	return total, nil
}

// Format is a way of writing records.
type Format string

// The formats.
const (
	// JSON is an array of records, JSON Lines, or indented objects one after another. Its start tells which.
	JSON Format = "json"
	// JSONLines has a record on each line, even if that is an array.
	JSONLines Format = "jsonl"
	CSV       Format = "csv"
	TSV       Format = "tsv"
)

func (f Format) isTable() bool { return f == CSV || f == TSV }

func (o *Options) formatOf(name string) Format {
	if o.Format != "" {
		return o.Format
	}
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) {
	case ".json":
		return JSON
	case ".jsonl", ".ndjson":
		return JSONLines
	case ".csv":
		return CSV
	case ".tsv", ".tab":
		return TSV
	}
	if o.Delimiter != 0 {
		return CSV
	}
	return JSON
}

func isGzip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".gz") }

// source is an open input: a window that slides over its text.
type source struct {
	name   string
	reader io.Reader
	file   *os.File
	// data is what has been read and not yet taken. It lies in buffer, and starts on that line.
	data, buffer []byte
	line         int64
	// lineEnd is LF, or CR in a file that has only those.
	lineEnd byte
	ended   bool
}

const readSize = 128 << 10

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// open starts to read an input, and adds the bytes that are read from it to count.
func (s *source) open(in Input, count *atomic.Int64) (err error) {
	*s = source{name: in.Name, buffer: s.buffer, line: 1, lineEnd: '\n'}
	if in.Reader == nil {
		if s.file, err = os.Open(in.Name); err != nil {
			return err
		}
		in.Reader = s.file
	}
	if s.reader = (countingReader{in.Reader, count}); isGzip(in.Name) {
		if s.reader, err = gzip.NewReader(s.reader); err != nil {
			return fmt.Errorf("%s is not a gzip file: %w", s.name, err)
		}
	}
	if err := s.fillUntil(func() bool { return len(s.data) >= len(byteOrderMark) }); err != nil {
		return err
	}
	switch {
	case s.startsWith(byteOrderMark):
		s.take(len(byteOrderMark))
	case s.startsWith("\xFF\xFE") || s.startsWith("\xFE\xFF"):
		all := io.MultiReader(bytes.NewReader(slices.Clone(s.data)), s.reader)
		s.reader = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(all)
		s.data, s.ended = nil, false
	case s.startsWith("\x1F\x8B"):
		return fmt.Errorf("%s is compressed; give it a name that ends in .gz, or pipe it through gunzip", s.name)
	case s.startsWith("PK\x03"):
		return fmt.Errorf("%s is a workbook or a zip archive; save the data as CSV", s.name)
	}
	return nil
}

const byteOrderMark = "\uFEFF"

func (s *source) startsWith(mark string) bool { return bytes.HasPrefix(s.data, []byte(mark)) }

func (s *source) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// fill reads once more. It waits only until some bytes have come.
func (s *source) fill() error {
	if len(s.data) > MaxRecordSize {
		return s.faultAt(0, "the record is longer than the limit of %d MiB, or a quote or bracket in it is never closed",
			MaxRecordSize>>20)
	}
	if cap(s.data)-len(s.data) < readSize/2 {
		if len(s.buffer) < len(s.data)+readSize {
			s.buffer = make([]byte, 2*len(s.data)+readSize)
		}
		s.data = s.buffer[:copy(s.buffer, s.data)]
	}
	n, err := s.reader.Read(s.data[len(s.data):min(cap(s.data), len(s.data)+readSize)])
	s.data = s.data[:len(s.data)+n]
	if s.ended = errors.Is(err, io.EOF); s.ended || err == nil {
		return nil
	}
	if n > 0 { // the records that came with the error go first
		s.reader = brokenReader{err}
		return nil
	}
	return s.faultAt(len(s.data), "cannot read further: %w", err)
}

type brokenReader struct{ err error }

func (b brokenReader) Read([]byte) (int, error) { return 0, b.err }

func (s *source) fillUntil(enough func() bool) error {
	for !s.ended && !enough() {
		if err := s.fill(); err != nil {
			return err
		}
	}
	return nil
}

// skipSpace drops the blanks and empty lines before the first record.
func (s *source) skipSpace() error {
	return s.fillUntil(func() bool {
		s.take(len(s.data) - len(bytes.TrimLeft(s.data, space)))
		return len(s.data) > 0
	})
}

const space = " \t\r\n"

// firstLine waits for a whole line, and learns from it how lines end. Of a very long one it returns the start.
func (s *source) firstLine() ([]byte, error) {
	err := s.fillUntil(func() bool {
		end := bytes.IndexAny(s.data, "\r\n")
		return len(s.data) >= readSize || end >= 0 && len(bytes.TrimLeft(s.data[end:], "\r")) > 0
	})
	end := bytes.IndexAny(s.data, "\r\n")
	if end < 0 {
		return s.data, err
	}
	if !bytes.HasPrefix(bytes.TrimLeft(s.data[end:], "\r"), []byte("\n")) {
		s.lineEnd = '\r'
	}
	return s.data[:end], err
}

func (s *source) take(n int) {
	s.line, s.data = s.lineAt(n), s.data[n:]
}

func (s *source) lineAt(offset int) int64 {
	return s.line + int64(bytes.Count(s.data[:offset], []byte{s.lineEnd}))
}

func (s *source) faultAt(offset int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", s.name, s.lineAt(offset), fmt.Errorf(format, args...))
}
