package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/xlc-vm/xlc/base/internal/effects"
	"github.com/xlc-vm/xlc/bytecode"
)

func TestEverySlotIsListedOnceWithItsGroupAndHelp(t *testing.T) {
	for _, language := range []bytecode.Language{bytecode.Hyperlambda, bytecode.XLang} {
		for _, slot := range Of(language).All() {
			assert.Same(t, slot, Of(language).Find(slot.Name), slot.Name)
			if !slot.Has(bytecode.Inherent) {
				assert.Contains(t, Groups, slot.Group, slot.Name)
				assert.NotEmpty(t, slot.Help, slot.Name)
			}
		}
		// A base looks for its own version of a slot only outside this group.
		for _, slot := range effects.Slots(effects.Config{}, language) {
			assert.NotEqual(t, "pure", slot.Group, slot.Name)
		}
	}
}
