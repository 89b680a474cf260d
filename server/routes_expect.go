package server

func (s *Server) expectRoutes() []route {
	return []route{}
}
