package jsondata

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

const (
	// fractionFuel is the cost of finding the digits of a number that has a point.
	fractionFuel = 32
	// piece is how much of a long string is charged for at once.
	piece = 32 << 10
)

var errEncoding = errors.New("cannot write JSON of a string that is not UTF-8")

func unwritable(v value.Value) error { return fmt.Errorf("cannot write JSON of %s", value.Describe(v)) }

func (w *writer) scalar(v value.Value) error {
	start := len(w.buf)
	switch k := v.Kind(); k {
	case value.KindNil, value.KindAbsent:
		w.buf = append(w.buf, "null"...)
	case value.KindDouble, value.KindFloat, value.KindDecimal:
		if k != value.KindDecimal && !isFinite(v) {
			return unwritable(v)
		}
		if err := w.meter.Spend(fractionFuel); err != nil {
			return err
		}
		w.buf = appendFraction(w.buf, v)
	case value.KindString, value.KindSymbol, value.KindRegex, value.KindChar, value.KindGUID, value.KindPath:
		return w.text(value.Format(v))
	case value.KindDate:
		return w.text(v.Date().Format("2006-01-02T15:04:05.9999999") + v.Zone().Suffix())
	case value.KindTime:
		return w.text(value.SpanOf(v.Int64()).String())
	case value.KindBytes:
		if err := w.meter.Alloc(base64.StdEncoding.EncodedLen(len(v.Str()))); err != nil {
			return err
		}
		return w.text(value.Format(v))
	default:
		if k != value.KindBool && !value.IsInteger(v) {
			return unwritable(v)
		}
		w.buf = value.AppendFormat(w.buf, v)
	}
	return w.meter.Alloc(len(w.buf) - start)
}

func appendFraction(buf []byte, v value.Value) []byte {
	// Most doubles in data have few decimals. If four read back the same, they are the shortest digits, with zeros.
	if size := math.Abs(v.Float64()); v.IsDouble() && size >= 1e-4 && size < 1e11 {
		if n := int64(size*1e4 + 0.5); float64(n)/1e4 == size {
			if v.Float64() < 0 {
				buf = append(buf, '-')
			}
			buf = append(strconv.AppendInt(buf, n/1e4, 10), '.')
			for rest := uint32(n % 1e4); ; {
				if buf, rest = append(buf, '0'+byte(rest/1e3)), rest%1e3*10; rest == 0 {
					return buf
				}
			}
		}
	}
	start := len(buf)
	if buf = value.AppendFormat(buf, v); needsPoint(v, buf[start:]) {
		buf = append(buf, ".0"...)
	}
	return buf
}

// needsPoint reports whether a number would be read back as a long. A decimal beyond a long is left as an integer,
// which reads back exactly.
func needsPoint(v value.Value, digits []byte) bool {
	if v.Kind() != value.KindDecimal {
		return v.Float64() == math.Trunc(v.Float64()) && bytes.IndexByte(digits, 'E') < 0
	}
	if bytes.IndexByte(digits, '.') >= 0 {
		return false
	}
	_, err := strconv.ParseInt(string(digits), 10, 64)
	return err == nil
}

func (w *writer) text(s string) error {
	w.buf = append(w.buf, '"')
	for {
		end := min(len(s), piece)
		for end < len(s) && end < piece+utf8.UTFMax && !utf8.RuneStart(s[end]) {
			end++
		}
		if err := w.meter.Spend(end * byteFuel); err != nil {
			return err
		}
		start := len(w.buf)
		var valid bool
		if w.buf, valid = appendEscaped(w.buf, s[:end]); !valid {
			return errEncoding
		}
		if err := w.meter.Alloc(len(w.buf) - start + len(`"":`)); err != nil {
			return err
		}
		if s = s[end:]; s == "" {
			w.buf = append(w.buf, '"')
			return nil
		}
	}
}

// AppendString appends s as a JSON string, unmetered. A byte that is not UTF-8 becomes U+FFFD.
func AppendString(buf []byte, s string) []byte {
	buf, _ = appendEscaped(append(buf, '"'), s)
	return append(buf, '"')
}

func appendEscaped(buf []byte, s string) (_ []byte, valid bool) {
	plain := 0 // where the text starts that needs no escape and is not yet in buf
	valid = true
	for i := 0; i < len(s); {
		if b := s[i]; b >= ' ' && b < utf8.RuneSelf && b != '"' && b != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		broken := r == utf8.RuneError && size == 1
		if size == 1 || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			buf, plain, valid = appendEscape(append(buf, s[plain:i]...), r), i+size, valid && !broken
		}
		i += size
	}
	return append(buf, s[plain:]...), valid
}

func appendEscape(buf []byte, r rune) []byte {
	const escaped, letters, hex = "\"\\\b\t\n\f\r", `"\btnfr`, "0123456789abcdef"
	for i := range len(escaped) {
		if r == rune(escaped[i]) {
			return append(buf, '\\', letters[i])
		}
	}
	return append(buf, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}
