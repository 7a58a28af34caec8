package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Go collects a small heap every 4 MiB, which can take a third of the time of a script that makes much garbage.
const (
	headroom                     = 16 << 20
	usualPercent, highestPercent = 100, 400
)

// easeCollection lets a small heap grow by headroom between collections. A larger one is collected as usual, so the
// peak of memory rises by no more than that. GOGC overrides it.
var easeCollection = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		afterCollection(tuneCollection)
	}
})

func tuneCollection() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	afterCollection(tuneCollection)
}

// growthPercent returns how much a heap with that many live bytes may grow before the next collection.
func growthPercent(live uint64) int {
	return int(min(max(100*headroom/max(live, 1), usualPercent), highestPercent))
}

// afterCollection calls f once, after the next collection.
func afterCollection(f func()) { runtime.AddCleanup(new(*byte), func(f func()) { f() }, f) }

// growStack gives the caller's goroutine, in one step, the stack that a small script needs. Go grows a stack by
// doubling, and each time pages in the executable's tables for every call under way.
//
//go:noinline
func growStack() {
	var room [20 << 10]byte
	runtime.KeepAlive(&room)
}
