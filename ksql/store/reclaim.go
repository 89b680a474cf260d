package store

import (
	"context"
	"maps"
	"sync"
	"time"
)

const (
	// reclaimDelay lets one pass serve many deletions.
	reclaimDelay = 10 * time.Second
	// mostReclaimed bounds a pass. A store that deletes more ranges is busy enough to compact by itself.
	mostReclaimed = 1024
)

// A reclaimer frees the disk space of deleted ranges. Left to itself, Pebble may not until more is written.
type reclaimer struct {
	mu     sync.Mutex
	ranges map[string][]byte // the upper bound, by the lower
	timer  *time.Timer
}

// reclaimLater takes ranges of Pebble's keys whose deletion has been committed.
func (s *Store) reclaimLater(deleted map[string][]byte) {
	r := &s.reclaimer
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ranges == nil {
		r.ranges, r.timer = map[string][]byte{}, time.AfterFunc(reclaimDelay, s.reclaim)
	}
	if len(r.ranges) < mostReclaimed {
		maps.Copy(r.ranges, deleted)
	}
}

func (s *Store) reclaim() {
	ranges := s.reclaimer.take()
	if s.enter() != nil {
		return
	}
	defer s.users.Done()
	ctx, cancel := context.WithCancel(s.writable)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()
	for lower, upper := range ranges {
		if ctx.Err() != nil || s.db.Compact(ctx, []byte(lower), upper, false) != nil {
			return // Pebble has logged it, and the space goes with a later compaction.
		}
	}
}

// take also calls off the pass that is due.
func (r *reclaimer) take() (ranges map[string][]byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timer != nil {
		r.timer.Stop()
	}
	ranges, r.ranges = r.ranges, nil
	return ranges
}
