package server

import "net/http"

func (s *Server) runningRoutes() []route {
	return []route{
		{http.MethodPost, "/describe", describeCells},
		{http.MethodGet, "/connections/:connection/backlog", s.on(showBacklog)},
	}
}
