package restapi

import (
	"context"
	"errors"
	"net/http"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// runScript serves /ksql. A script that fails to parse or to pass a dry run changes nothing.
func (a *api) runScript(r *http.Request) (any, error) {
	_, statements, err := readStatements(r)
	if err != nil {
		return nil, err
	}
	for _, s := range statements {
		if givesRows(s) {
			return nil, &refusal{code: ksql.CodeQueryEndpoint, message: "send SELECT and PRINT to /query or /query-stream, not to /ksql", statement: &s.Text}
		}
	}
	if len(statements) > 1 {
		if err := a.engine.Check(statements); err != nil {
			return nil, err
		}
	}
	ctx, entities := context.WithValue(r.Context(), additionsKey{}, wantsAdditions(r)), ksql.Entities{}
	for _, s := range statements {
		entity, err := a.run(ctx, s)
		if err != nil {
			return nil, s.Blame(err)
		}
		if entity != nil {
			entity.Header().StatementText = s.Text
			entities = append(entities, entity)
		}
	}
	return entities, nil
}

// additionsKey holds, in a script's context, what wantsAdditions said of its request.
type additionsKey struct{}

// wantsAdditions reports whether a client can take answers that ksqlDB would not give.
func wantsAdditions(r *http.Request) bool { return r.Header.Get(wire.NoticesHeader) == "true" }

// readStatements reads the body that /ksql and /query take.
func readStatements(r *http.Request) (script string, statements []*engine.Statement, err error) {
	var request wire.StatementRequest
	if err := readJSON(r, &request); err != nil {
		return "", nil, err
	}
	if err := checkPropertyNames(request.Properties); err != nil {
		return "", nil, badStatement(request.SQL, "%v", err)
	}
	statements, err = parse(request.SQL, engine.Session{Properties: request.Properties, Variables: request.Variables})
	return request.SQL, statements, err
}

func parse(script string, session engine.Session) ([]*engine.Statement, error) {
	for name := range session.Properties {
		if err := checkNotDenied(name); err != nil {
			return nil, err
		}
	}
	statements, err := engine.Parse(script, session)
	if fault, ok := errors.AsType[*engine.Error](err); ok && fault.Kind == engine.BadSyntax {
		fault.Statement = statementAt(script, fault.Span.Start)
	}
	return statements, err
}

// statementAt finds the statement around an offset in a script that does not parse.
func statementAt(script string, offset int) string {
	statement := script
	for _, piece := range syntax.Split(script) {
		if piece.Start <= offset {
			statement = piece.In(script)
		}
	}
	return statement
}

func givesRows(s *engine.Statement) bool {
	kind := s.Tree.Kind()
	return kind == syntax.Pull || kind == syntax.Push || kind == syntax.Print
}

// run returns nil for a statement that has no answer.
func (a *api) run(ctx context.Context, s *engine.Statement) (ksql.Entity, error) {
	if s.Tree.Kind() == syntax.Show {
		return a.inspect(ctx, s)
	}
	outcome, err := a.engine.Execute(ctx, s)
	switch {
	case err != nil:
		return nil, err
	case outcome.Skipped:
		return &ksql.WarningEntity{Message: outcome.Message}, nil
	case outcome.CommandID != "":
		return a.logCommand(outcome), nil
	}
	switch tree := s.Tree.(type) {
	case *syntax.ControlQuery:
		return &ksql.TerminatedQuery{QueryID: outcome.QueryID, WasTerminated: true}, nil
	case *syntax.CreateConnector:
		return a.createdConnector(s, tree.Name, outcome)
	case *syntax.DropConnector:
		return &ksql.DroppedConnector{Name: tree.Name.Text}, nil
	case *syntax.AssertTopic:
		return &ksql.TopicAssertion{TopicName: tree.Topic.Text, Exists: !tree.NotExists}, nil
	case *syntax.AssertSchema:
		return schemaAssertion(tree)
	default:
		return nil, nil
	}
}

func (a *api) logCommand(outcome engine.Outcome) *ksql.Command {
	command := &ksql.Command{
		ID: outcome.CommandID, SequenceNumber: outcome.Sequence,
		Status: ksql.CommandStatus{Status: "SUCCESS", Message: outcome.Message, QueryID: ksql.NullString(outcome.QueryID)},
	}
	command.Warnings = warningsOf(outcome)
	a.commands.add(command.ID, command.Status)
	return command
}

func warningsOf(outcome engine.Outcome) []ksql.Warning {
	return mapList(outcome.Warnings, func(message string) ksql.Warning { return ksql.Warning{Message: message} })
}

func schemaAssertion(tree *syntax.AssertSchema) (ksql.Entity, error) {
	assertion := &ksql.SchemaAssertion{Subject: ksql.NullString(tree.Subject.Text), Exists: !tree.NotExists}
	if tree.ID != nil {
		id, _, err := plan.Evaluate(tree.ID)
		if err != nil {
			return nil, err
		}
		assertion.ID = new(int(id.Int()))
	}
	return assertion, nil
}
