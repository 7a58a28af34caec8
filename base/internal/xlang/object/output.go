package object

import (
	"fmt"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// session is what the bases of a run share.
type session struct {
	value.Header
	// types counts the custom types.
	types int
	// While capturing, output goes to captured. held is the memory of the printers that wait for a handler.
	capturing bool
	captured  []byte
	held      int
	// sent is the last piece of output, kept for its capacity.
	sent []byte
}

func (r *session) Measure(s *value.Sizer) { s.Bytes(cap(r.captured) + r.held + cap(r.sent)) }

func (r *session) emit(t *vm.Thread, text []byte) error {
	switch {
	case len(text) == 0:
		return nil
	case !r.capturing:
		return t.Print(text)
	}
	if err := t.Alloc(len(text)); err != nil {
		return err
	}
	r.captured = append(r.captured, text...)
	return nil
}

// capture returns what a handler prints.
func (r *session) capture(t *vm.Thread, handler, v value.Value) ([]byte, error) {
	capturing, outer, waiting := r.capturing, r.captured, cap(r.captured)
	r.capturing, r.captured, r.held = true, nil, r.held+waiting
	_, err := t.Call(handler, v)
	text := r.captured
	r.capturing, r.captured, r.held = capturing, outer, r.held-waiting
	return text, err
}

// Print prints values, through their handlers, to the script's output or into the text that is being captured.
func Print(t *vm.Thread, mode Mode, values ...value.Value) error {
	var small [128]byte
	p := printer{t: t, base: Current(t), output: vm.State[session](t)}
	buf, err := p.all(small[:0], mode, values)
	if err != nil {
		return err
	}
	return p.flush(buf)
}

// PrintText prints text as it is, to where Print does.
func PrintText(t *vm.Thread, text string) error {
	var small [128]byte
	p := printer{t: t, output: vm.State[session](t)}
	buf, err := p.text(small[:0], text, false)
	if err != nil {
		return err
	}
	return p.flush(buf)
}

// Append appends to buf what Print would print, and charges for the memory.
func Append(t *vm.Thread, buf []byte, mode Mode, values ...value.Value) ([]byte, error) {
	p := printer{t: t, base: Current(t)}
	return p.all(buf, mode, values)
}

// Text returns what Print would print.
func Text(t *vm.Thread, mode Mode, values ...value.Value) (string, error) {
	if mode == Display && Current(t).types == nil {
		if short, ok := text.ConcatShort(values); ok {
			return short, t.Alloc(len(short))
		}
	}
	var small [128]byte
	buf, err := Append(t, small[:0], mode, values...)
	if err != nil {
		return "", err
	}
	return string(buf), nil
}

// The handlers that INTEGER starts with in a script's own base. The printer knows them and does without the call.
var (
	nativeWrite   = vm.Slot{Signature: bytecode.Signature{Name: "write", Group: "print", Min: 1, Max: 1}}
	nativeDisplay = vm.Slot{Signature: bytecode.Signature{Name: "display", Group: "print", Min: 1, Max: 1}}
)

// nativeHandler returns one of those as a value. Reflection hands it to any script, so it prints only where the slot
// of the same name is granted.
func nativeHandler(b *Base, model *vm.Slot) value.Value {
	slot := *model
	slot.Func = func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if !b.Vocabulary.Grants(&model.Signature) {
			return value.Nil, fmt.Errorf("Unbound SYMBOL '%s'", model.Name) //nolint:staticcheck // the language's words
		}
		if !args[0].IsLong() {
			return value.Nil, Fail("type", "INTEGER "+model.Name+": not an integer")
		}
		return value.Nil, PrintText(t, value.Format(args[0]))
	}
	return value.Of(&Primitive{Slot: &slot, Kind: ProcedureType, Base: b, native: true})
}
