package effects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
)

const maxRedirects = 10

// transport serves every base. It has no proxy and no cookies, and what it may dial depends only on the host's name,
// so a connection that one base leaves gives another nothing.
var transport = sync.OnceValue(func() *http.Transport {
	return &http.Transport{
		DialContext: dial, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 256 << 10,
		MaxIdleConns: 100, IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 30 * time.Second,
	}
})

// dial checks each address just before it is connected to, so a name cannot change its answer after the check.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: func(_, resolved string, _ syscall.RawConn) error {
		return checkAddress(host, resolved)
	}}
	return dialer.DialContext(ctx, network, address)
}

// checkAddress says whether a granted host may be reached at an address and port. An address that was granted as such
// may, localhost must be loopback, a name of a private network may be private, and any other name must be public.
func checkAddress(host, resolved string) error {
	endpoint, err := netip.ParseAddrPort(resolved)
	if err != nil {
		return err
	}
	address, host := endpoint.Addr().Unmap().WithZone(""), canonical(host)
	label := host[strings.LastIndexByte(host, '.')+1:]
	var allowed bool
	switch literal, err := netip.ParseAddr(host); {
	case err == nil:
		allowed = literal.Unmap().WithZone("") == address
	case label == "localhost":
		allowed = address.IsLoopback()
	case label == host || label == "internal" || label == "local" || strings.HasSuffix(host, ".home.arpa"):
		allowed = address.IsGlobalUnicast() || address.IsLoopback()
	default:
		allowed = isPublic(address)
	}
	if !allowed {
		return fmt.Errorf("the name %s may not lead to a private or link-local address; grant the address itself", host)
	}
	return nil
}

func isPublic(address netip.Addr) bool {
	if bytes := address.As16(); netip.MustParsePrefix("64:ff9b::/96").Contains(address) {
		address = netip.AddrFrom4([4]byte(bytes[12:])) // where a NAT64 gateway leads
	}
	reserved := []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"::/3", "2001::/32", "2002::/16", "4000::/2", "8000::/1", // all but native global IPv6
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

// canonical lowers only ASCII, since Unicode's rules would make one host of two.
func canonical(host string) string {
	return strings.Map(text.LowerASCII, strings.TrimSuffix(host, "."))
}

// lists reports whether a URL's host is granted. An entry without a port grants every port.
func (c *Config) lists(u *url.URL) bool {
	port := cmp.Or(u.Port(), "80")
	if u.Port() == "" && u.Scheme == "https" {
		port = "443"
	}
	return slices.ContainsFunc(c.Net, func(entry string) bool {
		host, only, err := net.SplitHostPort(entry)
		if err != nil {
			host, only = strings.Trim(entry, "[]"), port
		}
		return only == port && canonical(host) == canonical(u.Hostname())
	})
}

// admit checks a URL that is about to be requested.
func (c call) admit(u *url.URL) error {
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return fmt.Errorf("%s is not an absolute http or https URL", value.Excerpt(u.Redacted()))
	} else if !c.lists(u) {
		return notGranted("calls to " + value.Excerpt(u.Host))
	} else if err := c.Spend(requestCost); err != nil {
		return err
	}
	origin := u.Scheme + "://" + canonical(u.Host)
	cleaned := path.Join("/", strings.ReplaceAll(u.Path, `\`, "/"))
	if cleaned == "/" && len(u.Path) <= 1 {
		return c.permit(origin+"/", origin)
	}
	// A server may or may not take an escaped slash or dot for a real one, so both readings must pass.
	return cmp.Or(c.permit(origin+u.Path), c.permit(origin+cleaned, origin+cleaned+"/"))
}

var errRedirects = fmt.Errorf("there were more than %d redirects", maxRedirects)

// client returns one that checks every redirect as it did the first URL.
func (c call) client() *http.Client {
	return &http.Client{Transport: transport(), CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > maxRedirects {
			return errRedirects
		}
		// Package http would tell the next host the last URL, and would give the token to another port or scheme.
		first := earlier[0]
		next.Header["Referer"] = first.Header["Referer"]
		if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
			next.Header.Del("Authorization")
			next.Header.Del("Cookie")
		}
		if err := c.admit(next.URL); err != nil {
			return fmt.Errorf("a redirect was refused: %w", err)
		}
		return nil
	}}
}

// cause strips what package http says of a request, which repeats its query and so perhaps a secret.
func cause(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
