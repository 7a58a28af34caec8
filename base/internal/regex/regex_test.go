package regex

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func must(t *testing.T, pattern string, dialect Dialect) *Regex {
	t.Helper()
	r, err := Compile(value.Unmetered(), pattern, dialect)
	require.NoError(t, err)
	return r
}

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		dialect                    Dialect
		pattern, text, with, wants string
	}{
		{DotNet, `a*`, "baac", "-", "-b--c-"},
		{DotNet, ``, "é😀", "-", "-é-😀-"},
		{DotNet, `\d$`, "1\n2\n", "x", "1\nx\n"},
		{DotNet, `\d\z`, "1\n2\n", "x", "1\n2\n"},
		{DotNetMultiline, `^\d$`, "1\n2\n", "x", "x\nx\n"},
		{DotNetMultiline, `\d\Z`, "1\n2\n", "x", "1\nx\n"},
		{DotNet, `\bbær\b`, "blåbær bær", "x", "blåbær x"},
		{DotNet, `[^\W\d]+`, "é1٣z", "x", "x1٣x"},
		{DotNet, `\s`, "a\u00a0\u200b", "_", "a_\u200b"},
		{DotNet, `(?i)é[a-c]`, "ÉB éd", "x", "x éd"},
		{DotNet, `a(?i:b)c`, "aBc aBC", "x", "x aBC"},
		{DotNet, `[a-z-[aeiou]]`, "bead", "_", "_ea_"},
		{DotNet, `\p{Lu}\P{L}`, "A1 É. a1", "x", "x x a1"},
		{DotNet, `(?x) a \  b # note`, "a b", "x", "x"},
		{DotNet, `\u00e9\x41\ud83d\ude00\040`, "éA😀 ", "x", "x"},
		{DotNet, `[]a-]{,1}`, "]{,1}", "x", "x"},
		{DotNet, `(?<n>a)(b)|(?'n'c)`, "ab c", "[$1|$2|${n}|$+|$3]", "[b|a|a|a|$3] [|c|c|c|$3]"},
		{DotNet, `(?n)(a)(?<k>b)`, "ab", "$1", "b"},
		{DotNet, `-`, "L-R", "$'$`$_$&$$$", "LRLL-R-$$R"},
		{XLang, `.`, "é\n", "x", "xxx"},
		{XLang, `\n\$`, "n$", "x", "x"},
		{XLang, `a$`, "a\n", "x", "a\n"},
		{XLang, `\w+`, "blåb", "x", "xåx"},
		{XLang, `(a)(b)?`, "a", "$10$2$7$$$&", "a0$$&"},
	} {
		got, err := must(t, c.pattern, c.dialect).Replace(value.Unmetered(), c.text, c.with, All)
		require.NoError(t, err)
		assert.Equal(t, c.wants, got, c.pattern)
	}
}

func TestWholeMatchTriesLaterAlternatives(t *testing.T) {
	for text, wants := range map[string]bool{"ab": true, "a": true, "abc": false, "cab": false} {
		got, err := must(t, "a|ab", XLang).MatchesWhole(value.Unmetered(), text)
		require.NoError(t, err)
		assert.Equal(t, wants, got, text)
	}
}

func TestFindSeesWhatIsBeforeItsStart(t *testing.T) {
	match, err := must(t, `\ba|^a`, XLang).Find(value.Unmetered(), "aa a", 1)
	require.NoError(t, err)
	assert.Equal(t, Match{3, 4}, match)
}

func TestRefusals(t *testing.T) {
	for pattern, problem := range map[string]string{
		`a(?=b)`: "look-ahead", `(?<!a)b`: "look-behind", `(a)\1`: "back-references", `\k<a>`: "back-references",
		`(?>a)`: "atomic", `(a`: "closing )", `a)`: "closes nothing", `[a`: "closing ]", `*`: "nothing to repeat",
		`a**`: "nothing to repeat", `a{2,1}`: "wrong order", `[z-a]`: "range", `\q`: "not an escape", `\`: "too early",
		`\p{IsGreek}`: "block names", `(a{999}){999}`: "too large", `a{99999999999999999999}`: "too large",
		strings.Repeat("(", 9999): "nested", strings.Repeat("[a-", 9999): "nested", strings.Repeat("a", 1<<20): "longer",
	} {
		_, err := Compile(value.Unmetered(), pattern, DotNet)
		assert.ErrorContains(t, err, problem)
	}
}

func randomPattern(random *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := []string{"a", "b", "é", ".", "[ab]", "[^a]", `\A`, `\z`, "(?m:^)", "(?m:$)", `\n`, "(?:)"}
		return atoms[random.IntN(len(atoms))]
	}
	a, b := randomPattern(random, depth-1), randomPattern(random, random.IntN(depth))
	counts := []string{"*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{2,}"}
	return []string{a + b, a + "|" + b, "(" + a + ")", "(" + a + ")" + counts[random.IntN(len(counts))]}[random.IntN(4)]
}

func TestAgreesWithPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		pattern := randomPattern(random, 4)
		ours, theirs := must(t, pattern, DotNet), regexp.MustCompile(pattern)
		for range 5 {
			var s string
			for range random.IntN(12) {
				s += []string{"a", "a", "b", "é", "\n"}[random.IntN(5)]
			}
			var got [][]int
			end := -1
			require.NoError(t, ours.Each(value.Unmetered(), s, All, func(m Match) error {
				if m.End() != end { // package regexp drops an empty match that touches the one before
					got = append(got, slices.Clone(m))
				}
				end = m.End()
				return nil
			}))
			require.Equal(t, theirs.FindAllStringSubmatchIndex(s, -1), got, "%s on %q", pattern, s)
		}
	}
}

func TestNoPatternPanics(t *testing.T) {
	const alphabet = `ab()[]{}|*+?\^$.-,:<>'#=!019pPuxcin é`
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 30000 {
		pattern := make([]byte, random.IntN(9))
		for i := range pattern {
			pattern[i] = alphabet[random.IntN(len(alphabet))]
		}
		r, err := Compile(value.Unmetered(), string(pattern), Dialect(i%3))
		if _, refused := errors.AsType[*SyntaxError](err); !refused {
			_, err = r.Replace(value.Unmetered(), "ab é\xff1\n", string(pattern)+"$"+string(pattern), All)
			require.NoError(t, err)
		}
	}
}

func fuelFor(t *testing.T, pattern, s string) int64 {
	t.Helper()
	m := value.Unmetered()
	before := m.Fuel
	r, err := Compile(m, pattern, DotNet)
	require.NoError(t, err)
	require.NoError(t, r.Each(m, s, All, func(Match) error { return nil }))
	return before - m.Fuel
}

func TestFuelIsLinearAndRepeatable(t *testing.T) {
	for _, pattern := range []string{`(a*)*b`, `a*b|a`, `(a|aa)+$b`, `.*.*.*=`} {
		short := fuelFor(t, pattern, strings.Repeat("a", 10_000))
		assert.Less(t, fuelFor(t, pattern, strings.Repeat("a", 100_000)), 11*short, pattern)
		assert.Equal(t, short, fuelFor(t, pattern, strings.Repeat("a", 10_000)), pattern)
	}
}

type spent struct{}

var errSpent = errors.New("spent")

func (spent) Refuel() error   { return errSpent }
func (spent) MakeRoom() error { return errSpent }

func TestASearchStopsSoonAfterItsFuel(t *testing.T) {
	for _, pattern := range []string{`b`, `a{500}b`, `a*b`} {
		m := &value.Meter{Fuel: 10_000, Room: 1 << 30, Budget: spent{}}
		_, err := must(t, pattern, DotNet).Matches(m, strings.Repeat("a", 1<<20))
		require.ErrorIs(t, err, errSpent)
		assert.Greater(t, m.Fuel, int64(-2*batch))
	}
}

func TestCacheIsBounded(t *testing.T) {
	for i := range 20_000 {
		must(t, strconv.Itoa(i), XLang)
	}
	assert.Less(t, len(recent.young)+len(recent.old), 2*cacheSize/512)
}
