// Package remote is a [registry.Registry] that a Schema Registry keeps, over its REST API.
//
// An id always stands for the same schema, so each is asked for once. A failure
// that says nothing about a schema, a refused sign-in included, wraps
// [registry.ErrUnavailable], so that no record is taken for a bad one because
// of it. A Registry is safe for concurrent use.
package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/sr"

	"ksqlworkbench/ksql/serde/registry"
)

// patience is how long the registry has to answer.
const patience = 4 * time.Second

// Config says how to reach a registry.
type Config struct {
	// URL can have a path, as behind a proxy.
	URL string
	// TLS, if it is nil, trusts the system's authorities.
	TLS            *tls.Config
	User, Password string
	// ReadOnly fails with [ErrReadOnly] what would change the registry.
	ReadOnly bool
}

// A Registry is a Schema Registry.
type Registry struct {
	client   *sr.Client
	http     *http.Client
	readOnly bool
	memory   memory
}

var _ registry.Registry = (*Registry)(nil)

// Open checks a configuration, and dials nothing.
func Open(config Config) (*Registry, error) {
	address, err := url.Parse(config.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return nil, errors.New("a schema registry's address is a URL, such as http://localhost:8081") // It may hold a password.
	}
	if address.User != nil && config.User == "" {
		config.User = address.User.Username()
		config.Password, _ = address.User.Password()
	}
	address.User = nil

	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = config.TLS.Clone()
	r := &Registry{http: &http.Client{Transport: transport, Timeout: patience}, readOnly: config.ReadOnly}
	options := []sr.ClientOpt{sr.URLs(address.String()), sr.HTTPClient(r.http), sr.UserAgent("ksql-workbench")}
	if config.User != "" {
		options = append(options, sr.BasicAuth(config.User, config.Password))
	}
	r.client, err = sr.NewClient(options...)
	return r, err
}

// Close hangs up the connections that are not in use.
func (r *Registry) Close() error {
	r.http.CloseIdleConnections()
	return nil
}

// Probe asks even a registry that has just failed. Its error wraps the cause:
// one of package net, tls or x509, [ErrSignIn] or [ErrDenied].
func (r *Registry) Probe(ctx context.Context) (subjects int, err error) {
	names, err := r.client.Subjects(ctx)
	if err == nil {
		r.memory.forgetFailures()
	}
	return len(names), classify(err)
}

// ask makes a request, unless the registry was found to be away a moment ago.
func ask[T any](r *Registry, request func(context.Context) (T, error)) (reply T, err error) {
	if err := r.memory.outage(); err != nil {
		return reply, err
	}
	reply, err = request(context.Background())
	if err = classify(err); errors.Is(err, registry.ErrUnavailable) && !errors.Is(err, ErrDenied) {
		r.memory.noteOutage(err)
	}
	return reply, err
}

// Schema implements [registry.Registry].
func (r *Registry) Schema(id int) (registry.Schema, error) {
	if id < 1 || id > math.MaxInt32 {
		return registry.Schema{}, fmt.Errorf("schema id %d is %w", id, registry.ErrNotFound)
	}
	if schema, known, err := r.memory.schema(id); known {
		return schema, err
	}
	found, err := ask(r, func(ctx context.Context) (sr.Schema, error) { return r.client.SchemaByID(ctx, id) })
	if errors.Is(err, registry.ErrNotFound) {
		err = fmt.Errorf("schema id %d is %w", id, registry.ErrNotFound)
	}
	switch {
	case err == nil:
		r.memory.keepSchema(id, fromWire(found))
	case errors.Is(err, registry.ErrNotFound), errors.Is(err, ErrDenied):
		r.memory.keepMiss(id, err)
	}
	return fromWire(found), err
}

// Version implements [registry.Registry].
func (r *Registry) Version(subject string, number int) (registry.Version, error) {
	if v, known := r.memory.imported(subject, number); known {
		return v, nil
	}
	missing := fmt.Errorf("version %d of subject %q is %w", number, subject, registry.ErrNotFound)
	if number == registry.Latest {
		missing = fmt.Errorf("subject %q is %w", subject, registry.ErrNotFound)
	}
	if strings.Trim(subject, ".") == "" || number != registry.Latest && (number < 1 || number > math.MaxInt32) {
		return registry.Version{}, missing
	}
	found, err := ask(r, func(ctx context.Context) (sr.SubjectSchema, error) {
		return r.client.SchemaByVersion(ctx, subject, number)
	})
	if errors.Is(err, registry.ErrNotFound) {
		err = missing
	}
	if err != nil {
		return registry.Version{}, err
	}
	return r.keep(subject, found), nil
}

func (r *Registry) keep(subject string, found sr.SubjectSchema) registry.Version {
	v := registry.Version{Number: found.Version, ID: found.ID, Schema: fromWire(found.Schema)}
	r.memory.keepVersion(subject, v)
	return v
}

// Register implements [registry.Registry]. For a schema that the subject has already, it needs no permission to write.
func (r *Registry) Register(subject string, schema registry.Schema) (registry.Version, error) {
	if v, err := r.lookUp(subject, schema); !errors.Is(err, registry.ErrNotFound) {
		return v, err
	}
	if r.readOnly {
		return registry.Version{}, ErrReadOnly
	}
	id, err := ask(r, func(ctx context.Context) (int, error) {
		return r.client.RegisterSchema(ctx, subject, toWire(schema), -1, -1)
	})
	if err != nil {
		return registry.Version{}, fmt.Errorf("subject %q: %w", subject, err)
	}
	v, err := r.lookUp(subject, schema)
	if errors.Is(err, registry.ErrNotFound) {
		// Another node of the registry has not heard of it yet.
		err = fmt.Errorf("%w: it has given the schema the id %d, and does not show it yet", registry.ErrUnavailable, id)
	}
	return v, err
}

func (r *Registry) lookUp(subject string, schema registry.Schema) (registry.Version, error) {
	found, err := ask(r, func(ctx context.Context) (sr.SubjectSchema, error) {
		return r.client.LookupSchema(ctx, subject, toWire(schema))
	})
	if err != nil {
		return registry.Version{}, err
	}
	return r.keep(subject, found), nil
}

// Check implements [registry.Registry]. The registry judges by the subject's own level of compatibility.
func (r *Registry) Check(subject string, schema registry.Schema) error {
	if _, err := registry.Compile(r, schema); err != nil {
		return err
	}
	if _, err := r.lookUp(subject, schema); !errors.Is(err, registry.ErrNotFound) {
		return err
	}
	if r.readOnly {
		return ErrReadOnly
	}
	verdict, err := ask(r, func(ctx context.Context) (sr.CheckCompatibilityResult, error) {
		return r.client.CheckCompatibility(sr.WithParams(ctx, sr.Verbose), subject, registry.Latest, toWire(schema))
	})
	switch {
	case errors.Is(err, registry.ErrNotFound):
		return nil
	case err == nil && !verdict.Is:
		return fmt.Errorf("%w with subject %q: %.1000s", registry.ErrIncompatible, subject, strings.Join(verdict.Messages, " "))
	default:
		return err
	}
}

// Delete implements [registry.Registry], as a soft delete.
func (r *Registry) Delete(subject string) error {
	if r.readOnly {
		return ErrReadOnly
	}
	_, err := ask(r, func(ctx context.Context) ([]int, error) { return r.client.DeleteSubject(ctx, subject, sr.SoftDelete) })
	if errors.Is(err, registry.ErrNotFound) {
		return fmt.Errorf("subject %q is %w", subject, registry.ErrNotFound)
	}
	return err
}
