package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/xlc-vm/xlc/bytecode"
)

// table aligns the cells of neighbouring rows. Flush writes them, and reports any failure to write.
type table struct{ *tabwriter.Writer }

func newTable(w io.Writer) table { return table{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = bytecode.Printable(cell)
	}
	fmt.Fprintln(t, strings.Join(cells, "\t"))
}
