package xlcbeam

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/batch"
)

func TestMain(m *testing.M) {
	beam.Init()
	os.Exit(m.Run())
}

func compile(t *testing.T, name, source string) (*base.Program, Config) {
	t.Helper()
	b, err := base.New(base.Allow("@pure"))
	require.NoError(t, err)
	program, err := b.Compile(name, source)
	require.NoError(t, err)
	xlb, err := program.Bytes()
	require.NoError(t, err)
	return program, Config{Bytecode: xlb, Vocabulary: []string{"@pure"}}
}

func TestOutputOnPrismEqualsTheBatchs(t *testing.T) {
	for _, name := range []string{"rule.hl", "rule.x"} {
		source, err := os.ReadFile("../../examples/pricing/" + name)
		require.NoError(t, err)
		program, config := compile(t, name, string(source))
		config.Keep = []string{"id"}

		folder := t.TempDir()
		input := filepath.Join(folder, "orders.jsonl")
		orders := "\uFEFF{\"id\":\"é\",\"price\":1,\"quantity\":1}\r\n\n{\"id\":\n{\"id\":\"x\",\"price\":[],\"quantity\":1}\n"
		for i := range 500 {
			orders += fmt.Sprintf(`{"id":%d,"price":%d.95,"quantity":%d,"member":%t}`+"\n", i, i, i%20, i%3 == 0)
		}
		require.NoError(t, os.WriteFile(input, []byte(orders), 0o600))
		var want strings.Builder
		summary, err := batch.Run(t.Context(), program, &want, []batch.Input{{Name: input}}, batch.Options{Keep: config.Keep})
		require.NoError(t, err)
		require.EqualValues(t, 2, summary.Failed)

		pipeline, s := beam.NewPipelineWithRoot()
		results, failures, err := Evaluate(s, config, ReadLines(s, input))
		require.NoError(t, err)
		textio.Write(s, filepath.Join(folder, "results"), results)
		textio.Write(s, filepath.Join(folder, "failures"), failures)
		_, err = prism.Execute(t.Context(), pipeline)
		require.NoError(t, err)

		for file, failed := range map[string]bool{"results": false, "failures": true} {
			got, err := os.ReadFile(filepath.Join(folder, file))
			require.NoError(t, err)
			lines := slices.DeleteFunc(slices.Sorted(strings.Lines(want.String())), func(line string) bool {
				return strings.Contains(line, `"error":`) != failed
			})
			assert.Equal(t, lines, slices.Sorted(strings.Lines(string(got))), "%s of %s", file, name)
		}
	}
}

func TestEachRecordHasItsLimits(t *testing.T) {
	_, config := compile(t, "count.x", `((fn (count n) (if (= n 0) 'done (count (- n 1)))) arguments)`)
	config.Limits.Fuel = 10_000
	pipeline, s := beam.NewPipelineWithRoot()
	results, failures, err := Evaluate(s, config, beam.Create(s, "10", "-1", "20"))
	require.NoError(t, err)
	passert.Equals(s, results, `{"result":"done"}`, `{"result":"done"}`)
	passert.Count(s, failures, "failures", 1)
	_, err = prism.Execute(t.Context(), pipeline)
	require.NoError(t, err)
}

func TestProgramIsVerifiedAtTheStartAndOnWorkers(t *testing.T) {
	_, config := compile(t, "sum.x", `(+ 1 arguments)`)
	config.Vocabulary = []string{"if"}
	_, s := beam.NewPipelineWithRoot()
	_, _, err := Evaluate(s, config, beam.Create(s, "1"))
	require.ErrorAs(t, err, new(*base.CapabilityError))

	pipeline, s := beam.NewPipelineWithRoot()
	beam.ParDo2(s, &evaluateFn{Config: config}, beam.Create(s, batch.Record{Text: "1"}))
	_, err = prism.Execute(t.Context(), pipeline)
	assert.ErrorContains(t, err, "the program is refused")
}
