package sandboxtest

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// polled counts how often a run looks at its context, which it does whenever it looks at the clock.
type polled struct {
	context.Context
	times int
}

func (p *polled) Err() error {
	p.times++
	return nil
}

func TestALongNumeralIsReadExactly(t *testing.T) {
	for source, want := range map[string]string{
		`(%str->number (Str append "-" (Str repeat 100 "0") (Str pad-right 64 #\0 "1")) 2)`: "-9223372036854775808",
		`(%str->number (Str repeat 100 "0"))`:                                               "0",
		`(%str->number (Str append (Str repeat 100 "1") "x"))`:                              "",
		`(guard (e 'overflow) (%str->number (Str pad-right 100 #\0 "01") 2))`:               "'overflow",
	} {
		got, _, err := printed(t, compile(t, newBase(t), "a.x", source), nil)
		require.NoError(t, err)
		assert.Equal(t, want, got, source)
	}
}

func TestALongScanLooksAtTheClockAsItGoes(t *testing.T) {
	const size = 8 << 20
	for _, scan := range []struct{ source, before, repeated, after string }{
		{`(Str format arguments)`, "", "a", ""},
		{`(%str->number arguments)`, "", "0", "7"},
		{`(Str trim-right arguments)`, "", "a", " "},
		{`(Tok read-str (Base make) arguments)`, "", " ", ""},
		{`(Tok read-str (Base make) arguments)`, ";", "a", ""},
		{`(Tok read-str (Base make) arguments)`, "", "0", ""},
		{`(Tok read-str (Base make) arguments)`, `"`, "a", `"`},
	} {
		ctx := &polled{Context: t.Context()}
		_, err := newBase(t).Eval(ctx, "scan.x", scan.source, scan.before+strings.Repeat(scan.repeated, size)+scan.after)
		require.NoError(t, err, scan)
		assert.Greater(t, ctx.times, size/(1<<20), scan)
	}
}
