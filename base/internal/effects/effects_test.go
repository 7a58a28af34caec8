package effects_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

// host runs scripts under some options. One that starts with a parenthesis is x-lang.
type host struct {
	*testing.T
	base *base.Base
}

func newHost(t *testing.T, options ...base.Option) host {
	t.Helper()
	b, err := base.New(append(options, base.Allow(base.DefaultVocabulary()...))...)
	require.NoError(t, err)
	return host{t, b}
}

func (h host) run(source string) (base.Result, error) {
	name := "test.hl"
	if strings.HasPrefix(source, "(") {
		name = "test.x"
	}
	return h.base.Eval(h.Context(), name, source, nil)
}

func (h host) gives(wants, source string) {
	h.Helper()
	result, err := h.run(source)
	require.NoError(h, err, source)
	got, err := result.JSON()
	require.NoError(h, err)
	assert.Equal(h, wants, string(got), source)
}

func (h host) does(source string) {
	h.Helper()
	_, err := h.run(source)
	require.NoError(h, err, source)
}

func (h host) fails(message, source string) {
	h.Helper()
	_, err := h.run(source)
	assert.ErrorContains(h, err, message, source)
}

func TestOffUntilGranted(t *testing.T) {
	sources := []string{"io.file.load:/a", "io.file.delete:/a", "http.get:/a", "config.get:a", `(io.file.load "/a")`}
	for _, source := range sources {
		_, err := newHost(t).run(source)
		require.ErrorAs(t, err, new(*base.CapabilityError), source)
		newHost(t, base.Allow("@read", "@write", "@net", "@config")).fails("has not granted", source)
	}
}

func TestSettings(t *testing.T) {
	h := newHost(t, base.Config("Shop:Currency", "EUR"), base.Config("secret", "s"))
	h.gives(`"EUR"`, "config.get:\"shop:currency\"\nreturn:x:-")
	h.gives(`"5"`, "config.get:PATH\n   .:int:5\nreturn:x:-")
	h.gives(`["s",null,"d"]`, `(list (config.get "SECRET") (config.get "none") (config.get "none" "d"))`)

	h = newHost(t, base.Config("currency", "EUR"), base.Config("secret", "s"), base.Allow("config.get:currency"))
	h.gives(`"EUR"`, "config.get:Currency\nreturn:x:-")
	h.fails("pins config.get", "config.get:secret")
	h.fails("pins config.get", `(config.get "secret")`)
}

func TestLog(t *testing.T) {
	var out bytes.Buffer
	timeless := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	h := newHost(t, base.Logger(slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{ReplaceAttr: timeless}))))
	h.does(".u:ada\nlog.info:\"a\\nb\"\n   user:x:@.u\n   level:ERROR")
	h.does(".u:ada\nlog.error\n   exception:trace\n   .:\"by \"\n   get-value:x:@.u")
	h.does(".code\n   log.fatal\n      .:built\n      exception:trace\neval:x:@.code")
	h.does("log.error:late\n   user:ada\n   exception:trace")
	h.does("log.debug:unseen")
	h.does(`(log.info "x" '((n . 1)))`)
	assert.Equal(t, `level=INFO msg="a\nb" user=ada script.level=ERROR
level=ERROR msg="by ada" exception=trace
level=ERROR+4 msg=built exception=trace
level=ERROR msg=late exception=trace user=ada
level=INFO msg=x n=1
`, out.String())
	h.fails("twice", "log.info:a\n   k:1\n   k:2")
	h.fails("must not be nil", `(log.info () '((throw . "ran")))`)
}

func TestLogCountsAsOutput(t *testing.T) {
	newHost(t, base.MaxOutput(1000)).fails("output limit", "while:true\n   log.info:")
}

func TestXLangHasAClockAndARandomSource(t *testing.T) {
	h := newHost(t, base.Clock(func() time.Time { return time.UnixMilli(1500) }))
	h.gives(`[1500,"1970-01-01T00:00:01.500Z",7,null,36]`,
		`(list (date.unix) (date.now) (math.random 7 8) (sleep 1) (Str length (guid.new)))`)
	newHost(t, base.Timeout(20*time.Millisecond)).fails("time limit", `(sleep -1)`)
}
