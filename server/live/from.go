package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

const (
	earliest = "earliest"
	latest   = "latest"

	offsetReset   = "auto.offset.reset"
	streamsPrefix = "ksql.streams."
)

// CheckFrom refuses a place to start from other than none, earliest, latest, a span and a time.
func CheckFrom(from string) error {
	if _, timed := parseSince(from, time.Time{}); timed || from == "" || from == earliest || from == latest {
		return nil
	}
	return fmt.Errorf("a cell cannot start from %q: use earliest, latest, a span such as 15m, or a time such as 2026-10-14T14:30Z", from)
}

// Start is how to run a statement so that it starts where its cell says.
type Start struct {
	// Text is what to send. The statement's select list is where it was.
	Text string
	// Since is the time that it starts from, if it has one.
	Since time.Time
	// rewritten says that Text is not the statement.
	rewritten bool
}

// Run runs the statement. asWritten runs it as the user wrote it, which is also
// how a mistake of the user's gets its place in the user's text.
func (s Start) Run(ctx context.Context, session *ksql.Session, asWritten func() (*ksql.Result, error)) (*ksql.Result, error) {
	if !s.rewritten {
		return asWritten()
	}
	result, err := session.Run(ctx, s.Text)
	refusal, refused := errors.AsType[*ksql.Error](err)
	if !refused {
		return result, err
	}
	if result, err = asWritten(); err != nil {
		return nil, err
	}
	result.Close()
	return nil, fmt.Errorf("the statement cannot start from there: %s", refusal.Message)
}

// StartFrom makes a push query or PRINT start where its cell says, which must
// pass CheckFrom. It changes the session, so give it a clone. It leaves other
// statements alone. tree is nil if the statement does not parse.
func StartFrom(ctx context.Context, session *ksql.Session, statement string, tree syntax.Statement, from string) (Start, error) {
	return startFrom(session, statement, tree, from, func() ([]ksql.SourceDescription, error) {
		query, _ := tree.(*syntax.Select)
		return describeSources(ctx, session, query)
	})
}

func startFrom(session *ksql.Session, statement string, tree syntax.Statement, from string, sources func() ([]ksql.SourceDescription, error)) (Start, error) {
	start, kind := Start{Text: statement}, KindOf(statement, tree)
	if kind != syntax.Push && kind != syntax.Print {
		return start, nil
	}
	if since, timed := parseSince(from, time.Now()); timed {
		session.Set(offsetReset, earliest)
		return startSince(statement, tree, since, sources)
	}
	if from != "" {
		session.Set(offsetReset, from)
	}
	switch tree := tree.(type) {
	case *syntax.PrintTopic:
		if !tree.FromBeginning && startOf(tree, session, nil) == earliest { // PRINT need not heed the property.
			start = Start{Text: statement[:tree.Topic.End] + " FROM BEGINNING " + statement[tree.Topic.End:], rewritten: true}
		}
	case *syntax.Select:
		if from == latest && len(tree.Joins) > 0 && looksUpTables(sources()) {
			// Unset, a stream starts from now and a table from its beginning. With
			// latest, the table would be empty and the join would find nothing.
			session.Unset(offsetReset)
		}
	}
	return start, nil
}

func startSince(statement string, tree syntax.Statement, since time.Time, describe func() ([]ksql.SourceDescription, error)) (Start, error) {
	if printTopic, ok := tree.(*syntax.PrintTopic); ok {
		return Start{}, syntax.Errorf(printTopic.Topic, "PRINT cannot start from a time").
			WithHint("start it from the beginning or from now, or SELECT from a stream on this topic")
	}
	query, ok := tree.(*syntax.Select)
	if !ok {
		_, err := syntax.ParseStatement(statement)
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			fault.Msg += " (only a query that the workbench can parse can start from a time)"
		}
		return Start{}, err
	}
	sources, err := describe()
	if refusal, ok := errors.AsType[*ksql.Error](err); ok {
		return Start{}, syntax.Errorf(query.Relations()[len(sources)].Source, "%s", refusal.Message).WithHint(refusal.Hint)
	}
	if err != nil {
		return Start{}, err
	}
	if isTable(sources[0]) {
		return Start{}, syntax.Errorf(query.From.Source, "a query on a table cannot start from a time, since that would hide the keys that have not changed since").
			WithHint("start it from its current state (from=earliest) or from now (from=latest)")
	}
	return Start{Text: filterSince(statement, query, sources, since), Since: since, rewritten: true}, nil
}

// startOf returns where a statement starts in a session: "earliest" or "latest".
func startOf(tree syntax.Statement, session *ksql.Session, isTable func(source string) bool) string {
	properties := session.Properties()
	set := strings.ToLower(cmp.Or(properties[offsetReset], properties[streamsPrefix+offsetReset]))
	if printTopic, ok := tree.(*syntax.PrintTopic); ok && printTopic.FromBeginning {
		return earliest
	}
	if query, ok := tree.(*syntax.Select); ok && set == "" && query.From != nil && isTable(query.From.Source.Text) {
		return earliest
	}
	if set == earliest {
		return earliest
	}
	return latest
}

// looksUpTables reports whether the sources are those of a query that joins a stream to a table.
func looksUpTables(sources []ksql.SourceDescription, err error) bool {
	return err == nil && !isTable(sources[0]) && slices.ContainsFunc(sources, isTable)
}
