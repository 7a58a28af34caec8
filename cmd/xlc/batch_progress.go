package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/xlc-vm/xlc/base/batch"
)

// redrawAfter is the least time between two drawings of the bar, and before the first.
const redrawAfter = 100 * time.Millisecond

// progressBar shows how far a batch has come. It draws nothing unless it has a terminal.
type progressBar struct {
	mu       sync.Mutex
	terminal *os.File
	// shown is the width of what is on the screen, and midLine whether other output has left a line unfinished.
	shown          int
	midLine        bool
	started, drawn time.Time
}

func newProgressBar(stream io.Writer) *progressBar {
	now := time.Now()
	bar := &progressBar{started: now, drawn: now}
	if isTerminal(stream) {
		bar.terminal = stream.(*os.File)
	}
	return bar
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// above returns a writer that takes the bar off the screen first, and that many goroutines can use.
func (b *progressBar) above(w io.Writer) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.erase(); len(p) > 0 {
			b.midLine = p[len(p)-1] != '\n'
		}
		return w.Write(p)
	})
}

func (b *progressBar) erase() {
	if b.shown > 0 {
		fmt.Fprintf(b.terminal, "\r%*s\r", b.shown, "")
		b.shown = 0
	}
}

func (b *progressBar) update(s batch.Summary) {
	if b.terminal == nil || time.Since(b.drawn) < redrawAfter {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.midLine {
		return
	}
	line := progressLine(s, time.Since(b.started))
	if width, _, err := term.GetSize(int(b.terminal.Fd())); err == nil && width > 1 {
		line = line[:min(len(line), width-1)]
	}
	fmt.Fprintf(b.terminal, "\r%-*s", b.shown, line)
	b.shown, b.drawn = max(b.shown, len(line)), time.Now()
}

func progressLine(s batch.Summary, elapsed time.Duration) string {
	line := fmt.Sprintf("%s, %s", countRecords(s.Records), rate(s.Records, elapsed))
	if s.Size == 0 || s.Read == 0 {
		return line
	}
	const width = 24
	done := min(float64(s.Read)/float64(s.Size), 1)
	left := time.Duration(float64(elapsed) * (1 - done) / done).Round(time.Second)
	return fmt.Sprintf("[%-*s] %3.0f%% %s, %v left", width, strings.Repeat("=", int(done*width)), 100*done, line, left)
}

// close replaces the bar with a summary.
func (b *progressBar) close(s batch.Summary, filtered bool) {
	if b.terminal == nil || s.Records == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.erase(); b.midLine {
		fmt.Fprintln(b.terminal)
	}
	fmt.Fprintln(b.terminal, summaryLine(s, filtered, time.Since(b.started)))
}

func summaryLine(s batch.Summary, filtered bool, elapsed time.Duration) string {
	line := countRecords(s.Records)
	if filtered {
		line += ", " + grouped(s.Matched) + " matched"
	}
	return fmt.Sprintf("%s, %s failed, in %v (%s)", line, grouped(s.Failed), elapsed.Round(time.Millisecond),
		rate(s.Records, elapsed))
}

func countRecords(n int64) string {
	if n == 1 {
		return "1 record"
	}
	return grouped(n) + " records"
}

func rate(records int64, elapsed time.Duration) string {
	return grouped(int64(float64(records)/max(elapsed.Seconds(), 1e-6))) + "/s"
}

// grouped writes a count with commas between its thousands.
func grouped(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
