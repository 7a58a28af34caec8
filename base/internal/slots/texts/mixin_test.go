package texts_test

import (
	"bytes"
	"log/slog"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

func TestMixin(t *testing.T) {
	var log bytes.Buffer
	b, err := base.New(base.Allow("@pure", "@print"), base.Deny("guid.new", "math.add"), base.Fuel(1_000_000),
		base.Logger(slog.New(slog.NewTextHandler(&log, nil))))
	require.NoError(t, err)
	mix := func(template, children string) (string, error) {
		source := ".secret:s\nstrings.mixin:" + strconv.Quote(template) + children + "\nreturn:x:-"
		result, err := b.Eval(t.Context(), "test.hl", source, nil)
		if err != nil {
			return "", err
		}
		return base.As[string](result)
	}
	for _, c := range [][3]string{
		{"Hi {{return:x:@.arguments/*/who}}, {{return:int:2}}{{}}!", "\n   who:'{{return:no}}'", "Hi {{return:no}}, 2!"},
		{"[{{return:x:@.secret}}] {{open", "", "[] {{open"},
		{"a{{throw:never}}b", "\n   strip:true", "ab"},
		{"{{math.add:int:1}} {{throw:oops}}", "", "{{math.add:int:1}} {{throw:oops}}"},
	} {
		got, err := mix(c[0], c[1])
		require.NoError(t, err)
		assert.Equal(t, c[2], got)
	}
	assert.Contains(t, log.String(), "oops")
	assert.NotContains(t, log.String(), "never")

	_, err = mix("{{while:true\n   .}}", "")
	assert.ErrorAs(t, err, new(*base.LimitError))
}
