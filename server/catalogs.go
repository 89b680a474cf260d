package server

import (
	"context"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
)

const (
	catalogTimeout = 20 * time.Second
	// catalogPatience is how long the editor waits for a connection.
	catalogPatience = time.Second
)

// catalogs remembers what each connection has. Its zero value is ready to use.
type catalogs struct {
	mu     sync.Mutex
	byName map[string]*knownCatalog
}

type knownCatalog struct {
	catalog *assist.Catalog
	// asked is when the read that gave the catalog began, since a later one can overtake it.
	asked time.Time
	// first is closed once there is no more use in waiting for a first read.
	first chan struct{}
	// answers holds what ask has learnt since the catalog was read, by statement.
	answers map[string]func() ksql.Entities
}

// refresh reads a connection's catalog. If that fails, the names that it last
// had still serve for completion.
func (cs *catalogs) refresh(parent context.Context, conn Connection) (*assist.Catalog, error) {
	ctx, cancel := context.WithTimeout(parent, catalogTimeout)
	defer cancel()
	asked := time.Now()
	catalog, err := assist.Read(ctx, conn.Client)
	if parent.Err() != nil { // The page has gone, which says nothing of the connection.
		return nil, parent.Err()
	}

	cs.mu.Lock()
	defer cs.mu.Unlock()
	known, _ := cs.entry(conn)
	clear(known.answers)
	switch {
	case asked.Before(known.asked):
	case err != nil:
		known.catalog, known.asked = known.catalog.Clone(), asked
		known.catalog.Connected = false
	default:
		known.catalog, known.asked = catalog, asked
	}
	return catalog, err
}

// current returns a copy of the catalog as it was last read. It asks the
// connection only if nothing has yet, and then does not wait long.
func (cs *catalogs) current(conn Connection) *assist.Catalog {
	cs.mu.Lock()
	known, isNew := cs.entry(conn)
	if isNew {
		known.first = make(chan struct{})
		go cs.readFirst(conn, known.first)
	}
	first := known.first
	cs.mu.Unlock()
	if first != nil {
		<-first
	}

	cs.mu.Lock()
	defer cs.mu.Unlock()
	return known.catalog.Clone()
}

func (cs *catalogs) readFirst(conn Connection, done chan struct{}) {
	stopWaiting := sync.OnceFunc(func() { close(done) })
	defer stopWaiting()
	defer time.AfterFunc(catalogPatience, stopWaiting).Stop()
	_, _ = cs.refresh(context.Background(), conn) // The sidebar is what reports a failure.
}

// ask runs a statement that only reads, at most once until the next refresh.
// It returns nothing if the connection refuses or is slow.
func (cs *catalogs) ask(conn Connection, statement string) ksql.Entities {
	cs.mu.Lock()
	known, _ := cs.entry(conn)
	answer, ok := known.answers[statement]
	if !ok {
		answer = sync.OnceValue(func() ksql.Entities {
			ctx, cancel := context.WithTimeout(context.Background(), catalogPatience)
			defer cancel()
			entities, _ := conn.Client.Execute(ctx, statement)
			return entities
		})
		known.answers[statement] = answer
	}
	cs.mu.Unlock()
	return answer()
}

func (cs *catalogs) forget(conn Connection) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	delete(cs.byName, conn.Name)
}

func (cs *catalogs) entry(conn Connection) (known *knownCatalog, isNew bool) {
	if known, ok := cs.byName[conn.Name]; ok {
		return known, false
	}
	if cs.byName == nil {
		cs.byName = map[string]*knownCatalog{}
	}
	cs.byName[conn.Name] = &knownCatalog{catalog: assist.Unread(), answers: map[string]func() ksql.Entities{}}
	return cs.byName[conn.Name], true
}
