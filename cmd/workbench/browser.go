package main

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/cli/browser"
)

// ticketLifetime is the time that a browser has to start.
const ticketLifetime = 2 * time.Minute

// A launcher opens a browser with a ticket that stands for the token once.
// The token itself would stay in the browser's command line, which every user
// of the machine can read.
type launcher struct {
	next    http.Handler
	token   string
	tickets sync.Map // of the one ticket, until it is used or too old
}

func newLauncher(next http.Handler, token string) *launcher {
	return &launcher{next: next, token: token}
}

func (l *launcher) openBrowser(home string) {
	browser.Stdout, browser.Stderr = nil, nil
	if err := browser.OpenURL(loginURL(home, l.issueTicket())); err != nil {
		slog.Info("no browser could be opened, so open the link yourself")
	}
}

func (l *launcher) issueTicket() string {
	ticket := rand.Text()
	l.tickets.Store("token="+ticket, nil)
	time.AfterFunc(ticketLifetime, l.tickets.Clear)
	return ticket
}

func (l *launcher) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, isTicket := l.tickets.LoadAndDelete(r.URL.RawQuery); isTicket {
		r = r.Clone(r.Context())
		r.URL.RawQuery = url.Values{"token": {l.token}}.Encode()
	}
	l.next.ServeHTTP(w, r)
}
