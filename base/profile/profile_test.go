package profile_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/profile"
)

func measure(t *testing.T, name, source string, inputs []any, options ...base.Option) (*profile.Report, error) {
	b, err := base.New(append(options, base.Allow(base.DefaultVocabulary()...))...)
	require.NoError(t, err)
	return profile.Measure(t.Context(), profile.Subject{
		Base: b, Inputs: inputs, Duration: time.Millisecond,
		Prepare: func(b *base.Base) (*base.Program, error) { return b.Compile(name, source) },
	})
}

func slot(t *testing.T, r *profile.Report, name string) profile.Cost {
	i := slices.IndexFunc(r.Slots, func(s profile.Slot) bool { return s.Name == name })
	require.GreaterOrEqual(t, i, 0, "no row for %q in %v", name, r.Slots)
	return r.Slots[i].Cost
}

const (
	counting = `.n:int:0
while
   lt
      get-value:x:@.n
      get-value:x:@.arguments/*/limit
   .lambda
      math.increment:x:@.n
`
	calling = `(def big (fn (_ n)
  (Str repeat 80000 "a")))
(def down (fn (self n)
  (if (= n 0) (List times 2 big) (pair n (self (- n 1))))))
(guard (e 0) (error "caught"))
(down 3000)`
)

func TestTablesAddUpToTheRun(t *testing.T) {
	for _, options := range [][]base.Option{nil, {base.NoOptimize()}} {
		for name, source := range map[string]string{"a.hl": counting, "a.x": calling} {
			r, err := measure(t, name, source, []any{base.JSON(`{"limit":10}`), base.JSON(`{"limit":30}`)}, options...)
			require.NoError(t, err)
			var bySlot, byLine float64
			for _, row := range r.Slots {
				assert.GreaterOrEqual(t, row.Fuel, 0.0, row.Name)
				bySlot += row.Fuel
			}
			for _, row := range r.Lines {
				byLine += row.Fuel
			}
			assert.InDelta(t, r.Fuel, bySlot, 0.01, name)
			assert.InDelta(t, r.Fuel, byLine, 0.01, name)
			if name == "a.hl" {
				assert.InDelta(t, 20, slot(t, r, "math.increment").Instructions, 0, "the mean over the inputs")
			}
		}
	}
}

func TestASlotBearsItsOwnWork(t *testing.T) {
	r, err := measure(t, "a.x", calling, nil)
	require.NoError(t, err)
	repeat := slot(t, r, "Str.repeat")
	assert.GreaterOrEqual(t, repeat.Memory, 160_000.0)
	assert.GreaterOrEqual(t, repeat.Fuel, 20_000.0)
	assert.Less(t, slot(t, r, "List.times").Fuel, 1000.0, "without its callbacks")
}

func TestFallbacksAreMarked(t *testing.T) {
	r, err := measure(t, "a.hl", ".a\nset-name:x:+\n   .:get-value\nplaceholder:x:@.a\n", nil)
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(r.Lines, func(l profile.Line) bool { return len(l.Fallbacks) > 0 }))
}

func TestASlowTraceGivesPartialTables(t *testing.T) {
	// Only the traced run gets the short limit, so the test depends on no timing.
	b, err := base.New(base.Allow("@pure"), base.Timeout(0))
	require.NoError(t, err)
	patient, err := base.New(base.Allow("@pure"), base.Trusted())
	require.NoError(t, err)
	r, err := profile.Measure(t.Context(), profile.Subject{
		Base: b, Inputs: []any{base.JSON(`{"limit":100000}`)},
		Prepare: func(*base.Base) (*base.Program, error) { return patient.Compile("a.hl", counting) },
	})
	require.NoError(t, err)
	assert.True(t, r.Partial)
	assert.Less(t, slot(t, r, "math.increment").Instructions, 100_000.0)
}

func TestLimitsHold(t *testing.T) {
	_, err := measure(t, "a.hl", counting, []any{base.JSON(`{"limit":1}`), base.JSON(`{"limit":1000000}`)}, base.Fuel(10_000))
	var input *profile.InputError
	require.ErrorAs(t, err, &input)
	assert.Equal(t, 2, input.Number)
	assert.ErrorAs(t, err, new(*base.LimitError))
}

func TestPprofReadsTheProfile(t *testing.T) {
	r, err := measure(t, "a.x", calling, nil)
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, profile.WritePprof(&file, r))
	p, err := pprof.Parse(&file)
	require.NoError(t, err)
	fuel, total := len(p.SampleType)-1, int64(0)
	assert.Equal(t, "fuel", p.SampleType[fuel].Type)
	var stack []string
	for _, sample := range p.Sample {
		total += sample.Value[fuel]
		if leaf := sample.Location[0].Line[0]; leaf.Function.Name == "slot Str.repeat" {
			assert.EqualValues(t, 2, leaf.Line)
			for _, location := range sample.Location {
				stack = append(stack, location.Line[0].Function.Name)
			}
		}
	}
	assert.InDelta(t, r.Fuel, total, 0)
	assert.Subset(t, stack, []string{"slot Str.repeat", "big", "slot List.times", "down", "a.x"})
	assert.Less(t, len(stack), 10, "recursion is folded")
}
