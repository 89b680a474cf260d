package live

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// describeSources returns, with an error, those before the one that failed.
func describeSources(ctx context.Context, session *ksql.Session, query *syntax.Select) ([]ksql.SourceDescription, error) {
	if query == nil {
		return nil, errors.New("the workbench cannot parse the query")
	}
	var sources []ksql.SourceDescription
	for _, relation := range query.Relations() {
		described, err := describeSource(ctx, session, relation.Source.Text)
		if err != nil {
			return sources, err
		}
		sources = append(sources, described.Source)
	}
	return sources, nil
}

// describeSource quotes the name, since a bare TABLES or FUNCTION would describe something else.
func describeSource(ctx context.Context, session *ksql.Session, name string) (*ksql.DescribedSource, error) {
	return ask[*ksql.DescribedSource](ctx, session, "DESCRIBE "+syntax.Backquote(name))
}

func isTable(source ksql.SourceDescription) bool { return source.Type == string(syntax.Table) }

// ask is ksql.Ask for a statement that the user did not write, so a refusal says which it was.
func ask[E ksql.Entity](ctx context.Context, session *ksql.Session, statement string) (E, error) {
	answer, err := ksql.Ask[E](ctx, session, statement)
	if _, refused := errors.AsType[*ksql.Error](err); refused {
		verb, _, _ := strings.Cut(statement, " ")
		err = fmt.Errorf("%s failed: %w", verb, err)
	}
	return answer, err
}
