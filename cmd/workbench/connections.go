package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server"
	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/cluster"
)

// An opener makes the connections that a workspace is served on.
type opener struct {
	workspace *workspace
	audit     *audit.Log
	readOnly  bool
}

// open returns a connection, and then its twin if it has one.
func (o opener) open(settings cluster.Settings) ([]server.Connection, error) {
	if settings.KsqlDB == nil {
		conn, err := o.openEngine(settings)
		return []server.Connection{conn}, err
	}
	settings.ReadOnly = settings.ReadOnly || o.readOnly
	access, err := cluster.Open(settings, ksql.WithInterceptor(o.audit.Interceptor(settings.Name)))
	if err != nil {
		return nil, err
	}
	conn := server.Connection{
		Name: settings.Name, Color: settings.Color, Where: settings.Where(), ReadOnly: settings.ReadOnly, AskBeforeWrite: true,
		Client: access.Client, Topics: access.Topics(), Registry: access.Schemas(), Access: access, Close: access.Close,
	}
	if settings.Kafka == nil {
		return []server.Connection{conn}, nil
	}
	twin, err := o.openEngine(settings.Twin())
	if err != nil {
		return nil, errors.Join(err, access.Close())
	}
	conn.Twin = twin.Name
	return []server.Connection{conn, twin}, nil
}

// openEngine takes read-only to be about the cluster, if there is one: what the engine derives harms nothing.
func (o opener) openEngine(settings cluster.Settings) (server.Connection, error) {
	dir := o.workspace.engineDir(settings)
	settings.ReadOnly = settings.ReadOnly || o.readOnly
	local, err := openEmbedded(dir, o.workspace.functionsDir(), settings, ksql.WithInterceptor(o.audit.Interceptor(settings.Name)))
	if err != nil {
		return server.Connection{}, fmt.Errorf("connection %s: %w", settings.Name, err)
	}
	conn := server.Connection{
		Name: settings.Name, Color: settings.Color, Where: dir, ReadOnly: settings.ReadOnly, Reset: local.engine.Reset,
		Client: local.client, Topics: local.engine.Topics(), Registry: local.engine.Schemas(), API: local.api, Close: local.Close,
	}
	if settings.Kafka != nil {
		conn.Where, conn.ReadOnly, conn.AskBeforeWrite, conn.Access = settings.Where(), false, true, local.access
	}
	return conn, nil
}

func (o opener) openAll(all []cluster.Settings) (connections []server.Connection, err error) {
	for _, settings := range all {
		opened, err := o.open(settings)
		if err != nil {
			for _, conn := range connections {
				err = errors.Join(err, conn.Close())
			}
			return nil, err
		}
		connections = append(connections, opened...)
	}
	return connections, nil
}

func (o opener) openSaved(settings cluster.Settings) ([]server.Connection, error) {
	opened, err := o.open(settings)
	if err == nil {
		opened[0].Saved = true
	}
	return opened, err
}

// addSaved brings in what the home page's form has added, and lets it add more. One that is broken does not stop the workbench.
func (o opener) addSaved(config *server.Config) {
	folder, err := savedConnections()
	if err != nil {
		slog.Warn("no connection can be added in the page", "error", err)
		return
	}
	all, err := folder.All()
	for _, settings := range all {
		opened, openErr := o.openSaved(settings)
		if err = errors.Join(err, openErr); openErr == nil {
			config.Connections = append(config.Connections, opened...)
		}
	}
	if err != nil {
		slog.Warn("a saved connection is left out", "error", err)
	}
	if !o.readOnly {
		twin := cluster.Settings{Name: ksqlDBName}.Twin()
		config.Adding = &server.Adding{Saved: folder, Open: o.openSaved, Reserved: []string{embeddedName, ksqlDBName, kafkaName, twin.Name}}
	}
}

// warnIfUnusable does not stop the workbench: notebooks can be edited until the servers are back.
func warnIfUnusable(ctx context.Context, access *cluster.Access) {
	access.Check(ctx, func(verdict cluster.Verdict) {
		if verdict.Problem != "" && ctx.Err() == nil {
			slog.Warn(verdict.Part.Title()+" cannot be used yet", "connection", access.Settings.Name, "cause", verdict.Title, "error", verdict.Detail)
		}
	})
}
