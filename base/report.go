package base

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A report shows at most excerptWidth characters of a line, and reportedFrames callers.
	excerptWidth   = 120
	reportedFrames = 10
	// A line is not shown beyond lastColumn, since finding many places in one huge line would take quadratic time.
	lastColumn = 4096
)

// Report returns the diagnostic as lines for a person or a model to read: the place and the message, the source line
// with a caret, the callers without repeats, and the mend.
func (d Diagnostic) Report() string {
	var report strings.Builder
	fmt.Fprintln(&report, d.headline())
	if d.Text != "" && d.Column <= lastColumn {
		line, indent := excerpt(d.Text, d.Column)
		fmt.Fprintf(&report, "  %s\n  %s^\n", line, indent)
	}
	callers := slices.Compact(slices.Clone(d.Stack[min(1, len(d.Stack)):]))
	for _, frame := range callers[:min(len(callers), reportedFrames)] {
		fmt.Fprintf(&report, "  called from %s\n", frame.Position)
	}
	if len(callers) > reportedFrames {
		fmt.Fprintln(&report, "  …")
	}
	if d.Mend != "" {
		fmt.Fprintf(&report, "  %s\n", d.Mend)
	}
	return report.String()
}

// excerpt returns the part of a line around a column, safe for a terminal, and the blanks that lead up to the column.
func excerpt(text string, column int) (line, indent string) {
	runes := []rune(text[:min(len(text), utf8.UTFMax*(max(column, 0)+excerptWidth+1))])
	at := min(max(column-1, 0), len(runes))
	from := max(min(at-excerptWidth/2, len(runes)-excerptWidth), 0)
	to := min(from+excerptWidth, len(runes))
	shown := runes[from:to]
	for i, r := range shown {
		if unicode.IsControl(r) {
			shown[i] = ' '
		}
	}
	if from > 0 {
		shown[0] = '…'
	}
	if to < len(runes) {
		shown[len(shown)-1] = '…'
	}
	return string(shown), strings.Repeat(" ", at-from)
}
