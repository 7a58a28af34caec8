// Package base runs scripts that you do not trust, in Hyperlambda or x-lang.
//
// A [Base] is a sandbox: a vocabulary of slots that scripts may call, and limits on what they may spend. A new one has
// no slots until it is given some, and every limit is on.
//
//	b, err := base.New(base.Allow("if", "mt", "math.*", "return"), base.Bind("discount", discount))
//	rule, err := b.Compile("rule.hl", source) // refused here if it names anything else
//	result, err := rule.Run(ctx, order)       // a struct, a map, a slice or JSON
//
// A Base and a [Program] never change, and any number of goroutines may use them. No run sees anything of another.
// For evaluations that build on one another, use a [Session].
//
// A script is refused with a [SyntaxError], [CapabilityError] or [BytecodeError], and a run ends with an [InputError],
// [ScriptError] or [LimitError]. [Diagnostics] gives the details of any of them.
package base

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/vm"
)

// Language is a source language.
type Language = bytecode.Language

// The languages.
const (
	Hyperlambda = bytecode.Hyperlambda
	XLang       = bytecode.XLang
)

var languages = [...]Language{Hyperlambda, XLang}

// LanguageOf returns the language of a file whose name ends in .hl or .x.
func LanguageOf(name string) (language Language, ok bool) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".hl":
		return Hyperlambda, true
	case ".x":
		return XLang, true
	}
	return 0, false
}

// Base is a vocabulary and a set of limits. It is safe for concurrent use.
type Base struct {
	settings
	slots [len(languages)]slotTable
	host  vm.Host
}

// New returns a base with the default limits and no slots but those that the options give it.
func New(options ...Option) (*Base, error) {
	b := &Base{settings: settings{limits: vm.DefaultLimits(), now: time.Now, random: systemRandom}}
	return b.configure(nil, options)
}

// Child returns a base that has what b has, changed by the options. It can only lose built-in slots and lower limits:
// [Allow] keeps the slots that are both listed and in b, a limit above b's has no effect, and a folder or a host must
// be within those that b has. It may [Bind] functions of its own, and have another output, clock or configuration.
func (b *Base) Child(options ...Option) (*Base, error) {
	return (&Base{settings: b.inherited(), slots: b.slots}).configure(b, options)
}

func (b *Base) configure(parent *Base, options []Option) (*Base, error) {
	for _, option := range options {
		if err := option(&b.settings); err != nil {
			return nil, err
		}
	}
	if parent != nil {
		if err := b.checkReach(parent); err != nil {
			return nil, err
		}
		b.limits = lower(b.limits, parent.limits)
	}
	if err := b.addSlots(); err != nil {
		return nil, err
	}
	if err := b.settleVocabulary(parent); err != nil {
		return nil, err
	}
	b.fillHost()
	return b, nil
}

func lower(a, b vm.Limits) vm.Limits {
	return vm.Limits{
		Fuel: min(a.Fuel, b.Fuel), Memory: min(a.Memory, b.Memory), Depth: min(a.Depth, b.Depth),
		Output: min(a.Output, b.Output), Timeout: min(a.Timeout, b.Timeout),
	}
}

func (b *Base) fillHost() {
	h := &b.host
	h.Vocabulary, h.Limits, h.Static, h.Trace = b.vocabulary, b.limits, b.static, b.trace
	h.Output, h.Input, h.Now, h.Random = b.output, b.stdin, b.now, b.random
	h.Runtimes[Hyperlambda] = hyper.NewRuntime(&b.slots[Hyperlambda])
	h.Runtimes[XLang] = eval.NewRuntime(b.slots[XLang].Find)
}

// Limits returns what each run may spend.
func (b *Base) Limits() Limits { return b.limits }

// systemSource is the runtime's generator, which is safe for concurrent use.
type systemSource struct{}

func (systemSource) Uint64() uint64 { return rand.Uint64() }

var systemRandom = rand.New(systemSource{})
