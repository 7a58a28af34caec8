package base

import (
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/xlc-vm/xlc/base/internal/effects"
	"github.com/xlc-vm/xlc/base/internal/xlang/stream"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// Option sets up a [Base]. Options that take lists add up; of the others, the last one counts.
type Option func(*settings) error

type settings struct {
	changes
	// levels are the entries of each base from the root down to this one. A slot must pass them all.
	levels     []level
	vocabulary *capcheck.Vocabulary
	limits     vm.Limits

	static, unoptimized, tree bool

	output io.Writer
	now    func() time.Time
	random *rand.Rand
	trace  func(*vm.Thread, vm.Site, int64)
	reach  effects.Config
	// stdin is the one buffer through which all runs read rawStdin.
	rawStdin, stdin io.Reader
}

// changes are the settings that a child does not inherit as they are.
type changes struct {
	level
	// narrowed is whether Allow was given.
	narrowed bool
	// powers are the groups that come with a reach.
	powers   []string
	bindings []binding
	// reached is whether the reach of an effect was set.
	reached bool
}

func (s *settings) inherited() settings {
	child := *s
	child.changes = changes{}
	return child
}

func set(change func(*settings)) Option {
	return func(s *settings) error {
		change(s)
		return nil
	}
}

// Allow grants slots. An entry is a name, a prefix such as "math.*" or a group such as "@pure". An x-lang method is
// "Class.method". A name may carry a pin that limits what the slot is called with, as in "io.file.load:/prices/*".
// An entry that matches nothing in either language is an error.
func Allow(entries ...string) Option {
	return func(s *settings) error {
		if s.narrowed = true; s.allow == nil {
			s.allow = make([]string, 0, len(entries)+1) // the bound slots are one more entry
		}
		s.allow = append(s.allow, entries...)
		return nil
	}
}

// Deny takes slots away, with their aliases, whatever else grants them. Entries are as for [Allow], without pins.
func Deny(entries ...string) Option {
	return set(func(s *settings) { s.deny = append(s.deny, entries...) })
}

// DefaultVocabulary returns the entries that the xlc command grants unless told otherwise. Nothing in it touches
// files, the network or the environment.
func DefaultVocabulary() []string { return []string{"@pure", "@print", "@clock", "@random"} }

// Static refuses programs that build code at run time.
func Static() Option { return set(func(s *settings) { s.static = true }) }

// NoOptimize compiles programs to their general form, without resolving paths or fusing instructions.
func NoOptimize() Option { return set(func(s *settings) { s.unoptimized = true }) }

// Tree makes the result of a Hyperlambda program its whole tree as it is after the run.
func Tree() Option { return set(func(s *settings) { s.tree = true }) }

// Limits bound one run.
type Limits = vm.Limits

// Unlimited lifts the limit that it is given for.
const Unlimited = vm.Unlimited

// DefaultLimits returns the limits of a new base.
func DefaultLimits() Limits { return vm.DefaultLimits() }

// Fuel limits the work of a run. A unit is about one instruction, and is the same on every machine.
func Fuel(units int64) Option {
	return limit("fuel", units, func(l *Limits) *int64 { return &l.Fuel })
}

// Memory limits the bytes that a run can reach at once.
func Memory(bytes int64) Option {
	return limit("memory", bytes, func(l *Limits) *int64 { return &l.Memory })
}

// Depth limits the calls that are under way at once.
func Depth(calls int64) Option {
	return limit("depth", calls, func(l *Limits) *int64 { return &l.Depth })
}

// MaxOutput limits the bytes that a run prints, logs and writes to files.
func MaxOutput(bytes int64) Option {
	return limit("output", bytes, func(l *Limits) *int64 { return &l.Output })
}

// Timeout limits the wall time of a run. The context of the run can end it sooner.
func Timeout(d time.Duration) Option {
	return limit("time", d, func(l *Limits) *time.Duration { return &l.Timeout })
}

func limit[N ~int64](name string, n N, field func(*Limits) *N) Option {
	return func(s *settings) error {
		if n < 0 {
			return fmt.Errorf("the %s limit cannot be negative", name)
		}
		*field(&s.limits) = min(n, Unlimited)
		return nil
	}
}

// Trusted lifts every limit. Programs are still verified against the vocabulary.
func Trusted() Option {
	return set(func(s *settings) {
		s.limits = Limits{Fuel: Unlimited, Memory: Unlimited, Depth: Unlimited, Output: Unlimited, Timeout: Unlimited}
	})
}

// Output is where the slots of "@print" write. Without it, what scripts print is dropped. Runs on several goroutines
// write to it at once.
func Output(w io.Writer) Option { return set(func(s *settings) { s.output = w }) }

// Stdin is what the slots of "@stdin" read, once they are allowed.
func Stdin(r io.Reader) Option {
	var buffered io.Reader
	if r != nil {
		buffered = stream.Of(r)
	}
	return set(func(s *settings) { s.rawStdin, s.stdin = r, buffered })
}

// Clock replaces the time that scripts see. It has no effect on the time limit.
func Clock(now func() time.Time) Option { return set(func(s *settings) { s.now = now }) }

// Random replaces the source of the scripts' random numbers. The base locks it while it is in use.
func Random(source rand.Source) Option {
	random := rand.New(&lockedSource{source: source})
	return set(func(s *settings) { s.random = random })
}

type lockedSource struct {
	lock   sync.Mutex
	source rand.Source
}

func (l *lockedSource) Uint64() uint64 {
	l.lock.Lock()
	defer l.lock.Unlock()
	return l.source.Uint64()
}

// Trace calls hook before each instruction of the portable program, with the fuel that the instruction itself costs.
// It is for profilers, and makes programs several times slower.
func Trace(hook func(t *vm.Thread, at vm.Site, fuel int64)) Option {
	return set(func(s *settings) { s.trace = hook })
}
