package batch

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// A table's "false" and "99" are text, which is true and sorts after "100". No type is ever guessed for a run, but a
// column that looks as if it should have one is reported.

// guessTypes widens the guess for each untyped column that the script reads, to cover the last row.
func (d *rowDecoder) guessTypes() {
	if d.guesses == nil {
		d.guesses = make([]value.Kind, d.scriptFields)
	}
	for i, guess := range d.guesses {
		column := d.table.columns[i]
		if guess == value.KindString || d.types[i] != value.KindNil || column < 0 {
			continue
		}
		if cell := d.cells[column]; strings.TrimSpace(cell) != "" && (guess == value.KindNil || !d.fits(cell, guess)) {
			d.guesses[i] = widen(guess, d.narrowest(cell))
		}
	}
}

func (d *rowDecoder) fits(cell string, kind value.Kind) bool {
	_, err := d.convert(cell, kind)
	return err == nil
}

func (d *rowDecoder) narrowest(cell string) value.Kind {
	for _, kind := range [...]value.Kind{value.KindLong, value.KindDecimal, value.KindBool} {
		if d.fits(cell, kind) {
			return kind
		}
	}
	return value.KindString
}

// widen returns the guess that covers two others, of which KindNil covers nothing.
func widen(a, b value.Kind) value.Kind {
	switch {
	case a == b || b == value.KindNil, a == value.KindDecimal && b == value.KindLong:
		return a
	case a == value.KindNil, a == value.KindLong && b == value.KindDecimal:
		return b
	}
	return value.KindString
}

func (p *plan) untyped(evaluators []*Evaluator) (untyped []string) {
	for i, name := range p.names[:p.scriptFields] {
		guess := value.KindNil
		for _, e := range evaluators {
			if e.rows.guesses != nil {
				guess = widen(guess, e.rows.guesses[i])
			}
		}
		if guess != value.KindNil && guess != value.KindString {
			untyped = append(untyped, name+":"+guess.String())
		}
	}
	return untyped
}
