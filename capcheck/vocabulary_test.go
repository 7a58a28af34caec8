package capcheck_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/capcheck"
)

var (
	add  = &bytecode.Signature{Name: "math.add", Group: "pure"}
	load = &bytecode.Signature{Name: "io.file.load", Group: "read", Aliases: []string{"load-file"}}
	arm  = &bytecode.Signature{Name: "case", Group: "pure", GrantedAs: "switch"}
)

func allow(entries ...string) *capcheck.Vocabulary { return capcheck.New(entries, nil) }

func TestGrants(t *testing.T) {
	for _, c := range []struct {
		allow, deny string
		slot        *bytecode.Signature
		want        bool
	}{
		{"", "", add, false},
		{"math.add", "", add, true},
		{"math.ad math.addx math Math.add", "", add, false},
		{"math.*", "", add, true},
		{"mat.* math* * .* math.add.*", "", add, false},
		{"io.*", "", load, true},
		{"@pure", "", add, true},
		{"@read pure @", "", add, false},
		{"@", "", &bytecode.Signature{Name: "groupless"}, false},
		{"@pure", "math.add", add, false},
		{"math.add", "math.*", add, false},
		{"math.add", "@pure", add, false},
		{"math.add", "@read", add, true},
		{"load-file", "", load, false},
		{"@read", "load-file", load, false},
		{"io.file.load:/a/*", "", load, true},
		{"switch", "", arm, true},
		{"@pure", "switch", arm, false},
		{"switch", "case", arm, false},
		{"", "glue", &bytecode.Signature{Name: "glue", Powers: bytecode.Inherent}, true},
	} {
		got := capcheck.New(strings.Fields(c.allow), strings.Fields(c.deny)).Grants(c.slot)
		assert.Equal(t, c.want, got, "allow %q, deny %q: %s", c.allow, c.deny, c.slot.Name)
	}
	assert.False(t, new(capcheck.Vocabulary).Grants(add), "the zero vocabulary is empty")
}

func TestAuthorityOnlyShrinks(t *testing.T) {
	outer := allow("math.*")
	both := []string{"math.add", "io.file.load"}
	for _, inner := range []*capcheck.Vocabulary{
		outer.Narrow(both, nil), outer.Exactly(both), outer.Intersect(allow(both...)), allow(both...).Intersect(outer),
	} {
		assert.True(t, inner.Grants(add))
		assert.False(t, inner.Grants(load))
	}
	assert.False(t, outer.Exactly([]string{"math.*", "@pure"}).Grants(add), "a whitelist takes names only")
	assert.True(t, outer.Grants(add), "narrowing leaves the original alone")
}

func TestSiblingsDoNotShareLevels(t *testing.T) {
	parent := allow("@pure").Narrow([]string{"@pure"}, nil).Narrow([]string{"@pure"}, nil)
	first, second := parent.Exactly([]string{"math.add"}), parent.Exactly([]string{"case"})
	assert.True(t, first.Grants(add) && second.Grants(arm))
	assert.False(t, first.Grants(arm) || second.Grants(add))
}

func TestIntersectingRelativesAddsNoDepth(t *testing.T) {
	outer := allow("@pure")
	inner := outer.Exactly([]string{"case"})
	assert.Same(t, inner, inner.Intersect(outer))
	assert.Same(t, inner, outer.Intersect(inner))
	assert.Equal(t, 2, inner.Depth())
}

func TestKeysTellVocabulariesApart(t *testing.T) {
	keys := map[string]bool{}
	for _, v := range []*capcheck.Vocabulary{
		allow(), allow("a"), allow("a", "b"), allow("ab"), allow("a1 b"), allow("a:b"), allow("a;"),
		capcheck.New(nil, []string{"a"}), capcheck.New([]string{"a"}, []string{"b"}),
		allow("a").Exactly([]string{"b"}), allow("a").Narrow([]string{"b"}, nil),
	} {
		assert.False(t, keys[v.Key()], v.Key())
		keys[v.Key()] = true
	}
	assert.True(t, keys[allow("a").Key()], "the same entries give the same key")
}

func TestPins(t *testing.T) {
	pinned := allow("io.file.load:/prices/*", "io.file.load:/a?[b]*")
	for path, want := range map[string]bool{
		"/prices/eu.csv": true, "/prices/old/eu.csv": false, "/other": false, "/a?[b]c": true, "/axbc": false,
	} {
		assert.Equal(t, want, pinned.Permits(load, path), path)
	}
	assert.True(t, allow("io.file.load").Permits(load, "/any"))
	assert.False(t, allow("@read", "load-file:/one").Permits(load, "/two"), "a pin on an alias holds")
	assert.False(t, pinned.Exactly([]string{"io.file.load"}).Permits(load, "/other"), "an inner scope cannot drop a pin")
	assert.False(t, pinned.Exactly([]string{"io.file.load:/other"}).Permits(load, "/other"), "nor widen one")
}

func TestSignals(t *testing.T) {
	host := allow("signal")
	assert.True(t, host.Signals("any"))
	assert.False(t, host.Exactly([]string{"signal"}).Signals("any"), "a whitelist must name what it lends")
	lent := host.Exactly([]string{"signal:tax", "signal:shop.*"})
	assert.True(t, lent.Signals("tax") && lent.Signals("shop.price"))
	assert.False(t, lent.Signals("taxes"))
	assert.False(t, lent.Exactly([]string{"signal:other"}).Signals("other"))
}
