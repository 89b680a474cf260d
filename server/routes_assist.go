package server

import "net/http"

func (s *Server) assistRoutes() []route {
	return []route{
		{http.MethodGet, "/connections/:connection/catalog", s.on(s.showCatalog)},
		{http.MethodPost, "/connections/:connection/complete", s.atCaret(complete)},
		{http.MethodPost, "/connections/:connection/help/option", s.atCaret(explainOption)},
		{http.MethodPost, "/connections/:connection/help/name", s.atCaret(explainName)},
		{http.MethodPost, "/connections/:connection/help/call", s.atCaret(explainCall)},
	}
}
