package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/links"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/results"
	"ksqlworkbench/server/screen"
)

const maxLabelLength = 100

// identity tells a connection from another that has had its name.
func (conn Connection) identity() string { return conn.Name + " " + conn.Where }

func (s *Server) connectionFor(link links.Link) (Connection, bool) {
	return s.connections.find(func(conn Connection) bool { return conn.identity() == link.Connection })
}

// trashed is where links wait for a notebook that is in the trash. No file has such a path.
func trashed(id string) string { return ".trash/" + id }

type listedLink struct {
	links.Link
	// On names the connection that it was made for. It is empty if the workbench does not have that one now.
	On string `json:"on"`
}

func (s *Server) listLinks(c echo.Context, _ Connection) error {
	all, err := s.config.Links.List()
	if err != nil {
		return err
	}
	listed := make([]listedLink, len(all))
	for i, link := range all {
		conn, _ := s.connectionFor(link)
		listed[i] = listedLink{link, conn.Name}
	}
	return c.JSON(http.StatusOK, listed)
}

func (s *Server) createLink(c echo.Context, conn Connection) error {
	var request struct {
		Path  string     `json:"path"`
		Kind  links.Kind `json:"kind"`
		Label string     `json:"label"`
		// Lasts is a span such as 7d, or empty for ever.
		Lasts string `json:"lasts"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	link := links.Link{Kind: cmp.Or(request.Kind, links.Screen), Path: request.Path, Connection: conn.identity(), Label: request.Label}
	span, expires := live.ParseSpan(request.Lasts)
	switch {
	case link.Kind != links.Screen && link.Kind != links.Runbook:
		return echo.NewHTTPError(http.StatusBadRequest, "A link's kind is screen or runbook.")
	case utf8.RuneCountInString(link.Label) > maxLabelLength:
		return echo.NewHTTPError(http.StatusBadRequest, fmt.Sprintf("A link's label may have %d characters.", maxLabelLength))
	case expires:
		link.Expires = time.Now().Add(span).UTC()
	case request.Lasts != "":
		return echo.NewHTTPError(http.StatusBadRequest, "A link lasts a span such as 12h or 30d, or with none until it is revoked.")
	}
	doc, err := s.config.Workspace.Read(link.Path)
	if err != nil {
		return err
	}
	if !doc.RunsOn(conn.Name) {
		return echo.NewHTTPError(http.StatusConflict, "The notebook's front matter names the connection "+doc.Connection+", so it has no screen on "+conn.Name+".")
	}
	link, secret, err := s.config.Links.Create(link)
	if errors.Is(err, links.ErrTooMany) {
		return echo.NewHTTPError(http.StatusConflict, results.Sentence(err))
	}
	if err != nil {
		return err
	}
	shown := screen.Build(doc, s.audienceOf(guest{Link: link}), nil, conn.Client)
	return c.JSON(http.StatusOK, map[string]string{"id": link.ID, "path": s.base + guard.ViewPrefix + secret, "problem": shown.FirstError()})
}

// revokeLink is allowed in read-only mode, since a link that has leaked cannot wait for a restart.
func (s *Server) revokeLink(c echo.Context, _ Connection) error {
	if err := s.config.Links.Revoke(c.Param("id")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// moveLinks does not fail the move, which has been made.
func (s *Server) moveLinks(from, to string) {
	if err := s.config.Links.Move(from, to); err != nil {
		s.config.Log.Error("after a restart, view links will lead to a notebook's old name: revoke them", "name", from, "error", err)
	}
}
