package object

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

// run gives work a thread, and returns what it printed.
func run(t testing.TB, work func(*vm.Thread)) string {
	var out strings.Builder
	limits := vm.DefaultLimits()
	limits.Fuel = vm.Unlimited
	thread := vm.NewThread(&vm.Host{Limits: limits, Vocabulary: capcheck.New(nil, nil), Output: &out})
	defer thread.Release()
	require.NoError(t, thread.Run(t.Context(), func() error {
		work(thread)
		return nil
	}))
	return out.String()
}

func TestVariablesKeepTheirCellsAsABaseGrows(t *testing.T) {
	run(t, func(thread *vm.Thread) {
		b := Current(thread)
		before, _ := b.Objects(thread)
		var cells []*value.Cell
		for i := range 3 * fewVariables {
			cell, err := b.Global(thread, strconv.Itoa(i))
			require.NoError(t, err)
			cells = append(cells, cell)
			for j, earlier := range cells {
				assert.Same(t, earlier, b.Lookup(strconv.Itoa(j)))
			}
		}
		cells[5].Value = value.Nil
		after, _ := b.Objects(thread)
		assert.Equal(t, before+1, after, "only a variable with a value counts")
	})
}

func TestBuiltInTypesBelongToOneBase(t *testing.T) {
	run(t, func(thread *vm.Thread) {
		parent := Root(thread)
		child, err := parent.Child(thread, Bare, parent.Vocabulary)
		require.NoError(t, err)
		parent.Type(StringType.Handle()).Push(OnWrite, value.Long(1))
		assert.True(t, child.Type(StringType.Handle()).Handler(OnWrite).IsNil())
		assert.Nil(t, child.Type(FloatType.Handle()))
	})
}

func TestPrintingAndCapturingAgree(t *testing.T) {
	long := strings.Repeat("é\n", chunk)
	v := value.List([]value.Value{
		value.String(long), value.Double(math.NaN()), value.Double(1e15),
		NewSpine(value.Nil, value.Cons(value.Nil, value.Nil)),
	}, value.Symbol("end"))
	var captured string
	printed := run(t, func(thread *vm.Thread) {
		require.NoError(t, Print(thread, Write, v))
		captured, _ = Text(thread, Write, v)
	})
	assert.Equal(t, "("+strconv.Quote(long)+" nan 1e+15 (() . (())) . 'end)", printed)
	assert.Equal(t, printed, captured)
}

func BenchmarkChild(b *testing.B) {
	run(b, func(thread *vm.Thread) {
		root := Root(thread)
		for b.Loop() {
			thread.Room = baseSize
			_, _ = root.Child(thread, Bare, root.Vocabulary)
		}
	})
}
