package server

import (
	"bufio"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/results"
)

// maxAuditedDetails is how much of a request's body the audit log gets.
const maxAuditedDetails = 4 << 10

// nameActor tells the audit log whose request it is. The header names the user, and lets nobody in.
func (s *Server) nameActor(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		actor := audit.Actor{User: strings.Join(r.Header.Values(s.config.UserHeader), ", "), Address: r.RemoteAddr}
		c.SetRequest(r.WithContext(audit.As(r.Context(), actor)))
		return next(c)
	}
}

// audited makes a change that is no statement of a connection's client, which records its own.
func (s *Server) audited(c echo.Context, change audit.Change, do func() error) error {
	end, err := s.config.Audit.Begin(c.Request().Context(), change)
	if err != nil {
		return err
	}
	err = do()
	status, note := c.Response().Status, ""
	if err != nil {
		status, note = statusOf(err, c.Request().Method)
	}
	switch note = results.Redact("", note); {
	case status >= http.StatusInternalServerError: // Such as a cluster that went away midway.
		end(audit.Unknown, note)
	case status >= http.StatusBadRequest:
		end(audit.Failed, note)
	default:
		end(audit.Done, "")
	}
	return err
}

// does is changes for a route that goes past ksqlDB, and so needs a line of its own in the audit log.
func (s *Server) does(action string, handler echo.HandlerFunc) echo.HandlerFunc {
	return s.changes(s.on(func(c echo.Context, conn Connection) error {
		r := c.Request()
		body := bufio.NewReaderSize(r.Body, maxAuditedDetails)
		details, _ := body.Peek(maxAuditedDetails) // The handler meets any error again.
		r.Body = io.NopCloser(body)
		change := audit.Change{Connection: conn.Name, Action: action, Target: c.Param("topic"), Details: results.MaskJSON(string(details))}
		return s.audited(c, change, func() error { return handler(c) })
	}))
}
