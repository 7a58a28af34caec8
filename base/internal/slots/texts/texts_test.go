package texts

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

var str = value.String

func find(name string) vm.Slot {
	slots := Slots()
	return slots[slices.IndexFunc(slots, func(s vm.Slot) bool { return s.Name == "strings."+name })]
}

func call(t *testing.T, slot vm.Slot, args ...value.Value) (result value.Value, err error) {
	thread := vm.NewThread(&vm.Host{Limits: vm.DefaultLimits()})
	defer thread.Release()
	err = thread.Run(t.Context(), func() error {
		result, err = slot.Func(thread, args)
		return err
	})
	return result, err
}

func textOf(t *testing.T, name string, args ...value.Value) string {
	t.Helper()
	result, err := call(t, find(name), args...)
	require.NoError(t, err)
	return result.Str()
}

func TestNoCharacterIsSplit(t *testing.T) {
	const s = "a😀😀é"
	for cut := range int32(7) {
		head := textOf(t, "substring", str(s), value.Int(0), value.Int(cut))
		assert.Equal(t, s, head+textOf(t, "substring", str(s), value.Int(cut)))
		assert.Equal(t, head, strings.ToValidUTF8(head, ""))
	}
	assert.Equal(t, "😁", textOf(t, "trim", str("😀😁😀"), str("😀")))
	assert.Equal(t, "a__", textOf(t, "replace-not-of", str(s[:9]), str(strings.Repeat("ab", 100)), str("_")))
	assert.Equal(t, "𐐀x", textOf(t, "capitalize", str("𐐨x")))
}

func TestCaseIsInvariant(t *testing.T) {
	assert.Equal(t, "ıſI", textOf(t, "to-upper", str("ıſi")))
	assert.Equal(t, "İi", textOf(t, "to-lower", str("İI")))
}

func TestEntitiesThatStay(t *testing.T) {
	const stay = "&#xD800; &#1114112; &#; &#+65; &AMP; &"
	assert.Equal(t, stay+"A\u0080", textOf(t, "html-decode", str(stay+"&#X41;&#128;")))
}

func TestSplitGivesEveryPiece(t *testing.T) {
	for count := range 50 {
		pieces, err := call(t, find("split"), str(strings.Repeat("ab, ", count)), str(" "), value.Nil, str(","))
		require.NoError(t, err)
		assert.Equal(t, strings.Repeat("ab", count), textOf(t, "concat", pieces.Vector().Items...))
	}
}

func TestArgumentsOfAnyKind(t *testing.T) {
	node := value.NewNode("", value.Nil)
	values := []value.Value{
		value.Nil, value.Absent(), str(""), str("a\xff("), value.Int(-1), value.Long(1 << 62), value.Int(1), value.Time(1),
		value.Text(value.KindBytes, "\xff"), value.Match(node), value.ChildrenOf(node), value.Cons(value.Nil, value.Nil),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, slot := range Slots() {
		if slot.Func == nil {
			continue
		}
		least, most := slot.Arity()
		if most == bytecode.Many {
			most = least + 2
		}
		for range 300 {
			args := make([]value.Value, least+random.IntN(most-least+1))
			for i := range args {
				args[i] = values[random.IntN(len(values))]
			}
			_, err := call(t, slot, args...)
			require.NotErrorAs(t, err, new(*vm.Panic), slot.Name)
		}
	}
}

func BenchmarkSlots(b *testing.B) {
	line := str("the quick brown fox jumps over the lazy dog and runs far away")
	for name, args := range map[string][]value.Value{
		"concat": {str("item "), value.Int(12345), str("!")}, "split": {line, str(" ")}, "length": {line},
		"substring": {line, value.Int(10), value.Int(9)}, "contains": {line, str("lazy")}, "to-upper": {line},
		"replace": {line, str("the"), str("a")}, "regex-replace": {line, str(`\b(\w)\w+`), str("$1")},
	} {
		b.Run(name, func(b *testing.B) {
			f := find(name).Func
			thread := vm.NewThread(&vm.Host{Limits: vm.Limits{Fuel: vm.Unlimited, Memory: vm.Unlimited, Timeout: vm.Unlimited}})
			b.ReportAllocs()
			require.NoError(b, thread.Run(b.Context(), func() (err error) {
				for b.Loop() && err == nil {
					_, err = f(thread, args)
				}
				return err
			}))
		})
	}
}
