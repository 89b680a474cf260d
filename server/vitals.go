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

const (
	// healthPatience is how long a request waits for a new verdict before it takes the last.
	healthPatience = time.Second
	// healthTimeout is short because a ksqlDB whose broker is down takes half a minute to say so.
	healthTimeout = 8 * time.Second
	longestInfo   = 30 * time.Second
)

// vitals watches one connection's health for all tabs.
//
// A browser opens only six sockets to the workbench. Requests that wait for a
// silent server would take them all, and so hold up every other connection's pages.
type vitals struct {
	client *ksql.Client
	access *cluster.Access
	// took is how long the server last took to answer. Only the check that is under way uses it.
	took time.Duration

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
	verdict := v.examine(ctx)
	v.mu.Lock()
	defer v.mu.Unlock()
	close(v.checking)
	v.last, v.checking = verdict, nil
}

func (v *vitals) examine(ctx context.Context) health {
	info, err := v.awaitInfo(ctx)
	if err != nil {
		return health{State: "unreachable", Detail: causeOf(err), silent: errors.Is(err, context.DeadlineExceeded)}
	}
	ctx, cancel := context.WithTimeout(ctx, v.patience())
	defer cancel()
	return checkHealth(ctx, v.client, v.access, info)
}

// awaitInfo calls a server silent and yet goes on waiting, so that one which is only slow gets more time from then on.
func (v *vitals) awaitInfo(ctx context.Context) (ksql.ServerInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, longestInfo)
	defer cancel()
	began, answered := time.Now(), false
	defer time.AfterFunc(v.patience(), func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		if !answered {
			v.last = health{State: "unreachable", Detail: causeOf(context.DeadlineExceeded), silent: true}
		}
	}).Stop()
	info, err := v.client.Info(ctx)

	v.mu.Lock()
	defer v.mu.Unlock()
	if answered = true; err == nil {
		v.last.silent, v.took = false, time.Since(began)
	}
	return info, err
}

func (v *vitals) patience() time.Duration { return max(healthTimeout, 2*v.took) }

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
