package server

import (
	"context"
	"fmt"
	"net/http"
	"testing"
)

func TestCatalogAndHealth(t *testing.T) {
	refusing := answering(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	empty := answering(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"@type":"source_descriptions","sourceDescriptions":[]}]`)
	})
	brokerDown := answering(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthcheck" {
			fakeKSQL(w, r)
			return
		}
		fmt.Fprint(w, `{"isHealthy":false,"details":{"metastore":{"isHealthy":true},"kafka":{"isHealthy":false}}}`)
	})
	const catalog, health = "GET /connections/embedded/catalog", "GET /connections/embedded/health"
	checkExchanges(t, []exchange{
		{
			name: "the catalog has sources and columns, as text", request: catalog, status: 200,
			want: []string{"&lt;b&gt;CLICKS", `data-name="USERS" data-kind="table"`, "DECIMAL(9, 2)", "<b>KEY</b>"}, wantNot: []string{"<b>CLICKS"},
		},
		{name: "an empty catalog says so", with: empty, request: catalog, status: 200, want: []string{"No streams or tables of your own"}},
		{name: "a refused catalog says why", with: refusing, request: catalog, status: 502, want: []string{"401", "check the user name"}},
		{name: "healthy", request: health, status: 200, want: []string{`"healthy"`, "8.3.1"}},
		{name: "unhealthy names the part", with: brokerDown, request: health, status: 200, want: []string{`"unhealthy"`, "kafka"}, wantNot: []string{"metastore"}},
		{name: "refused", with: refusing, request: health, status: 200, want: []string{`"unreachable"`, "check the user name"}},
		{name: "the workbench is alive all the same", with: refusing, request: "GET /healthz", status: 200, want: []string{"ok"}},
		{name: "an unknown connection", request: "GET /connections/staging/catalog", status: 404, want: []string{"no connection named staging"}},
	})
}

func TestNoFailureQuotesASecret(t *testing.T) {
	quoting := answering(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprint(w, `{"error_code":50000,"message":"cannot reach https://ann:hunter2@registry.example.com"}`)
	})
	for route, status := range map[string]int{"health": 200, "catalog": 502, "overview": 502, "imports/targets": 502, "plan?query=Q": 502} {
		exchange{
			request: "GET /connections/embedded/" + route, status: status, want: []string{"registry.example.com"}, wantNot: []string{"hunter2"},
		}.check(t, newServer(t, quoting))
	}
}

func TestResetNeedsItsConnectionAndAPost(t *testing.T) {
	resets := 0
	counting := func(c *Config) {
		c.Connections[0].Reset = func(context.Context) error { resets++; return nil }
	}
	exchange{request: "GET /connections/embedded/reset", accept: html, status: 404}.check(t, newServer(t, counting))
	exchange{request: "POST /connections/staging/reset", status: 404}.check(t, newServer(t, counting))
	exchange{request: "POST /connections/embedded/reset", status: 403}.check(t, newServer(t, counting, readOnly))
	exchange{request: "POST /connections/embedded/reset", status: 404}.check(t, newServer(t, remote))
	exchange{request: "POST /connections/embedded/reset", status: 204}.check(t, newServer(t, counting))
	if resets != 1 {
		t.Errorf("%d resets, want only the last", resets)
	}
}
