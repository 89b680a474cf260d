// Command workbench serves KSQL notebooks to a browser, and runs them without one.
//
// It exits with 0 for success, 1 for a failure and 2 for a wrong call.
// Results go to standard output, and all else to standard error.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"ksqlworkbench/cmd/workbench/internal/script"
)

func main() {
	tuneCollector()
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	os.Exit(report(newRootCommand().ExecuteContextC(ctx)))
}

// A failure is an error in a command's work. Any other error is a wrong call.
type failure struct{ error }

// errReported is a failure that the command's results have shown already.
var errReported = errors.New("see the results")

func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// report prints a command's error and returns the exit code.
func report(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	f, isFailure := errors.AsType[failure](err)
	if !isFailure {
		cmd.PrintErrf("workbench: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return 2
	}
	if errors.Is(f.error, errReported) {
		return 1
	}
	if _, placed := errors.AsType[*script.Error](f.error); !placed {
		cmd.PrintErr("workbench: ")
	}
	cmd.PrintErrln(err)
	return 1
}

func newRootCommand() *cobra.Command {
	root := newServeCommand()
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) }
	root.AddCommand(newRunCommand(), newImportCommand(), newTestCommand(), newMigrateCommand(), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "workbench %s (%s %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	})
	addCompletion(root)
	return root
}

// addCompletion makes an unknown shell a wrong call. Cobra would print its help where the script is expected.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(*cobra.Command, []string) error { return errors.New("name a shell: bash, zsh, fish or powershell") }
		}
	}
}

// released is set by 'make dist' to the version in the archive's name.
var released string

// version is otherwise the tag or commit that Go stamped on the build.
func version() string {
	if released != "" {
		return released
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "development"
}
