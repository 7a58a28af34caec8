package hyper_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

func newBase(tb testing.TB, options ...base.Option) *base.Base {
	tb.Helper()
	b, err := base.New(append([]base.Option{base.Allow(base.DefaultVocabulary()...)}, options...)...)
	require.NoError(tb, err)
	return b
}

// inBothForms runs a test with and without the optimiser.
func inBothForms(t *testing.T, options []base.Option, test func(t *testing.T, b *base.Base)) {
	t.Helper()
	t.Run("general", func(t *testing.T) { test(t, newBase(t, append(options, base.NoOptimize())...)) })
	t.Run("optimised", func(t *testing.T) { test(t, newBase(t, options...)) })
}

func textOf(result base.Result, err error) (string, error) {
	if err != nil {
		return "", err
	}
	text, err := result.Text()
	return strings.TrimSpace(text), err
}

// script is a program with its printed result, or a part of the message of its failure.
type script struct{ name, source, result, failure string }

func check(t *testing.T, scripts []script, options ...base.Option) {
	t.Helper()
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			inBothForms(t, options, func(t *testing.T, b *base.Base) {
				got, err := textOf(b.Eval(t.Context(), "test.hl", s.source, nil))
				if s.failure != "" {
					require.ErrorAs(t, err, new(*base.ScriptError))
					assert.ErrorContains(t, err, s.failure)
					return
				}
				require.NoError(t, err)
				assert.Equal(t, s.result, got)
			})
		})
	}
}

func indent(levels int, source string) string {
	margin := strings.Repeat("   ", levels)
	return margin + strings.ReplaceAll(strings.Trim(source, "\n"), "\n", "\n"+margin) + "\n"
}

// sandbox returns a whitelist, whose entries are separated by spaces.
func sandbox(entries, body string) string {
	return "\nwhitelist\n   vocabulary\n" + indent(2, strings.ReplaceAll(entries, " ", "\n")) + "   .lambda\n" + indent(2, body)
}

// built returns a whitelist whose body is only known at run time.
func built(entries, body string) string {
	return "\nadd:x:+/*/.lambda\n   hyper2lambda:" + strconv.Quote(body) + sandbox(entries, "")
}
