package kafka

import (
	"context"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
)

// The client's own bounds on a batch. Within them the topic's limit holds.
const (
	leastBatch = 512
	mostBatch  = 64 << 20
)

// A producer is a client for one topic alone, since sequence numbers and
// partitions do not carry over to the next topic of its name.
type producer struct {
	client  *kgo.Client
	writes  sync.WaitGroup
	retired chan struct{}
}

// borrowProducer adds one to the producer's writes.
func (t *Topic) borrowProducer(ctx context.Context) (*producer, error) {
	if err := t.log.renewSettings(ctx, []*Topic{t})[t]; err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.producer == nil {
		p := &producer{client: t.log.newClient(producerOptions(t.settings)...), retired: make(chan struct{})}
		if !t.log.start(func() { t.closeAtEnd(p) }) {
			p.client.Close()
			return nil, errClosed
		}
		t.producer = p
	}
	t.producer.writes.Add(1)
	return t.producer, nil
}

func producerOptions(s settings) []kgo.Opt {
	options := []kgo.Opt{kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerLinger(0), kgo.AllowIdempotentProduceCancellation()}
	if limit := s.number(maxBatchBytes); limit > 0 {
		options = append(options, kgo.ProducerBatchMaxBytes(int32(min(max(limit, leastBatch), mostBatch))))
	}
	return options
}

// retire lets the next write start afresh, since a client remembers a denial or a limit that may be lifted.
func (t *Topic) retire(p *producer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.producer == p {
		t.producer = nil
		close(p.retired)
	}
}

func (t *Topic) closeAtEnd(p *producer) {
	defer p.client.Close()
	select {
	case <-t.log.open.Done():
		return
	case <-t.ended:
		t.retire(p)
	case <-p.retired:
	}
	// The writes under way may finish, unless the log closes first.
	defer context.AfterFunc(t.log.open, p.client.Close)()
	p.writes.Wait()
}
