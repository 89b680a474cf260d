package server

import "net/http"

func (s *Server) fileRoutes() []route {
	return []route{
		{http.MethodPost, "/tour", s.writes(s.addTour)},
		{http.MethodPost, "/notebooks", s.writes(s.createNotebook)},
		{http.MethodGet, "/notebooks/*", s.showFile},
		{http.MethodPut, "/notebooks/*", s.writes(s.saveNotebook)},
	}
}
