package migrate_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/migrate"
	"ksqlworkbench/ksql/restapi"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// A site is a project and an empty server.
type site struct {
	*testing.T
	dir    string
	api    http.Handler
	client *ksql.Client
}

func newSite(t *testing.T) site {
	e := must(engine.Open(engine.Config{}))
	s := site{T: t, dir: t.TempDir(), api: restapi.New(e)}
	s.client = ksql.NewInProcess(s.api)
	t.Cleanup(func() {
		s.client.Close()
		s.check(e.Close())
	})
	s.check(os.Mkdir(filepath.Join(s.dir, "migrations"), 0o755))
	return s
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) wantError(err error, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), part) {
			s.Errorf("got the error %v, want %q in it", err, part)
		}
	}
}

func (s site) write(name, text string) {
	s.check(os.WriteFile(filepath.Join(s.dir, "migrations", name), []byte(text), 0o644))
}

func (s site) execute(sql string) { must(s.client.Execute(s.Context(), sql)) }

func (s site) migrator() *migrate.Migrator {
	return &migrate.Migrator{Client: s.client, Project: must(migrate.Open(s.dir))}
}

func (s site) apply() error { return s.applyWith(s.migrator()) }

func (s site) applyWith(m *migrate.Migrator) error {
	plan, err := m.Plan(s.Context())
	if err != nil {
		return err
	}
	return m.Apply(s.Context(), plan, func(migrate.Step) {})
}

func (s site) wantStates(want string) {
	s.Helper()
	var states []string
	for _, e := range must(s.migrator().Status(s.Context())) {
		states = append(states, fmt.Sprint(e.Version, " ", e.State))
	}
	if got := strings.Join(states, ", "); got != want {
		s.Errorf("the states are %q, want %q", got, want)
	}
}

// rows gives each row as a JSON array.
func (s site) rows(sql string) (all []string) {
	rows := must(s.client.Query(s.Context(), sql))
	defer rows.Close()
	for rows.Next() {
		all = append(all, string(rows.Row().AppendJSON(nil)))
	}
	s.check(rows.Err())
	return all
}
