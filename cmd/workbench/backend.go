package main

import (
	"errors"
	"net/http"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/server/cluster"
	"ksqlworkbench/server/secrets"
)

// An embedded is the engine with its REST API, and a client for that.
type embedded struct {
	engine *engine.Engine
	api    http.Handler
	client *ksql.Client
	// access is to the Kafka cluster that it reads, if any.
	access *cluster.Access
}

// openEmbedded starts the engine on a folder or, if dir is empty, in memory. Its local functions are in another.
func openEmbedded(dir, functions string, settings cluster.Settings, options ...ksql.Option) (*embedded, error) {
	access, err := cluster.Open(settings)
	if err != nil {
		return nil, err
	}
	e, err := engine.Open(engine.Config{Dir: dir, Functions: functions, Cluster: access.Topics(), ClusterRegistry: access.Schemas()})
	if err != nil {
		return nil, errors.Join(err, access.Close())
	}
	api := restapi.New(e)
	options = append(options, ksql.WithInterceptor(secrets.Interceptor(nil))) // So that one is missed here too.
	return &embedded{engine: e, api: api, client: ksql.NewInProcess(api, options...), access: access}, nil
}

func (e *embedded) Close() error {
	e.client.Close()
	return errors.Join(e.engine.Close(), e.access.Close())
}
