package kafka

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// pollPace keeps a busy topic from waking its readers for each record.
const pollPace = 10 * time.Millisecond

var pollLimit = fetchLimit{each: 256 << 10, all: 1 << 20, wait: time.Second}

// A watcher waits at the ends of the followed topics, with one long poll for each
// broker. It always goes on from the end, and leaves to readers what it has skipped.
type watcher struct {
	log *Log
	// client is the watcher's own, since a broker answers a connection's requests in order.
	client *kgo.Client

	mu      sync.Mutex
	topics  map[*Topic]struct{}
	pollers map[int32]*poller // by broker
}

type poller struct{ interrupt context.CancelFunc }

func newWatcher(l *Log) *watcher {
	return &watcher{log: l, client: l.newClient(), topics: map[*Topic]struct{}{}, pollers: map[int32]*poller{}}
}

// watch makes sure that each of a topic's leaders is polled. With anew, the polls that are under way lack the topic.
func (w *watcher) watch(t *Topic, anew bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.topics[t] = struct{}{}
	for broker := range t.leaders() {
		if p := w.pollers[broker]; p == nil {
			w.pollers[broker] = &poller{interrupt: func() {}}
			w.log.start(func() { w.keepPolling(broker) })
		} else if anew {
			p.interrupt()
		}
	}
}

func (w *watcher) keepPolling(broker int32) {
	for more := true; more; {
		began := time.Now()
		more = w.poll(broker) && pause(w.log.open, pollPace-time.Since(began))
	}
}

// poll reports whether the broker had anything to watch.
func (w *watcher) poll(broker int32) bool {
	ctx, interrupt := context.WithCancel(w.log.open)
	defer interrupt()
	ends := w.enlist(broker, interrupt)
	if len(ends) == 0 {
		return false
	}
	results, err := fetchFrom(ctx, w.client, broker, ends, pollLimit)
	for key := range ends {
		switch result, answered := results[key]; {
		case err != nil && ctx.Err() != nil:
		case errors.Is(result.err, kerr.OffsetOutOfRange):
			key.topic.forgetOffsets(key.partition)
			fallthrough
		case err != nil || result.err != nil:
			key.topic.lose()
		case answered:
			w.log.cache.add(key, result.chunk)
			key.topic.observe(key.partition, max(result.next, result.stable))
		}
	}
	return true
}

// enlist returns where to poll a broker from. If that is nowhere, its poller is dismissed.
func (w *watcher) enlist(broker int32, interrupt context.CancelFunc) map[partitionKey]int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	ends := map[partitionKey]int64{}
	for t := range w.topics {
		if !t.endsOn(broker, ends) {
			delete(w.topics, t)
		}
	}
	if w.pollers[broker].interrupt = interrupt; len(ends) == 0 {
		delete(w.pollers, broker)
	}
	return ends
}
