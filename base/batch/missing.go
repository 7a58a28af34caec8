package batch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/spelling"
)

// Missing is a field that no record had.
type Missing struct {
	Name string
	// Read is whether the script reads or declares it. Otherwise only the options name it.
	Read bool
	// Nearest is the most similar name that records did have, if any is close.
	Nearest string
}

func (m Missing) String() string {
	user := "--keep or --types names"
	if m.Read {
		user = "the script reads"
	}
	note := fmt.Sprintf("%s the field %q, which no record has", user, m.Name)
	if m.Nearest != "" {
		note += fmt.Sprintf("; did you mean %q?", m.Nearest)
	}
	return note
}

// Bounds on the names that a worker remembers as candidates for Missing.Nearest.
const (
	mostNames   = 2000
	longestName = 200
)

// noteFields strikes the fields of the last record off those that are unseen.
func (e *Evaluator) noteFields() {
	e.unseen = slices.DeleteFunc(e.unseen, func(i int) bool {
		if t := e.rows.table; t != nil {
			return t.columns[i] >= 0
		}
		return e.json.Raw(e.names[i]) != ""
	})
}

// learnNames remembers the names in a record, while there is a field that they may explain the lack of.
func (e *Evaluator) learnNames(record string) {
	if len(e.unseen) == 0 {
		return
	}
	names := jsondata.Names(record)
	if t := e.rows.table; t != nil {
		names = slices.Values(t.names)
	}
	for name := range names {
		if len(e.others) < mostNames && len(name) <= longestName && !e.others[name] {
			e.others[strings.Clone(name)] = true
		}
	}
}

func (p *plan) missing(evaluators []*Evaluator) (missing []Missing) {
	if !slices.ContainsFunc(evaluators, func(e *Evaluator) bool { return e.decoded }) {
		return nil
	}
	others := map[string]bool{}
	for _, e := range evaluators {
		maps.Copy(others, e.others)
	}
	candidates := slices.Sorted(maps.Keys(others))
	for i, name := range p.names {
		if !slices.ContainsFunc(evaluators, func(e *Evaluator) bool { return !slices.Contains(e.unseen, i) }) {
			missing = append(missing, Missing{name, i < p.scriptFields, spelling.Nearest(name, candidates)})
		}
	}
	return missing
}
