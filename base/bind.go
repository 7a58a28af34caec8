package base

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/xlc-vm/xlc/base/internal/catalog"
	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Bind gives scripts of both languages a Go function or a value, as a slot of the group "@host". Binding it grants it.
// The name must not be that of a built-in slot.
//
// A function may take a context.Context first, and return a result, an error or both. Its arguments are converted as
// by [Result.Decode], and its result as the input of [Program.Run] is. A parameter of a function type that returns an
// error last receives a function of an x-lang script. If the function panics, the run ends with a [PanicError]. It
// is called from every goroutine that runs a program. [Spend] and [Alloc] charge the run for its work, and [Func] is a
// form without any conversion.
//
// In Hyperlambda the arguments are the statement's value, if it has one, and then its children's. An object or an
// array is passed as a node reference, and comes back as the statement's children.
//
// Anything but a function is converted once, by [New], and each script gets it as it was then.
func Bind(name string, functionOrValue any) Option {
	return func(s *settings) error { return s.bind(binding{name: name, to: functionOrValue}) }
}

// Extern declares functions that another host will bind, so that a script can be checked, or compiled and saved,
// without them. Calling one fails.
func Extern(names ...string) Option {
	return func(s *settings) error {
		for _, name := range names {
			if err := s.bind(binding{name: name, extern: true}); err != nil {
				return err
			}
		}
		return nil
	}
}

type binding struct {
	name   string
	to     any
	extern bool
}

func (s *settings) bind(b binding) error {
	if !nameable(b.name) {
		return fmt.Errorf("cannot bind %q: a name starts with a letter, and has no space, quote, colon or bracket", b.name)
	}
	for _, language := range languages {
		if catalog.Of(language).Find(b.name) != nil {
			return fmt.Errorf("cannot bind %q: %v has a slot of that name; choose another, such as %q",
				b.name, language, "my-"+b.name)
		}
	}
	s.bindings = append(slices.DeleteFunc(s.bindings, func(earlier binding) bool { return earlier.name == b.name }), b)
	return nil
}

// nameable reports whether scripts can write the name, and a vocabulary can list it.
func nameable(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && !strings.ContainsRune("-.?!<>=+/", r)) {
			return false
		}
	}
	return name != ""
}

// callCost is the fuel for a call of a bound function, beyond what it charges itself.
const callCost = 8

func (b binding) slot(language Language) (vm.Slot, error) {
	slot := vm.Slot{Signature: bytecode.Signature{Name: b.name, Group: hostGroup, Max: bytecode.Many}, Cost: callCost}
	if language == Hyperlambda {
		slot.Subject, slot.Runs, slot.Children, slot.Clears = bytecode.FirstOperand, true, bytecode.Listed, true
	}
	var err error
	scalar := false
	switch {
	case b.extern:
		slot.Help = "A function that a Go host will bind."
		slot.Func = func(*vm.Thread, []value.Value) (value.Value, error) {
			return value.Nil, fmt.Errorf("%s is only declared here: a Go host must bind it", b.name)
		}
	case reflect.ValueOf(b.to).Kind() == reflect.Func:
		slot.Help, slot.Usage = "A function of the host's.", fmt.Sprintf("%T", b.to)
		slot.Func, scalar, err = bindFunction(b.name, language, b.to)
	default:
		if slot.Help, slot.Usage = "A value of the host's.", "value"; language == XLang {
			slot.Max = 0
		}
		slot.Func, scalar, err = bindValue(b.name, language, b.to)
	}
	if err != nil {
		return slot, fmt.Errorf("cannot bind %q: %w", b.name, err)
	}
	if language == Hyperlambda && !scalar {
		slot = givingNodes(slot)
	}
	return slot, nil
}

func bindValue(name string, language Language, x any) (f vm.Func, scalar bool, err error) {
	v, err := govalue.Encode(bounded(), language, x)
	root := v.Match()
	if root != nil {
		root.Freeze()
	}
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		switch {
		case len(args) > 0:
			return value.Nil, fmt.Errorf("%s is a value, and takes no arguments", name)
		case root == nil:
			return v, nil
		}
		private, err := root.Copy(&t.Meter)
		return value.Match(private), err
	}, root == nil, err
}

// bounded returns a meter for converting the host's own data, outside any run. Shared data can be endless.
func bounded() *value.Meter {
	return &value.Meter{Fuel: Unlimited, Room: vm.DefaultLimits().Memory, Budget: noMore{}}
}

type noMore struct{}

func (noMore) Refuel() error { return nil }
func (noMore) MakeRoom() error {
	return &vm.Exhausted{Resource: vm.Memory, Limit: vm.DefaultLimits().Memory}
}

// givingNodes returns a Hyperlambda slot with the convention that suits every result, at the price of a node per call.
func givingNodes(slot vm.Slot) vm.Slot {
	plain := slot.Func
	slot.Result, slot.Statement = bytecode.SetsNodes, nil
	slot.Func = func(t *vm.Thread, args []value.Value) (value.Value, error) {
		v, err := plain(t, args)
		if err != nil || v.Match() != nil {
			return v, err
		}
		return value.Match(value.NewNode("", v)), t.Alloc(value.NodeSize)
	}
	return slot
}

// fitted returns b, or a twin whose functions suit a program that was compiled without knowing their results.
func (b *Base) fitted(portable *bytecode.Program) *Base {
	var slots []vm.Slot
	seen := map[string]bool{}
	for _, capability := range portable.Capabilities {
		slot := b.slots[Hyperlambda].own.Find(capability.Name)
		if slot != nil && slot.Group == hostGroup && slot.Result == bytecode.SetsValue && !seen[slot.Name] &&
			capability.Convention.Result == bytecode.SetsNodes {
			slots, seen[slot.Name] = append(slots, givingNodes(*slot)), true
		}
	}
	if len(slots) == 0 {
		return b
	}
	twin := &Base{settings: b.settings, slots: b.slots}
	twin.slots[Hyperlambda].own = b.slots[Hyperlambda].own.With(Hyperlambda, slots)
	twin.fillHost()
	return twin
}
