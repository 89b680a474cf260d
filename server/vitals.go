package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/cluster"
)

// Each time counts from the start of a check.
const (
	// healthPatience is how long requests wait for a new verdict before they take the last.
	healthPatience = time.Second
	// silenceTime is when pages stop waiting for a server.
	silenceTime = 2 * time.Second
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

	mu   sync.Mutex
	last health
	// awaited ends when there is no more use in waiting for the check that is under way. It is nil between checks.
	awaited context.Context
	// answering ends when the server falls silent, and is replaced when it is heard again.
	answering  context.Context
	fallSilent context.CancelFunc
}

var notYetHeard = health{State: "connecting", Detail: "the server has not answered yet"}

func newVitals(conn Connection) *vitals {
	v := &vitals{client: conn.Client, access: conn.Access, last: notYetHeard}
	v.answering, v.fallSilent = context.WithCancel(context.Background())
	return v
}

func (v *vitals) state() (last health, answering context.Context) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.last, v.answering
}

// check starts a check unless one is under way, and waits a little for it.
func (v *vitals) check() health {
	v.mu.Lock()
	if v.awaited == nil {
		var done context.CancelFunc
		v.awaited, done = context.WithTimeout(context.Background(), healthPatience)
		go v.renew(done)
	}
	awaited := v.awaited
	v.mu.Unlock()
	<-awaited.Done()
	last, _ := v.state()
	return last
}

func (v *vitals) renew(done func()) {
	defer done()
	verdict := v.examine()
	v.mu.Lock()
	defer v.mu.Unlock()
	v.last, v.awaited = verdict, nil
}

func (v *vitals) examine() health {
	info, err := v.awaitInfo()
	if err != nil {
		return health{State: "unreachable", Detail: causeOf(err)}
	}
	ctx, cancel := context.WithTimeout(context.Background(), max(healthTimeout, 2*v.took))
	defer cancel()
	return checkHealth(ctx, v.client, v.access, info)
}

// awaitInfo calls a server silent and yet goes on waiting, so that one which is only slow gets more time from then on.
func (v *vitals) awaitInfo() (ksql.ServerInfo, error) {
	ctx, cancel := context.WithTimeout(context.Background(), longestInfo)
	defer cancel()
	began, ended := time.Now(), false
	unlessEnded := func(after time.Duration, verdict health) *time.Timer {
		return time.AfterFunc(max(after, 2*v.took), func() {
			v.mu.Lock()
			defer v.mu.Unlock()
			if ended {
				return
			}
			if v.fallSilent(); v.last.State != "unreachable" {
				v.last = verdict
			}
		})
	}
	defer unlessEnded(silenceTime, notYetHeard).Stop()
	defer unlessEnded(healthTimeout, health{State: "unreachable", Detail: causeOf(context.DeadlineExceeded)}).Stop()
	info, err := v.client.Info(ctx)

	v.mu.Lock()
	defer v.mu.Unlock()
	if ended = true; err == nil {
		v.took = time.Since(began)
	}
	if v.answering.Err() != nil && !isTimeout(err) {
		v.answering, v.fallSilent = context.WithCancel(context.Background())
	}
	return info, err
}

func isTimeout(err error) bool {
	timeout, ok := errors.AsType[net.Error](err)
	return ok && timeout.Timeout()
}

// polled is for what pages ask of a connection by themselves. It gives up once the server is silent,
// and the page asks again when the connection's health changes.
func (s *Server) polled(handler func(echo.Context, Connection) error) echo.HandlerFunc {
	return s.on(func(c echo.Context, conn Connection) error {
		if _, answering := conn.vitals.state(); answering.Err() != nil {
			conn.vitals.check()
		}
		_, answering := conn.vitals.state()
		if answering.Err() == nil {
			ctx, cancel := context.WithCancel(c.Request().Context())
			defer cancel()
			defer context.AfterFunc(answering, cancel)()
			c.SetRequest(c.Request().WithContext(ctx))
			if err := handler(c, conn); err == nil || answering.Err() == nil {
				return err
			}
		}
		last, _ := conn.vitals.state()
		return echo.NewHTTPError(http.StatusBadGateway, last.Detail)
	})
}
