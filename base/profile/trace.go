package profile

import (
	"slices"
	"time"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/vm"
)

// place is what the costs of instructions are summed by.
type place struct {
	function, slot string
	line           int32
}

// site is what the tracer knows of an instruction.
type site struct {
	*place
	function *vm.Function
	// following is the next instruction, if there is one.
	following *bytecode.Instr
	op        bytecode.Op
}

// call is a place together with the calls that led to it.
type call struct {
	place
	caller *call
	// next has where each place leads from here. For a recursive call that is back to a caller.
	next map[*place]*call
	// callees are the calls whose caller this is, in order of first use.
	callees []*call
	Cost
}

// A script cannot make the tracer's own memory or time grow without bound.
const (
	mostCalls   = 1 << 16
	mostSites   = 1 << 20
	mostCallers = 200
	// framesPerInstruction is how much walking of the VM's stack each instruction pays for. Where the stack is too deep
	// for that, the callers are updated less often; the tables by slot and by line do not depend on them.
	framesPerInstruction = 16
)

// level is the state of one call from Go into the script: the run itself, or a callback of a slot.
type level struct {
	nesting int
	// outer is the call of the slot.
	outer *call
	// depth is the number of the VM's callers, and floor is how many of them lie outside this level.
	depth, floor int
	// caller leads to the running function, and current to its last instruction, which is at site.
	caller, current *call
	site            site
	// unassigned is the fuel that had been charged, but given to no call, as that instruction began.
	unassigned int64
}

// tracer gives each instruction its costs. The VM charges ahead for whole functions and settles up at jumps, calls and
// returns, so what an instruction charges beyond its own fuel shows only when control goes straight on to the next one.
// Any other charge falls to the slot whose callback it was in, or to the root.
type tracer struct {
	root   *call
	calls  int
	places map[place]*place
	sites  map[*bytecode.Instr]site

	levels []level
	// last is the call of the latest instruction, which began at that time.
	last     *call
	epoch    time.Time
	began    time.Duration
	assigned vm.Usage
	callers  []vm.Site
	credit   int
}

func newTracer() *tracer {
	root := &call{place: place{slot: Overhead}}
	return &tracer{root: root, places: map[place]*place{}, sites: map[*bytecode.Instr]site{}, epoch: time.Now()}
}

func (t *tracer) begin() {
	t.levels, t.last, t.assigned, t.callers = t.levels[:0], t.root, vm.Usage{}, t.callers[:0]
	t.began = time.Since(t.epoch)
}

func (t *tracer) end(usage vm.Usage) {
	t.settle(usage)
	t.assign(t.root, max(usage.Fuel-t.assigned.Fuel, 0))
}

// settle gives the latest instruction the time and the memory since it began.
func (t *tracer) settle(usage vm.Usage) {
	t.last.Time += float64(time.Since(t.epoch) - t.began)
	t.last.Memory += float64(usage.Memory - t.assigned.Memory)
	t.assigned.Memory = usage.Memory
}

func (t *tracer) assign(to *call, fuel int64) {
	to.Fuel += float64(fuel)
	t.assigned.Fuel += fuel
}

func (t *tracer) instruction(thread *vm.Thread, at vm.Site, fuel int64) {
	usage := thread.Usage()
	l := t.level(thread.Nesting())
	if l.site.op == bytecode.Return && l.depth == l.floor { // the slot has worked since, and calls back again
		t.last = l.outer
	}
	t.settle(usage)
	t.credit += framesPerInstruction
	switch {
	case l.site.following == at.Instr:
		t.assign(l.current, usage.Fuel-t.assigned.Fuel-l.unassigned)
	case l.site.function == at.Function && l.site.op.Form().Target == bytecode.CodeTarget: // the callers are the same
	case t.credit >= len(t.callers):
		t.findCaller(thread, l)
	}
	l.site = t.siteOf(at)
	l.current = t.callee(l.caller, l.site.place)
	l.current.Instructions++
	t.assign(l.current, fuel)
	l.unassigned = usage.Fuel - t.assigned.Fuel
	t.last, t.began = l.current, time.Since(t.epoch)
}

// level returns the level of that nesting. When a callback has ended, it is the slot that was running last.
func (t *tracer) level(nesting int) *level {
	outer, floor := t.root, 0
	for len(t.levels) > 0 {
		l := &t.levels[len(t.levels)-1]
		if l.nesting == nesting {
			return l
		}
		if l.nesting < nesting {
			outer, floor = l.current, l.depth
			break
		}
		t.levels, t.last = t.levels[:len(t.levels)-1], l.outer
	}
	t.levels = append(t.levels, level{nesting: nesting, outer: outer, caller: outer, depth: floor, floor: floor})
	return &t.levels[len(t.levels)-1]
}

func (t *tracer) findCaller(thread *vm.Thread, l *level) {
	t.callers = thread.Callers(t.callers[:0])
	t.credit -= len(t.callers)
	l.caller, l.depth = l.outer, len(t.callers)
	for _, at := range slices.Backward(t.callers[:max(l.depth-l.floor, 0)]) {
		l.caller = t.callee(l.caller, t.siteOf(at).place)
	}
}

// callee returns the call of a place from a caller. Recursion is folded, since it has endless distinct stacks.
func (t *tracer) callee(caller *call, at *place) *call {
	if known := caller.next[at]; known != nil {
		return known
	}
	callee, depth := caller, 0
	for ; callee != t.root && callee.place != *at; callee = callee.caller {
		depth++
	}
	if callee == t.root {
		if caller != t.root && (t.calls >= mostCalls || depth >= mostCallers) {
			return t.callee(t.root, at)
		}
		callee = &call{place: *at, caller: caller}
		caller.callees = append(caller.callees, callee)
	}
	if t.calls++; caller.next == nil {
		caller.next = map[*place]*call{}
	}
	caller.next[at] = callee
	return callee
}

// siteOf looks an instruction up, and learns its whole function if it is new.
func (t *tracer) siteOf(at vm.Site) site {
	if known, found := t.sites[at.Instr]; found {
		return known
	}
	if len(t.sites) >= mostSites {
		clear(t.sites)
	}
	code, name := at.Function.Portable.Code, functionName(at.Function)
	var following *bytecode.Instr
	for pc := len(code) - 1; pc >= 0; pc-- {
		instr := &code[pc]
		p := place{function: name, line: instr.Line}
		if instr.Cap != 0 {
			if slot := at.Function.Program.Slots[instr.Cap-1]; !slot.Has(bytecode.Inherent) {
				p.slot = slot.Name
			}
		}
		t.sites[instr] = site{t.intern(p), at.Function, following, instr.Op}
		following = instr
	}
	return t.sites[at.Instr]
}

func (t *tracer) intern(p place) *place {
	if t.places[p] == nil && len(t.places) >= mostSites {
		p = place{function: unnamed, slot: p.slot}
	}
	if t.places[p] == nil {
		t.places[p] = &p
	}
	return t.places[p]
}

const unnamed = "anonymous"

func functionName(f *vm.Function) string {
	switch {
	case f.Portable.Name != "":
		return bytecode.Shorten(f.Portable.Name, 80)
	case f == &f.Program.Functions[0]:
		return "main"
	}
	return unnamed
}
