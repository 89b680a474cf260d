package kafka

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"ksqlworkbench/ksql/topic"
)

const (
	cacheBytes = 64 << 20
	// chunkLife is short, so that what the cluster has cleaned away is soon gone here too.
	chunkLife      = 5 * time.Second
	recordOverhead = 100 // bytes of a topic.Record itself
)

// A chunk is all the records of a partition between two offsets. It never changes.
type chunk struct {
	from, next int64
	records    []topic.Record
	stable     int64 // the partition's end when it was fetched
	size       int   // roughly, in memory
	wireSize   int
}

func (c *chunk) read(dst []topic.Record, offset int64, limit topic.Limit) (records []topic.Record, next int64) {
	first, _ := slices.BinarySearchFunc(c.records, offset, func(r topic.Record, offset int64) int { return cmp.Compare(r.Offset, offset) })
	for i := first; i < len(c.records); i++ {
		limit.Records--
		if limit.Bytes -= c.records[i].Size(); limit.Records <= 0 || limit.Bytes <= 0 {
			return append(dst, c.records[first:i+1]...), c.records[i].Offset + 1
		}
	}
	return append(dst, c.records[first:]...), c.next
}

// A cache keeps the latest chunks. A fetch often gives more than a read may
// take, and the queries on a topic all want its newest records.
type cache struct {
	mu      sync.Mutex
	chunks  map[partitionKey][]*chunk // the oldest first
	queue   []cached                  // likewise
	size    int
	sweeper *time.Timer
}

type cached struct {
	key     partitionKey
	expires time.Time
}

// find returns a chunk that holds an offset, or else the nearest above it.
func (c *cache) find(key partitionKey, offset int64) (holding, above *chunk) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, found := range slices.Backward(c.chunks[key]) {
		if found.from <= offset && offset < found.next {
			return found, nil
		}
		if found.from > offset && (above == nil || found.from < above.from) {
			above = found
		}
	}
	return nil, above
}

func (c *cache) add(key partitionKey, added *chunk) {
	if added.next == added.from {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.chunks == nil {
		c.chunks, c.sweeper = map[partitionKey][]*chunk{}, time.AfterFunc(chunkLife, c.sweep)
	}
	c.chunks[key] = append(c.chunks[key], added)
	c.queue = append(c.queue, cached{key, time.Now().Add(chunkLife)})
	for c.size += added.size; c.size > cacheBytes && len(c.queue) > 1; {
		c.dropOldest()
	}
}

func (c *cache) dropOldest() {
	key := c.queue[0].key
	c.queue, c.size = c.queue[1:], c.size-c.chunks[key][0].size
	if c.chunks[key] = slices.Delete(c.chunks[key], 0, 1); len(c.chunks[key]) == 0 {
		delete(c.chunks, key)
	}
}

func (c *cache) sweep() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queue) > 0 && !time.Now().Before(c.queue[0].expires) {
		c.dropOldest()
	}
	if len(c.queue) > 0 {
		c.sweeper.Reset(time.Until(c.queue[0].expires))
	} else {
		c.chunks = nil
	}
}

func (c *cache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chunks, c.queue, c.size = nil, nil, 0
}
