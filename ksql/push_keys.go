package ksql

import (
	"context"
	"fmt"

	"ksqlworkbench/ksql/keying"
	"ksqlworkbench/ksql/syntax"
)

// A push is a push query that is ready to be sent.
type push struct {
	session   *Session
	statement *statement
	tree      *syntax.Select // nil if it does not parse
	sources   []SourceDescription
	// keys is set if the result is a table. The statement then has the columns that it adds.
	keys *keying.Plan
}

func planPush(ctx context.Context, on Querier, query Statement) (p *push, err error) {
	if built, ok := query.(Query); ok {
		query = built.pushed()
	}
	p = &push{}
	if p.session, p.statement, err = ready(ctx, on, query); err != nil {
		return nil, err
	}
	switch p.tree, _ = p.statement.tree.(*syntax.Select); {
	case p.statement.kind != syntax.Push && (p.statement.tree != nil || p.statement.kind == syntax.Pull):
		return nil, p.statement.refuse("expected a push query, which is a SELECT with EMIT CHANGES; Pull runs one that has none")
	case p.tree == nil:
		return p, nil // The server has the last word.
	}
	for _, relation := range p.tree.Relations() {
		source, err := p.session.client.Describe(ctx, relation.Source.Text)
		if err != nil {
			return nil, err
		}
		p.sources = append(p.sources, source)
	}
	if len(p.tree.GroupBy) == 0 && p.sources[0].Type != string(syntax.Table) {
		return p, nil
	}
	return p, p.addKeys(ctx)
}

func (p *push) addKeys(ctx context.Context) error {
	explained, err := p.session.explain(ctx, p.statement)
	if err != nil {
		return err
	}
	known := keying.Query{Text: p.statement.sent, Tree: p.tree, Explained: explained.Schema()}
	for _, source := range p.sources {
		known.Sources = append(known.Sources, source)
	}
	if p.keys, err = keying.New(known); err != nil {
		return fmt.Errorf("the query's rows cannot be told apart, so read them with Session.Query: %w", err)
	}
	p.statement = inPlaceOf(p.keys.Text, syntax.Push)
	return nil
}

// inPlaceOf is a query that the client has derived from the caller's.
func inPlaceOf(text string, kind syntax.Kind) *statement {
	return &statement{script: text, piece: syntax.Split(text)[0], sent: text, kind: kind}
}

// keyOfTombstone moves each part of the key to the columns that hold it in other rows, and leaves the rest nil.
func keyOfTombstone(keys *keying.Plan, columns [][]byte) [][]byte {
	moved := make([][]byte, len(columns))
	for _, part := range keys.Parts {
		for _, i := range part.InRows {
			moved[i] = columns[part.InDeletes]
		}
	}
	return moved
}

func spellKey(keys *keying.Plan, columns [][]byte) string {
	key := append(make([]byte, 0, 64), '[')
	for _, part := range keys.Parts {
		key = append(append(key, columns[part.InRows[0]]...), ',')
	}
	key[len(key)-1] = ']'
	return string(key)
}
