package remote

import (
	"sync"
	"time"

	"ksqlworkbench/ksql/serde/registry"
)

const (
	// outageLife is how long a registry that has failed is left alone.
	outageLife = 2 * time.Second
	// missLife is short, since the next schema to be registered may get that id.
	missLife = time.Second
	// mostKept bounds each map. One that is full starts again.
	mostKept = 10_000
)

// memory is what a registry has answered, as far as it will hold.
type memory struct {
	mu      sync.Mutex
	schemas map[int]registry.Schema
	// imports has the versions that schemas refer to, which the registry then lets
	// nobody delete. One is nil until it has been read.
	imports map[place]*registry.Version
	misses  map[int]failure
	away    failure
}

type place struct {
	subject string
	number  int
}

type failure struct {
	err   error
	until time.Time
}

func (f failure) current() error {
	if time.Now().Before(f.until) {
		return f.err
	}
	return nil
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil || len(*m) >= mostKept {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (m *memory) schema(id int) (schema registry.Schema, known bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if schema, known = m.schemas[id]; !known {
		err = m.misses[id].current()
	}
	return schema, known || err != nil, err
}

func (m *memory) keepSchema(id int, schema registry.Schema) {
	m.mu.Lock()
	defer m.mu.Unlock()
	put(&m.schemas, id, schema)
	for _, reference := range schema.References {
		if at := (place{reference.Subject, reference.Version}); m.imports[at] == nil {
			put(&m.imports, at, nil)
		}
	}
}

func (m *memory) imported(subject string, number int) (v registry.Version, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if found := m.imports[place{subject, number}]; found != nil {
		return *found, true
	}
	return v, false
}

func (m *memory) keepVersion(subject string, v registry.Version) {
	m.keepSchema(v.ID, v.Schema)
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, wanted := m.imports[place{subject, v.Number}]; wanted {
		m.imports[place{subject, v.Number}] = &v
	}
}

func (m *memory) keepMiss(id int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	put(&m.misses, id, failure{err, time.Now().Add(missLife)})
}

func (m *memory) outage() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.away.current()
}

func (m *memory) noteOutage(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.away = failure{err, time.Now().Add(outageLife)}
}

func (m *memory) forgetFailures() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.away, m.misses = failure{}, nil
}
