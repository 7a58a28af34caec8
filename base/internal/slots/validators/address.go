package validators

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestAddress is beyond what any browser or mail server takes, and keeps one test within a few milliseconds.
const longestAddress = 2 << 20

// isEmail reports whether s is exactly local@domain.
func isEmail(s string) bool {
	const atomMarks = "!#$%&'*+-/=?^_`{|}~"
	at := strings.LastIndexByte(s, '@')
	if at < 0 {
		return false
	}
	local, domain := s[:at], s[at+1:]
	return (isDotted(local, atomMarks) || isQuoted(local)) && (isDotted(domain, atomMarks) || isBracketed(domain))
}

// isDotted reports whether s is runs of letters, digits, marks and visible non-ASCII, joined by single dots.
func isDotted(s, marks string) bool {
	last := '.'
	for _, r := range s {
		switch {
		case r == '.' && last != '.', 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9':
		case r < utf8.RuneSelf && !strings.ContainsRune(marks, r), isBlank(r):
			return false
		}
		last = r
	}
	return last != '.'
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

func enclosed(s, opening, closing string) (inside string, ok bool) {
	inside, opened := strings.CutPrefix(s, opening)
	inside, closed := strings.CutSuffix(inside, closing)
	return inside, opened && closed
}

func isQuoted(s string) bool {
	inside, ok := enclosed(s, `"`, `"`)
	escaped := false
	for _, r := range inside {
		if unicode.IsControl(r) || r == '"' && !escaped {
			return false
		}
		escaped = r == '\\' && !escaped
	}
	return ok && !escaped
}

func isBracketed(s string) bool {
	inside, ok := enclosed(s, "[", "]")
	return ok && inside != "" && !strings.ContainsAny(inside, `[]\`) && !strings.ContainsFunc(inside, isBlank)
}

// isURL reports whether s is an absolute http or https URL. What follows the host and port is not checked.
func isURL(s string) bool {
	scheme, authority, _ := strings.Cut(s, "://")
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" || strings.TrimSpace(s) != s {
		return false
	}
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	user, host, found := strings.Cut(authority, "@")
	if !found {
		user, host = "", authority
	}
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if _, err := strconv.ParseUint(host[colon+1:], 10, 16); err != nil && colon+1 < len(host) {
			return false
		}
		host = host[:colon]
	}
	return isHost(host) && !strings.Contains(user, `\`) && !strings.ContainsFunc(user, isBlank)
}

func isHost(host string) bool {
	if inside, ok := enclosed(host, "[", "]"); ok {
		address, err := netip.ParseAddr(inside)
		return err == nil && address.Is6() && !strings.ContainsFunc(inside, isBlank)
	}
	return isDotted(host, "-_")
}
