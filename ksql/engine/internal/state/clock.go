package state

// Clock is stream time: the latest record time seen in each partition. Its keys
// are the partitions.
type Clock struct {
	table      *Table
	partitions []partitionTime
}

type partitionTime struct {
	now             int64
	loaded, changed bool
}

// Clock returns the clock with a name.
func (s *Scope) Clock(name string) *Clock {
	c := &Clock{table: s.Table(name)}
	s.clocks = append(s.clocks, c)
	return c
}

// Now returns a partition's stream time, which is -1 before its first record.
func (c *Clock) Now(partition int) int64 {
	if partition >= len(c.partitions) || !c.partitions[partition].loaded {
		c.load(partition)
	}
	return c.partitions[partition].now
}

func (c *Clock) load(partition int) {
	c.partitions = append(c.partitions, make([]partitionTime, max(0, partition+1-len(c.partitions)))...)
	c.partitions[partition] = partitionTime{now: -1, loaded: true}
	if entry, ok := c.table.Get(AppendPartition(nil, partition)); ok {
		c.partitions[partition].now = entry.Time
	}
}

// Advance takes in a record's time, and returns stream time before and after.
func (c *Clock) Advance(partition int, time int64) (before, now int64) {
	if before = c.Now(partition); time > before {
		c.partitions[partition] = partitionTime{now: time, loaded: true, changed: true}
	}
	return before, max(before, time)
}

func (c *Clock) save() {
	for partition := range c.partitions {
		if p := &c.partitions[partition]; p.changed {
			c.table.Put(AppendPartition(nil, partition), Entry{Time: p.now})
			p.changed = false
		}
	}
}
