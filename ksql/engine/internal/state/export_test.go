package state

// LimitCache lets a test fill a cache with a few entries.
func (s *Scope) LimitCache(bytes int) { s.cacheBytes = bytes }

func (t *Table) Size() int { return t.size() }

func (t *Table) OverShare() bool { return t.overShare() }
