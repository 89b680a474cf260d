package rerun

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
	"ksqlworkbench/server/results"
)

// catalog asks the server what it has. It sends only statements that read.
type catalog struct {
	session *ksql.Session
}

// answer runs a statement that is answered by one entity. It returns nil if the answer is another.
func answer[E ksql.Entity](ctx context.Context, c catalog, statement string) (entity E, err error) {
	entities, err := c.session.Execute(ctx, statement)
	entity, _ = ksql.Find[E](entities)
	return entity, err
}

// isRefusal reports whether the server found fault with a statement, as opposed to failing or forbidding it.
func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*ksql.Error](err)
	return ok && (refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusNotFound)
}

// source is a stream or table that exists.
type source struct {
	ksql.SourceDescription
	// query is that of its CREATE … AS SELECT, unless it has none or that was terminated.
	query *ksql.RunningQuery
	// definition is its CREATE as the server keeps it, and tree is nil if that does not parse.
	definition string
	tree       *syntax.CreateSource
}

// source returns nil if there is none of that name.
func (c catalog) source(ctx context.Context, name string) (*source, error) {
	described, err := answer[*ksql.DescribedSource](ctx, c, "DESCRIBE "+syntax.Backquote(name))
	if isRefusal(err) {
		return nil, nil
	}
	if described == nil {
		return nil, err
	}
	s := &source{SourceDescription: described.Source}
	if pieces := syntax.Split(s.Statement); len(pieces) > 0 { // ksqlDB appends each ALTER.
		s.definition = pieces[0].Terminated()
	}
	if i := slices.IndexFunc(s.WriteQueries, func(q ksql.RunningQuery) bool { return !isInsert(q) }); i >= 0 {
		s.query, s.definition = &s.WriteQueries[i], s.WriteQueries[i].QueryString
	}
	s.tree = parse[*syntax.CreateSource](s.definition)
	return s, nil
}

func (s *source) String() string { return label(syntax.SourceType(s.Type), s.Name) }

// label is as in "stream ORDERS".
func label(sourceType syntax.SourceType, name string) string {
	return strings.ToLower(string(sourceType)) + " " + syntax.QuoteName(name)
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// parse returns nil unless the text is a statement of that type.
func parse[S syntax.Statement](text string) (statement S) {
	if tree, err := syntax.ParseStatement(text); err == nil {
		statement, _ = tree.(S)
	}
	return statement
}

func isInsert(q ksql.RunningQuery) bool {
	for first := range syntax.Code(q.QueryString) {
		return first.Is("INSERT")
	}
	return false
}

// The states of a persistent query, as a Difference words them.
const (
	running    = "running"
	paused     = "paused"
	failing    = "failing"
	terminated = "terminated"
)

// stateOf goes by the hosts' counts, because the state of a paused query is RUNNING.
func stateOf(q *ksql.RunningQuery) string {
	switch {
	case q == nil:
		return terminated
	case q.StatusCount["PAUSED"] > 0:
		return paused
	case q.State == "ERROR" || q.StatusCount["ERROR"] > 0:
		return failing
	default:
		return running
	}
}

// propertiesOf returns the properties that a persistent query was started with.
func (c catalog) propertiesOf(ctx context.Context, id string) (map[string]string, error) {
	explained, err := answer[*ksql.ExplainedQuery](ctx, c, "EXPLAIN "+syntax.Backquote(id))
	if explained == nil {
		return nil, err
	}
	properties := map[string]string{}
	for name, value := range explained.Query.OverriddenProperties {
		properties[name] = results.PropertyText(value)
	}
	return properties, nil
}

// settings returns the server's properties, as the session has changed them.
func (c catalog) settings(ctx context.Context) (map[string]string, error) {
	shown, err := answer[*ksql.PropertyList](ctx, c, "SHOW PROPERTIES")
	settings := c.session.Properties()
	if shown == nil {
		return settings, err
	}
	for _, p := range shown.Properties {
		if _, set := settings[p.Name]; !set && p.Value != nil {
			settings[p.Name] = *p.Value
		}
	}
	return settings, nil
}

// customTypes holds what CREATE TYPE has made.
type customTypes map[string]ksql.FieldSchema

func (c catalog) types(ctx context.Context) (customTypes, error) {
	shown, err := answer[*ksql.TypeList](ctx, c, "SHOW TYPES")
	if shown == nil {
		return nil, err
	}
	return shown.Types, nil
}

func (custom customTypes) resolve(written *syntax.Type) (types.Type, error) {
	resolved := map[string]types.Type{}
	for name, schema := range custom {
		resolved[name] = schema.Type()
	}
	return written.Resolve(resolved)
}

// isExact reports whether the server told all of a type. ksqlDB leaves out the type of a MAP's keys.
func isExact(schema ksql.FieldSchema) bool {
	return (schema.Kind != "MAP" || schema.Key != nil) && (schema.Member == nil || isExact(*schema.Member)) &&
		!slices.ContainsFunc(schema.Fields, func(f ksql.Field) bool { return !isExact(f.Schema) })
}
