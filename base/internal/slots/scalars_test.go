package slots_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/internal/slots/crypto"
	"github.com/xlc-vm/xlc/base/internal/slots/dates"
	mathslots "github.com/xlc-vm/xlc/base/internal/slots/math"
	"github.com/xlc-vm/xlc/base/internal/slots/validators"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

var scalarSlots = slices.Concat(mathslots.Slots(), dates.Slots(), validators.Slots(), crypto.Slots())

// callScalar calls a slot under small limits, with a fixed clock and random source, and returns the fuel that it took.
func callScalar(t *testing.T, name string, args ...value.Value) (result value.Value, fuel int64, err error) {
	t.Helper()
	slot := scalarSlots[slices.IndexFunc(scalarSlots, func(s vm.Slot) bool { return s.Name == name })]
	thread := vm.NewThread(&vm.Host{
		Limits: vm.Limits{Fuel: 1e5, Memory: 1e5, Depth: 10, Timeout: time.Minute},
		Now:    func() time.Time { return time.Unix(86400, 5e6) }, Random: rand.New(rand.NewPCG(1, 1)),
	})
	defer thread.Release()
	err = thread.Run(t.Context(), func() (err error) {
		result, err = slot.Func(thread, args)
		return err
	})
	return result, thread.Usage().Fuel, err
}

func TestScalarSlotsTakeArgumentsOfAnyKind(t *testing.T) {
	holder := func() value.Value {
		n := value.NewNode("", value.Nil)
		n.Add("a", value.Int(1)).Add("", value.String("2"))
		n.Add("b", value.Reference(n)).Add("", value.Nil)
		return value.Match(n)
	}
	random := rand.New(rand.NewPCG(2, 2))
	for _, slot := range scalarSlots {
		least, most := slot.Arity()
		if most == bytecode.Many {
			most = least + 3
		}
		for range 500 {
			choices := []value.Value{
				value.Nil, value.Absent(), value.Absent(), value.Int(-1), value.Int(math.MaxInt32), value.Long(math.MinInt64),
				value.Double(math.NaN()), value.NarrowDecimal(7, 28), value.String("{0:N}"), value.Text(value.KindGUID, "a"),
				value.Scalar(value.Kind(random.IntN(16)), random.Uint64()), value.Cons(value.Nil, value.Nil),
				holder(), value.ChildrenOf(holder().Match()), value.ChildrenOf(value.NewNode("", value.Nil)),
			}
			args := make([]value.Value, least+random.IntN(most-least+1))
			for i := range args {
				args[i] = choices[random.IntN(len(choices))]
			}
			_, _, err := callScalar(t, slot.Name, args...)
			require.NotErrorAs(t, err, new(*vm.Panic), slot.Name)
		}
	}
}

func TestFastArithmeticChargesNothing(t *testing.T) {
	for _, slot := range scalarSlots {
		if slot.Fast != vm.NotFast {
			_, fuel, err := callScalar(t, slot.Name, value.Long(7), value.Double(2))
			require.NoError(t, err)
			assert.Zero(t, fuel, slot.Name)
		}
	}
}

func TestScalarSlotsPayBySize(t *testing.T) {
	long, none := value.String(strings.Repeat(" ", 1<<20)), value.Absent()
	for name, args := range map[string][]value.Value{
		"math.add": {long, long}, "crypto.hash.md5": {long, none, none}, "int2words": {long},
		"crypto.random": {value.Int(math.MaxInt32), none, none}, "date.format": {long, long},
		"validators.email": {long, none}, "validators.integer": {long, none, none, none},
		"time": {long, none, none, none, none},
	} {
		_, _, err := callScalar(t, name, args...)
		assert.ErrorAs(t, err, new(*vm.Exhausted), name)
	}
}

func TestClockAndChanceComeFromTheHost(t *testing.T) {
	text := func(name string, args ...value.Value) string {
		v, _, err := callScalar(t, name, args...)
		require.NoError(t, err)
		return value.Format(v)
	}
	assert.Equal(t, "1970-01-02T00:00:00.005Z", text("date.now"))
	assert.Equal(t, "86400005", text("date.unix"))
	for _, name := range []string{"math.random", "guid.new"} {
		first := text(name)
		assert.Equal(t, first, text(name), name)
	}
	secret := text("crypto.random", value.Int(32), value.Absent(), value.Absent())
	assert.NotEqual(t, secret, text("crypto.random", value.Int(32), value.Absent(), value.Absent()))
}
