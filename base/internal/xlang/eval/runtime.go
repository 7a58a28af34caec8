// Package eval is the part of x-lang that compiled code leans on: environments, operatives, calls of values that are
// not closures, bases, and the running of forms that are made at run time.
//
// It walks no forms itself. Each one goes through the compiler and the verifier, against the vocabulary of the base
// whose environment it runs in.
package eval

import (
	"strings"
	"sync/atomic"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

type runtime struct {
	find func(name string) *vm.Slot
	// bare is the vocabulary of the host's bare children, once there has been one.
	bare atomic.Pointer[bareVocabulary]
}

// NewRuntime returns x-lang's part of a host. The function finds the host's slots, granted or not, which must include
// Slots and the library.
func NewRuntime(find func(name string) *vm.Slot) vm.Applicative { return &runtime{find: find} }

func find(t *vm.Thread, name string) *vm.Slot { return t.Host().Runtimes[bytecode.XLang].Slot(name) }

func (r *runtime) Slot(name string) *vm.Slot { return r.find(name) }

func (*runtime) Caught(t *vm.Thread, failure *vm.Error) (value.Value, error) {
	return object.Caught(t, failure)
}

func (*runtime) Apply(t *vm.Thread, args []value.Value) (value.Value, error) {
	return apply(t, nil, args[0], args[1:])
}

func (*runtime) SlotValue(t *vm.Thread, slot *vm.Slot) (value.Value, error) {
	return slotValue(t, object.Current(t), slot)
}

func (*runtime) Empty(t *vm.Thread, name string) (value.Value, error) {
	return libraryValue(t, object.Current(t), name)
}

// Start runs a whole program in the thread's root base.
func Start(t *vm.Thread, p *vm.Program, args ...value.Value) (value.Value, error) {
	// A closure needs a realm even without globals, or a child base that calls it would take it for its own.
	if len(p.Portable.Globals) == 0 && len(p.Functions) == 1 {
		return t.Start(p, nil, args...)
	}
	root := object.Root(t)
	if len(p.Portable.Globals) > 0 {
		codeOf(root)
	}
	return t.Start(p, root, args...)
}

// Form evaluates one form in the thread's root base, as a REPL does. If the form is refused before it runs, the error
// is a bytecode.Diagnostics. The name and the source are kept with the code, for errors.
func Form(t *vm.Thread, name, source string, form syntax.Form, optimize bool) (value.Value, error) {
	c := codeOf(object.Root(t))
	c.plain = !optimize
	portable, err := c.root.compile(t, form, new(compiled))
	if err != nil {
		return value.Nil, err
	}
	portable.Name, portable.Source = name, source
	linked, err := t.Host().Prepare(portable, c.root.base.Vocabulary)
	if err != nil {
		return value.Nil, err
	}
	return t.Start(linked, c.root.base)
}

// Define binds a variable of the thread's root base.
func Define(t *vm.Thread, name string, v value.Value) error {
	return codeOf(object.Root(t)).root.define(t, value.Symbol(name), v)
}

// Unbound is the failure of a name that has no value.
type Unbound struct{ Name string }

func (u *Unbound) Error() string { return "Unbound SYMBOL '" + u.Name + "'" }

// grantCost is the fuel for finding a slot and asking a vocabulary about it.
const grantCost = 60

// granted returns the slot of that name if the base may use it, or nil.
func granted(t *vm.Thread, b *object.Base, name string) (*vm.Slot, error) {
	if err := t.Spend(grantCost + len(name)/8); err != nil {
		return nil, err
	}
	if slot := find(t, name); slot != nil && !slot.Has(bytecode.Inherent) && b.Vocabulary.Grants(&slot.Signature) {
		return slot, nil
	}
	return nil, nil
}

func slotValue(t *vm.Thread, b *object.Base, slot *vm.Slot) (value.Value, error) {
	if xlang.IsHostValue(&slot.Signature) {
		return slot.Func(t, nil)
	}
	return value.Of(b.Primitive(slot, object.KindOfSlot(slot.Name))), nil
}

// libraryValue returns what a name means in a base that has not bound it.
func libraryValue(t *vm.Thread, b *object.Base, name string) (value.Value, error) {
	slotName := name
	if name == "#t" || name == "#f" {
		return value.Bool(name == "#t"), nil
	} else if b.Origin != object.Full && len(name) <= 2 && find(t, xlang.BinaryPrefix+name) != nil {
		slotName = xlang.BinaryPrefix + name
	}
	slot, err := granted(t, b, slotName)
	if err != nil {
		return value.Nil, err
	} else if slot != nil {
		return slotValue(t, b, slot)
	} else if class := object.ClassNamed(name); class != nil && b.Origin == object.Full {
		return value.Of(class), nil
	}
	return value.Nil, &Unbound{name}
}

// inLibrary reports whether code may have been compiled to take the name for the library's.
func inLibrary(t *vm.Thread, name string) bool {
	return find(t, name) != nil || object.ClassNamed(name) != nil || strings.HasPrefix(name, "#")
}
