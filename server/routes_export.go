package server

func (s *Server) exportRoutes() []route {
	return []route{}
}
