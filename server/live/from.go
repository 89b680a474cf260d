package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

const (
	earliest = "earliest"
	latest   = "latest"

	offsetReset   = "auto.offset.reset"
	streamsPrefix = "ksql.streams."
)

// CheckFrom refuses a place to start from other than earliest, latest and none.
func CheckFrom(from string) error {
	if from != "" && from != earliest && from != latest {
		return fmt.Errorf("a cell cannot start from %q: use from=earliest or from=latest", from)
	}
	return nil
}

// DefaultFrom returns where a cell's first push query or PRINT starts if the
// cell does not say: "earliest" or "latest".
func DefaultFrom(sql string, above []string, isTable func(source string) bool) string {
	// Applying settings needs no server, and what does not apply has its error when it is run.
	script := script{session: new(ksql.Client).NewSession()}
	_ = script.applyAbove(above)
	statements, _ := script.prepareCell(sql)
	for _, st := range statements {
		if st.kind == syntax.Push || st.kind == syntax.Print {
			tree, _ := syntax.ParseStatement(cmp.Or(st.bound.Text, st.piece.Text))
			return startOf(tree, st.session, isTable)
		}
	}
	return latest
}

// startOf returns where a statement starts in a session.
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

// StartFrom makes a push query or PRINT start where its cell says, which must
// pass CheckFrom. It changes the session, so give it a clone, and returns the
// text to run in it. It leaves other statements alone.
func StartFrom(ctx context.Context, session *ksql.Session, statement, from string) string {
	if kind := syntax.Classify(statement); from != "" && (kind == syntax.Push || kind == syntax.Print) {
		session.Set(offsetReset, from)
	}
	tree, err := syntax.ParseStatement(statement)
	if err != nil {
		return statement
	}
	switch tree := tree.(type) {
	case *syntax.PrintTopic:
		if !tree.FromBeginning && startOf(tree, session, nil) == earliest { // PRINT need not heed the property.
			return statement[:tree.Topic.End] + " FROM BEGINNING " + statement[tree.Topic.End:]
		}
	case *syntax.Select:
		if from == latest && tree.Kind() == syntax.Push && looksUpTables(ctx, session, tree) {
			// Unset, a stream starts from now and a table from its beginning. With
			// latest, the table would be empty and the join would find nothing.
			session.Unset(offsetReset)
		}
	}
	return statement
}

// looksUpTables reports whether a query joins a stream to a table.
func looksUpTables(ctx context.Context, session *ksql.Session, query *syntax.Select) bool {
	if len(query.Joins) == 0 {
		return false
	}
	sources, err := describeSources(ctx, session, query)
	return err == nil && !isTable(sources[0]) && slices.ContainsFunc(sources, isTable)
}

func isTable(source ksql.SourceDescription) bool { return source.Type == string(syntax.Table) }
