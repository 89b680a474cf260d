package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/ksql/importer"
)

type importOptions struct {
	target      target
	options     importer.Options
	yes, dryRun bool
}

func newImportCommand() *cobra.Command {
	var o importOptions
	cmd := &cobra.Command{
		Use:   "import SOURCE FILE",
		Short: "Write a CSV, TSV, JSON or JSON Lines file to a stream or table",
		Long: `Write the rows of FILE, or of standard input (-), to the stream or table SOURCE.
The whole file is checked first, and if any row is bad nothing is written.
Columns are matched by name, whatever their case and spacing.`,
		Example: `  workbench import --workspace ~/ksql-workbench cars cars.csv
  workbench import --workspace ~/ksql-workbench --create --timestamp sold_at sales sales.jsonl
  workbench import --ksqldb http://localhost:8088 --yes --table --key id users users.tsv`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.yes, "yes", false, "agree to writing to a real server")
	flags.BoolVar(&o.dryRun, "dry-run", false, "check the file and print any CREATE, but write nothing")
	for _, setting := range importer.Settings {
		if flag := flags.VarPF(importFlag{setting, &o.options}, setting.Name, "", setting.Usage); setting.Switch {
			flag.NoOptDefVal = "true"
		}
	}
	o.target.addTo(cmd)
	return cmd
}

// An importFlag is one of the importer's settings.
type importFlag struct {
	importer.Setting
	options *importer.Options
}

func (f importFlag) Set(value string) error { return f.options.Set(f.Name, value) }

func (importFlag) String() string { return "" }

func (f importFlag) Type() string {
	if f.Switch {
		return "bool"
	}
	return "value for --" + f.Name
}

func (o *importOptions) run(cmd *cobra.Command, args []string) error {
	if len(args) != 2 {
		return errors.New("name a stream or table and then a file, as in: workbench import cars cars.csv")
	}
	if err := errors.Join(o.target.settle(), o.options.Validate()); err != nil {
		return err
	}
	needsSource := !o.dryRun || !o.options.Creates()
	if needsSource && o.target.workspace == "" && o.target.settings.KsqlDB == nil {
		return errors.New("say where the rows go, with --workspace DIR or --ksqldb URL")
	}
	file, closeFile, err := openImported(args[1], cmd.InOrStdin())
	if err != nil {
		return err
	}
	defer closeFile()
	conn, err := o.target.connect(0)
	if err != nil {
		return err
	}
	job := importer.Import{Client: conn.client, Source: args[0], File: file, Options: o.options}
	return failed(errors.Join(o.carryOut(cmd, job, conn), conn.close()))
}

// openImported reads a file where it is, and a pipe through a temporary file.
func openImported(name string, stdin io.Reader) (_ importer.File, closeFile func(), _ error) {
	if name == "-" {
		file, remove, err := importer.Spool("<stdin>", stdin)
		return file, remove, failed(err)
	}
	opened, err := os.Open(name)
	if err != nil {
		return importer.File{}, nil, err
	}
	info, err := opened.Stat()
	if err == nil && info.Mode().IsRegular() {
		return importer.File{Name: name, Data: opened, Size: info.Size()}, func() { opened.Close() }, nil
	}
	defer opened.Close()
	if err == nil && info.IsDir() {
		return importer.File{}, nil, fmt.Errorf("%s is a folder: name one file", name)
	}
	file, remove, err := importer.Spool(name, opened)
	return file, remove, failed(err)
}

func (o *importOptions) carryOut(cmd *cobra.Command, job importer.Import, conn *connection) error {
	if conn.readOnly && !o.dryRun {
		return errors.New("the connection is read-only")
	}
	cluster := cmp.Or(conn.cluster, conn.kafka)
	meter := newMeter(cmd.ErrOrStderr())
	job.OnProgress = meter.show
	plan, err := job.Check(cmd.Context())
	meter.clear()
	if refusal, ok := errors.AsType[*importer.Refusal](err); ok {
		cmd.PrintErr(output.Printable(describeRefusal(job.File.Name, refusal)))
		return errReported
	}
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	for _, note := range plan.Notes {
		cmd.PrintErrln(output.Printable(note))
	}
	results := cmd.OutOrStdout()
	switch {
	case o.dryRun:
		fmt.Fprintln(results, strings.TrimSpace(output.Printable(plan.Create)+"\n"+plan.Checked()))
		return nil
	case cluster != "" && !plan.Target.Local && !o.yes:
		return fmt.Errorf("%s Add --yes to agree", plan.Question(cluster))
	}
	outcome, err := plan.Write(cmd.Context())
	meter.clear()
	if outcome.Created {
		cmd.PrintErrln(output.Printable(plan.Create))
	}
	if err != nil {
		return fmt.Errorf("%w\n%s%s", err, outcome, wayOn(outcome))
	}
	fmt.Fprintln(results, outcome)
	return nil
}
