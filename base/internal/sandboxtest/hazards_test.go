package sandboxtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/testdata/hazards"
)

// outcome runs a hazard, and tells how it ended.
func outcome(t *testing.T, b *base.Base, h hazards.Hazard) string {
	var input any
	if h.Input != "" {
		input = base.JSON(h.Input)
	}
	var text []byte
	result, err := b.Eval(t.Context(), h.Name, h.Source, input)
	if err == nil {
		convert(t, result)
		text, err = result.JSON()
	}
	if requireClean(t, err); err != nil {
		fault := base.Diagnostics(err)[0]
		return fmt.Sprintf("%s: %.300s", fault.Kind, fault.Message)
	}
	return fmt.Sprintf("ok: %.300s", text)
}

func requireUsable(t *testing.T, b *base.Base) {
	for name, source := range map[string]string{"a.x": "(* 6 7)", "a.hl": "math.multiply:int:6\n   .:int:7\nreturn:x:-"} {
		result, err := b.Eval(t.Context(), name, source, nil)
		require.NoError(t, err)
		require.EqualValues(t, 42, result.Raw().Int64())
	}
}

func TestHazards(t *testing.T) {
	limits := []base.Option{
		base.Allow(base.DefaultVocabulary()...), base.Memory(16 << 20), base.Depth(2000), base.MaxOutput(1 << 16),
	}
	for _, h := range hazards.All(20_000) {
		t.Run(h.Name, func(t *testing.T) {
			defer watch()()
			limit := base.Fuel(5_000_000)
			switch row, _, _ := strings.Cut(h.Name, "/"); row {
			case "honest":
				assert.Regexp(t, h.Want, outcome(t, newBase(t), h), "under the default limits")
				return
			case "waiting":
				limit = base.Timeout(20 * time.Millisecond)
			case "slow-compile":
				limit = base.Fuel(base.DefaultLimits().Fuel)
			}
			inBothForms(t, append(limits, limit), func(t *testing.T, b *base.Base) {
				assert.Regexp(t, h.Want, outcome(t, b, h))
				requireUsable(t, b)
			})
		})
	}
}
