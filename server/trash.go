package server

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *Server) showTrash(c echo.Context) error {
	items, err := s.config.Workspace.ListTrash()
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, items)
}

func (s *Server) trashFile(c echo.Context) error {
	var request located
	if err := readJSON(c, &request); err != nil {
		return err
	}
	item, leftSome, err := s.config.Workspace.Trash(request.Path)
	if err != nil {
		return err
	}
	s.moveLinks(item.Path, trashed(item.ID))
	return c.JSON(http.StatusOK, map[string]any{"id": item.ID, "leftSome": leftSome})
}

func (s *Server) restoreFile(c echo.Context) error {
	var request struct {
		ID string `json:"id"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	path, err := s.config.Workspace.Restore(request.ID)
	if err != nil {
		return err
	}
	s.moveLinks(trashed(request.ID), path)
	return c.JSON(http.StatusOK, located{path})
}

// purgeFiles is told each item, so that emptying the trash spares what came
// after the user looked at it.
func (s *Server) purgeFiles(c echo.Context) error {
	var request struct {
		IDs []string `json:"ids"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	for _, id := range request.IDs {
		if err := s.config.Workspace.Purge(id); err != nil {
			return err
		}
	}
	return c.JSON(http.StatusOK, request)
}
