package profile

import (
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// firstRows is how many rows the SELECT of a stream asks for.
const firstRows = 100

var errNoRegistry = errors.New("there is no schema registry")

// A table is the rows that a source reads, with the key's columns first.
type table struct {
	columns types.Schema
	rows    [][]types.Value
}

func (t table) column(i int) []types.Value {
	values := make([]types.Value, len(t.rows))
	for r, row := range t.rows {
		values[r] = row[i]
	}
	return values
}

// try goes by the statement's text alone, so that what is counted is what would happen.
func (s *Sample) try(env plan.Env, statement string, remarks remarks) (*Profile, table, error) {
	p := &Profile{Statement: statement}
	reader, err := s.readerFor(env, p)
	switch {
	case errors.Is(err, registry.ErrUnavailable):
		return nil, table{}, err
	case errors.Is(err, errNoRegistry):
		p.Notes = []string{"The server takes the columns from its schema registry. The workbench does not reach that, so it cannot list or try them."}
		return p, table{}, nil
	case err != nil:
		p.Problem = describeProblem(err)
		return p, table{}, nil
	}
	read := table{columns: reader.source.Schema}
	p.Trial = &Trial{Failures: []Failure{}}
	for i := range s.Records {
		r := &s.Records[i]
		switch row, err := reader.read(r); {
		case errors.Is(err, registry.ErrUnavailable):
			return nil, table{}, err
		case err != nil:
			p.Failures = append(p.Failures, Failure{r.Partition, r.Offset, fmt.Sprintf("%.300s", err)})
		case row == nil:
			p.Tombstones++
		default:
			read.rows = append(read.rows, row)
		}
	}
	if p.Rows, p.Fields = len(read.rows), read.fields(remarks); len(p.Fields) == maxFields {
		p.Notes = []string{fmt.Sprintf("Only the first %d fields are listed. The statement has them all.", maxFields)}
	}
	return p, read, nil
}

func describeProblem(err error) string {
	if fault, ok := errors.AsType[*syntax.Error](err); ok && fault.Hint != "" {
		return fault.Msg + " (" + fault.Hint + ")"
	} else if ok {
		return fault.Msg
	}
	return err.Error()
}

// readerFor also gives the profile its name and its SELECT.
func (s *Sample) readerFor(env plan.Env, p *Profile) (*rowReader, error) {
	tree, err := syntax.ParseStatement(p.Statement)
	if err != nil {
		return nil, err
	}
	create, ok := tree.(*syntax.CreateSource)
	if !ok || create.As != nil {
		return nil, errors.New("only a CREATE STREAM or CREATE TABLE with no query can be tried")
	}
	p.Name, p.Table, p.Select = create.Name.Text, create.Type == syntax.Table, selectFrom(create)
	if existing := env.Sources[p.Name]; existing != nil && !create.OrReplace && !create.IfNotExists {
		return nil, fmt.Errorf("the %s already exists (choose another name)", existing)
	}

	place := serde.Place{Registry: s.Registry, Topic: s.Topic, Source: p.Name}
	var inferErr error // The planner keeps only its text.
	declared, err := plan.Declare(create, env, func(source *plan.Source, role types.Role) (columns types.Schema, _ error) {
		columns, inferErr = inferColumns(place, source, role)
		return columns, inferErr
	})
	switch {
	case inferErr != nil:
		return nil, inferErr
	case err != nil:
		return nil, err
	case declared.Source.Topic != s.Topic:
		return nil, fmt.Errorf("it reads the topic %s, and the sample is of %s", declared.Source.Topic, s.Topic)
	}
	return newRowReader(place, *declared.Source)
}

func selectFrom(create *syntax.CreateSource) string {
	limit := fmt.Sprint(" LIMIT ", firstRows)
	if create.Type == syntax.Table {
		limit = "" // It would count changes, and stop short of the table's state.
	}
	return fmt.Sprintf("SELECT * FROM %s EMIT CHANGES%s;", syntax.QuoteName(create.Name.Text), limit)
}

func inferColumns(place serde.Place, source *plan.Source, role types.Role) (types.Schema, error) {
	format, listed := source.Side(role)
	switch {
	case !serde.Format(*format).UsesRegistry():
		return nil, nil
	case place.Registry == nil:
		return nil, errNoRegistry
	case len(listed) > 0:
		return nil, nil
	}
	columns, found, err := place.Infer(serde.Format(*format), role)
	*format = plan.Format(found)
	return columns, err
}

// A rowReader decodes records as a query of a source does. Headers always decode, and are left out.
type rowReader struct {
	source     plan.Source
	key, value *serde.Decoder
	keys       int
	time       plan.TimeReader
}

func newRowReader(place serde.Place, source plan.Source) (*rowReader, error) {
	keys, values := source.Schema.Keys(), source.Schema.Values()
	key, err := place.Codec(serde.Format(source.Key), keys)
	if err != nil {
		return nil, err
	}
	value, err := place.Codec(serde.Format(source.Value), values)
	if err != nil {
		return nil, err
	}
	source.Schema = slices.Concat(keys, values)
	return &rowReader{source, key.Decoder(nil), value.Decoder(nil), len(keys), source.TimeReader()}, nil
}

// read returns no row for a tombstone.
func (rr *rowReader) read(r *topic.Record) ([]types.Value, error) {
	row := make([]types.Value, len(rr.source.Schema))
	key, _, err := cutWindow(r.Key, rr.source.Window)
	var noKey bool
	if err == nil {
		noKey, err = rr.key.Decode(key, row)
	}
	if err != nil {
		return nil, fmt.Errorf("its key: %w", err)
	}
	deleted, err := rr.value.Decode(r.Value, row[rr.keys:])
	switch {
	case err != nil:
		return nil, err
	case noKey && rr.source.IsTable():
		return nil, errors.New("it has no key, and a table skips such a record")
	case deleted:
		return nil, nil
	case rr.time.Read != nil:
		_, err = rr.time.Read(row[rr.time.Column])
	}
	return row, err
}
