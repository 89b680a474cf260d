package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/cmd/workbench/internal/script"
	"ksqlworkbench/ksql/syntax"
)

// sampleTime is how long a query with no LIMIT may hold up a run by default.
const sampleTime = 5 * time.Second

type runOptions struct {
	target  target
	sql     []string
	format  string
	params  []string
	timeout time.Duration
	yes     bool
}

func newRunCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run FILE… | -e SQL",
		Short: "Run notebooks or SQL without a browser",
		Long: `Run notebooks (.md), SQL files, standard input (-) or the SQL given with -e.
The first failure ends the run. With neither --workspace nor a ksqlDB server, SQL
runs on an empty engine that is thrown away afterwards.

A push query or PRINT with no LIMIT runs for the --timeout. Without that flag it
runs for ` + sampleTime.String() + `, or until Ctrl-C if it is the last statement and not in a notebook.`,
		Example: `  workbench run --workspace ~/ksql-workbench ~/ksql-workbench/tour.md
  workbench run --workspace ~/ksql-workbench --format csv -e 'SELECT * FROM users'
  workbench run --ksqldb http://localhost:8088 --yes --param region=Region_1 setup.sql`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&o.sql, "execute", "e", nil, "run this `SQL`; can be repeated")
	flags.StringVar(&o.format, "format", "table", "write results as `table|csv|json`")
	flags.StringArrayVar(&o.params, "param", nil, "give ${NAME} a value, as `NAME=VALUE`; can be repeated")
	flags.DurationVar(&o.timeout, "timeout", 0, "the `TIME` that each statement gets, such as 30s")
	flags.BoolVar(&o.yes, "yes", false, "agree to deleting data, to changing what exists, and to writing to a real server")
	o.target.addTo(cmd)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(output.Formats, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (o *runOptions) run(cmd *cobra.Command, files []string) (err error) {
	if o.timeout < 0 {
		return errors.New("--timeout cannot be negative")
	}
	if err := o.target.settle(); err != nil {
		return err
	}
	results, err := output.New(cmd.OutOrStdout(), strings.ToLower(o.format))
	if err != nil {
		return err
	}
	scripts, err := o.readScripts(cmd, files)
	if err != nil {
		return err
	}
	if err := o.setParams(scripts); err != nil {
		return err
	}
	for _, s := range scripts {
		if err := s.CheckPin(o.target.settings.Name); err != nil && o.target.isNamed() {
			return err
		}
	}
	if err := o.target.findFunctions(files); err != nil {
		return err
	}
	conn, err := o.target.connect(o.timeout)
	if err != nil {
		return err
	}
	runner := script.Runner{
		Client: conn.client, Cluster: conn.cluster, Kafka: conn.kafka, ReadOnly: conn.readOnly,
		Yes: o.yes, Timeout: o.timeout, Sample: sampleTime,
		Results: results, Messages: cmd.ErrOrStderr(),
	}
	return failed(errors.Join(runner.Run(cmd.Context(), scripts), conn.close()))
}

// readScripts reads every file before any runs, so that a misspelt name changes nothing.
func (o *runOptions) readScripts(cmd *cobra.Command, files []string) (scripts []*script.Script, err error) {
	switch {
	case len(files) > 0 && cmd.Flags().Changed("execute"):
		return nil, errors.New("give either files or -e, not both; SQL after -e needs quotes around it")
	case len(files) == 0 && len(o.sql) == 0:
		return nil, errors.New("nothing to run: name a file, - for standard input, or give -e SQL")
	case len(files) == 0:
		return []*script.Script{script.SQL("-e", o.sql...)}, nil
	}
	for _, name := range files {
		s, err := readScript(name, cmd.InOrStdin())
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, s)
	}
	return scripts, nil
}

func readScript(name string, stdin io.Reader) (*script.Script, error) {
	if name == "-" {
		return script.Read("<stdin>", stdin)
	}
	switch info, err := os.Stat(name); {
	case err != nil && isSQL(name):
		return nil, errors.New("there is no such file: to run SQL, put -e before it")
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder: name its files, in the order to run them", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return script.Read(name, file)
}

func isSQL(text string) bool {
	_, err := syntax.ParseStatement(text)
	return err == nil
}

func (o *runOptions) setParams(scripts []*script.Script) error {
	for _, param := range o.params {
		name, value, ok := strings.Cut(param, "=")
		if !ok {
			return fmt.Errorf("--param %s has no value: write NAME=VALUE", param)
		}
		if err := script.SetParam(scripts, name, value); err != nil {
			return err
		}
	}
	return nil
}
