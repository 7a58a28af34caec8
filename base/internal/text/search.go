package text

import (
	"errors"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// probeLength bounds what strings.Index is asked to find. With a longer needle it hashes, and chosen collisions would
// make it quadratic where no meter can see.
const probeLength = 32

// Index returns the byte offset of the first occurrence of part in s, or -1. It charges only for what it has passed,
// unless s is short.
func Index(m *value.Meter, s, part string) (int, error) {
	if len(s) <= short {
		return strings.Index(s, part), m.Spend(stepCost + len(s)/8)
	}
	probe := part[:min(len(part), probeLength)]
	for at := 0; at+len(part) <= len(s); {
		window := s[at:min(at+stride+len(probe), len(s)-len(part)+len(probe))]
		i := strings.Index(window, probe)
		if i < 0 {
			if err := m.Scan(len(window)); err != nil {
				return -1, err
			}
			at += stride + 1
			continue
		}
		if err := m.Spend(stepCost + (i+len(part))/8); err != nil {
			return -1, err
		}
		if at += i; len(part) == len(probe) || strings.HasPrefix(s[at:], part) {
			return at, nil
		}
		at++
	}
	return -1, nil
}

// LastIndex returns the byte offset of the last occurrence of part in s, or -1.
func LastIndex(m *value.Meter, s, part string) (int, error) {
	probe := part[:min(len(part), probeLength)]
	for last := len(s) - len(part); last >= 0; last-- {
		first := max(last-stride, 0)
		i := strings.LastIndex(s[first:last+len(probe)], probe)
		passed := last - first - max(i, 0)
		if err := m.Spend(stepCost + passed + len(part)/8); err != nil {
			return -1, err
		}
		if last -= passed; i >= 0 && strings.HasPrefix(s[last:], part) {
			return last, nil
		}
	}
	return -1, nil
}

// Span returns how many bytes s starts with that are in the set, for that much fuel each.
func Span(m *value.Meter, s string, fuel int, in func(byte) bool) (int, error) {
	for from := 0; ; from += stride {
		at, end := from, min(from+stride, len(s))
		for at < end && in(s[at]) {
			at++
		}
		if err := m.Spend(fuel * (at - from)); err != nil || at < end || at == len(s) {
			return at, err
		}
	}
}

// errEmptySearch is the failure of replacing the empty string.
var errEmptySearch = errors.New("the text to replace is empty")

// Replace replaces every occurrence of old, from the left and without overlap.
func Replace(m *value.Meter, s, old, with string) (string, error) {
	if old == "" {
		return "", errEmptySearch
	}
	// The first pass finds the exact size of the result. It keeps the first few places for the second.
	var places [16]int
	count := 0
	for at := 0; ; count++ {
		i, err := Index(m, s[at:], old)
		if err != nil {
			return "", err
		} else if i < 0 {
			break
		}
		if count < len(places) {
			places[count] = i
		}
		at += i + len(old)
	}
	if count == 0 {
		return s, nil
	}
	b := Builder{Meter: m}
	b.Reserve(len(s) + count*(len(with)-len(old)))
	for n := 0; n < count && b.Spend(stepCost+len(with)/16); n++ {
		i := places[n%len(places)]
		if n >= len(places) {
			var err error
			if i, err = Index(m, s, old); err != nil {
				return "", err
			}
		}
		b.Add(s[:i])
		b.Add(with)
		s = s[i+len(old):]
	}
	b.Add(s)
	return b.Text()
}

// Split calls visit with each piece of s between separators, empty pieces included. Where several separators match at
// one place the first listed wins. None may be empty.
func Split(m *value.Meter, s string, separators []string, visit func(piece string) error) error {
	if len(separators) == 1 && len(separators[0]) == 1 && len(s) <= stride {
		return splitAtByte(m, s, separators[0][0], visit)
	}
	// next holds where each separator occurs next, so that no stretch is searched twice for the same one.
	next := make([]int, 0, 8)
	for range separators {
		next = append(next, -1)
	}
	pieces := Cutter{Text: s}
	for at := 0; ; {
		if err := m.Spend(stepCost + len(separators)); err != nil {
			return err
		}
		end, width := len(s), 0
		for i, separator := range separators {
			if next[i] < at {
				found, err := Index(m, s[at:], separator)
				if err != nil {
					return err
				}
				if next[i] = at + found; found < 0 {
					next[i] = len(s)
				}
			}
			if next[i] < end {
				end, width = next[i], len(separator)
			}
		}
		piece, err := pieces.Cut(m, at, end)
		if err == nil {
			err = visit(piece)
		}
		if err != nil || width == 0 {
			return err
		}
		at = end + width
	}
}

// splitAtByte is Split for the common case, in a string that is short enough to search without a charge on the way.
func splitAtByte(m *value.Meter, s string, separator byte, visit func(piece string) error) error {
	pieces := Cutter{Text: s}
	for at := 0; at <= len(s); {
		length := strings.IndexByte(s[at:], separator)
		if length < 0 {
			length = len(s) - at
		}
		piece, err := pieces.Cut(m, at, at+length)
		if err == nil {
			err = m.Spend(stepCost + length/8)
		}
		if err == nil {
			err = visit(piece)
		}
		if err != nil {
			return err
		}
		at += length + 1
	}
	return nil
}
