package restapi

import (
	"context"
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
)

// inspect answers SHOW, DESCRIBE and EXPLAIN.
func (a *api) inspect(ctx context.Context, s *engine.Statement) (ksql.Entity, error) {
	switch tree := s.Tree.(type) {
	case *syntax.ShowList:
		return a.show(ctx, tree, s.Session)
	case *syntax.DescribeSource:
		return a.describeNamedSource(ctx, tree)
	case *syntax.DescribeSources:
		return a.describeSources(ctx, tree.Type, tree.Extended), nil
	case *syntax.DescribeFunction:
		return a.describeFunction(tree.Name)
	case *syntax.DescribeConnector:
		return a.describeConnector(s, tree.Name)
	case *syntax.Explain:
		return a.explain(ctx, s)
	default:
		return nil, fmt.Errorf("%w: no answer to a %T", engine.ErrInternal, tree)
	}
}

func (a *api) show(ctx context.Context, tree *syntax.ShowList, session engine.Session) (ksql.Entity, error) {
	switch tree.Subject {
	case syntax.Streams:
		if tree.Extended {
			return a.describeSources(ctx, syntax.Stream, true), nil
		}
		return &ksql.StreamList{Streams: mapList(a.sources(syntax.Stream), a.summarizeSource)}, nil
	case syntax.Tables:
		if tree.Extended {
			return a.describeSources(ctx, syntax.Table, true), nil
		}
		return &ksql.TableList{Tables: mapList(a.sources(syntax.Table), a.summarizeSource)}, nil
	case syntax.Queries:
		if tree.Extended {
			return a.describeQueries(ctx), nil
		}
		return &ksql.QueryList{Queries: mapList(a.engine.Queries(), summarizeQuery)}, nil
	case syntax.Topics, syntax.AllTopics:
		return a.listTopics(ctx, tree.Subject == syntax.AllTopics, tree.Extended), nil
	case syntax.Functions:
		return a.listFunctions(), nil
	case syntax.Types:
		return a.listTypes(), nil
	case syntax.Variables:
		return listVariables(session), nil
	case syntax.Properties:
		return listProperties(session), nil
	case syntax.Connectors, syntax.SourceConnectors:
		return &ksql.ConnectorList{Connectors: mapList(a.engine.Connectors(), summarizeConnector)}, nil
	case syntax.SinkConnectors:
		return &ksql.ConnectorList{}, nil
	case syntax.ConnectorPlugins:
		return listPlugins(), nil
	default:
		return nil, fmt.Errorf("%w: no answer to SHOW %s", engine.ErrInternal, tree.Subject)
	}
}
