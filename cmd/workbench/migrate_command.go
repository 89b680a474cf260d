package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/ksql/migrate"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/cluster"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/results"
)

type migrateOptions struct {
	target      target
	migrator    migrate.Migrator
	format      string
	defines     []string
	yes, dryRun bool
}

func newMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate status|apply",
		Short: "Apply numbered SQL files, each once",
		Long: `Apply the files in PROJECT/migrations, in the layout and with the metadata of
ksql-migrations. PROJECT is a folder, by default the current one, or its
properties file. The server is the one in that file, unless a flag names another.`,
		Example: `  workbench migrate status
  workbench migrate apply --dry-run
  workbench migrate apply --ksqldb http://localhost:8088 --yes pipelines/`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("say what to do: status or apply") },
	}
	cmd.AddCommand(newMigrateStatusCommand(), newMigrateApplyCommand())
	return cmd
}

func newMigrateStatusCommand() *cobra.Command {
	var o migrateOptions
	cmd := o.command("status", "List the versions, and fail if one has a problem", o.status)
	cmd.Flags().StringVar(&o.format, "format", "table", "write the list as `table|csv|json`")
	o.target.addTo(cmd)
	return cmd
}

func newMigrateApplyCommand() *cobra.Command {
	var o migrateOptions
	cmd := o.command("apply", "Apply the versions that are due", o.apply)
	flags := cmd.Flags()
	flags.BoolVar(&o.dryRun, "dry-run", false, "check the files and print their statements, but change nothing")
	flags.BoolVar(&o.yes, "yes", false, "agree to deleting data, and to writing to a real server")
	flags.IntVar(&o.migrator.Until, "until", 0, "stop after this `VERSION`")
	flags.StringArrayVarP(&o.defines, "define", "d", nil, "define a variable in each file, as `NAME=VALUE`; can be repeated")
	flags.BoolVar(&o.migrator.Retry, "retry", false, "start a version again that is RUNNING because its run was cut off")
	o.target.addTo(cmd)
	return cmd
}

func (o *migrateOptions) command(name, short string, work func(*cobra.Command, *connection) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " [PROJECT]", Short: short, Args: cobra.MaximumNArgs(1)}
	cmd.Flags().SortFlags = false
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := o.settle(cmp.Or(append(args, ".")...)); err != nil {
			return err
		}
		for _, stray := range o.migrator.Project.Strays {
			say(cmd, "warning: %s is left out, as its name is not like V000001__Some_name.sql", stray)
		}
		conn, err := o.target.connect(0)
		if err != nil {
			return err
		}
		o.migrator.Client, o.migrator.Redact = conn.client, redact
		if err = errors.Join(work(cmd, conn), conn.close()); err != nil && !errors.Is(err, errReported) {
			err = errors.New(output.Printable(err.Error()))
		}
		return failed(err)
	}
	return cmd
}

func (o *migrateOptions) settle(path string) (err error) {
	if _, err := output.New(nil, strings.ToLower(cmp.Or(o.format, "table"))); err != nil {
		return err
	}
	o.migrator.Variables = map[string]string{}
	for _, define := range o.defines {
		name, value, ok := strings.Cut(define, "=")
		if !ok {
			return fmt.Errorf("--define %s has no value: write NAME=VALUE", define)
		}
		o.migrator.Variables[name] = value
	}
	if o.migrator.Project, err = migrate.Open(path); err != nil {
		return err
	}
	if _, err := os.Stat(o.migrator.Project.Dir); err != nil {
		return fmt.Errorf("there is no folder %s: name the folder that has migrations/ in it", o.migrator.Project.Dir)
	}
	if err := o.target.settle(); err != nil || o.target.workspace != "" || o.target.settings.KsqlDB != nil {
		return err
	}
	return o.useProjectServer()
}

// useProjectServer is the only way to the project's password, which so goes to no other server.
func (o *migrateOptions) useProjectServer() (err error) {
	p := o.migrator.Project
	switch {
	case p.URL == "" || o.target.settings.Kafka != nil || o.target.isNamed():
		return fmt.Errorf("say where the migrations go, with --workspace DIR, --ksqldb URL, or ksql.server.url in %s", migrate.PropertiesFile)
	case len(p.Unsupported) > 0:
		return fmt.Errorf("%s cannot be used here: give the server with --ksqldb URL, and --ksqldb-ca, --ksqldb-cert or --ksqldb-token", p.Unsupported[0])
	}
	values := cluster.Values{ksqlDBName: p.URL, ksqlDBName + "-user": p.User, ksqlDBName + "-password": p.Password}
	if o.target.settings, err = cluster.New(ksqlDBName, values); err != nil {
		return fmt.Errorf("%s: %w", migrate.PropertiesFile, err)
	}
	return nil
}

func (o *migrateOptions) status(cmd *cobra.Command, _ *connection) error {
	entries, err := o.migrator.Status(cmd.Context())
	if err != nil {
		return err
	}
	list, err := output.New(cmd.OutOrStdout(), strings.ToLower(o.format))
	if err != nil {
		return err
	}
	list.Begin(output.Header{Columns: output.TextColumns("Version", "Name", "State", "Started", "Completed")})
	for _, e := range entries {
		list.TextRow(strconv.Itoa(e.Version), e.Name, string(e.State), spellTime(e.Started), spellTime(e.Completed))
	}
	err = list.Flush()
	for _, e := range entries {
		if e.Problem != "" {
			say(cmd, "%s", results.Redact("", e.Problem))
		}
		if e.Problem != "" && e.State != migrate.Skipped {
			err = cmp.Or(err, errReported)
		}
	}
	return err
}

func spellTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

func (o *migrateOptions) apply(cmd *cobra.Command, conn *connection) error {
	plan, err := o.migrator.Plan(cmd.Context())
	if errors.Is(err, migrate.ErrRunning) {
		err = fmt.Errorf("%w\nIf none is, add --retry to start that file from its top", err)
	}
	if err == nil && !o.dryRun {
		err = o.checkConsent(plan, conn)
	}
	if err != nil {
		return fmt.Errorf("%w\nNothing was applied", err)
	}
	for _, warning := range plan.Warnings {
		say(cmd, "warning: %s", warning)
	}
	switch {
	case len(plan.Steps) == 0:
		say(cmd, "There is nothing to apply.")
	case o.dryRun:
		printPlan(cmd, plan)
	default:
		return o.migrator.Apply(cmd.Context(), plan, func(step migrate.Step) { say(cmd, "Applied %s.", step.Path) })
	}
	return nil
}

// checkConsent asks all that the page would, before anything is written.
func (o *migrateOptions) checkConsent(plan *migrate.Plan, conn *connection) error {
	switch {
	case len(plan.Steps) > 0 && conn.readOnly:
		return fmt.Errorf("the connection %s is read-only", o.target.settings.Name)
	case len(plan.Steps) == 0 || o.yes:
		return nil
	}
	for _, step := range plan.Steps {
		for _, st := range step.Statements {
			question := guard.Question(st.SQL, conn.cluster)
			if conn.kafka != "" && syntax.Classify(st.SQL) == syntax.Insert {
				question = "Insert a row, which may go to a topic on " + conn.kafka + "?"
			}
			if question != "" {
				return fmt.Errorf("%s: %s Add --yes to agree", st.Place, question)
			}
		}
	}
	if conn.cluster != "" {
		return fmt.Errorf("add --yes to agree to recording the versions on %s", conn.cluster)
	}
	return nil
}

func printPlan(cmd *cobra.Command, plan *migrate.Plan) {
	for _, step := range plan.Steps {
		fmt.Fprintln(cmd.OutOrStdout(), output.Printable("-- "+step.Path))
		for _, st := range step.Statements {
			fmt.Fprintln(cmd.OutOrStdout(), output.Printable(results.MaskStatement(st.SQL)))
		}
	}
	say(cmd, "This was a dry run: nothing was applied.")
}

func redact(statement, text string) string {
	if text == statement {
		return results.MaskStatement(statement)
	}
	return results.Redact(statement, text)
}

func say(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(output.Printable(fmt.Sprintf(format, args...)))
}
