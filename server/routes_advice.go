package server

import "net/http"

func (s *Server) adviceRoutes() []route {
	return []route{
		{http.MethodPost, "/connections/:connection/findings", s.on(s.showFindings)},
		{http.MethodPost, "/connections/:connection/fixed", s.on(s.showFixed)},
		{http.MethodPost, "/formatted", showFormatted},
	}
}
