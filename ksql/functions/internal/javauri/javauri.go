// Package javauri splits a URI as Java's java.net.URI does, which is by RFC 2396.
// It refuses much that Go's net/url takes, such as a space in a path.
package javauri

import (
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// URI holds the parts of a URI, still percent-encoded. One that it lacks is nil.
type URI struct {
	Scheme, Host, Path, Query, Fragment *string
	Port                                *int32
}

// made matches text that has only letters, digits, marks, escapes, visible
// characters beyond ASCII, and some further punctuation.
func made(punctuation string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\w\-.!~*'()` + punctuation + `]|%[[:xdigit:]]{2}|[^\x00-\x9f\pZ])*$`)
}

const label = `(?:[[:alnum:]-]*[[:alnum:]])?`

var (
	parts    = regexp.MustCompile(`(?s)^(?:([^:/?#]*):)?((?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?)(?:#(.*))?$`)
	scheme   = regexp.MustCompile(`^[[:alpha:]][[:alnum:]+.-]*$`)
	anyText  = made(`;/?:@&=+$,\[\]`)
	path     = made(`;/:@&=+$,`)
	userInfo = made(`;:&=+$,`)
	server   = regexp.MustCompile(`^(?:([^@]*)@)?(\[[^\]]*\]|[^:]*)(?::(\d*))?$`)
	hostName = regexp.MustCompile(`^(?:(?:[[:alnum:]]` + label + `\.)+[[:alpha:]]|[[:alnum:]])` + label + `\.?$`)
	ipv4     = regexp.MustCompile(`^(?:0*(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}0*(?:25[0-5]|2[0-4]\d|1?\d?\d)$`)
)

// Parse splits a URI, which may be relative.
func Parse(text string) (URI, error) {
	found := parts.FindStringSubmatchIndex(text)
	part := func(n int) *string {
		if found[2*n] < 0 {
			return nil
		}
		return new(text[found[2*n]:found[2*n+1]])
	}
	u, body, authority := URI{Scheme: part(1), Fragment: part(6)}, *part(2), part(3)
	ok := fits(scheme, u.Scheme) && fits(anyText, u.Fragment)
	if u.Scheme != nil && !strings.HasPrefix(body, "/") { // It is opaque, as mailto:someone is.
		ok = ok && body != "" && anyText.MatchString(body)
	} else {
		u.Path, u.Query = part(4), part(5)
		ok = ok && fits(path, u.Path) && fits(anyText, u.Query) && (body != "//" || u.Fragment != nil) &&
			(authority == nil || u.readServer(*authority) || path.MatchString(*authority))
	}
	if !ok {
		return URI{}, fmt.Errorf("%.80q is not a URL; spaces and some punctuation must be percent-encoded", text)
	}
	return u, nil
}

func fits(pattern *regexp.Regexp, part *string) bool {
	return part == nil || pattern.MatchString(*part)
}

// readServer reports whether an authority is a host with an optional user and
// port. One such as my_host:80 is not, and the URI then has neither host nor port.
func (u *URI) readServer(authority string) bool {
	m := server.FindStringSubmatch(authority)
	if m == nil || !userInfo.MatchString(m[1]) || !isHost(m[2]) {
		return false
	}
	if m[3] != "" {
		port, err := strconv.ParseInt(m[3], 10, 32)
		if err != nil {
			return false
		}
		u.Port = new(int32(port))
	}
	u.Host = &m[2]
	return true
}

func isHost(host string) bool {
	if inside, bracketed := strings.CutPrefix(host, "["); bracketed {
		address, err := netip.ParseAddr(strings.TrimSuffix(inside, "]"))
		return err == nil && address.Is6()
	}
	return hostName.MatchString(host) || ipv4.MatchString(host)
}
