package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/spelling"
	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// mendedRefusals is how many refused calls get a mend, since each takes a search of the catalogue.
const mendedRefusals = 50

// refusal turns the error of a compiler, the decoder or the verifier into one of this package.
func (b *Base) refusal(language Language, name, source string, err error) error {
	var faults bytecode.Diagnostics
	if !errors.As(err, &faults) || len(faults) == 0 {
		return err
	}
	text := sourceText{language: language, name: name, source: source}
	refused := make([]Diagnostic, len(faults))
	for i, fault := range faults {
		refused[i] = Diagnostic{
			Kind: Kind(fault.Kind), Message: fault.Message, Position: text.locate(fault.Position), Slot: fault.Slot,
		}
		if fault.Slot != "" && i < mendedRefusals {
			b.mend(language, &refused[i])
		}
	}
	switch faults[0].Kind {
	case bytecode.Forbidden:
		return &CapabilityError{refused[0], refused}
	case bytecode.Malformed:
		return &BytecodeError{refused[0]}
	}
	return &SyntaxError{refused[0]}
}

// mend says what to do about a refused slot.
func (b *Base) mend(language Language, d *Diagnostic) {
	switch slot := b.slots[language].Find(d.Slot); {
	case slot == nil && strings.HasPrefix(d.Slot, "signal:"):
		d.Group, d.Mend = "pure", fmt.Sprintf("the host can grant it with base.Allow(%q)", d.Slot)
	case slot == nil:
		var granted, others []string
		for _, known := range b.slots[language].All() {
			if known.Has(bytecode.Inherent) {
				continue
			}
			if b.grants(known) {
				granted = append(granted, known.Name)
			} else {
				others = append(others, known.Name)
			}
		}
		if language == XLang {
			d.Nearest, others = fromScheme(d.Slot), append(others, xlang.Classes()...)
		}
		if d.Nearest = cmp.Or(d.Nearest, spelling.Nearest(d.Slot, append(granted, others...))); d.Nearest != "" {
			d.Mend = fmt.Sprintf("did you mean %q?", d.Nearest)
		}
	case !b.grants(slot):
		d.Group, d.Mend = slot.Group, "the host can grant it with "+granter(slot)
	}
}

// fromScheme returns x-lang's word for a name that other Lisps use, or "".
func fromScheme(name string) string {
	return map[string]string{
		"define": "def", "lambda": "fn", "quote": "lit", "car": "first", "cdr": "rest", "cons": "pair",
		"true": "#t", "false": "#f", "nil": "()", "map": "List map", "filter": "List filter", "length": "List length",
	}[name]
}

func granter(slot *vm.Slot) string {
	switch slot.Group {
	case "read":
		return "base.AllowRead"
	case "write":
		return "base.AllowWrite"
	case "net":
		return "base.AllowNet"
	case "config":
		return "base.Config"
	}
	if slot.GrantedAs != "" {
		return fmt.Sprintf("base.Allow(%q)", slot.GrantedAs)
	}
	return fmt.Sprintf("base.Allow(%q)", slot.Name)
}

// explainer is a Base in its role of turning the end of a run into an error of this package.
type explainer Base

// Explain implements engine.Explainer.
func (e *explainer) Explain(language Language, name string, err error) error {
	d := Diagnostic{Kind: KindScript, Message: err.Error(), Position: Position{File: name}}
	if failure, ok := err.(*vm.Error); ok { //nolint:errorlint // a wrapped one has become another failure
		err = failure.Err
		d.trace(failure.Stack)
	}
	var exhausted *vm.Exhausted
	var input *engine.InputFault
	var faults bytecode.Diagnostics
	var unbound *eval.Unbound
	switch {
	case errors.As(err, &exhausted):
		d.Kind, d.Message = KindLimit, exhausted.Error()
		return &LimitError{d, exhausted.Resource, exhausted.Limit, nil}
	case err == context.Canceled || err == context.DeadlineExceeded: //nolint:errorlint // a slot's own is wrapped
		d.Kind = KindLimit
		return &LimitError{d, ResourceContext, 0, err}
	case errors.As(err, &input):
		d.Kind = KindInput
		return &InputError{d, input.Err}
	case errors.As(err, &faults) && len(faults) > 0 && faults[0].Slot != "":
		d.Slot = faults[0].Slot
		(*Base)(e).mend(language, &d)
	case errors.As(err, &unbound):
		d.Slot = unbound.Name
		(*Base)(e).mend(language, &d)
	case language == XLang && strings.Contains(d.Message, object.NoStaticMember):
		d.Slot = strings.Replace(d.Message, object.NoStaticMember, ".", 1)
		(*Base)(e).mend(language, &d)
	}
	failure := &ScriptError{Diagnostic: d, Err: err}
	if thrown, ok := errors.AsType[*hyper.Thrown](err); ok {
		failure.Status, failure.Public, failure.Field = thrown.Status, thrown.Public, thrown.Field.Str()
	}
	return failure
}

// trace fills in the call stack, and takes the innermost known place as the diagnostic's own.
func (d *Diagnostic) trace(sites []vm.Site) {
	var text sourceText
	for i, site := range slices.Backward(sites) {
		if i == 0 && site.Instr.Cap != 0 && !site.Function.Program.Slots[site.Instr.Cap-1].Has(bytecode.Inherent) {
			d.Slot = site.Slot()
		}
		// Code that was made at run time has no name, and its places are those of the program that called it.
		if program := site.Function.Program.Portable; program.Name != "" && (program.Name != text.name || program.Source != text.source) {
			text = sourceText{language: program.Language, name: program.Name, source: program.Source}
		}
		if site.Instr.Line != 0 {
			d.Stack = append(d.Stack, Frame{site.Function.Portable.Name, text.locate(site.Instr.Position)})
		}
	}
	slices.Reverse(d.Stack)
	if len(d.Stack) > 0 {
		d.Position = d.Stack[0].Position
	}
}
