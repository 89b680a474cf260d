package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"sync"
	"syscall"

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
	// Topics counts those that List returns.
	Topics int
}

// Probe connects afresh, to the configured brokers and then to those that the
// cluster names. Its error wraps the cause: one of package net, tls or x509,
// [ErrSignIn], or [topic.ErrDenied] if the user may read no topic.
func (l *Log) Probe(ctx context.Context) (Cluster, error) {
	client := l.newClient(kgo.RequestRetries(0))
	defer client.Close()
	reply, err := l.askSeeds(ctx, client)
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
		return t.Topic == nil || t.IsInternal || plumbing.MatchString(*t.Topic)
	})
	cluster.Topics = len(visible)
	if err := l.greetAll(ctx, cluster.Brokers); err != nil {
		return cluster, err
	}
	return cluster, l.checkReadable(ctx, visible)
}

// askSeeds returns the first answer from a configured broker, or else the first broker's error.
func (l *Log) askSeeds(ctx context.Context, client *kgo.Client) (*kmsg.MetadataResponse, error) {
	asking, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	seeds := client.SeedBrokers()
	replies, errs := make([]*kmsg.MetadataResponse, len(seeds)), make([]error, len(seeds))
	var asked sync.WaitGroup
	for i, seed := range seeds {
		asked.Go(func() {
			request := metadataRequest(nil)
			request.IncludeTopicAuthorizedOperations = true
			if replies[i], errs[i] = request.RequestWith(asking, seed); errs[i] == nil {
				cancel()
			}
		})
	}
	asked.Wait()
	if i := slices.Index(errs, nil); i >= 0 {
		return replies[i], nil
	}
	// A broker that answers and says no tells more than one that is away.
	i := max(0, slices.IndexFunc(errs, func(err error) bool { return refused(err) || hungUp(err) }))
	return nil, l.diagnose(ctx, l.config.Brokers[i], errs[i])
}

// greetAll finds the brokers that go by an address which cannot be reached from here.
func (l *Log) greetAll(ctx context.Context, addresses []string) error {
	errs := make([]error, len(addresses))
	var greetings sync.WaitGroup
	for i, address := range addresses {
		greetings.Go(func() {
			if err := classify(ctx, l.greet(ctx, address)); err != nil {
				errs[i] = fmt.Errorf("the cluster gives %s as a broker's address (advertised.listeners), but %w", address, err)
			}
		})
	}
	greetings.Wait()
	return cmp.Or(errs...)
}

// greet makes the one request that needs no sign-in.
func (l *Log) greet(ctx context.Context, address string) error {
	options, err := Config{Brokers: []string{address}, TLS: l.config.TLS}.options()
	if err != nil {
		return err
	}
	client, err := kgo.NewClient(options...)
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	request := kmsg.NewPtrApiVersionsRequest()
	request.ClientSoftwareName, request.ClientSoftwareVersion = "ksql-workbench", "1"
	_, err = request.RequestWith(ctx, client.SeedBrokers()[0])
	return err
}

func hungUp(err error) bool {
	return isAny(err, []error{io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET})
}

// diagnose tells a broker that hangs up over the sign-in from one that hangs up on everything.
func (l *Log) diagnose(ctx context.Context, address string, err error) error {
	switch {
	case errors.Is(err, kerr.IllegalSaslState):
		return fmt.Errorf("%w: its listener at %s does not use SASL", ErrSignIn, address)
	case errors.Is(err, kerr.UnsupportedSaslMechanism):
		return fmt.Errorf("%w: it does not offer %s", ErrSignIn, l.config.SASL.Mechanism)
	case isAny(err, signInRefusals):
		return fmt.Errorf("%w: %w", ErrSignIn, err)
	case !hungUp(err) || l.greet(ctx, address) != nil:
		return classify(ctx, err)
	case l.config.SASL == SASL{}:
		return fmt.Errorf("%w: it wants SASL, with a user and a password", ErrSignIn)
	default:
		return fmt.Errorf("%w: it hung up on the user and the password", ErrSignIn)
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
