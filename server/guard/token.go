package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	tokenParam     = "token"
	cookieLifetime = 90 * 24 * time.Hour
)

func (g *Guard) hasCredentials(r *http.Request) bool {
	scheme, shown, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	shown = strings.TrimSpace(shown)
	if strings.EqualFold(scheme, "Bearer") && g.isToken(shown) || strings.EqualFold(scheme, "Basic") && g.hasPassword(shown) {
		return true
	}
	return slices.ContainsFunc(r.CookiesNamed(cookieName(r)), func(c *http.Cookie) bool { return g.isDigest(c.Value) })
}

// hasPassword allows for the npm package ksqldb-client, which puts a space after the password.
func (g *Guard) hasPassword(encoded string) bool {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	_, password, _ := strings.Cut(string(decoded), ":")
	return err == nil && (g.isToken(password) || g.isToken(strings.TrimSuffix(password, " ")))
}

func (g *Guard) isToken(text string) bool { return g.isDigest(digest(text)) }

func (g *Guard) isDigest(text string) bool {
	return g.config.Token != "" && subtle.ConstantTimeCompare([]byte(text), []byte(digest(g.config.Token))) == 1
}

// digest gives any token one length, and only characters that a cookie can hold.
func digest(token string) string {
	sum := sha256.Sum256([]byte("ksql workbench cookie " + token))
	return hex.EncodeToString(sum[:])
}

// cookieName holds the port, because a browser shares cookies between ports.
func cookieName(r *http.Request) string {
	_, port := splitHost(r.Host, schemeOf(r))
	return "workbench_" + port
}

// logIn trades the token in the URL for a cookie, and takes it out of the address bar.
func (g *Guard) logIn(w http.ResponseWriter, r *http.Request) {
	cookie := &http.Cookie{
		Name:     cookieName(r),
		Value:    digest(g.config.Token),
		Path:     "/" + strings.TrimPrefix(g.config.BasePath, "/"),
		MaxAge:   int(cookieLifetime.Seconds()),
		HttpOnly: true,
		Secure:   schemeOf(r) == "https",
		SameSite: http.SameSiteLaxMode, // Strict would log out whoever follows a link to a notebook.
	}
	http.SetCookie(w, cookie)

	query := r.URL.Query()
	query.Del(tokenParam)
	// Two slashes would name another host.
	target := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/"), RawQuery: query.Encode()}
	http.Redirect(w, r, target.String(), http.StatusSeeOther)
}
