package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"ksqlworkbench/cmd/workbench/internal/expect"
	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/ksql/testrunner"
)

type testOptions struct {
	pattern, junit              string
	statements, inputs, outputs string
	verbose                     bool
}

func newTestCommand() *cobra.Command {
	var o testOptions
	cmd := &cobra.Command{
		Use:   "test PATH… | -s SQL [-i JSON] -o JSON",
		Short: "Run tests of KSQL pipelines",
		Long: `Check the expect tables of notebooks, and run tests in the formats of ksqlDB's
own tools: JSON files of cases, and SQL files with ASSERT statements. A folder
is searched for all of those. Each notebook or test gets an empty engine in
memory. The last line counts the tests, and the exit code is 1 if any failed.`,
		Example: `  workbench test notebook.md
  workbench test tests/
  workbench test --run 'late clicks' --junit report.xml tests/clicks.json
  workbench test -s statements.sql -i input.json -o output.json`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.pattern, "run", "", "run only the tests whose names match this `REGEX`")
	flags.StringVar(&o.junit, "junit", "", "also write a JUnit XML report to this `FILE`")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "also list the tests that pass")
	flags.StringVarP(&o.statements, "sql-file", "s", "", "test the statements in this `FILE`")
	flags.StringVarP(&o.inputs, "input-file", "i", "", "with -s, the `FILE` of input records")
	flags.StringVarP(&o.outputs, "output-file", "o", "", "with -s, the `FILE` of expected records")
	return cmd
}

func (o *testOptions) run(cmd *cobra.Command, paths []string) error {
	pattern, err := regexp.Compile(o.pattern)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	tests, err := o.load(paths)
	if err != nil {
		return err
	}
	found := len(tests)
	if tests = slices.DeleteFunc(tests, func(t testrunner.Test) bool { return !pattern.MatchString(t.Name) }); len(tests) == 0 {
		return failed(fmt.Errorf("there is no test to run, of %d found", found))
	}
	var results []testrunner.Result
	failures := 0
	for result := range testrunner.Run(cmd.Context(), tests) {
		results = append(results, result)
		if result.Failure != nil {
			failures++
		}
		if result.Failure != nil || o.verbose {
			fmt.Fprintln(cmd.OutOrStdout(), output.Printable(result.String()))
		}
	}
	if len(results) < len(tests) {
		return failed(fmt.Errorf("stopped after %d of %d tests: %w", len(results), len(tests), context.Cause(cmd.Context())))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%d passed, %d failed\n", len(results)-failures, failures)
	if err := o.writeJUnit(results); err != nil || failures == 0 {
		return failed(err)
	}
	return failed(errReported)
}

func (o *testOptions) load(paths []string) ([]testrunner.Test, error) {
	switch inParts := o.statements != "" || o.inputs != "" || o.outputs != ""; {
	case !inParts && len(paths) == 0:
		return nil, errors.New("nothing to test: name a file or a folder")
	case !inParts:
		formats := testrunner.Builtin()
		formats[".md"], formats[".markdown"] = expect.Load, expect.Load
		return formats.Load(paths...)
	case len(paths) > 0:
		return nil, errors.New("give either paths or -s, -i and -o, not both")
	case o.statements == "" || o.outputs == "":
		return nil, errors.New("a test in parts needs both -s and -o")
	default:
		test, err := testrunner.LoadParts(o.statements, o.inputs, o.outputs)
		return []testrunner.Test{test}, failed(err)
	}
}

func (o *testOptions) writeJUnit(results []testrunner.Result) error {
	if o.junit == "" {
		return nil
	}
	var report bytes.Buffer
	if err := testrunner.WriteJUnit(&report, results); err != nil {
		return err
	}
	return os.WriteFile(o.junit, report.Bytes(), 0o666)
}
