package server

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *Server) setFrontMatter(c echo.Context) error {
	var request struct {
		Path string `json:"path"`
		Was  string `json:"was"`
		Text string `json:"text"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	if err := s.config.Workspace.SetFrontMatter(request.Path, request.Was, request.Text); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
