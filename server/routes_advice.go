package server

func (s *Server) adviceRoutes() []route {
	return []route{}
}
