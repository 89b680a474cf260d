package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic"
)

// Append implements [topic.Topic], with Kafka's idempotent producer and all
// replicas' acknowledgement. It is no transaction: if some of the records were
// written and others not, the error is [topic.ErrUncertain], and says how many.
// With no records it tells whether the log is read-only or away.
func (t *Topic) Append(ctx context.Context, records ...topic.Record) error {
	return failed("write to", t.name, t.append(ctx, records))
}

func (t *Topic) append(ctx context.Context, records []topic.Record) error {
	if t.log.config.ReadOnly {
		return ErrReadOnly
	}
	messages := make([]*kgo.Record, len(records))
	for i, r := range records {
		if err := t.checkPartition(r.Partition); err != nil {
			return err
		}
		messages[i] = &kgo.Record{Topic: t.name, Partition: int32(r.Partition), Timestamp: time.UnixMilli(r.Time), Key: r.Key, Value: r.Value}
		for _, h := range r.Headers {
			messages[i].Headers = append(messages[i].Headers, kgo.RecordHeader(h))
		}
	}
	// Asking first makes a dead cluster a plain failure, and keeps records out of a later topic of this name.
	if err := t.refresh(ctx); err != nil || len(records) == 0 {
		return err
	}
	p, err := t.borrowProducer(ctx)
	if err != nil {
		return err
	}
	defer p.writes.Done()
	writing, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	if err = t.account(p.client.ProduceSync(writing, messages...)); err != nil {
		t.retire(p)
	}
	return err
}

// account tells the readers what was written, and the writer what was not.
func (t *Topic) account(results kgo.ProduceResults) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var written int
	var refusal, doubt error
	for _, r := range results {
		switch err := classifyWrite(r.Err); {
		case err == nil:
			state := &t.states[r.Record.Partition]
			state.written = max(state.written, r.Record.Offset+1)
			written++
		case errors.Is(err, topic.ErrUncertain):
			doubt = cmp.Or(doubt, err)
		default:
			refusal = cmp.Or(refusal, err)
		}
	}
	t.wake()
	if written == 0 || written == len(results) {
		return cmp.Or(doubt, refusal)
	}
	if doubt == nil {
		doubt = fmt.Errorf("%w: %s", topic.ErrUncertain, refusal.Error())
	}
	return fmt.Errorf("%d of %d records are written. For the rest, %w", written, len(results), doubt)
}
