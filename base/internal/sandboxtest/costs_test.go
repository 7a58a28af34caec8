package sandboxtest

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/vm"
)

var languages = []base.Language{base.Hyperlambda, base.XLang}

// cost is what a call was charged, and what it really took.
type cost struct {
	base.Usage
	err error
	// allocated includes garbage, and retained does not.
	allocated, retained int64
	took                time.Duration
}

type scrutiny int

const (
	chargesOnly scrutiny = iota
	withAllocations
	withRetention
)

func heap(how scrutiny) (stats runtime.MemStats) {
	if how == withRetention {
		runtime.GC()
	}
	if how != chargesOnly {
		runtime.ReadMemStats(&stats)
	}
	return stats
}

func (l *laboratory) measure(c trial, size int, how scrutiny) (spent cost) {
	call := l.prepare(c, size)
	spent.err = l.thread.Run(context.Background(), func() error {
		before, start := heap(how), l.clock()
		result, err := call()
		spent.took = l.clock() - start
		after := heap(how)
		runtime.KeepAlive(result)
		runtime.KeepAlive(call)
		spent.allocated = int64(after.TotalAlloc - before.TotalAlloc)
		spent.retained = int64(after.HeapAlloc - before.HeapAlloc)
		return err
	})
	if panicked, ok := errors.AsType[*vm.Panic](spent.err); ok {
		l.Fatalf("%v: %s\n%s", c, panicked.Reason, panicked.Stack)
	}
	spent.Usage = l.thread.Usage()
	spent.Fuel += int64(c.slot.Cost)
	if l.language == base.Hyperlambda {
		l.thread.Forget()
	}
	return spent
}

const smallSize = 4

// chosen returns trials of a slot that cover each argument in each place, both in a call that works and in one that
// fails, and the trials that cost most.
func (l *laboratory) chosen(slot *vm.Slot) (chosen []trial) {
	type use struct {
		place    int
		argument string
		failed   bool
	}
	seen, dearest := map[use]bool{}, int64(0)
	for _, c := range l.trials(slot) {
		spent, before := l.measure(c, smallSize, chargesOnly), len(seen)
		for place, argument := range c.arguments {
			if spent.err == nil || strings.Contains(argument, "<a") {
				seen[use{place, argument, spent.err != nil}] = true
			}
		}
		if len(seen) > before || spent.err == nil && spent.Fuel > dearest {
			chosen, dearest = append(chosen, c), max(dearest, spent.Fuel)
		}
	}
	return chosen
}

// constantTime matches the slots whose work does not depend on the size of any argument.
var constantTime = map[base.Language]*regexp.Regexp{
	// Branches run as parts of if and switch, and strings.builder.append as a part of strings.builder.
	base.Hyperlambda: anyOf(`case default else else-if return-value strings.builder.append (slots.)?vocabulary
		io.folder.(create|delete)`),
	base.XLang: anyOf(`(%binary)?[-%&*+/<=>^|~]+ (Char|Num|Buf)\..* Float\.([^f].*|f[^r].*) Fn\.([^u].*)
		%(buffer|cell|reflect|score|set)-.* %number->str Err\.(data|err\?|kind.*|msg|make|raise) Heap.collect Tok.read
		Base\.(base\?|bind|cell|fields|make|make-tok|raw|raw-of|wrap) Type\.([^m].*|make-instance)
		List\.(empty\?|of|prepend|second|third) Vector\.(length|of|ref|set!|vector\?) Regex.regex\?
		Str8?\.(empty\?|->sym) Str8\.(length|ref) (atom|boolean|char|eq|null|number|operative|pair|procedure|same|str|symbol)\?
		error first rest list pair not newline prim-ref symbol->str wrap unwrap date\..* guid.new
		io.folder.(create|delete|exists) io.file.(move|delete|exists) config.get`),
}

func anyOf(patterns string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(strings.Fields(patterns), "|") + ")$")
}

func TestEverySlotChargesInProportion(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // stopping the world to read its statistics is then quick
	const size, slack, garbagePerFuel = 1000, 32 << 10, 32
	for _, language := range languages {
		l := newLaboratory(t, language, size, base.Fuel(300_000))
		for _, slot := range l.slots() {
			grows := false
			for _, c := range l.chosen(slot) {
				spent := l.measure(c, size, withAllocations)
				grows = grows || spent.Fuel > l.measure(c, smallSize, chargesOnly).Fuel+size/10
				assert.LessOrEqual(t, spent.allocated, 2*spent.Memory+garbagePerFuel*spent.Fuel+slack,
					"%v allocates more than it pays for: %+v", c, spent.Usage)
				if spent.allocated > 2*spent.Memory+slack {
					assert.LessOrEqual(t, l.measure(c, size, withRetention).retained, 2*spent.Memory+slack,
						"%v keeps more memory than it is charged", c)
				}
			}
			assert.True(t, grows || constantTime[language].MatchString(slot.Name),
				"the fuel of %s in %v does not grow with any argument; if its work does not, list it", slot.Name, language)
		}
	}
}
