package kafka

import (
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// Config says how to reach a cluster.
type Config struct {
	// Brokers are some of the cluster's, each as host:port. The port is 9092 if it is left out.
	Brokers []string
	// TLS is nil for plain text.
	TLS  *tls.Config
	SASL SASL
	// ReadOnly makes every write fail with [ErrReadOnly].
	ReadOnly bool
}

// SASL says how to sign in.
type SASL struct {
	// Mechanism is PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, or empty for none.
	Mechanism      string
	User, Password string
}

func (c Config) options() ([]kgo.Opt, error) {
	if len(c.Brokers) == 0 {
		return nil, errors.New("a Kafka cluster needs the address of a broker, such as localhost:9092")
	}
	for _, address := range c.Brokers {
		if address == "" || strings.ContainsAny(address, "/@, ") {
			return nil, errors.New("a broker's address is only a host and a port, such as localhost:9092") // It may hold a password.
		}
	}
	options := []kgo.Opt{
		kgo.SeedBrokers(c.Brokers...),
		kgo.ClientID("ksql-workbench"),
		kgo.DisableClientMetrics(),
		kgo.DialTimeout(dialPatience),
		kgo.RequestTimeoutOverhead(fetchPatience),
		kgo.RequestRetries(len(c.Brokers) + 1),
		kgo.RetryTimeout(askPatience),
		kgo.RetryBackoffFn(func(tries int) time.Duration { return time.Duration(min(tries, 10)) * 25 * time.Millisecond }),
		kgo.MetadataMinAge(250 * time.Millisecond),
	}
	if c.TLS != nil {
		options = append(options, kgo.DialTLSConfig(c.TLS))
	}
	if c.SASL == (SASL{}) {
		return options, nil
	}
	mechanism, err := c.SASL.mechanism()
	return append(options, kgo.SASL(mechanism)), err
}

func (s SASL) mechanism() (sasl.Mechanism, error) {
	if s.User == "" || s.Password == "" {
		return nil, errors.New("SASL needs a user and a password")
	}
	switch strings.ToUpper(s.Mechanism) {
	case "PLAIN":
		return plain.Auth{User: s.User, Pass: s.Password}.AsMechanism(), nil
	case "SCRAM-SHA-256":
		return scram.Auth{User: s.User, Pass: s.Password}.AsSha256Mechanism(), nil
	case "SCRAM-SHA-512":
		return scram.Auth{User: s.User, Pass: s.Password}.AsSha512Mechanism(), nil
	default:
		return nil, fmt.Errorf("the SASL mechanism is PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, not %.50q", s.Mechanism)
	}
}
