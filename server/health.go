package server

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
)

// healthTimeout is short because a ksqlDB whose broker is down takes half a
// minute to say so.
const healthTimeout = 8 * time.Second

type health struct {
	// State is "connecting", "healthy", "unhealthy" or "unreachable".
	State  string `json:"state"`
	Detail string `json:"detail"`
	// silent says that the server did not answer at all.
	silent bool
}

// showAlive speaks for the workbench alone, so that a supervisor does not
// restart it because a ksqlDB is down.
func showAlive(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

func showHealth(c echo.Context, conn Connection) error {
	return c.JSON(http.StatusOK, conn.vitals.check(c.Request().Context()))
}

func checkHealth(ctx context.Context, client *ksql.Client) health {
	info, err := client.Info(ctx)
	if err != nil {
		return health{State: "unreachable", Detail: causeOf(err)}
	}
	verdict, err := client.Health(ctx)
	switch {
	case err != nil:
		return health{State: "unhealthy", Detail: "Its health check failed: " + causeOf(err)}
	case !verdict.IsHealthy:
		return health{State: "unhealthy", Detail: "Its health check fails for: " + strings.Join(failingParts(verdict), ", ")}
	default:
		return health{State: "healthy", Detail: "Healthy, version " + info.Version}
	}
}

func failingParts(verdict ksql.Health) []string {
	var parts []string
	for part, detail := range verdict.Details {
		if !detail.IsHealthy {
			parts = append(parts, part)
		}
	}
	slices.Sort(parts)
	return parts
}

// causeOf words the failure of a call to a connection.
func causeOf(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "the server did not answer in time"
	}
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && refusal.Hint != "" {
		return refusal.Message + " (" + refusal.Hint + ")"
	}
	return err.Error()
}
