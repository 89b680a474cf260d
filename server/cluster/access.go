package cluster

import (
	"context"
	"errors"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/serde/registry/remote"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/server/secrets"
)

// Access has a client for each of a connection's parts. It is safe for concurrent use.
type Access struct {
	Settings Settings
	// Client is nil if there is no ksqlDB server.
	Client *ksql.Client

	kafka    *kafka.Log
	registry *remote.Registry
}

// Open makes the clients, and sends nothing. The options are for ksqlDB's.
func Open(s Settings, options ...ksql.Option) (a *Access, err error) {
	a = &Access{Settings: s}
	if e := s.Registry; e != nil {
		if a.registry, err = remote.Open(remote.Config{URL: e.Address, TLS: e.TLS, User: e.User, Password: e.Password, ReadOnly: s.ReadOnly}); err != nil {
			return nil, err
		}
	}
	if e := s.Kafka; e != nil {
		sasl := kafka.SASL{Mechanism: e.SASL, User: e.User, Password: e.Password}
		if a.kafka, err = kafka.Open(kafka.Config{Brokers: strings.Split(e.Address, ","), TLS: e.TLS, SASL: sasl, ReadOnly: s.ReadOnly}); err != nil {
			return nil, err
		}
	}
	if e := s.KsqlDB; e != nil {
		// Secrets come last, so that no other interceptor sees them.
		options = append(options, ksql.WithTLS(e.TLS), ksql.WithInterceptor(secrets.Interceptor(s.Secrets)))
		if e.Token != "" {
			options = append(options, ksql.WithBearerToken(e.Token))
		} else if e.User != "" {
			options = append(options, ksql.WithBasicAuth(e.User, e.Password))
		}
		if a.Client, err = ksql.New(e.Address, options...); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	return a, nil
}

// Topics returns nil if there is no Kafka access.
func (a *Access) Topics() topic.Log {
	if a.kafka == nil {
		return nil
	}
	return a.kafka
}

// Schemas returns nil if there is no registry.
func (a *Access) Schemas() registry.Registry {
	if a.registry == nil {
		return nil
	}
	return a.registry
}

// PingKafka returns nil if the brokers answer, or if there are none to ask.
func (a *Access) PingKafka(ctx context.Context) error {
	if a == nil || a.kafka == nil {
		return nil
	}
	return a.kafka.Ping(ctx)
}

// Close ends the clients' calls and queries.
func (a *Access) Close() error {
	if a.Client != nil {
		a.Client.Close()
	}
	var err error
	if a.registry != nil {
		err = a.registry.Close()
	}
	if a.kafka != nil {
		err = errors.Join(err, a.kafka.Close())
	}
	return err
}
