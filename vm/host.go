package vm

import (
	"io"
	"math/rand/v2"
	"time"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/capcheck"
)

// Host is what programs are linked against and run in. It must not change once it is in use.
type Host struct {
	// Runtimes has an entry per bytecode.Language.
	Runtimes   [2]Runtime
	Vocabulary *capcheck.Vocabulary
	Limits     Limits
	// Static forbids code that is made at run time.
	Static bool
	// Output takes what scripts print, and Input is what they read. Either may be nil.
	Output io.Writer
	Input  io.Reader
	// Now and Random are the scripts' clock and random source. Runs on many goroutines use them at once.
	Now    func() time.Time
	Random *rand.Rand
	// Trace, if not nil, is called before each portable instruction with the fuel that the instruction itself costs.
	// Programs are then linked without fast instructions, so that tracing costs nothing when it is off.
	Trace func(t *Thread, at Site, fuel int64)

	cache cache
}

// Signatures returns what a compiler may know of the host's slots.
func (h *Host) Signatures(language bytecode.Language) bytecode.Signatures {
	return func(name string) *bytecode.Signature {
		if int(language) < len(h.Runtimes) {
			if slot := h.Runtimes[language].Slot(name); slot != nil {
				return &slot.Signature
			}
		}
		return nil
	}
}

// Prepare verifies a program against a vocabulary, and links it.
func (h *Host) Prepare(program *bytecode.Program, vocabulary *capcheck.Vocabulary) (*Program, error) {
	verified, err := capcheck.Verify(program, h.Signatures(program.Language), vocabulary)
	if err != nil {
		return nil, err
	}
	return Link(verified, h), nil
}

// Limits bound one run. Unlimited lifts a limit.
type Limits struct {
	Fuel int64
	// Memory bounds the bytes that are reachable at once.
	Memory int64
	// Depth bounds the calls that are under way at once.
	Depth int64
	// Output bounds the bytes printed, logged and written to files.
	Output  int64
	Timeout time.Duration
}

// Unlimited is the value of a limit that is lifted.
const Unlimited = 1 << 60

// DefaultLimits let honest heavy work pass, and stop anything else within seconds.
func DefaultLimits() Limits {
	return Limits{Fuel: 1_000_000_000, Memory: 256 << 20, Depth: 100_000, Output: 16 << 20, Timeout: 4 * time.Second}
}

// Usage is what a run has spent.
type Usage struct {
	Fuel int64
	// Memory is the bytes allocated, including those no longer in use.
	Memory int64
}
