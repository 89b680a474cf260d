package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"ksqlworkbench/ksql"
)

// A target is where a command's SQL runs: on a server, on a workspace's engine
// or, if both are empty, on an engine in memory.
type target struct {
	ksqldb    string
	workspace string
}

// A connection is an open target.
type connection struct {
	client *ksql.Client
	// cluster is the URL of a real server, and empty for the embedded engine.
	cluster string
	close   func() error
}

// settle lets a flag win over the other flag's variable.
func (t *target) settle(flags *pflag.FlagSet) error {
	switch {
	case t.ksqldb == "" || t.workspace == "":
	case flags.Changed("ksqldb") == flags.Changed("workspace"):
		return errors.New("give either --ksqldb or --workspace, not both")
	case flags.Changed("ksqldb"):
		t.workspace = ""
	default:
		t.ksqldb = ""
	}
	return nil
}

// connect opens the target. A timeout that is not zero replaces the client's own limits.
func (t *target) connect(timeout time.Duration) (*connection, error) {
	var options []ksql.Option
	if timeout > 0 {
		// With a margin, so that the caller's deadline is the one that is reported.
		options = append(options, ksql.WithTimeout(timeout+time.Second), ksql.WithWaitLimit(timeout+time.Second))
	}
	switch {
	case t.ksqldb != "":
		client, err := newClusterClient(t.ksqldb, options...)
		if err != nil {
			return nil, err
		}
		return overNetwork(client, client.URL()), nil
	case t.workspace != "":
		conn, err := connectWorkspace(t.workspace, options)
		return conn, failed(err)
	default:
		local, err := openEmbedded("", options...)
		if err != nil {
			return nil, failed(err)
		}
		return &connection{client: local.client, close: local.Close}, nil
	}
}

func connectWorkspace(dir string, options []ksql.Option) (*connection, error) {
	ws, err := claimWorkspace(dir)
	if busy, ok := errors.AsType[*busyError](err); ok && busy.running != nil {
		return connectInstance(busy.running, options)
	}
	if err != nil {
		return nil, err
	}
	local, err := openEmbedded(ws.engineDir(), options...)
	if err != nil {
		return nil, errors.Join(err, ws.Close())
	}
	return &connection{client: local.client, close: func() error { return errors.Join(local.Close(), ws.Close()) }}, nil
}

func connectInstance(running *instance, options []ksql.Option) (*connection, error) {
	if running.KsqlDB != "" {
		return nil, fmt.Errorf("the workspace is already open at %s, where it uses a real server: to run there too, give --ksqldb %s", running.URL, running.KsqlDB)
	}
	if running.Certificate != "" {
		options = append(options, ksql.WithTLS(pinnedTo(running.Certificate)))
	}
	client, err := ksql.New(running.URL, append(options, ksql.WithBearerToken(running.Token))...)
	if err != nil {
		return nil, err
	}
	return overNetwork(client, ""), nil
}

func overNetwork(client *ksql.Client, cluster string) *connection {
	return &connection{client: client, cluster: cluster, close: func() error {
		client.Close()
		return nil
	}}
}
