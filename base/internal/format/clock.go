package format

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// fractionDigits is how many digits of a second a tick count has.
const fractionDigits = 7

// clockPart is a run of one character in a date or time pattern, or else quoted text.
type clockPart struct {
	text   string
	quoted bool
}

// cutClockPart splits the first part off a pattern.
func cutClockPart(pattern string) (part clockPart, rest string, err error) {
	switch mark := pattern[0]; mark {
	case '\'', '"':
		quoted, rest, closed := strings.Cut(pattern[1:], pattern[:1])
		if !closed {
			return part, "", badPattern(pattern, "the quote is never closed")
		}
		return clockPart{quoted, true}, rest, nil
	case '\\', '%':
		_, size := utf8.DecodeRuneInString(pattern[1:])
		if size == 0 || mark == '%' && pattern[1] == '%' {
			return part, "", badPattern(pattern, "a letter must follow the "+pattern[:1])
		}
		return clockPart{pattern[1 : 1+size], mark == '\\'}, pattern[1+size:], nil
	}
	length := 1
	for length < len(pattern) && pattern[length] == pattern[0] {
		length++
	}
	return clockPart{text: pattern[:length]}, pattern[length:], nil
}

// standardDate returns the pattern that a single letter stands for, or nothing.
func standardDate(letter string) string {
	const day, longDay = "MM/dd/yyyy", "dddd, dd MMMM yyyy"
	switch letter {
	case "d":
		return day
	case "D":
		return longDay
	case "t":
		return "HH:mm"
	case "T":
		return "HH:mm:ss"
	case "g":
		return day + " HH:mm"
	case "G", "":
		return day + " HH:mm:ss"
	case "f":
		return longDay + " HH:mm"
	case "F", "U":
		return longDay + " HH:mm:ss"
	case "m", "M":
		return "MMMM dd"
	case "y", "Y":
		return "yyyy MMMM"
	case "s":
		return "yyyy-MM-ddTHH:mm:ss"
	case "u":
		return "yyyy-MM-dd HH:mm:ssZ"
	case "o", "O":
		return "yyyy-MM-ddTHH:mm:ss.fffffffK"
	case "r", "R":
		return "ddd, dd MMM yyyy HH:mm:ss 'GMT'"
	}
	return ""
}

func (w *writer) date(v value.Value, spec string) error {
	pattern := spec
	if len(spec) <= 1 {
		if pattern = standardDate(spec); pattern == "" {
			return badPattern(spec, "the letter names no date layout; write %"+spec+" for that field alone")
		}
	}
	t := v.Date()
	ticks := t.Nanosecond() / 100
	// A point is held back until it is known that no empty fraction follows it.
	point := ""
	for rest := pattern; rest != "" && w.Spend(2*partCost); {
		part, after, err := cutClockPart(rest)
		if err != nil {
			return err
		}
		rest = after
		isFraction := !part.quoted && part.text[0]|('a'-'A') == 'f'
		if isFraction && len(part.text) > fractionDigits {
			return badPattern(pattern, "a second has at most 7 digits after its point")
		}
		if !isFraction || fraction(ticks, part.text) != "" {
			w.Add(point)
		}
		point = ""
		if isFraction {
			w.Add(fraction(ticks, part.text))
		} else if part.quoted || !w.dateField(t, v.Zone(), part.text) {
			plain := strings.TrimSuffix(part.text, ".")
			w.Add(plain)
			point = part.text[len(plain):]
		}
	}
	w.Add(point)
	return nil
}

// fraction returns the text for a run of up to seven f or F.
func fraction(ticks int, run string) string {
	var digits [fractionDigits]byte
	for i := len(digits) - 1; i >= 0; i, ticks = i-1, ticks/10 {
		digits[i] = '0' + byte(ticks%10)
	}
	length := len(run)
	for run[0] == 'F' && length > 0 && digits[length-1] == '0' {
		length--
	}
	return string(digits[:length])
}

// dateField writes the field that a run stands for, and reports whether there is one.
func (w *writer) dateField(t time.Time, zone value.Zone, run string) bool {
	length := len(run)
	width := min(length, 2)
	switch letter := run[0]; {
	case letter == 'y' && length <= 2:
		w.padded(t.Year()%100, width)
	case letter == 'y':
		w.padded(t.Year(), length)
	case letter == 'M' && length <= 2:
		w.padded(int(t.Month()), width)
	case letter == 'M':
		w.name(t.Month().String(), length)
	case letter == 'd' && length <= 2:
		w.padded(t.Day(), width)
	case letter == 'd':
		w.name(t.Weekday().String(), length)
	case letter == 'H':
		w.padded(t.Hour(), width)
	case letter == 'h':
		w.padded((t.Hour()+11)%12+1, width)
	case letter == 'm':
		w.padded(t.Minute(), width)
	case letter == 's':
		w.padded(t.Second(), width)
	case letter == 't':
		w.Add([...]string{"AM", "PM"}[t.Hour()/12][:width])
	case letter == 'z':
		w.Add([...]string{"+0", "+00", "+00:00"}[min(length, 3)-1])
	case letter == 'K':
		for ; length > 0 && w.Spend(partCost); length-- {
			w.Add(zone.Suffix())
		}
	case letter == 'g':
		w.Add("A.D.")
	default:
		return false
	}
	return true
}

func (w *writer) name(name string, runLength int) {
	if runLength == 3 {
		name = name[:3]
	}
	w.Add(name)
}

func (w *writer) span(s value.Span, pattern string) error {
	switch pattern {
	case "", "c", "t", "T":
		w.Spend(4 * itemCost)
		w.Add(s.String())
		return nil
	case "G":
		w.minus(s.Negative)
		return w.spanFields(s, `d\:hh\:mm\:ss\.fffffff`)
	case "g":
		pattern = `h\:mm\:ss`
		if s.Days != 0 {
			pattern = `d\:` + pattern
		}
		if s.Ticks != 0 {
			pattern += `\.FFFFFFF`
		}
		w.minus(s.Negative)
	}
	if len(pattern) == 1 {
		return badPattern(pattern, "the letter names no time layout; write %"+pattern+" for that field alone")
	}
	return w.spanFields(s, pattern)
}

func (w *writer) spanFields(s value.Span, pattern string) error {
	for rest := pattern; rest != "" && w.Spend(2*partCost); {
		part, after, err := cutClockPart(rest)
		if err != nil {
			return err
		}
		if rest = after; part.quoted {
			w.Add(part.text)
			continue
		}
		switch letter, length := part.text[0], len(part.text); {
		case letter == 'd' && length <= 8:
			w.padded(s.Days, length)
		case letter == 'h' && length <= 2:
			w.padded(s.Hours, length)
		case letter == 'm' && length <= 2:
			w.padded(s.Minutes, length)
		case letter == 's' && length <= 2:
			w.padded(s.Seconds, length)
		case (letter == 'f' || letter == 'F') && length <= fractionDigits:
			w.Add(fraction(s.Ticks, part.text))
		default:
			return badPattern(pattern, value.Excerpt(part.text)+` is no field of a time; quote it, or put \ before it`)
		}
	}
	return nil
}
