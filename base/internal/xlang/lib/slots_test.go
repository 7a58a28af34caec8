package lib

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSlotsAreDeclaredOnceAndExplained(t *testing.T) {
	seen := map[string]bool{}
	for _, slot := range Slots() {
		assert.False(t, seen[slot.Name], slot.Name)
		assert.Regexp(t, `^[A-Z].*\.$`, slot.Help, slot.Name)
		seen[slot.Name] = true
	}
}

func BenchmarkSlots(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(len(Slots())), "slots")
	}
}
