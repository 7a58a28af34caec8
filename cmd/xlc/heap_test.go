package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASmallHeapIsCollectedLessOften(t *testing.T) {
	for live, percent := range map[uint64]int{0: 400, 4 << 20: 400, 8 << 20: 200, 16 << 20: 100, 256 << 20: 100} {
		assert.Equal(t, percent, growthPercent(live), live)
	}
}
