package hltest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/vm"
)

// programs returns how many random programs a test should try. XLC_PROGRAMS asks for a long run.
func programs(quick uint64) uint64 {
	if count, err := strconv.ParseUint(os.Getenv("XLC_PROGRAMS"), 10, 64); err == nil {
		return count
	}
	return quick
}

var input = base.JSON(`{"n": 3, "rows": [{"n": 1, "k": "a"}, {"n": 4, "k": "b"}], "empty": []}`)

// outcome is the printed result of a program or its error, and whether a limit ended it.
func outcome(t *testing.T, b *base.Base, source string) (text string, limited bool) {
	t.Helper()
	program, err := b.Compile("random.hl", source)
	if err != nil {
		return "refused: " + err.Error(), false
	}
	// Prepared input is frozen, so this also checks that the compiler knows when a program changes its input.
	prepared, err := program.Prepare(input)
	require.NoError(t, err)
	result, err := program.Run(t.Context(), prepared)
	if failure, failed := errors.AsType[*base.ScriptError](err); failed {
		return "failed: " + failure.Message, false
	}
	if err != nil {
		require.ErrorAs(t, err, new(*base.LimitError), source)
		return "", true
	}
	text, err = result.Text()
	if err != nil {
		return "unprintable: " + err.Error(), false
	}
	json, _ := result.JSON()
	return text + string(json), false
}

func TestOptimizingChangesNoOutcome(t *testing.T) {
	options := []base.Option{base.Allow("@pure"), base.Fuel(2_000_000)}
	optimized, err := base.New(options...)
	require.NoError(t, err)
	general, err := base.New(append(options, base.NoOptimize())...)
	require.NoError(t, err)

	outcomes := func(source string) (want, got string) {
		want, limited := outcome(t, general, source)
		got, alsoLimited := outcome(t, optimized, source)
		if limited || alsoLimited {
			return "", ""
		}
		return want, got
	}
	differs := func(source string) bool {
		want, got := outcomes(source)
		return want != got
	}
	count, resolved := programs(1500), uint64(0)
	for seed := range count {
		source := newGenerator(seed).program()
		if differs(source) {
			source = shrink(source, differs)
			want, got := outcomes(source)
			require.Equal(t, want, got, "seed %d:\n%s", seed, source)
		}
		if program, err := optimized.Compile("random.hl", source); err == nil && len(program.Notes()) == 0 {
			resolved++
		}
	}
	require.Greater(t, resolved, count/4, "too few programs take the resolved form for the test to mean much")
}

// shrink removes nodes from a program for as long as it still fails.
func shrink(source string, fails func(string) bool) string {
	lines := strings.SplitAfter(source, "\n")
	indent := func(i int) int { return len(lines[i]) - len(strings.TrimLeft(lines[i], " ")) }
	for shrunk := true; shrunk; {
		shrunk = false
		for from := len(lines) - 1; from >= 0; from-- {
			to := from + 1
			for to < len(lines) && indent(to) > indent(from) {
				to++
			}
			if fewer := slices.Concat(lines[:from], lines[to:]); fails(strings.Join(fewer, "")) {
				lines, shrunk = fewer, true
			}
		}
	}
	return strings.Join(lines, "")
}

// Tracing links no fast instruction, so this compares each of those with the step that it stands for.
func TestLinkingChangesNeitherOutcomeNorFuel(t *testing.T) {
	options := []base.Option{base.Allow("@pure"), base.Fuel(2_000_000)}
	fast, err := base.New(options...)
	require.NoError(t, err)
	plain, err := base.New(append(options, base.Trace(func(*vm.Thread, vm.Site, int64) {}))...)
	require.NoError(t, err)
	observe := func(b *base.Base, source string) string {
		result, err := b.Eval(t.Context(), "random.hl", source, input)
		if _, limited := errors.AsType[*base.LimitError](err); limited {
			return "a limit"
		}
		text, _ := result.Text()
		return fmt.Sprint(text, err, result.Usage().Fuel)
	}
	differs := func(source string) bool { return observe(plain, source) != observe(fast, source) }
	for seed := range programs(700) {
		if source := newGenerator(^seed).program(); differs(source) {
			source = shrink(source, differs)
			require.Equal(t, observe(plain, source), observe(fast, source), "seed %d:\n%s", seed, source)
		}
	}
}
