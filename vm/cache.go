package vm

import (
	"sync"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/capcheck"
)

// Load returns code that is made at run time, verified against the vocabulary and linked. The key must determine what
// compile returns; an empty one is not cached. Failures are cached too, so compile must not charge t.
//
// The caller first charges fuel for the size of the source, so that a cache hit costs what a miss does.
func (t *Thread) Load(key string, vocabulary *capcheck.Vocabulary, compile func() (*bytecode.Program, error)) (*Program, error) {
	if t.host.Static {
		return nil, ErrStatic
	}
	full := cacheKey{key, vocabulary.Key()}
	if entry, found := t.host.cache.get(full); found {
		return entry.program, entry.err
	}
	var entry cacheEntry
	portable, err := compile()
	if entry.err = err; err == nil {
		entry.program, entry.err = t.host.Prepare(portable, vocabulary)
	}
	if key != "" {
		t.host.cache.put(full, entry)
	}
	return entry.program, entry.err
}

// cacheSize bounds the bytes of each of a cache's two generations.
const cacheSize = 4 << 20

// cache keeps recently used programs. When the young generation is full it replaces the old one, so a hit takes only
// a shared lock, and nothing grows without bound.
type cache struct {
	lock       sync.RWMutex
	young, old map[cacheKey]cacheEntry
	size       int
}

type cacheKey struct{ code, vocabulary string }

type cacheEntry struct {
	program *Program
	err     error
}

func (c *cache) get(key cacheKey) (cacheEntry, bool) {
	c.lock.RLock()
	entry, young := c.young[key]
	old := false
	if !young {
		entry, old = c.old[key]
	}
	c.lock.RUnlock()
	if old {
		c.put(key, entry)
	}
	return entry, young || old
}

func (c *cache) put(key cacheKey, entry cacheEntry) {
	size := 256 + len(key.code) + len(key.vocabulary)
	if entry.program != nil {
		size += entry.program.Size()
	} else {
		size += 4 * len(entry.err.Error())
	}
	if size > cacheSize {
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.young == nil || c.size+size > cacheSize {
		c.old, c.young, c.size = c.young, map[cacheKey]cacheEntry{}, 0
	}
	c.young[key] = entry
	c.size += size
}
