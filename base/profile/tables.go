package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

func (c *Cost) add(other Cost) {
	*c = Cost{c.Instructions + other.Instructions, c.Fuel + other.Fuel, c.Memory + other.Memory, c.Time + other.Time}
}

// each visits c and every call below it. There are at most mostCallers levels.
func (c *call) each(visit func(*call)) {
	visit(c)
	for _, callee := range c.callees {
		callee.each(visit)
	}
}

// sourceLine returns c's line or, for code that was written on none, that of the call that led to it.
func (c *call) sourceLine() int {
	for c.line == 0 && c.caller != nil {
		c = c.caller
	}
	return int(c.line)
}

// tabulate sums the calls by slot and by line, per run.
func (r *Report) tabulate(program *base.Program) {
	var total Cost
	r.calls.each(func(c *call) { total.add(c.Cost) })
	runs, source := float64(r.traced), bytecode.SourceLines(program.Bytecode().Source)
	slots, lines := map[string]Slot{}, map[int]Line{}
	r.calls.each(func(c *call) {
		c.Time *= r.Time.Median * runs / max(total.Time, 1)
		number := c.sourceLine()
		slot, line := slots[c.slot], lines[number]
		slot.add(c.Cost)
		line.add(c.Cost)
		slots[c.slot], lines[number] = slot, line
	})
	for _, note := range program.Notes() {
		if line := lines[note.Line]; note.Kind == base.KindFallback && !slices.Contains(line.Fallbacks, note.Message) {
			line.Fallbacks = append(line.Fallbacks, note.Message)
			lines[note.Line] = line
		}
	}
	for name, slot := range slots {
		r.Slots = append(r.Slots, Slot{name, slot.per(runs)})
	}
	slices.SortFunc(r.Slots, func(a, b Slot) int { return cmp.Or(cmp.Compare(b.Fuel, a.Fuel), cmp.Compare(a.Name, b.Name)) })
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		text := bytecode.Shorten(strings.TrimSpace(source.At(int32(number))), 200)
		r.Lines = append(r.Lines, Line{number, text, lines[number].per(runs), lines[number].Fallbacks})
	}
}

func (c Cost) per(runs float64) Cost {
	return Cost{c.Instructions / runs, c.Fuel / runs, c.Memory / runs, c.Time / runs}
}
