// Package remotetest serves the part of Schema Registry's documented REST API that
// the workbench uses, for tests. The built-in registry keeps the schemas.
package remotetest

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/serde/registry/remote"
	"ksqlworkbench/ksql/store"
)

// A Server is an [http.Handler].
type Server struct {
	store   *store.Store
	schemas *registry.Builtin
	routes  *http.ServeMux

	mu       sync.Mutex
	subjects map[string][]registry.Version
	requests []string
}

// New returns an empty registry. Close it.
func New() (*Server, error) {
	memory, err := store.OpenMemory()
	if err != nil {
		return nil, err
	}
	s := &Server{store: memory, schemas: registry.NewBuiltin(memory), routes: http.NewServeMux(), subjects: map[string][]registry.Version{}}
	for pattern, answer := range map[string]func(*http.Request) any{
		"GET /subjects":                                          s.listSubjects,
		"GET /schemas/ids/{id}":                                  s.getSchema,
		"GET /subjects/{subject}/versions/{version}":             s.getVersion,
		"POST /subjects/{subject}":                               s.lookUp,
		"POST /subjects/{subject}/versions":                      s.register,
		"DELETE /subjects/{subject}":                             s.deleteSubject,
		"POST /compatibility/subjects/{subject}/versions/latest": s.check,
		"/": func(*http.Request) any { return problem{404, "HTTP 404 Not Found"} },
	} {
		s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { reply(w, answer(r)) })
	}
	return s, nil
}

// Start serves an empty registry until the test ends, and returns its URL.
func Start(t testing.TB) (s *Server, url string) {
	t.Helper()
	s, err := New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	return s, listener.URL
}

// Open opens any registry until the test ends.
func Open(t testing.TB, config remote.Config) *remote.Registry {
	t.Helper()
	r, err := remote.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// Close frees the schemas.
func (s *Server) Close() error { return s.store.Close() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.Method+" "+r.URL.EscapedPath())
	s.routes.ServeHTTP(w, r)
}

// Requests returns those since it was last called, each as its method and path.
func (s *Server) Requests() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

// problem has a code that begins with its status.
type problem struct {
	Code    int    `json:"error_code"`
	Message string `json:"message"`
}

var (
	noSubject = problem{40401, "Subject not found."}
	noVersion = problem{40402, "Version not found."}
	noSchema  = problem{40403, "Schema not found"}
)

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/vnd.schemaregistry.v1+json")
	if p, ok := body.(problem); ok {
		status, _ := strconv.Atoi(strconv.Itoa(p.Code)[:3])
		w.WriteHeader(status)
	}
	_ = json.NewEncoder(w).Encode(body)
}

// document is a schema on the wire. AVRO is left out, as the default.
type document struct {
	Subject    string               `json:"subject,omitempty"`
	ID         int                  `json:"id,omitempty"`
	Version    int                  `json:"version,omitempty"`
	Type       registry.Type        `json:"schemaType,omitempty"`
	Schema     string               `json:"schema"`
	References []registry.Reference `json:"references,omitempty"`
}

func documentOf(subject string, v registry.Version) document {
	d := document{subject, v.ID, v.Number, v.Schema.Type, v.Schema.Text, v.Schema.References}
	if d.Type == registry.Avro {
		d.Type = ""
	}
	return d
}

func schemaIn(r *http.Request) registry.Schema {
	var d document
	_ = json.NewDecoder(r.Body).Decode(&d) // An empty schema is not valid either.
	return registry.Schema{Type: cmp.Or(d.Type, registry.Avro), Text: d.Schema, References: d.References}
}

func (s *Server) listSubjects(*http.Request) any {
	return append([]string{}, slices.Sorted(maps.Keys(s.subjects))...)
}

func (s *Server) getSchema(r *http.Request) any {
	id, _ := strconv.Atoi(r.PathValue("id"))
	schema, err := s.schemas.Schema(id)
	if err != nil {
		return noSchema
	}
	return documentOf("", registry.Version{Schema: schema})
}

func (s *Server) getVersion(r *http.Request) any {
	subject, number := r.PathValue("subject"), registry.Latest
	if text := r.PathValue("version"); text != "latest" {
		number, _ = strconv.Atoi(text)
	}
	switch v, err := s.schemas.Version(subject, number); {
	case s.subjects[subject] == nil:
		return noSubject
	case err != nil:
		return noVersion
	default:
		return documentOf(subject, v)
	}
}

// lookUp goes by the text as it was sent.
func (s *Server) lookUp(r *http.Request) any {
	subject, schema := r.PathValue("subject"), schemaIn(r)
	if s.subjects[subject] == nil {
		return noSubject
	}
	for _, v := range s.subjects[subject] {
		if v.Schema.Text == schema.Text && slices.Equal(v.Schema.References, schema.References) {
			return documentOf(subject, v)
		}
	}
	return noSchema
}

func (s *Server) register(r *http.Request) any {
	subject, schema := r.PathValue("subject"), schemaIn(r)
	switch v, err := s.schemas.Register(subject, schema); {
	case errors.Is(err, registry.ErrIncompatible):
		return problem{409, "Schema being registered is incompatible with an earlier schema: " + err.Error()}
	case err != nil:
		return problem{42201, "Invalid schema: " + err.Error()}
	default:
		v.Schema = schema
		s.subjects[subject] = append(s.subjects[subject], v)
		return map[string]int{"id": v.ID}
	}
}

func (s *Server) check(r *http.Request) any {
	subject := r.PathValue("subject")
	switch err := s.schemas.Check(subject, schemaIn(r)); {
	case s.subjects[subject] == nil:
		return noSubject
	case errors.Is(err, registry.ErrIncompatible):
		return map[string]any{"is_compatible": false, "messages": []string{err.Error()}}
	case err != nil:
		return problem{42201, "Invalid schema: " + err.Error()}
	default:
		return map[string]any{"is_compatible": true}
	}
}

func (s *Server) deleteSubject(r *http.Request) any {
	subject := r.PathValue("subject")
	if s.schemas.Delete(subject) != nil {
		return noSubject
	}
	var numbers []int
	for _, v := range s.subjects[subject] {
		numbers = append(numbers, v.Number)
	}
	delete(s.subjects, subject)
	return numbers
}
