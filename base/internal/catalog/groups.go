package catalog

import (
	"github.com/xlc-vm/xlc/base/internal/effects"
	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/slots/crypto"
	"github.com/xlc-vm/xlc/base/internal/slots/dates"
	"github.com/xlc-vm/xlc/base/internal/slots/formats"
	"github.com/xlc-vm/xlc/base/internal/slots/math"
	"github.com/xlc-vm/xlc/base/internal/slots/texts"
	"github.com/xlc-vm/xlc/base/internal/slots/validators"
	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/base/internal/xlang/lib"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/vm"
)

// hyperlambdaGroups lists Hyperlambda's slots, a line per package.
func hyperlambdaGroups() [][]vm.Slot {
	return [][]vm.Slot{
		hyper.Slots(),
		math.Slots(),
		dates.Slots(),
		validators.Slots(),
		crypto.Slots(),
		texts.Slots(),
		formats.Slots(),
		effects.Slots(effects.Config{}, bytecode.Hyperlambda),
	}
}

// xlangGroups lists x-lang's slots, a line per package.
func xlangGroups() [][]vm.Slot {
	return [][]vm.Slot{
		eval.Slots(),
		lib.Slots(),
		effects.Slots(effects.Config{}, bytecode.XLang),
	}
}
