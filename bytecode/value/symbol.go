package value

import (
	"strings"
	"sync/atomic"
)

// recent holds short names that symbols have had, by their hash. Symbols of one name then nearly always share their
// bytes, which makes them quicker to compare. Nothing depends on it, and it cannot grow.
var recent [1 << 12]atomic.Pointer[string]

// Symbol makes a symbol. It carries a hash of its name, so unequal symbols nearly always differ in their bits.
func Symbol(name string) Value {
	hash := uint32(2166136261)
	for i := range min(len(name), 64) {
		hash = (hash ^ uint32(name[i])) * 16777619
	}
	if len(name) < sharedText {
		place := &recent[(hash^hash>>16)%uint32(len(recent))]
		known := place.Load()
		if known == nil || *known != name {
			private := strings.Clone(name)
			known = &private
			place.Store(known)
		}
		name = *known
	}
	v := text(KindSymbol, name)
	v.n |= uint64(hash &^ 0xff)
	return v
}
