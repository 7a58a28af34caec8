package base

import (
	"fmt"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/spelling"
)

// Misspelt returns a remark for each of the [Program.Fields] that a JSON object lacks while it has a field of a similar
// name, which the script does not read or has declared. Such a field is simply absent in a run, so a slip of the pen
// would go unseen.
func (p *Program) Misspelt(input JSON) (remarks []Diagnostic) {
	read, _ := p.Fields()
	unmatched := make(map[string]bool, len(read))
	for _, name := range read {
		unmatched[name] = true
	}
	written := p.Bytecode().Input.Written
	isDeclared := func(name string) bool { return written != nil && written.Child(name) != nil }
	const mostCandidates = 2000
	var unread, declared []string
	for name := range jsondata.Names(string(input)) {
		if _, isRead := unmatched[name]; isRead {
			if unmatched[name] = false; len(declared) < mostCandidates && isDeclared(name) {
				declared = append(declared, name)
			}
		} else if len(unread) < mostCandidates {
			unread = append(unread, name)
		}
	}
	read = slices.DeleteFunc(read, func(name string) bool { return !unmatched[name] })
	for _, name := range read[:min(len(read), mendedRefusals)] {
		candidates := unread
		if !isDeclared(name) {
			candidates = slices.Concat(declared, unread)
		}
		if nearest := spelling.Nearest(name, candidates); nearest != "" {
			remarks = append(remarks, Diagnostic{
				Kind: KindInput, Message: fmt.Sprintf("the script reads the field %q, which the input lacks", name),
				Position: Position{File: p.Name()}, Nearest: nearest, Mend: fmt.Sprintf("did you mean %q?", nearest),
			})
		}
	}
	return remarks
}
