package guard

import (
	"context"
	"crypto/rand"
	"net/http"
)

type nonceKey struct{}

// Nonce returns what a style element in this request's page must carry to be
// obeyed. CodeMirror makes such elements. No inline script runs at all.
func Nonce(ctx context.Context) string {
	nonce, _ := ctx.Value(nonceKey{}).(string)
	return nonce
}

func setSecurityHeaders(w http.ResponseWriter, r *http.Request) *http.Request {
	nonce := rand.Text()
	header := w.Header()
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-"+nonce+"'; "+
		"img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin") // With no-referrer, our own forms would send "Origin: null".
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	return r.WithContext(context.WithValue(r.Context(), nonceKey{}, nonce))
}
