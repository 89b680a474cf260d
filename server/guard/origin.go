package guard

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// knowsHost stops a site that points its own name at this machine. Any port
// will do, as containers and tunnels change it.
func (g *Guard) knowsHost(r *http.Request) bool {
	name, port := splitHost(r.Host, schemeOf(r))
	if ip, err := netip.ParseAddr(name); err == nil && (ip.IsLoopback() || ip.IsUnspecified() || ip == localIP(r)) {
		return true
	}
	return name == "localhost" || slices.ContainsFunc(g.config.Hosts, func(host string) bool {
		allowedName, allowedPort := splitHost(host, "")
		return name != "" && name == allowedName && port == cmp.Or(allowedPort, port)
	})
}

func localIP(r *http.Request) netip.Addr {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return local.AddrPort().Addr().Unmap()
}

// isSameOrigin accepts a program, which names no origin, our own pages, and a
// link from anywhere.
func isSameOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		from, err := url.Parse(origin)
		if err != nil || from.Scheme != schemeOf(r) {
			return false
		}
		fromName, fromPort := splitHost(from.Host, from.Scheme)
		name, port := splitHost(r.Host, from.Scheme)
		return fromName == name && fromPort == port
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return true
	default:
		return onlyReads(r) && r.Header.Get("Sec-Fetch-Mode") == "navigate"
	}
}

func ownOrigin(r *http.Request) string { return schemeOf(r) + "://" + r.Host }

// schemeOf may trust X-Forwarded-Proto: a page of another origin cannot set it.
func schemeOf(r *http.Request) string {
	forwarded, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	if forwarded = strings.ToLower(forwarded); r.TLS != nil || forwarded == "https" || forwarded == "wss" {
		return "https"
	}
	return "http"
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func splitHost(host, scheme string) (name, port string) {
	address := url.URL{Host: strings.ToLower(host)}
	return address.Hostname(), cmp.Or(address.Port(), defaultPorts[scheme])
}
