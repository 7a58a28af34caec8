// Package format writes values by .NET's patterns, in its invariant culture: composite patterns such as {0,8:N2},
// standard number specs, number pictures, and patterns for dates, times and guids.
//
// The meter is charged for each part of a pattern, and for a width or a precision before it is filled.
package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
)

const (
	// itemCost is the fuel for taking a value apart, and partCost that for each part of its pattern.
	itemCost, partCost = 40, 8
	// usualLength is enough for most values.
	usualLength = 24
)

// Value writes v as the spec of a composite pattern's item would. The spec may be empty.
func Value(m *value.Meter, v value.Value, spec string) (string, error) {
	w := writer{text.Builder{Meter: m}}
	w.Reserve(usualLength)
	if err := w.item(v, spec); err != nil {
		return "", err
	}
	return w.Text()
}

// Composite returns pattern with each item {0[,width][:spec]} replaced by v, and each doubled brace by a single one.
func Composite(m *value.Meter, pattern string, v value.Value) (string, error) {
	w := writer{text.Builder{Meter: m}}
	w.Reserve(len(pattern) + usualLength)
	for rest := pattern; rest != "" && w.Spend(partCost); {
		plain := untilBrace(rest[:min(len(rest), 1<<16)])
		w.Spend(len(plain))
		switch {
		case plain != "":
			w.Add(plain)
			rest = rest[len(plain):]
		case len(rest) > 1 && rest[1] == rest[0]:
			w.AddByte(rest[0])
			rest = rest[2:]
		case rest[0] == '}':
			return "", badPattern(pattern, "a } closes nothing; write }} for a brace")
		default:
			item := untilBrace(rest[1:])
			var closed bool
			if rest, closed = strings.CutPrefix(rest[1+len(item):], "}"); !closed {
				return "", badPattern(pattern, "a { is never closed; write {{ for a brace")
			}
			if err := w.paddedItem(v, item); err != nil {
				return "", err
			}
		}
	}
	return w.Text()
}

func untilBrace(s string) string {
	for i := range len(s) {
		if s[i] == '{' || s[i] == '}' {
			return s[:i]
		}
	}
	return s
}

func badPattern(pattern, problem string) error {
	return fmt.Errorf("in the pattern %s, %s", value.Excerpt(pattern), problem)
}

// writer keeps the meter's errors to itself until Text. Its methods return those of a pattern.
type writer struct{ text.Builder }

func (w *writer) paddedItem(v value.Value, item string) error {
	w.Spend(len(item))
	place, spec, _ := strings.Cut(item, ":")
	index, widthText, padded := strings.Cut(place, ",")
	if strings.TrimRight(index, " ") != "0" {
		return badPattern("{"+item+"}", "the item's index must be 0")
	}
	if !padded {
		return w.item(v, spec)
	}
	width, err := strconv.ParseInt(strings.Trim(widthText, " "), 10, 32)
	if err != nil {
		return badPattern("{"+item+"}", "the width must be a 32-bit whole number")
	}
	s, err := Value(w.Meter, v, spec)
	if err != nil {
		return err
	}
	length, err := text.Length(w.Meter, s, text.UTF16)
	w.repeat(' ', int(width)-length)
	w.Add(s)
	w.repeat(' ', int(-width)-length)
	return err
}

func (w *writer) item(v value.Value, spec string) error {
	if !w.Spend(itemCost + len(spec)) {
		return w.Err()
	}
	switch kind := v.Kind(); {
	case kind == value.KindDate:
		return w.date(v, spec)
	case kind == value.KindTime:
		return w.span(value.SpanOf(v.Int64()), spec)
	case kind == value.KindGUID:
		return w.guid(value.Format(v), spec)
	case value.IsNumber(v):
		w.Spend(itemCost)
		if spec == "" || isFloat(v) && (math.IsNaN(v.Float64()) || math.IsInf(v.Float64(), 0)) {
			w.Add(value.Format(v))
			return nil
		}
		return w.number(v, spec)
	}
	s, err := text.Of(w.Meter, v)
	w.Add(s)
	return err
}

func (w *writer) guid(id, spec string) error {
	switch strings.ToUpper(spec) {
	case "", "D":
		w.Add(id)
	case "N":
		w.Add(strings.ReplaceAll(id, "-", ""))
	case "B":
		w.Add("{" + id + "}")
	case "P":
		w.Add("(" + id + ")")
	default:
		return badPattern(spec, "a guid takes only D, N, B or P")
	}
	return nil
}

// repeat writes a space or a zero that many times, or not at all if the count is negative.
func (w *writer) repeat(c byte, count int) {
	fill := "0000000000000000000000000000000000000000000000000000000000000000"
	if c == ' ' {
		fill = "                                                                "
	}
	for ; count > 0 && w.Reserve(count) && w.Spend(2); count -= len(fill) {
		w.Add(fill[:min(count, len(fill))])
	}
}

// padded writes n, which is not negative, in at least that many digits.
func (w *writer) padded(n, width int) {
	digits := strconv.Itoa(n)
	w.repeat('0', width-len(digits))
	w.Add(digits)
}
