package restapi_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/restapi"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func jsonText(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	check(t, err)
	return string(text)
}

func openEngine(tb testing.TB) *engine.Engine {
	tb.Helper()
	e, err := engine.Open(engine.Config{})
	check(tb, err)
	tb.Cleanup(func() { check(tb, e.Close()) })
	return e
}

// serve puts an engine on a loopback port, with HTTP/1.1 and h2c.
func serve(tb testing.TB, e *engine.Engine) recording.Server {
	server := httptest.NewUnstartedServer(restapi.New(e))
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	tb.Cleanup(server.Close)
	return recording.Server{URL: server.URL}
}
