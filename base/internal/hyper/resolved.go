package hyper

import (
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// ResolvedSlots are more parts of the language that only resolved code calls.
func ResolvedSlots() []vm.Slot {
	return []vm.Slot{
		{Signature: signature{Name: "%value", Powers: bytecode.Inherent, Min: 1, Max: 1}, Func: soleValue, Fast: vm.FastValue},
		{Signature: signature{Name: "%name", Powers: bytecode.Inherent, Min: 1, Max: 1}, Func: asName},
		{Signature: signature{Name: "%one", Powers: bytecode.Inherent, Min: 1, Max: 1}, Func: onlyMatch},
	}
}

func soleValue(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if args[0].Count() > 1 {
		return value.Nil, nil
	}
	return args[0].OneValue()
}

func asName(t *vm.Thread, args []value.Value) (value.Value, error) {
	return text.Result(text.Of(&t.Meter, args[0]))
}

func onlyMatch(_ *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := args[0].One()
	return value.Match(n), err
}
