package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/cluster"
)

// healthPatience is how long a request waits for a new verdict before it takes the last.
const healthPatience = time.Second

// vitals watches one connection's health for all tabs.
//
// A browser opens only six sockets to the workbench. Requests that wait for a
// silent server would take them all, and so hold up every other connection's pages.
type vitals struct {
	client *ksql.Client
	access *cluster.Access

	mu       sync.Mutex
	last     health
	checking chan struct{} // closed when the check that is under way ends
}

func (v *vitals) check(ctx context.Context) health {
	v.mu.Lock()
	if v.checking == nil {
		v.checking = make(chan struct{})
		go v.renew(context.WithoutCancel(ctx))
	}
	checking := v.checking
	v.mu.Unlock()
	select {
	case <-checking:
	case <-time.After(healthPatience):
	case <-ctx.Done():
	}
	return v.known()
}

func (v *vitals) renew(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	verdict := checkHealth(ctx, v.client)
	verdict.silent = verdict.State == "unreachable" && errors.Is(ctx.Err(), context.DeadlineExceeded)
	if verdict.State == "healthy" {
		if err := v.access.PingKafka(ctx); err != nil {
			verdict = health{State: "unhealthy", Detail: "Kafka’s topics cannot be read: " + causeOf(err)}
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	close(v.checking)
	v.last, v.checking = verdict, nil
}

func (v *vitals) known() health {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.last.State == "" {
		return health{State: "connecting", Detail: "Waiting for its answer"}
	}
	return v.last
}

// polled is for what pages ask of a connection by themselves. It refuses while the server is silent.
func (s *Server) polled(handler func(echo.Context, Connection) error) echo.HandlerFunc {
	return s.on(func(c echo.Context, conn Connection) error {
		if conn.vitals.known().silent && conn.vitals.check(c.Request().Context()).silent {
			return echo.NewHTTPError(http.StatusBadGateway, "The connection cannot be read: "+conn.vitals.known().Detail)
		}
		return handler(c, conn)
	})
}
