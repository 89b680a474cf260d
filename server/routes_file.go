package server

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *Server) fileRoutes() []route {
	return []route{
		{http.MethodPost, "/tour", s.writes(s.addTour)},
		{http.MethodPost, "/notebooks", s.writes(s.here(s.createNotebook))},
		{http.MethodGet, "/notebooks/*", s.showFile},
		{http.MethodPut, "/notebooks/*", s.writes(s.saveNotebook)},
		{http.MethodGet, "/changes/*", s.here(s.showChange)},

		{http.MethodGet, "/files", s.here(s.showTree)},
		{http.MethodGet, "/files/recent", s.here(s.showRecent)},
		{http.MethodGet, "/files/search", s.here(s.searchFiles)},
		{http.MethodPost, "/files/folder", s.writes(s.here(s.createFolder))},
		{http.MethodPost, "/files/move", s.writes(s.here(s.moveFile))},
		{http.MethodPost, "/files/duplicate", s.writes(s.here(s.duplicateNotebook))},
		{http.MethodPost, "/files/upload", s.writes(s.here(s.uploadFile))},

		{http.MethodGet, "/trash", s.here(s.showTrash)},
		{http.MethodPost, "/trash", s.writes(s.here(s.trashFile))},
		{http.MethodPost, "/trash/restore", s.writes(s.here(s.restoreFile))},
		{http.MethodPost, "/trash/purge", s.writes(s.here(s.purgeFiles))},
	}
}

// here refuses a page that is left over from when this address served another
// folder, where the same paths were other files.
func (s *Server) here(handler echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if id := c.QueryParam("workspace"); id != "" && id != identify(s.config.Workspace) {
			return echo.NewHTTPError(http.StatusConflict, "The workbench now serves another folder. Go to its home page to see that one.")
		}
		return handler(c)
	}
}
