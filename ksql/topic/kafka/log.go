// Package kafka is a [topic.Log] on an Apache Kafka cluster.
//
// Reading leaves no trace: it joins no group, commits no offset and creates no
// topic. It sees only committed records. Each read is a fetch at an offset, with
// a short-lived cache in front. While someone waits on [Topic.Notify], one long
// poll for each broker watches the ends, and a read at an end asks nothing.
//
// No call waits for a cluster that is away: it fails with [topic.ErrUnavailable],
// and the next one tries anew. A write is applied at most once, and fails with
// [topic.ErrUncertain] if that cannot be told. A Log is safe for concurrent use.
package kafka

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic"
)

// How long the cluster has to answer.
const (
	dialPatience  = 3 * time.Second
	askPatience   = 5 * time.Second
	fetchPatience = 10 * time.Second
	writePatience = 15 * time.Second
)

// A Log is the topics of a cluster.
type Log struct {
	config  Config
	options []kgo.Opt
	client  *kgo.Client

	surveyor *surveyor
	watcher  *watcher
	cache    cache

	open    context.Context // until Close
	close   context.CancelFunc
	closing sync.Mutex // keeps work from starting while Close waits
	work    sync.WaitGroup

	mu     sync.Mutex
	topics map[string]*Topic
}

var _ topic.Log = (*Log)(nil)

// Open checks a configuration, and dials nothing. Close the log.
func Open(config Config) (*Log, error) {
	options, err := config.options()
	if err != nil {
		return nil, err
	}
	l := &Log{config: config, options: options, topics: map[string]*Topic{}}
	if l.client, err = kgo.NewClient(options...); err != nil {
		return nil, err
	}
	l.open, l.close = context.WithCancel(context.Background())
	l.surveyor, l.watcher = newSurveyor(l), newWatcher(l)
	return l, nil
}

// Close hangs up. Calls that are under way fail, and so do later ones.
func (l *Log) Close() error {
	l.closing.Lock()
	l.close()
	l.closing.Unlock()
	l.client.Close()
	l.watcher.client.Close()
	l.work.Wait()
	l.cache.clear()
	return nil
}

// start runs work that ends soon after the log is closed, unless it is closed already.
func (l *Log) start(work func()) (started bool) {
	l.closing.Lock()
	defer l.closing.Unlock()
	if started = l.open.Err() == nil; started {
		l.work.Go(work)
	}
	return started
}

// newClient returns a client with connections of its own.
func (l *Log) newClient(extra ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append(slices.Clip(l.options), extra...)...)
	if err != nil {
		panic(err) // Open has checked all that a user can set.
	}
	return client
}

// pause reports whether it has waited for the whole time.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
