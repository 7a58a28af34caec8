package hyper_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

func BenchmarkGeneralForm(b *testing.B) {
	const work = "set-value:x:@.sum\n   math.add:x:@.sum\n      math.modulo:x:@.i\n         .:int:7"
	for _, bench := range []struct{ name, source string }{
		{"1000 passes", ".sum:long:0" + repeating(1000, work)},
		{"1000 built passes", built("while lt set-value math.add math.modulo math.increment", ".sum:long:0"+repeating(1000, work))},
		{"1000 calls", "slots.create:f\n   return:x:@.arguments/*/n" + repeating(1000, "execute:f\n   n:x:@.i")},
		{"built whitelist", built("math.add return", "math.add:int:1\n   .:int:2\nreturn:x:-")},
		{"one statement", "return:int:1"},
	} {
		b.Run(bench.name, func(b *testing.B) {
			program, err := newBase(b, base.NoOptimize()).Compile("bench.hl", bench.source)
			require.NoError(b, err)
			b.ReportAllocs()
			var result base.Result
			for b.Loop() {
				if result, err = program.Run(b.Context(), nil); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(result.Usage().Fuel), "fuel/op")
		})
	}
}
