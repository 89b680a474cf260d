package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
)

// other stands in a label for whatever a client can make up.
const other = "other"

var knownMethods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete}

// traffic counts requests, and logs them at the debug level. It names each by its
// route and never by its URL, which is unbounded and can hold the token or a view link's secret.
type traffic struct {
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	sockets  prometheus.Gauge
}

func newTraffic() *traffic {
	return &traffic{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "workbench_http_requests_total", Help: "Requests that have ended, those that were refused too.",
		}, []string{"method", "route", "status"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "workbench_http_first_byte_seconds", Help: "The time until a reply began. A stream's length does not count.",
			Buckets: []float64{0.005, 0.025, 0.1, 0.5, 2.5, 10, 60},
		}, []string{"route"}),
		sockets: prometheus.NewGauge(prometheus.GaugeOpts{
			Name: "workbench_websockets", Help: "Open websockets, of notebooks, other pages and screens.",
		}),
	}
}

// observed goes around the guard, so that it sees what that refuses.
func (s *Server) observed(router *echo.Echo, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, route, reply := time.Now(), s.routeOf(router, r), echo.NewResponse(w, router)
		reply.Before(func() { s.traffic.seconds.WithLabelValues(route).Observe(time.Since(began).Seconds()) })
		isSocket := websocket.IsWebSocketUpgrade(r)
		if isSocket {
			s.traffic.sockets.Inc()
			defer s.traffic.sockets.Dec()
		}
		defer func() {
			method, status := other, reply.Status
			if isSocket && !reply.Committed {
				status = http.StatusSwitchingProtocols // An upgrade bypasses the reply.
			}
			if slices.Contains(knownMethods, r.Method) {
				method = r.Method
			}
			s.traffic.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
			s.config.Log.LogAttrs(r.Context(), slog.LevelDebug, "request", slog.String("method", method), slog.String("route", route),
				slog.Int("status", status), slog.Int64("bytes", reply.Size), slog.Int64("ms", time.Since(began).Milliseconds()))
		}()
		if next.ServeHTTP(reply, r); !reply.Committed && !isSocket {
			reply.WriteHeader(http.StatusOK) // As net/http would, but unseen.
		}
	})
}

// routeOf leaves out the base path.
func (s *Server) routeOf(router *echo.Echo, r *http.Request) string {
	found := router.NewContext(r, nil)
	router.Router().Find(r.Method, echo.GetPath(r), found)
	route, inside := strings.CutPrefix(found.Path(), s.base)
	if !inside || found.Path() == "" {
		return other
	}
	if prefix, isAPI := strings.CutSuffix(route, "/*"); isAPI && (prefix == "" || strings.HasSuffix(prefix, apiRoute)) {
		endpoint := apiEndpoint(found.Param("*"))
		if endpoint == "" {
			return other
		}
		return prefix + endpoint
	}
	return cmp.Or(route, "/")
}
