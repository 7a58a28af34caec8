// Package regex matches the regular expressions of both languages in linear time, under a meter.
//
// A pattern is read into a tree of regexp/syntax, which compiles it. The program is run here and not by package
// regexp, which can be neither charged nor stopped while it works, cannot start in the middle of a text, and lacks
// .NET's meanings of \b and $.
package regex

import (
	"fmt"
	"strings"
	"sync"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Dialect is a syntax of patterns and replacements.
type Dialect uint8

// The dialects.
const (
	// DotNet is Hyperlambda's. It matches characters.
	DotNet Dialect = iota
	// DotNetMultiline is DotNet with ^ and $ matching at each line.
	DotNetMultiline
	// XLang is x-lang's. It matches bytes.
	XLang
)

// Regex is a compiled pattern. It is immutable, and can be shared.
type Regex struct {
	dialect Dialect
	code    []instr
	start   int32
	// forks is the number of instructions that choose between two ways.
	forks int
	// groups counts the whole match too.
	groups int
	names  map[string]int
	// first holds the bytes that a match can start with, unless it can be empty.
	first                byteSet
	nullable, startsText bool
}

// SyntaxError is the failure of a pattern that is wrong, too large, or cannot be matched in linear time.
type SyntaxError struct {
	// Pattern is the start of the pattern, quoted.
	Pattern string
	Offset  int
	Problem string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("bad regular expression %s at offset %d: %s", e.Pattern, e.Offset, e.Problem)
}

// The fuel for compiling: per pattern, per byte of it, and per instruction.
const compileCost, byteCost, instrCost = 64, 8, 16

// Compile returns the regex of a pattern. Its failure is a *SyntaxError or the meter's. It costs the same whether or
// not the pattern is in the cache.
func Compile(m *value.Meter, pattern string, dialect Dialect) (*Regex, error) {
	if len(pattern) > MaxPattern {
		return nil, &SyntaxError{value.Excerpt(pattern), MaxPattern, fmt.Sprintf("it is longer than %d bytes", MaxPattern)}
	}
	if err := m.Spend(compileCost + byteCost*len(pattern)); err != nil {
		return nil, err
	}
	r := recent.get(source{pattern, dialect})
	if r == nil {
		var err error
		if r, err = compile(pattern, dialect); err != nil {
			return nil, err
		}
		recent.put(source{pattern, dialect}, r)
	}
	return r, m.Spend(instrCost * len(r.code))
}

// cacheSize bounds the bytes of each of the cache's two generations.
const cacheSize = 2 << 20

type source struct {
	pattern string
	dialect Dialect
}

// cache keeps the patterns that the process has compiled lately. A full young generation replaces the old one.
type cache struct {
	lock       sync.RWMutex
	young, old map[source]*Regex
	size       int
}

var recent cache

func (c *cache) get(key source) *Regex {
	c.lock.RLock()
	defer c.lock.RUnlock()
	if r := c.young[key]; r != nil {
		return r
	}
	return c.old[key]
}

func (c *cache) put(key source, r *Regex) {
	size := 512 + 48*len(key.pattern) + 32*len(r.code)
	key.pattern = strings.Clone(key.pattern) // it may be part of a larger string
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.young == nil || c.size+size > cacheSize {
		c.old, c.young, c.size = c.young, map[source]*Regex{}, 0
	}
	c.young[key] = r
	c.size += size
}
