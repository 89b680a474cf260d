package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/migrations"
)

// showMigration answers with what saveMigration would write.
func (s *Server) showMigration(c echo.Context) error {
	draft, err := s.draftMigration(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, draft)
}

// saveMigration writes a notebook's DDL as the next migration.
func (s *Server) saveMigration(c echo.Context) error {
	s.migrating.Lock() // Or two files could get one version.
	defer s.migrating.Unlock()
	draft, err := s.draftMigration(c)
	if err != nil {
		return err
	}
	if err := s.config.Workspace.CreateSQL(draft.Path, []byte(draft.SQL)); err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, draft)
}

func (s *Server) draftMigration(c echo.Context) (migrations.Draft, error) {
	var request migrations.Request
	if err := readJSON(c, &request); err != nil {
		return migrations.Draft{}, err
	}
	draft, err := migrations.Next(s.config.Workspace.Dir(), request)
	if err != nil {
		return draft, echo.NewHTTPError(http.StatusConflict, "No migration can be saved: "+err.Error()+".")
	}
	return draft, nil
}
