package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"

	"ksqlworkbench/ksql"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server"
	"ksqlworkbench/server/history"
	"ksqlworkbench/server/rerun"
)

// serve runs the workbench until ctx ends. With no cluster, it runs the embedded engine.
func (o *serveOptions) serve(ctx context.Context, cluster *ksql.Client, out io.Writer) (err error) {
	ws, err := o.claimWorkspace()
	if err != nil {
		return err
	}
	defer closeInto(&err, ws)
	config, err := o.serverConfig(ws)
	if err != nil {
		return err
	}
	defer closeInto(&err, config.Workspace)
	listener, err := o.openPort(ctx, o.listen)
	if err != nil {
		return err
	}
	defer listener.Close()

	self := listener.instance(o.basePath, config.Token)
	if cluster != nil {
		self.KsqlDB = cluster.URL()
		config.Connection = server.Connection{Name: "ksqldb", Client: cluster, Where: cluster.URL(), AskBeforeWrite: true}
		go warnIfUnreachable(ctx, cluster)
	} else {
		local, openErr := openEmbedded(ws.engineDir())
		if openErr != nil {
			return openErr
		}
		defer closeInto(&err, local)
		config.API = local.api
		config.Connection = server.Connection{
			Name: "embedded", Client: local.client, Topics: local.engine.Log(), Registry: local.engine.Registry(),
			Where: ws.engineDir(), Reset: local.engine.Reset,
		}
	}
	if err := saveInstance(ws.dir, self); err != nil {
		slog.Warn("'workbench run --workspace' will not find this workbench", "error", err)
	}
	return o.servePages(ctx, listener, config, listener.homeURL(o.basePath, o.hosts), out)
}

func (o *serveOptions) servePages(ctx context.Context, listener port, config server.Config, home string, out io.Writer) error {
	pages := server.New(config)
	launcher := newLauncher(pages, config.Token)
	fmt.Fprintln(out, "KSQL Workbench is ready at", loginURL(home, config.Token))
	if !o.noBrowser {
		go launcher.openBrowser(home)
	}
	return serveHTTP(ctx, listener, launcher, pages.Close)
}

func (o *serveOptions) claimWorkspace() (*workspace, error) {
	if o.dir != "" {
		return claimWorkspace(o.dir)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("find the default workspace: %w; name a folder, as in 'workbench DIR'", err)
	}
	return claimWorkspace(filepath.Join(home, "ksql-workbench"))
}

// serverConfig returns all of the server's settings but its connection.
func (o *serveOptions) serverConfig(ws *workspace) (config server.Config, err error) {
	config = server.Config{
		Token: o.token, BasePath: o.basePath, Hosts: o.hosts, ReadOnly: o.readOnly,
		Log: slog.Default(), Version: version(),
	}
	if config.Token == "" {
		if config.Token, err = savedToken(); err != nil {
			return config, fmt.Errorf("keep the token: %w; pass one with --token instead", err)
		}
	}
	if config.Links, err = openLinks(ws.dir); err != nil {
		slog.Warn("no view link will work", "error", err)
	}
	if !o.readOnly {
		if config.History, err = history.Open(ws.historyFile()); err != nil {
			slog.Warn("statements will be remembered only until the workbench stops", "error", err)
		}
		if config.Inserts, err = rerun.OpenInserts(ws.insertsFile()); err != nil {
			slog.Warn("inserts from before this start will not ask before they are repeated", "error", err)
		}
	}
	if config.Workspace, err = notebooks.OpenWorkspace(ws.dir); err != nil {
		return config, err
	}
	if o.dir == "" && ws.fresh {
		if err := config.Workspace.AddExamples(); err != nil {
			return config, errors.Join(err, config.Workspace.Close())
		}
	}
	return config, nil
}

// warnIfUnreachable does not stop the workbench: notebooks can be edited until the server is back.
func warnIfUnreachable(ctx context.Context, cluster *ksql.Client) {
	if _, err := cluster.Info(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("no statement will run until ksqlDB answers", "error", err)
	}
}

func loginURL(home, token string) string {
	return home + "?token=" + url.QueryEscape(token)
}

// closeInto is for deferring a Close whose error matters.
func closeInto(err *error, c io.Closer) {
	if closeErr := c.Close(); closeErr != nil {
		*err = errors.Join(*err, closeErr)
	}
}
