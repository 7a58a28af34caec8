package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

// BenchmarkPrepare compares the ways to make a script of 1,000 statements ready to run.
func BenchmarkPrepare(b *testing.B) {
	var hl, x strings.Builder
	for i := range 250 {
		fmt.Fprintf(&hl, ".v%d\nset-value:x:@.v%[1]d\n   math.add\n      get-value:x:@.arguments/*/n\n      .:int:%[1]d\n", i)
		fmt.Fprintf(&hl, "math.increment:x:@.v%d\n", i)
		fmt.Fprintf(&x, "(def v%d (+ (Assoc get 'n arguments) %[1]d))\n(display v%[1]d)\n", i)
	}
	for _, c := range []struct {
		name, source string
		option       base.Option
	}{
		{"resolved.hl", hl.String(), base.Allow()}, {"general.hl", hl.String(), base.NoOptimize()},
		{"closed.x", x.String(), base.Allow()},
	} {
		sandbox, err := base.New(base.Allow(base.DefaultVocabulary()...), c.option)
		require.NoError(b, err)
		program, err := sandbox.Compile(c.name, c.source)
		require.NoError(b, err)
		xlb, err := program.Bytes()
		require.NoError(b, err)
		measure := func(way string, prepare func() (any, error)) {
			b.Run(c.name+"/"+way, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := prepare(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		measure("source", func() (any, error) { return sandbox.Compile(c.name, c.source) })
		measure("xlb", func() (any, error) { return sandbox.Load(xlb) })
		measure("decode", func() (any, error) { return bytecode.Decode(xlb) })
	}
}
