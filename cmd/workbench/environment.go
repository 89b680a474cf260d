package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// readEnvironment fills each flag that was not given from its WORKBENCH_…
// variable. Such a flag still does not count as Changed.
func readEnvironment(flags *pflag.FlagSet) error {
	var errs []error
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "WORKBENCH_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if _, builtIn := flag.Annotations[cobra.FlagSetByCobraAnnotation]; builtIn || flag.Changed || value == "" {
			return
		}
		if err := flag.Value.Set(value); err != nil {
			errs = append(errs, fmt.Errorf("%s=%s is not a valid %s", name, value, flag.Value.Type()))
		}
	})
	return errors.Join(errs...)
}
