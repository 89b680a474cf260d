package ksql

import "sync"

// A group is a WaitGroup that work may try to join while it is being waited for.
type group struct {
	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

// join reports whether the group is still open. If so, the caller must call leave.
func (g *group) join() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.closed {
		g.running.Add(1)
	}
	return !g.closed
}

func (g *group) leave() { g.running.Done() }

// start runs work on a new goroutine, unless the group is closed.
func (g *group) start(work func()) bool {
	if !g.join() {
		return false
	}
	go func() {
		defer g.leave()
		work()
	}()
	return true
}

func (g *group) closeAndWait() {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.running.Wait()
}
