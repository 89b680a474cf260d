package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server"
	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/cluster"
	"ksqlworkbench/server/history"
	"ksqlworkbench/server/rerun"
)

// serve runs the workbench until ctx ends. Connections that are not from a file can be added to.
func (o *serveOptions) serve(ctx context.Context, given []cluster.Settings, out io.Writer) (err error) {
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
	listener, err := o.deployment.openPort(ctx, o.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if config.Audit, err = o.openAudit(ws); err != nil {
		return err
	}

	opener := opener{workspace: ws, audit: config.Audit, readOnly: o.readOnly}
	if config.Connections, err = opener.openAll(given); err != nil {
		return err
	}
	for _, conn := range config.Connections {
		if conn.Access != nil && slices.ContainsFunc(given, func(s cluster.Settings) bool { return s.Name == conn.Name }) {
			go warnIfUnusable(ctx, conn.Access)
		}
	}
	if !given[0].InFile {
		opener.addSaved(&config)
	}
	pages := server.New(config)
	defer closeInto(&err, pages)
	if err := saveInstance(ws.dir, listener.instance(o.basePath, config.Token).serving(config.Connections)); err != nil {
		slog.Warn("'workbench run --workspace' will not find this workbench", "error", err)
	}
	return o.servePages(ctx, listener, pages, config.Token, out)
}

func (o *serveOptions) servePages(ctx context.Context, listener port, pages *server.Server, token string, out io.Writer) error {
	home, launcher := listener.homeURL(o.basePath, o.hosts), newLauncher(pages, token)
	fmt.Fprintln(out, "KSQL Workbench is ready at", loginURL(home, token))
	if !o.noBrowser {
		go launcher.openBrowser(home)
	}
	return serveHTTP(ctx, listener, launcher, pages.EndSockets)
}

func (o *serveOptions) openAudit(ws *workspace) (*audit.Log, error) {
	if o.auditLog == "-" {
		return audit.New(os.Stderr), nil
	}
	file := audit.File(cmp.Or(o.auditLog, ws.auditFile()))
	if o.auditLog != "" { // A mistake in its name is best told now.
		if _, err := file.Write(nil); err != nil {
			return nil, fmt.Errorf("--audit-log: %w", err)
		}
	}
	return audit.New(file), nil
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

// serverConfig returns all of the server's settings but its connections and its audit log.
func (o *serveOptions) serverConfig(ws *workspace) (config server.Config, err error) {
	config = server.Config{
		Token: o.token, BasePath: o.basePath, Hosts: o.hosts, ReadOnly: o.readOnly, UserHeader: o.userHeader,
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
	if ws.markServed() && o.dir == "" {
		if err := config.Workspace.AddExamples(); err != nil {
			return config, errors.Join(err, config.Workspace.Close())
		}
	}
	return config, nil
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
