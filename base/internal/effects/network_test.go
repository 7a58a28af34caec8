package effects

import (
	"net"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests are of functions alone, and make no connection.

func TestAddressRule(t *testing.T) {
	allowed := func(host, address string) bool { return checkAddress(host, net.JoinHostPort(address, "443")) == nil }
	for _, address := range []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.7.7", "100.64.0.1", "0.0.0.0", "0.1.2.3",
		"224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "::ffff:10.0.0.1",
		"::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::",
	} {
		assert.False(t, allowed("api.example.com", address), address)
		assert.False(t, allowed("API.example.com.", address), address)
	}
	for _, address := range []string{"203.0.113.9", "2001:db8::9", "::ffff:203.0.113.9", "64:ff9b::203.0.113.9"} {
		assert.True(t, allowed("api.example.com", address), address)
	}
	assert.True(t, allowed("10.1.2.3", "10.1.2.3"))
	assert.True(t, allowed("::1", "::1"))
	assert.True(t, allowed("localhost", "127.0.0.1"))
	assert.False(t, allowed("localhost", "10.1.2.3"))
	assert.True(t, allowed("billing", "10.1.2.3"))
	assert.True(t, allowed("billing.internal", "10.1.2.3"))
	assert.False(t, allowed("billing.internal", "169.254.7.7"))
}

func TestListedHosts(t *testing.T) {
	config := Config{Net: []string{"Any.example", "secure.example:443", "[::1]:8080", "::2"}}
	for address, wants := range map[string]bool{
		"http://any.example:81/": true, "http://ANY.example./": true, "https://secure.example": true,
		"http://[::1]:8080": true, "http://[::2]:1": true,
		"http://secure.example": false, "http://sub.any.example": false, "http://any.example.other.example": false,
		"http://any.example@other.example": false, "http://[::1]": false,
	} {
		u, err := url.Parse(address)
		require.NoError(t, err)
		assert.Equal(t, wants, config.lists(u), address)
	}
}

func TestNoProxy(t *testing.T) { assert.Nil(t, transport().Proxy) }
