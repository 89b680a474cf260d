package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/topic"
)

// A Cluster is what a probe finds.
type Cluster struct {
	ID string
	// Brokers are the addresses that the cluster gives for itself, as host:port.
	Brokers []string
	// Topics counts those that are not internal.
	Topics int
}

// Probe connects afresh, to the configured brokers and then to those that the
// cluster names. Its error wraps the cause: one of package net, tls or x509,
// [ErrSignIn], or [topic.ErrDenied] if the user may read no topic.
func (l *Log) Probe(ctx context.Context) (Cluster, error) {
	reply, err := l.askSeeds(ctx)
	if err != nil {
		return Cluster{}, err
	}
	var cluster Cluster
	if reply.ClusterID != nil {
		cluster.ID = *reply.ClusterID
	}
	for _, b := range reply.Brokers {
		cluster.Brokers = append(cluster.Brokers, net.JoinHostPort(b.Host, strconv.Itoa(int(b.Port))))
	}
	visible := slices.DeleteFunc(reply.Topics, func(t kmsg.MetadataResponseTopic) bool {
		return t.Topic == nil || topic.IsInternal(*t.Topic)
	})
	cluster.Topics = len(visible)
	if err := l.checkAdvertised(ctx, cluster.Brokers); err != nil {
		return cluster, err
	}
	return cluster, l.checkReadable(ctx, visible)
}

// A greeting is the outcome of one new connection to a broker.
type greeting struct {
	reply *kmsg.MetadataResponse
	err   error
	// spoke says that it answered the one request that needs no sign-in.
	spoke atomic.Bool
}

func (g *greeting) OnBrokerRead(_ kgo.BrokerMetadata, key int16, _ int, _, _ time.Duration, err error) {
	if key == kmsg.ApiVersions.Int16() && err == nil {
		g.spoke.Store(true)
	}
}

// greet asks brokers about some topics, all at once. With either, one answer is enough.
func (l *Log) greet(ctx context.Context, addresses, topics []string, either bool) []greeting {
	asking, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	greetings := make([]greeting, len(addresses))
	var asked sync.WaitGroup
	for i, address := range addresses {
		asked.Go(func() {
			g := &greetings[i]
			client, err := kgo.NewClient(append(slices.Clip(l.options), kgo.SeedBrokers(address), kgo.WithHooks(g))...)
			if g.err = err; err != nil {
				return
			}
			defer client.Close()
			request := metadataRequest(topics)
			request.IncludeTopicAuthorizedOperations = true
			if g.reply, err = request.RequestWith(asking, client.SeedBrokers()[0]); err != nil {
				g.err = l.diagnose(ctx, address, err, g.spoke.Load())
			} else if either {
				cancel()
			}
		})
	}
	asked.Wait()
	return greetings
}

// askSeeds returns the first answer from a configured broker, or else the most telling error.
func (l *Log) askSeeds(ctx context.Context) (*kmsg.MetadataResponse, error) {
	greetings := l.greet(ctx, l.config.Brokers, nil, true)
	err := greetings[0].err
	for i := range greetings {
		if g := &greetings[i]; g.err == nil {
			return g.reply, nil
		} else if g.spoke.Load() {
			err = g.err
		}
	}
	return nil, err
}

// checkAdvertised finds a broker that goes by an address which cannot be reached from here.
func (l *Log) checkAdvertised(ctx context.Context, addresses []string) error {
	greetings := l.greet(ctx, addresses, []string{}, false)
	for i := range greetings {
		if err := greetings[i].err; err != nil {
			return fmt.Errorf("the cluster gives %s as a broker's address (advertised.listeners), but %w", addresses[i], err)
		}
	}
	return nil
}

// diagnose says what a broker means by hanging up, which is how it answers most mistakes.
func (l *Log) diagnose(ctx context.Context, address string, err error, spoke bool) error {
	hungUp := isAny(err, []error{io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET})
	switch {
	case errors.Is(err, kerr.IllegalSaslState):
		return fmt.Errorf("%w: its listener at %s does not use SASL", ErrSignIn, address)
	case errors.Is(err, kerr.UnsupportedSaslMechanism):
		return fmt.Errorf("%w: it does not offer %s", ErrSignIn, l.config.SASL.Mechanism)
	case isAny(err, signInRefusals):
		return fmt.Errorf("%w: %w", ErrSignIn, err)
	case hungUp && spoke && l.config.SASL == SASL{}:
		return fmt.Errorf("%w: it wants SASL, with a user and a password", ErrSignIn)
	case hungUp && spoke:
		return fmt.Errorf("%w: it hung up on the user and the password", ErrSignIn)
	case l.config.TLS == nil && strings.Contains(err.Error(), "tls alert"): // The client has no type for this.
		return fmt.Errorf("%w: its listener at %s expects TLS, and hung up: %w", topic.ErrUnavailable, address, io.EOF)
	case hungUp && l.config.TLS != nil:
		return fmt.Errorf("%w: %s hung up at once, as a listener does that does not use TLS: %w", topic.ErrUnavailable, address, io.EOF)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%w: %s does not answer: %w", topic.ErrUnavailable, address, err)
	default:
		return classify(ctx, err)
	}
}

func (l *Log) checkReadable(ctx context.Context, visible []kmsg.MetadataResponseTopic) error {
	if len(visible) == 0 {
		// An empty cluster looks the same as a hidden one, until a name is asked for.
		if _, err := l.find(ctx, "ksql-workbench-probe"); errors.Is(err, topic.ErrDenied) {
			return fmt.Errorf("%w: the user may see no topic", topic.ErrDenied)
		}
		return nil
	}
	for _, t := range visible {
		// A cluster that does not tell gives no operations, not even Describe.
		if allowed := kadm.DecodeACLOperations(t.AuthorizedOperations); len(allowed) == 0 || slices.Contains(allowed, kadm.OpRead) || slices.Contains(allowed, kadm.OpAll) {
			return nil
		}
	}
	return fmt.Errorf("%w: the user may see topics, and read none of them", topic.ErrDenied)
}
