// Package sources tells what the page of a stream or table shows, and turns its forms into KSQL.
//
// A form is offered only what the planner takes for that source, and the planner
// refuses what ksqlDB refuses. Nothing here writes to a server.
package sources

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/assist/layout"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/results"
)

const sampleRows = 20

// ErrMissing means that no stream or table has a name.
var ErrMissing = errors.New("there is no such stream or table")

// A Source is a stream or table as its page needs it.
type Source struct {
	Name string `json:"name"`
	// Kind is "stream" or "table".
	Kind        string `json:"kind"`
	Topic       string `json:"topic"`
	Partitions  int    `json:"partitions"`
	Replicas    int    `json:"replicas"`
	KeyFormat   string `json:"keyFormat"`
	ValueFormat string `json:"valueFormat"`
	// Place is its topic's, where the connection has two.
	Place ksql.TopicPlace `json:"place,omitempty"`
	// Window is as in "TUMBLING (SIZE 1 MINUTE)", or only the type where no more is known.
	Window          string `json:"window,omitempty"`
	Timestamp       string `json:"timestamp,omitempty"`
	TimestampFormat string `json:"timestampFormat,omitempty"`
	Statement       string `json:"statement"`
	// Derived is set if a query made it.
	Derived bool `json:"derived,omitempty"`
	// Fields has the columns, each followed by what is inside it, and then the pseudocolumns.
	Fields []Field `json:"fields"`
	// Sample is a query for its first rows. As a push query, it must start from the beginning.
	Sample string `json:"sample"`

	// These say why something cannot be done, and are empty if it can.
	NoPull    string `json:"noPull,omitempty"`
	NoSummary string `json:"noSummary,omitempty"`
	NoWrite   string `json:"noWrite,omitempty"`

	planned *plan.Source
}

// Describe finds a stream or table by its exact name.
func Describe(ctx context.Context, client *ksql.Client, name string) (*Source, error) {
	described, err := ksql.Ask[*ksql.DescribedSource](ctx, client.NewSession(), "DESCRIBE "+syntax.Backquote(name))
	if ksql.IsBadRequest(err) {
		return nil, ErrMissing
	}
	if err != nil {
		return nil, err
	}
	return sourceOf(described.Source), nil
}

func sourceOf(d ksql.SourceDescription) *Source {
	s := &Source{
		Name: d.Name, Kind: strings.ToLower(d.Type), Topic: d.Topic, Partitions: d.Partitions, Replicas: d.Replication,
		KeyFormat: d.KeyFormat, ValueFormat: d.ValueFormat, Window: string(d.WindowType), Timestamp: d.Timestamp,
		Place: d.TopicPlace, planned: assist.SourceOf(d),
	}
	s.Statement, _ = layout.Format(results.MaskStatement(d.Statement))
	s.readDefinition(d.Statement)
	s.Fields = fieldsOf(s.planned)

	sample := ksql.From(s.Name).Limit(sampleRows)
	if s.NoPull = s.whyNoPull(d); s.NoPull != "" {
		sample = sample.EmitChanges()
	}
	s.Sample = sample.String()
	s.NoSummary = results.Sentence(try(s.planned, summary(s.planned, ksql.CountAll(), ksql.RowTime())))
	_, err := envOf(s.planned).InsertTarget(syntax.Name{Text: s.Name})
	s.NoWrite = results.Sentence(err)
	return s
}

// readDefinition takes from the CREATE what DESCRIBE leaves out.
func (s *Source) readDefinition(statement string) {
	create := syntax.DefinitionIn(statement)
	if s.Derived = create.As != nil; s.Derived && create.As.Window != nil {
		s.Window = strings.TrimPrefix(syntax.Format(create.As.Window), "WINDOW ")
	}
	for _, property := range create.With {
		value, isLiteral := property.Value.(*syntax.Literal)
		switch name := strings.ToUpper(property.Name.Text); {
		case isLiteral && name == "WINDOW_SIZE":
			s.Window += fmt.Sprintf(" (SIZE %s)", value.Value)
		case isLiteral && name == "TIMESTAMP_FORMAT":
			s.TimestampFormat = value.Value.Text()
		}
	}
}

// whyNoPull follows ksqlDB, which pulls a table's rows from the state of the query that keeps it.
func (s *Source) whyNoPull(d ksql.SourceDescription) string {
	keepsIt := func(q ksql.RunningQuery) bool { return slices.Contains(q.Sinks, d.Name) }
	switch {
	case !s.planned.IsTable(), s.planned.ReadOnly, slices.ContainsFunc(d.WriteQueries, keepsIt):
		return ""
	case s.Derived:
		return "Its query has been terminated, so there is no state to pull from."
	default:
		return "No query keeps its rows, so there is no state to pull from."
	}
}
