// Package guard decides what a request, and a statement, may do.
//
// A Guard wraps the whole router, websockets included, so that a new route is
// protected without anyone thinking of it. CheckReadOnly and ReadOnlyAPI allow
// statements by their parsed kind, and Question says which need a yes.
// Everything here is safe for concurrent use.
package guard

import (
	"cmp"
	"encoding/json"
	"net/http"
	"path"
	"strings"
)

// ViewPrefix begins the routes of view links. A request to read one needs no token, since its handler checks the link.
const ViewPrefix = "/view/"

// Config is what a Guard lets in.
type Config struct {
	// Token is the secret that a request must show. If it is empty, none can.
	Token string
	// BasePath is the prefix of every route, such as /tools/ksql.
	BasePath string
	// Hosts are the names, each with or without a port, by which the server may
	// be reached besides loopback and the address that it listens on.
	Hosts []string
	// Refuse draws a refusal for a browser. By default it is plain text.
	Refuse func(w http.ResponseWriter, r *http.Request, status int, message string)
}

// Guard checks the token, Host and Origin of requests.
type Guard struct {
	config Config
}

// New returns a Guard.
func New(config Config) *Guard {
	config.BasePath = strings.TrimSuffix(path.Join("/", config.BasePath), "/")
	return &Guard{config: config}
}

// Wrap protects every route of next but /healthz and those under /static/.
// Requests reach it with the base path still in their URL.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = setSecurityHeaders(w, r)
		if g.isPublic(r) || g.admit(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}

func (g *Guard) isPublic(r *http.Request) bool {
	route := g.plainRoute(r)
	return r.URL.RawPath == "" && (route == "/healthz" || strings.HasPrefix(route, "/static/"))
}

// isView allows escapes after the prefix, where an image's name may need them.
func (g *Guard) isView(r *http.Request) bool {
	return strings.HasPrefix(g.plainRoute(r), ViewPrefix) && strings.HasPrefix(cmp.Or(r.URL.RawPath, r.URL.Path), g.config.BasePath+ViewPrefix)
}

// plainRoute returns the route that a request reads, if it is in its plainest
// spelling: a router might take any other for a different route.
func (g *Guard) plainRoute(r *http.Request) string {
	if route, inside := strings.CutPrefix(r.URL.Path, g.config.BasePath); inside && onlyReads(r) && path.Clean(route) == route {
		return route
	}
	return ""
}

func onlyReads(r *http.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

// admit answers the request itself unless it reports true.
func (g *Guard) admit(w http.ResponseWriter, r *http.Request) bool {
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case !g.knowsHost(r):
		g.refuse(w, r, http.StatusForbidden, "The workbench does not answer to the host name "+r.Host+
			". If that name is yours, start the workbench with --allow-host and the name.")
	case !isSameOrigin(r):
		g.refuse(w, r, http.StatusForbidden, "The request came from a page that is not at "+ownOrigin(r)+
			". A proxy in front of the workbench must pass on the Host header and set X-Forwarded-Proto.")
	case g.isView(r): // Before the token, so that a view link never sets the cookie.
		return true
	case onlyReads(r) && g.isToken(r.URL.Query().Get(tokenParam)):
		g.logIn(w, r)
	case !g.hasCredentials(r):
		w.Header().Set("WWW-Authenticate", `Bearer realm="KSQL Workbench"`)
		g.refuse(w, r, http.StatusUnauthorized, "The token is missing or wrong. Open the address that the workbench "+
			"printed when it started. A program sends the token as a Bearer token, or as the password with any user name.")
	default:
		return true
	}
	return false
}

func (g *Guard) refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	switch {
	case !strings.Contains(r.Header.Get("Accept"), "text/html"):
		writeAPIError(w, status, message)
	case g.config.Refuse != nil:
		g.config.Refuse(w, r, status, message)
	default:
		http.Error(w, message, status)
	}
}

// writeAPIError answers in ksqlDB's shape, which its clients know how to show.
func writeAPIError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A failed write means that the client has gone.
	_ = json.NewEncoder(w).Encode(map[string]any{"@type": "generic_error", "error_code": status * 100, "message": message})
}
