package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/udf"
	"ksqlworkbench/server/cluster"
)

// A target is where a command's SQL runs: on a server, or on the embedded engine,
// whose data is a workspace's or else in memory.
type target struct {
	connectionFlags
	name      string
	workspace string
	// functions is the folder of local functions for an engine in memory.
	functions string

	// settings are filled in by settle.
	settings cluster.Settings
}

// A connection is an open target.
type connection struct {
	client *ksql.Client
	// cluster is the URL of a real server, and empty for the embedded engine.
	cluster string
	// kafka names the brokers under the embedded engine, if any.
	kafka    string
	readOnly bool
	close    func() error
}

func (t *target) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&t.workspace, "workspace", "", "use the engine of the workspace `DIR`")
	cmd.Flags().StringVar(&t.name, "connection", "", "use the connection with this `NAME`: one in --config, or one added in the page")
	t.connectionFlags.addTo(cmd)
	cobra.CheckErr(cmd.MarkFlagDirname("workspace"))
}

// settle reads the flags. One that is typed wins over the others' variables.
func (t *target) settle() (err error) {
	_, typed := t.given()
	typed = typed || t.flags.Changed("config") || t.flags.Changed("connection")
	if t.flags.Changed("workspace") && !typed {
		t.settings = cluster.Settings{Name: embeddedName}
		return nil
	}
	if t.settings, err = t.chosen(); err != nil || t.settings.KsqlDB == nil || t.workspace == "" {
		return err
	}
	if t.flags.Changed("workspace") == typed {
		return t.twoPlaces()
	}
	t.workspace = ""
	return nil
}

// findFunctions gives an engine in memory the local functions of some files or, with none, of the current folder.
func (t *target) findFunctions(files []string) error {
	if t.settings.KsqlDB != nil || t.workspace != "" {
		return nil
	}
	if len(files) == 0 {
		files = []string{"-"}
	}
	for _, file := range files {
		found := udf.Find(file)
		if t.functions = cmp.Or(t.functions, found); found != "" && found != t.functions {
			return fmt.Errorf("the files have two folders of local functions, %s and %s: run them apart, or choose one with --workspace", t.functions, found)
		}
	}
	return nil
}

// isNamed reports whether the connection's name is one that the user gave it.
func (t *target) isNamed() bool {
	return t.settings.InFile || strings.EqualFold(t.name, t.settings.Name)
}

func (t *target) twoPlaces() error {
	if t.settings.InFile || t.settings.Name != ksqlDBName {
		return fmt.Errorf("the connection %s runs SQL on a ksqlDB server, so it takes no --workspace", t.settings.Name)
	}
	return errors.New("give either --ksqldb or --workspace, not both")
}

func (t *target) chosen() (cluster.Settings, error) {
	fromFile, err := t.usesFile()
	_, typed := t.given()
	switch {
	case err != nil:
		return cluster.Settings{}, err
	case fromFile:
		file, err := cluster.ReadFile(t.config)
		if err != nil {
			return cluster.Settings{}, err
		}
		return file.One(t.name)
	case typed && t.flags.Changed("connection"):
		return cluster.Settings{}, errors.New("give either --connection or a server's address, not both")
	case typed || t.name == "":
		return t.fromFlags()
	default:
		return savedConnection(t.name)
	}
}

func savedConnection(name string) (cluster.Settings, error) {
	folder, err := savedConnections()
	if err != nil {
		return cluster.Settings{}, err
	}
	all, err := folder.All()
	for _, settings := range all {
		if named, has := settings.Named(name); has {
			return named, nil
		}
	}
	return cluster.Settings{}, errors.Join(fmt.Errorf("no connection named %s was added in the page: for one in a file, also give --config", name), err)
}

// connect opens the target. A timeout that is not zero replaces the client's own limits.
func (t *target) connect(timeout time.Duration) (*connection, error) {
	var options []ksql.Option
	if timeout > 0 {
		// With a margin, so that the caller's deadline is the one that is reported.
		options = append(options, ksql.WithTimeout(timeout+time.Second), ksql.WithWaitLimit(timeout+time.Second))
	}
	conn, err := t.open(options)
	if err != nil {
		return nil, failed(err)
	}
	conn.readOnly = t.settings.ReadOnly
	if t.settings.KsqlDB == nil && t.settings.Kafka != nil { // There the cluster refuses for itself.
		conn.kafka, conn.readOnly = t.settings.Where(), false
	}
	return conn, nil
}

func (t *target) open(options []ksql.Option) (*connection, error) {
	switch {
	case t.settings.KsqlDB != nil:
		access, err := cluster.Open(t.settings, options...)
		if err != nil {
			return nil, err
		}
		return &connection{client: access.Client, cluster: access.Client.URL(), close: access.Close}, nil
	case t.workspace != "":
		return t.openWorkspace(options)
	default:
		local, err := openEmbedded("", t.functions, t.settings, options...)
		if err != nil {
			return nil, err
		}
		return &connection{client: local.client, close: local.Close}, nil
	}
}

func (t *target) openWorkspace(options []ksql.Option) (*connection, error) {
	ws, err := claimWorkspace(t.workspace)
	if busy, ok := errors.AsType[*busyError](err); ok && busy.running != nil {
		return t.openInstance(busy.running, options)
	}
	if err != nil {
		return nil, err
	}
	switch { // It may not be the folder that was meant.
	case ws.created:
		slog.Info("there was no such folder, so an empty workspace was created", "dir", ws.dir)
	case ws.fresh:
		slog.Info("no workbench has opened this folder before, so its engine has no data", "dir", ws.dir)
	}
	local, err := openEmbedded(ws.engineDir(t.settings), ws.functionsDir(), t.settings, options...)
	if err != nil {
		return nil, errors.Join(err, ws.Close())
	}
	return &connection{client: local.client, close: func() error { return errors.Join(local.Close(), ws.Close()) }}, nil
}

func (t *target) openInstance(running *instance, options []ksql.Option) (*connection, error) {
	engine, served := running.Engines[engineFolder(t.settings)]
	if !served {
		return nil, fmt.Errorf("the workspace is already open at %s, where %s", running.URL, running.otherwise())
	}
	if difference := engine.differsFrom(t.settings); difference != "" {
		return nil, fmt.Errorf("the workspace is already open at %s, where the connection %s %s: start that workbench again with these settings",
			running.URL, engine.Connection, difference)
	}
	if running.Certificate != "" {
		options = append(options, ksql.WithTLS(pinnedTo(running.Certificate)))
	}
	client, err := ksql.New(running.URL+"connections/"+engine.Connection+"/api", append(options, ksql.WithBearerToken(running.Token))...)
	if err != nil {
		return nil, err
	}
	return &connection{client: client, close: func() error {
		client.Close()
		return nil
	}}, nil
}
