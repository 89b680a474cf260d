package server

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/cluster"
)

type health struct {
	// State is "connecting", "healthy", "unhealthy" or "unreachable".
	State  string `json:"state"`
	Detail string `json:"detail"`
}

// showAlive speaks for the workbench alone, so that a supervisor does not
// restart it because a ksqlDB is down.
func showAlive(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

func showHealth(c echo.Context, conn Connection) error {
	return c.JSON(http.StatusOK, conn.vitals.check())
}

// checkHealth is for a server that has answered.
func checkHealth(ctx context.Context, client *ksql.Client, access *cluster.Access, info ksql.ServerInfo) health {
	switch verdict, err := client.Health(ctx); {
	case err != nil:
		return health{State: "unhealthy", Detail: "Its health check failed: " + causeOf(err)}
	case !verdict.IsHealthy:
		return health{State: "unhealthy", Detail: "Its health check fails for: " + strings.Join(failingParts(verdict), ", ")}
	}
	if err := access.PingKafka(ctx); err != nil {
		return health{State: "unhealthy", Detail: "Kafka’s topics cannot be read: " + causeOf(err)}
	}
	return health{State: "healthy", Detail: "Healthy, version " + info.Version}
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
