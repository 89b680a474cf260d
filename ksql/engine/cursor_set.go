package engine

import (
	"slices"
	"strings"
	"sync"
)

// maxCursors is ksqlDB's default limit, which also counts pull queries on streams.
const maxCursors = 100

// cursorSet is the queries that read topics for a client, oldest first.
type cursorSet struct {
	mu      sync.Mutex
	cursors []*Cursor
}

// add reports whether there was room.
func (s *cursorSet) add(c *Cursor) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cursors = slices.DeleteFunc(s.cursors, hasEnded); len(s.cursors) == maxCursors {
		return false
	}
	s.cursors = append(s.cursors, c)
	return true
}

func hasEnded(c *Cursor) bool { return c.ended.Err() != nil }

func (s *cursorSet) remove(c *Cursor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cursors = slices.DeleteFunc(s.cursors, func(other *Cursor) bool { return other == c })
}

func (s *cursorSet) running() []*Cursor {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.cursors), hasEnded)
}

// find ignores case, as an id that is not quoted has been folded.
func (s *cursorSet) find(id string) *Cursor {
	for _, c := range s.running() {
		if strings.EqualFold(c.ID, id) {
			return c
		}
	}
	return nil
}

func (s *cursorSet) endAll(cause error) {
	for _, c := range s.running() {
		c.end(cause)
	}
}

// CloseQuery ends a push query, or a pull query on a stream, and reports whether it was running.
func (e *Engine) CloseQuery(id string) bool {
	c := e.cursors.find(id)
	if c != nil {
		c.end(errTerminated)
	}
	return c != nil
}
