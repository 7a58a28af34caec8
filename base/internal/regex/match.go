package regex

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Match holds the byte offsets of the start and the end of each group, the whole match first. Those of a group that
// took no part are -1.
type Match []int

// Start returns where the whole match starts.
func (m Match) Start() int { return m[0] }

// End returns where the whole match ends.
func (m Match) End() int { return m[1] }

// Groups returns the number of groups, counting the whole match as group 0.
func (m Match) Groups() int { return len(m) / 2 }

// Group returns the offsets of a group, and whether it took part.
func (m Match) Group(number int) (start, end int, ok bool) {
	start, end = m[2*number], m[2*number+1]
	return start, end, start >= 0 && end >= start
}

// Matches reports whether r matches anywhere in s.
func (r *Regex) Matches(m *value.Meter, s string) (bool, error) {
	x := r.machine(m, s)
	defer x.release()
	return x.search(0)
}

// MatchesWhole reports whether r can match all of s.
func (r *Regex) MatchesWhole(m *value.Meter, s string) (bool, error) {
	x := r.machine(m, s)
	defer x.release()
	x.whole = true
	return x.search(0)
}

// Find returns the leftmost match that starts at or after the byte offset from, or nil.
func (r *Regex) Find(m *value.Meter, s string, from int) (Match, error) {
	x := r.machine(m, s)
	defer x.release()
	if found, err := x.search(max(from, 0)); !found || err != nil {
		return nil, err
	}
	return slices.Clone(x.bounds), nil
}

// All is the limit that is none.
const All = -1

// Each calls visit with each match, up to a limit, without overlap. An empty match may follow one that is not. The
// Match is valid only during the call. The search's memory is counted only as long as visit calls no script.
func (r *Regex) Each(m *value.Meter, s string, limit int, visit func(Match) error) error {
	x := r.machine(m, s)
	defer x.release()
	for from := 0; limit != 0; limit-- {
		found, err := x.search(from)
		if found && err == nil {
			err = visit(x.bounds)
		}
		if !found || err != nil {
			return err
		}
		if from = x.bounds[1]; from == x.bounds[0] {
			from += x.width(from)
		}
	}
	return nil
}
