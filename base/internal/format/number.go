package format

import (
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// digitRoom holds the digits of most numbers.
type digitRoom [48]byte

// number writes a finite number by a spec that is not empty.
func (w *writer) number(v value.Value, spec string) error {
	letter := spec[0] &^ ('a' - 'A')
	if letter < 'A' || letter > 'Z' || strings.ContainsFunc(spec[1:], func(r rune) bool { return r < '0' || r > '9' }) {
		w.picture(v, spec)
		return nil
	}
	precision := 0
	switch {
	case len(spec) > 1:
		given, err := strconv.ParseInt(spec[1:], 10, 32)
		if err != nil {
			return badPattern(spec, "the precision is too large")
		}
		precision = int(given)
	case letter == 'E':
		precision = 6
	case letter == 'F' || letter == 'N' || letter == 'P' || letter == 'C':
		precision = 2
	}
	var room digitRoom
	switch {
	case letter == 'F' || letter == 'N':
		d := w.toDecimals(room[:0], v, precision)
		w.minus(d.negative)
		w.fixed(d, precision, letter == 'N')
	case letter == 'P':
		d := w.toDecimals(room[:0], v, precision+2).shifted(2)
		w.minus(d.negative)
		w.fixed(d, precision, true)
		w.Add(" %")
	case letter == 'C':
		w.currency(w.toDecimals(room[:0], v, precision), precision)
	case letter == 'E':
		w.scientific(w.toSignificant(room[:0], v, precision+1), precision, spec[0], 3)
	case letter == 'G' && precision > 0:
		w.general(w.toSignificant(room[:0], v, precision), precision, spec[0]-'G'+'E')
	case letter == 'G' || letter == 'R':
		w.Add(value.Format(v))
	case letter != 'D' && letter != 'X' && letter != 'B':
		return badPattern(spec, "the letter is none of B, C, D, E, F, G, N, P, R and X")
	case !value.IsInteger(v):
		return badPattern(spec, "the letter takes only integers, not "+value.Describe(v))
	default:
		w.integer(v, spec[0], precision)
	}
	return nil
}

func (w *writer) minus(negative bool) {
	if negative {
		w.AddByte('-')
	}
}

// fixed writes the magnitude of d with that many decimals.
func (w *writer) fixed(d digits, decimals int, grouped bool) {
	for nth := max(d.point, 1); nth > 0; nth-- {
		w.wholeDigit(d, nth, grouped)
	}
	if decimals > 0 {
		w.AddByte('.')
		w.run(d, d.point, d.point+decimals)
	}
}

func (w *writer) currency(d digits, decimals int) {
	before, after := "¤", ""
	if d.negative {
		before, after = "(¤", ")"
	}
	w.Add(before)
	w.fixed(d, decimals, true)
	w.Add(after)
}

func (w *writer) scientific(d digits, decimals int, letter byte, exponentDigits int) {
	mantissa := d.shifted(1 - d.point)
	w.minus(d.negative)
	w.fixed(mantissa, decimals, false)
	w.exponent(letter, true, d.point-mantissa.point, exponentDigits)
}

func (w *writer) exponent(letter byte, plus bool, exponent, width int) {
	w.AddByte(letter)
	if w.minus(exponent < 0); plus && exponent >= 0 {
		w.AddByte('+')
	}
	w.padded(max(exponent, -exponent), width)
}

func (w *writer) general(d digits, precision int, letter byte) {
	if exponent := d.point - 1; exponent < -4 || exponent >= precision {
		w.scientific(d, len(d.significant)-1, letter, 2)
		return
	}
	w.minus(d.negative)
	w.fixed(d, len(d.significant)-d.point, false)
}

// integer writes the spec D, X or B.
func (w *writer) integer(v value.Value, letter byte, width int) {
	bits := v.Bits()
	switch v.Kind() {
	case value.KindSByte:
		bits = uint64(uint8(bits))
	case value.KindShort:
		bits = uint64(uint16(bits))
	case value.KindInt:
		bits = uint64(uint32(bits))
	}
	var number string
	switch letter {
	case 'X':
		number = strings.ToUpper(strconv.FormatUint(bits, 16))
	case 'x':
		number = strconv.FormatUint(bits, 16)
	case 'B', 'b':
		number = strconv.FormatUint(bits, 2)
	default:
		var negative bool
		number, negative = strings.CutPrefix(value.Format(v), "-")
		w.minus(negative)
	}
	w.repeat('0', width-len(number))
	w.Add(number)
}
