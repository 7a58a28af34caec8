package validators

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEmail(t *testing.T) {
	for _, s := range []string{"a@b", "a.b+c@d.e", "zoë@ø.no", `"a @\"b"@c`, "a@[10.0.0.1]", "{a}@b"} {
		assert.True(t, isEmail(s), s)
	}
	for _, s := range []string{
		"", "a", "@b", "a@", "a.@b", "a@b.", "a..b@c", "a b@c", "a@b\n", "a@b@c", "<a@b>", "a@b,c", `"a"b"@c`, `"a\"@c`,
		`"@c`, "\"a\r\n\"@b", "a@[]", "a\u00a0@b", "a(b)@c",
	} {
		assert.False(t, isEmail(s), s)
	}
}

func TestURL(t *testing.T) {
	for _, s := range []string{
		"http://a", "HTTPS://u:p@a.b:65535/% @?#", "http://[::1]:80", "http://10.0.0.1?a", "http://blåbær.no", "http://a:",
	} {
		assert.True(t, isURL(s), s)
	}
	for _, s := range []string{
		"", "http", "http://", "http:///a", "ftp://a", " http://a", "http://a/ ", `http:\\a`, `http://a\b`, `http://a\@b`,
		"http://a..b", "http://a b", "http://a:65536", "http://a:x", "http://::1", "http://[10.0.0.1]", "http://a@b@c",
	} {
		assert.False(t, isURL(s), s)
	}
}
