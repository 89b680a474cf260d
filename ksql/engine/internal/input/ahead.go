package input

import (
	"context"
	"sync"

	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/topic"
)

// A page is what one read of a partition gave.
type page struct {
	records []topic.Record
	rows    record.Rows // of some of the records, if they were read ahead
	next    int64
	err     error
}

func (p *page) read(ctx context.Context, t topic.Topic, partition int, offset int64, limit topic.Limit) {
	p.rows.Reset()
	p.records, p.next, p.err = t.Read(ctx, p.records[:0], partition, offset, limit)
}

// free clears the records first, as an operator may still point at one of them.
func (p *page) free() {
	clear(p.records[:cap(p.records)])
	*p = page{}
}

func (p *page) at(i int) (*topic.Record, *operator.Row) { return &p.records[i], p.rows.At(i) }

// A crew reads and decodes the next pages of a backlog, on other cores, while the query works on the last.
type crew struct {
	ctx     context.Context
	dismiss context.CancelFunc
	working sync.WaitGroup
}

// decodedValues is how many values one input may have decoded ahead. It keeps them within the processor's caches.
const decodedValues = 64 << 10

// readAhead starts to fill the feed's spare page from an offset on.
func (f *feed) readAhead(offset int64) {
	filled, p, t, limit := make(chan struct{}), f.spare, f.Topic, f.limit()
	share := decodedValues / f.share()
	f.ahead = filled
	f.crew.working.Go(func() {
		defer close(filled)
		// A panic is left for the query to meet, which is ready for one.
		defer func() {
			if recover() != nil {
				p.records, p.next = nil, offset
				p.rows.Reset()
			}
		}()
		if p.read(f.crew.ctx, t, f.partition, offset, limit); p.err == nil && f.Readers != nil {
			f.Readers.Read(&p.rows, p.records, share)
		}
	})
}
