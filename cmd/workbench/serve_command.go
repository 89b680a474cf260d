package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ksqlworkbench/ksql/syntax"
)

var (
	basePathPattern = regexp.MustCompile(`^[\w./~-]*$`)
	headerPattern   = regexp.MustCompile(`^[\w-]*$`)
	hostPattern     = regexp.MustCompile(`^([\w.-]+|\[[\da-fA-F:.]+\])(:\d+)?$`)
)

type serveOptions struct {
	deployment  deployment
	connections connectionFlags
	dir         string // empty for the default workspace
	listen      string
	token       string
	basePath    string
	hosts       []string
	auditLog    string
	userHeader  string
	noBrowser   bool
	readOnly    bool
}

func newServeCommand() *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "workbench [DIR]",
		Short: "KSQL notebooks in the browser",
		Long: `Serve the markdown files under DIR as KSQL notebooks. SQL runs on the embedded
engine, whose data is kept in DIR/.workbench. With --kafka that reads a cluster's
topics, with --ksqldb SQL runs on a real server, and --config names several.
With no DIR, the workspace is ksql-workbench in your home folder.

Every flag can be set by a variable: --no-browser is WORKBENCH_NO_BROWSER=true.`,
		Args: o.readArgs,
		RunE: o.run,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.listen, "listen", "127.0.0.1:7088", "the `ADDRESS` to listen on; port 0 picks a free one")
	flags.StringVar(&o.token, "token", "", "the `SECRET` that requests must show (default: one kept in your configuration folder)")
	flags.BoolVar(&o.noBrowser, "no-browser", false, "do not open a browser")
	flags.BoolVar(&o.readOnly, "read-only", false, "refuse statements that write, and changes to notebooks")
	flags.StringVar(&o.basePath, "base-path", "", "serve under this `PATH`, such as /ksql, behind a proxy")
	flags.StringSliceVar(&o.hosts, "allow-host", nil, "also answer to this `HOST` name; can be repeated")
	flags.StringVar(&o.auditLog, "audit-log", "", "record each change to data in this `FILE`, or - for standard error (default: DIR/.workbench/audit.jsonl)")
	flags.StringVar(&o.userHeader, "user-header", "", "the `HEADER` in which a sign-in proxy names the user, for the audit log")
	o.deployment.addFlags(flags)
	o.connections.addTo(cmd)
	return cmd
}

// readArgs refuses what was hardly meant as a folder, since DIR is created if it is missing.
func (o *serveOptions) readArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	o.dir = args[0]
	info, err := os.Stat(o.dir)
	suggestion := syntax.DidYouMean(o.dir, commandsLike(cmd, o.dir))
	switch {
	case strings.Contains(o.dir, "://"):
		return errors.New("DIR is a folder: to connect to a server, use --ksqldb URL")
	case err != nil && slices.Contains([]string{"serve", "start"}, o.dir):
		return fmt.Errorf("there is no command or folder %q: 'workbench [DIR]' starts the server. For a new folder, write ./%[1]s", o.dir)
	case err != nil && suggestion != "":
		return fmt.Errorf("there is no command or folder %q: %s For a new folder, write ./%[1]s", o.dir, suggestion)
	case len(args) > 1:
		return fmt.Errorf("%q is not a command, and only one folder can be served", o.dir)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file: name the folder that it is in, or use 'workbench run %[1]s'", o.dir)
	}
	return nil
}

// commandsLike leaves out those that start differently: report and export are no slips for import.
func commandsLike(root *cobra.Command, word string) (names []string) {
	word = strings.ToLower(word)
	for _, cmd := range root.Commands() {
		if name := cmd.Name(); word != "" && strings.Contains(name[:2], word[:1]) {
			names = append(names, name)
		}
	}
	return names
}

func (o *serveOptions) run(cmd *cobra.Command, _ []string) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	if err := o.deployment.apply(cmd.ErrOrStderr()); err != nil {
		return err
	}
	o.basePath = strings.TrimSuffix(path.Join("/", o.basePath), "/")
	given, err := o.connections.all()
	if err != nil {
		return err
	}
	return failed(o.serve(cmd.Context(), given, cmd.OutOrStdout()))
}

func (o *serveOptions) check() error {
	_, port, _ := net.SplitHostPort(o.listen)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("--listen %s is not an address and a port, such as 127.0.0.1:7088", o.listen)
	}
	if !basePathPattern.MatchString(o.basePath) {
		return fmt.Errorf("--base-path %s is not a plain path, such as /tools/ksql", o.basePath)
	}
	if !headerPattern.MatchString(o.userHeader) {
		return fmt.Errorf("--user-header %s does not name a user: give a header such as X-Forwarded-User", o.userHeader)
	}
	if slices.Contains([]string{"authorization", "cookie"}, strings.ToLower(o.userHeader)) {
		return fmt.Errorf("--user-header %s would put the token in the audit log", o.userHeader)
	}
	for i, host := range o.hosts {
		if o.hosts[i] = strings.TrimSpace(host); !hostPattern.MatchString(o.hosts[i]) {
			return fmt.Errorf("--allow-host %s is not a name with an optional port, such as ksql.example.com", host)
		}
	}
	return nil
}
