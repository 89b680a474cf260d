package server

import "net/http"

func (s *Server) exportRoutes() []route {
	e := newExports(s.hub)
	return []route{
		{http.MethodPost, "/connections/:connection/exports", s.on(e.start)},
		{http.MethodGet, "/connections/:connection/exports/:id", s.on(e.download)},
		{http.MethodGet, "/connections/:connection/exports/:id/progress", s.on(e.showProgress)},
	}
}
