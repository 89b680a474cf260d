package server

import "net/http"

func (s *Server) assistRoutes() []route {
	return []route{
		{http.MethodGet, "/connections/:connection/catalog", s.on(s.showCatalog)},
	}
}
