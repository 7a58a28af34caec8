package hyper_test

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base/internal/catalog"
	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// Damaged bytecode can give a slot any values, and any node as its statement. No tree may come to contain itself.
func TestSlotsTakeAnyArguments(t *testing.T) {
	table := catalog.Of(bytecode.Hyperlambda)
	host := &vm.Host{
		Vocabulary: capcheck.New([]string{"@pure"}, nil),
		Limits:     vm.Limits{Fuel: 50_000, Memory: 1 << 20, Depth: 50, Timeout: time.Minute},
	}
	host.Runtimes[bytecode.Hyperlambda] = hyper.NewRuntime(table)
	var slots []*vm.Slot
	for _, slot := range hyper.Slots() {
		if slot.Name != "sleep" {
			slots = append(slots, table.Find(slot.Name))
		}
	}
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 3))
		root, err := syntax.Parse(value.Unmetered(), ".a:x:..\n   .b:x:./*\n      .c:x:-\n.lambda:x:../**\n   .:int\nvocabulary")
		require.NoError(t, err)
		pool := []value.Value{value.Nil, value.Absent(), value.Int(-1), value.String("node"), value.Cons(value.Nil, value.Nil)}
		var nodes []*value.Node
		for n := range root.Subtree() {
			nodes, pool = append(nodes, n), append(pool, value.Match(n), value.ChildrenOf(n), value.Reference(n))
		}
		pick := func() value.Value { return pool[len(pool)-1-min(random.IntN(len(pool)), random.IntN(len(pool)))] }
		thread := vm.NewThread(host)
		err = thread.Run(t.Context(), func() error {
			for range 12 {
				slot, n, result := slots[random.IntN(len(slots))], nodes[random.IntN(len(nodes))], value.Nil
				least, most := slot.Arity()
				args := make([]value.Value, least+random.IntN(max(most-least, 0)+1))
				for i := range args {
					args[i] = pick()
				}
				switch it, iterates := value.As[vm.Iterator](pick()); {
				case iterates:
					result, _, _ = it.Next(thread, pick())
				case random.IntN(5) == 0:
					n.SetValue(pick())
				case slot.Func != nil && (slot.Statement == nil || random.IntN(2) == 0):
					result, _ = slot.Func(thread, args)
				default:
					_ = slot.Statement(thread, n)
				}
				pool = append(pool, result)
				for _, at := range nodes {
					for steps := 0; at != nil; at, steps = at.Parent(), steps+1 {
						if steps > 1000 {
							return &vm.Panic{Reason: slot.Name + " made a cycle"}
						}
					}
				}
			}
			return nil
		})
		thread.Release()
		if panicked, ok := errors.AsType[*vm.Panic](err); ok {
			require.Failf(t, panicked.Reason, "seed %d\n%s", seed, panicked.Stack)
		}
	}
}
