package engine

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/input"
)

// keptTrails is how many of the push and pull queries that have ended can still be explained.
const keptTrails = 200

// trail is what other goroutines can know of a cursor, also once it has ended.
type trail struct {
	query  QueryInfo
	latest atomic.Pointer[progress]
	ended  atomic.Bool
}

// progress is how far a query had got at one moment. It is immutable.
type progress struct {
	positions []input.Position
	activity  *ksql.QueryActivity
	waiting   string // the cause of an outage, while it lasts
}

func (p progress) describe(info QueryInfo) QueryInfo {
	info.Activity, info.Waiting = p.activity, p.waiting
	for _, position := range p.positions {
		info.Offsets = append(info.Offsets, position.Offsets)
	}
	return info
}

func (t *trail) publish(p progress) { t.latest.Store(&p) }

func (t *trail) info() QueryInfo {
	ended := t.ended.Load()
	info := t.latest.Load().describe(t.query)
	if ended {
		info.Status, info.Waiting, info.Activity = "", "", new(*info.Activity)
		info.Activity.Ended = true
	}
	return info
}

// trailSet has the trails of the open cursors, and of the last to be closed.
type trailSet struct {
	mu     sync.Mutex
	open   []*trail
	closed []*trail
}

func (s *trailSet) add(t *trail) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open = append(s.open, t)
}

func (s *trailSet) close(t *trail) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.open, t); i >= 0 {
		t.ended.Store(true)
		s.open = slices.Delete(s.open, i, i+1)
		s.closed = append(slices.Delete(s.closed, 0, max(0, len(s.closed)-keptTrails+1)), t)
	}
}

func (s *trailSet) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open, s.closed = nil, nil
}

// TransientQuery describes a push or pull query that runs, or that has lately ended.
// It ignores case, as an id that is not quoted has been folded.
func (e *Engine) TransientQuery(id string) (QueryInfo, bool) {
	s := &e.trails
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range slices.Concat(s.open, s.closed) {
		if strings.EqualFold(t.query.ID, id) {
			return t.info(), true
		}
	}
	return QueryInfo{}, false
}
