package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ksqlworkbench/server/cluster"
)

// The names of the connection that flags give.
const (
	embeddedName = "embedded"
	ksqlDBName   = string(cluster.KsqlDB)
	kafkaName    = string(cluster.Kafka)
)

// connectionFlags give one connection, or a file that has several.
type connectionFlags struct {
	flags  *pflag.FlagSet
	config string
}

func (f *connectionFlags) addTo(cmd *cobra.Command) {
	f.flags = cmd.Flags()
	f.flags.StringVar(&f.config, "config", "", "take the connections from this YAML `FILE`")
	for _, field := range cluster.Fields {
		if field.Kind == cluster.Switch {
			f.flags.Bool(field.Key(), false, field.Usage)
		} else {
			f.flags.String(field.Key(), "", field.Usage)
		}
	}
}

// given returns the flags that have a value, and whether any of those was typed as opposed to inherited.
func (f *connectionFlags) given() (fields []cluster.Field, typed bool) {
	for _, field := range cluster.Fields {
		if flag := f.flags.Lookup(field.Key()); flag.Value.String() != flag.DefValue {
			fields, typed = append(fields, field), typed || flag.Changed
		}
	}
	return fields, typed
}

// usesFile lets a flag win over the variables of the other way.
func (f *connectionFlags) usesFile() (bool, error) {
	switch fields, typed := f.given(); {
	case f.config == "" || len(fields) == 0:
		return f.config != "", nil
	case typed == f.flags.Changed("config"):
		return false, fmt.Errorf("give either --config or --%s, not both", fields[0].Key())
	default:
		return !typed, nil
	}
}

// all returns the connections to serve.
func (f *connectionFlags) all() ([]cluster.Settings, error) {
	fromFile, err := f.usesFile()
	if err != nil {
		return nil, err
	}
	if !fromFile {
		one, err := f.fromFlags()
		return []cluster.Settings{one}, err
	}
	file, err := cluster.ReadFile(f.config)
	if err != nil {
		return nil, err
	}
	return file.All()
}

func (f *connectionFlags) fromFlags() (cluster.Settings, error) {
	values := cluster.Values{}
	fields, _ := f.given()
	for _, field := range fields {
		value := f.flags.Lookup(field.Key()).Value.String()
		if field.Kind == cluster.PEM {
			var err error
			if value, err = cluster.ReadText(value); err != nil {
				return cluster.Settings{}, fmt.Errorf("--%s: %w", field.Key(), err)
			}
		}
		values[field.Key()] = value
	}
	name := embeddedName
	if values[ksqlDBName] != "" {
		name = ksqlDBName
	} else if values[kafkaName] != "" {
		name = kafkaName
	}
	settings, err := cluster.New(name, values)
	if fault, ok := errors.AsType[*cluster.Fault](err); ok {
		err = fmt.Errorf("--%w", fault)
	}
	return settings, err
}
