package server

import (
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/history"
	"ksqlworkbench/server/results"
)

// historyPage is how many statements one search gives.
const historyPage = 100

func (s *Server) remember(conn Connection) func(statement string, failed bool) {
	return func(statement string, failed bool) {
		entry := history.Entry{At: time.Now().UTC(), Connection: conn.Name, SQL: results.MaskStatement(statement), Failed: failed}
		if err := s.config.History.Add(entry); err != nil {
			s.config.Log.Warn("cannot store the history of statements", "error", err)
		}
	}
}

func (s *Server) searchHistory(c echo.Context) error {
	found, total := s.config.History.Search(c.QueryParam("q"), historyPage)
	return c.JSON(http.StatusOK, map[string]any{"entries": found, "total": total})
}

func (s *Server) clearHistory(c echo.Context) error {
	if err := s.config.History.Clear(); err != nil {
		return fmt.Errorf("clear the history: %w", err)
	}
	return c.NoContent(http.StatusNoContent)
}
