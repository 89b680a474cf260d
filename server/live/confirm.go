package live

import (
	"slices"

	"ksqlworkbench/server/guard"
)

// confirm asks its questions before anything runs, so that running again after
// a yes repeats nothing. It reports whether the cell may run.
func (r *run) confirm(statements []*statement) bool {
	if refused := slices.IndexFunc(statements, func(st *statement) bool { return st.err != nil }); refused >= 0 {
		statements = statements[:refused]
	}
	cluster, asked := r.socket.unagreedCluster(r.connection), false
	for _, st := range statements {
		question := guard.Question(st.bound.Text, cluster)
		if question == "" {
			continue
		}
		if r.request.Confirmed {
			if cluster != "" {
				r.socket.agreeToWrite(r.connection)
			}
			return true
		}
		r.send(st.index, Message{Type: TypeConfirm, Span: &st.span, Question: question})
		cluster, asked = "", true
	}
	return !asked
}

// unagreedCluster names the connection if a write to it still needs a yes.
func (s *socket) unagreedCluster(connection Connection) string {
	if !connection.AskBeforeWrite || s.hasAgreed(connection) {
		return ""
	}
	return connection.Name + " (" + connection.Client.URL() + ")"
}

func (s *socket) hasAgreed(connection Connection) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mayWrite[connection.Client]
}

func (s *socket) agreeToWrite(connection Connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mayWrite[connection.Client] = true
}
