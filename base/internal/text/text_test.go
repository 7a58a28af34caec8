package text

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func ok[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func randomText(random *rand.Rand, most int) string {
	var b strings.Builder
	for range random.IntN(most + 1) {
		b.WriteString([]string{"a", "a", "a", "B", " ", "é", "😀", strings.Repeat("a", 40)}[random.IntN(8)])
	}
	return b.String()
}

func TestAgreesWithPackageStrings(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), value.Unmetered()
	for i := range 3000 {
		s, part, with := randomText(random, 60), randomText(random, 2), randomText(random, 2)
		if i%300 == 0 { // around the edge of a stride
			filler := strings.Repeat("-", stride-random.IntN(len(s)+1))
			s = filler + s + filler
		}
		require.Equal(t, strings.Index(s, part), ok(Index(m, s, part)))
		require.Equal(t, strings.LastIndex(s, part), ok(LastIndex(m, s, part)))
		require.Equal(t, strings.ToUpper(s), ok(upper.Text(m, s)))
		require.Equal(t, strings.TrimSpace(s), ok(Trim(m, s, Both, unicode.IsSpace)))
		require.Equal(t, strings.Repeat(part, i%9), ok(Repeat(m, part, int64(i%9))))
		require.Equal(t, s+with+part, ok(Join(m, []string{s, part}, with)))
		require.Equal(t, utf8.RuneCountInString(s), ok(Length(m, s, CodePoints)))
		require.Len(t, utf16.Encode([]rune(s)), ok(Length(m, s, UTF16)))
		require.Equal(t, s, ok(Reverse(m, ok(Reverse(m, s, CodePoints)), CodePoints)))
		require.Equal(t, s, ok(URLDecode(m, ok(URLEncode(m, s)))))
		if part == "" {
			continue
		}
		require.Equal(t, strings.ReplaceAll(s, part, with), ok(Replace(m, s, part, with)))
		var pieces []string
		require.NoError(t, Split(m, s, []string{part}, func(piece string) error {
			pieces = append(pieces, piece)
			return nil
		}))
		require.Equal(t, strings.Split(s, part), pieces)
	}
}

func TestPad(t *testing.T) {
	m := value.Unmetered()
	assert.Equal(t, "··é", ok(Pad(m, "é", Start, "·", 3, CodePoints)))
	assert.Equal(t, "é.", ok(Pad(m, "é", End, ".", 3, Bytes)))
	assert.Equal(t, "long", ok(Pad(m, "long", End, ".", -1, Bytes)))
}

var upper = Case{From: 'a', Beyond: unicode.ToUpper}

func TestEveryPlaceIsLookedAtForASCII(t *testing.T) {
	for length := range short + 2 {
		s := strings.Repeat("a", length)
		require.Equal(t, length <= short, Plain(s))
		require.Equal(t, length, asciiPrefix(s))
		for at := range length {
			other := s[:at] + "\x80" + s[at+1:]
			require.False(t, Plain(other))
			require.Equal(t, at, asciiPrefix(other))
		}
	}
}

func TestBrokenBytes(t *testing.T) {
	m := value.Unmetered()
	assert.Equal(t, "A\xffB", ok(upper.Text(m, "a\xffb")))
	assert.Equal(t, "a\uFFFDb", ok(Decode(m, "a\xffb")))
	_, err := URLDecode(m, "%ff")
	assert.ErrorContains(t, err, "not UTF-8")
}

func TestPartsDoNotKeepALargeStringAlive(t *testing.T) {
	s := strings.Repeat("word, a much longer piece of the text,x,", 10)
	start := uintptr(unsafe.Pointer(unsafe.StringData(s)))
	require.NoError(t, Split(value.Unmetered(), s, []string{","}, func(piece string) error {
		assert.Greater(t, uintptr(unsafe.Pointer(unsafe.StringData(piece)))-start, uintptr(len(s)), piece)
		return nil
	}))
}

type spent struct{}

var errSpent = errors.New("spent")

func (spent) Refuel() error   { return errSpent }
func (spent) MakeRoom() error { return errSpent }

func TestHugeRequestsStopBeforeAllocating(t *testing.T) {
	big := strings.Repeat("a", 1<<20)
	for name, work := range map[string]func(*value.Meter) (string, error){
		"repeat":  func(m *value.Meter) (string, error) { return Repeat(m, big, 1<<62) },
		"pad":     func(m *value.Meter) (string, error) { return Pad(m, "a", Start, " ", 1<<62, Bytes) },
		"replace": func(m *value.Meter) (string, error) { return Replace(m, big, "a", big) },
		"join":    func(m *value.Meter) (string, error) { return Join(m, make([]string, 1<<16), big) },
	} {
		_, err := work(&value.Meter{Fuel: 1 << 60, Room: 1 << 20, Budget: spent{}})
		require.ErrorIs(t, err, errSpent, name)
		_, err = work(value.Unmetered())
		require.ErrorIs(t, err, ErrTooLong, name)
	}
}

func TestANearMissAtEveryPlaceIsPaidFor(t *testing.T) {
	s := strings.Repeat("a", 1<<20)
	for _, search := range []func(*value.Meter, string, string) (int, error){Index, LastIndex} {
		_, err := search(&value.Meter{Fuel: 1 << 24, Budget: spent{}}, s, s[:1<<19]+"b")
		require.ErrorIs(t, err, errSpent)
	}
}

func TestOneAllocationPerResult(t *testing.T) {
	m, long := value.Unmetered(), strings.Repeat("some words ", 40)
	for name, work := range map[string]func(){
		"short concat": func() { ok(JoinValues(m, []value.Value{value.String("item "), value.Int(12345)}, "")) },
		"long concat":  func() { ok(JoinValues(m, []value.Value{value.String(long), value.Int(12345)}, ", ")) },
		"replace":      func() { ok(Replace(m, long, "words", "text")) },
		"upper":        func() { ok(upper.Text(m, long)) },
		"cut":          func() { ok(Cut(m, long, 5, 50)) },
	} {
		assert.LessOrEqual(t, testing.AllocsPerRun(10, work), 1.0, name)
	}
}
