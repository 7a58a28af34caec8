// Package effects holds the slots that reach outside a run: files, HTTP, settings and the log.
//
// The vocabulary says whether a script may call such a slot, and a Config says how far the call reaches. Each slot is
// written once, in Hyperlambda's terms, and a bridge offers it to x-lang.
package effects

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// Config is the reach of the slots. The zero Config reaches nothing. Its parts must not change once it is in use.
type Config struct {
	// Read and Write are the folders that scripts see as / when they read and when they write.
	Read, Write *os.Root
	// Net lists the hosts that may be called, each as HOST or HOST:PORT.
	Net []string
	// Settings is all that config.get can find.
	Settings map[string]string
	// Logger takes what scripts log. If it is nil, that is dropped.
	Logger *slog.Logger
}

// Slots returns every effect slot of a language, whatever the reach. For x-lang that includes Hyperlambda's clock and
// random source.
func Slots(config Config, language bytecode.Language) []vm.Slot {
	effects := slices.Concat(fileEffects(), httpEffects(), logEffects(), settingEffects())
	slots := make([]vm.Slot, 0, len(effects)+len(borrowed))
	for i := range effects {
		slot := effects[i].slot(&config, language)
		if language == bytecode.XLang {
			slot = bridge(slot)
		}
		slots = append(slots, slot)
	}
	if language == bytecode.XLang {
		slots = appendBorrowed(slots)
	}
	return slots
}

// HasReach reports whether what a slot does may depend on a Config.
func HasReach(slot *vm.Slot) bool {
	switch slot.Group {
	case "read", "write", "net", "config":
		return true
	}
	return strings.HasPrefix(slot.Name, "log.")
}

// effect is a slot without its reach. It has onValues, onNode or both.
type effect struct {
	bytecode.Signature
	usage, help string
	onValues    func(c call, args []value.Value) (value.Value, error)
	onNode      func(c call, n *value.Node) error
}

// call is a use of an effect.
type call struct {
	*vm.Thread
	*Config
	slot     *bytecode.Signature
	language bytecode.Language
}

// systemCost is the fuel for a call to the operating system.
const systemCost = 1000

func (e *effect) slot(config *Config, language bytecode.Language) vm.Slot {
	slot := vm.Slot{Signature: e.Signature, Usage: e.usage, Help: e.help, Cost: systemCost}
	if e.onNode != nil {
		slot.Statement = func(t *vm.Thread, n *value.Node) error {
			return e.onNode(call{t, config, &e.Signature, language}, n)
		}
	}
	if e.onValues != nil {
		slot.Func = func(t *vm.Thread, args []value.Value) (value.Value, error) {
			return e.onValues(call{t, config, &e.Signature, language}, args)
		}
	}
	return slot
}

// vocabulary returns the caller's.
func (c call) vocabulary() *capcheck.Vocabulary {
	if c.language == bytecode.XLang {
		return object.Current(c.Thread).Vocabulary
	}
	return hyper.Vocabulary(c.Thread)
}

// permit fails unless the pins let the call touch a subject, under one of its spellings.
func (c call) permit(spellings ...string) error {
	// A slot that was lent to a child base keeps the host's pins, whatever the child's vocabulary is made of.
	vocabulary := c.Host().Vocabulary.Intersect(c.vocabulary())
	for _, subject := range spellings {
		// Matching a pin may take the product of the two lengths.
		if err := c.Spend(len(vocabulary.Key()) * (1 + len(subject)/64)); err != nil {
			return err
		} else if vocabulary.Permits(c.slot, subject) {
			return nil
		}
	}
	return fmt.Errorf("the vocabulary pins %s, and not to %s", c.slot.Name, value.Excerpt(spellings[0]))
}

func notGranted(power string) error { return fmt.Errorf("the host has not granted %s", power) }
