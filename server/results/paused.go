package results

import (
	"context"
	"slices"

	"ksqlworkbench/ksql"
)

// MarkPaused corrects the state in the descriptions of running queries. ksqlDB
// describes a paused query as RUNNING, and only SHOW QUERIES tells them apart.
func MarkPaused(ctx context.Context, session *ksql.Session, entities ksql.Entities) {
	running := slices.DeleteFunc(descriptionsIn(entities), func(q *ksql.QueryDescription) bool {
		return q.State != "RUNNING" || q.QueryType != "PERSISTENT"
	})
	if len(running) == 0 {
		return
	}
	answer, _ := session.Execute(ctx, "SHOW QUERIES;") // Without it, the server's word stands.
	statuses := map[string]string{}
	for _, entity := range answer {
		if list, ok := entity.(*ksql.QueryList); ok {
			for _, q := range list.Queries {
				statuses[q.ID] = queryStatus(q)
			}
		}
	}
	for _, q := range running {
		if status, listed := statuses[q.ID]; listed {
			q.State = ksql.NullString(status)
		}
	}
}

func descriptionsIn(entities ksql.Entities) (descriptions []*ksql.QueryDescription) {
	for _, entity := range entities {
		switch e := entity.(type) {
		case *ksql.ExplainedQuery:
			descriptions = append(descriptions, &e.Query)
		case *ksql.QueryDescriptionList:
			for i := range e.Queries {
				descriptions = append(descriptions, &e.Queries[i])
			}
		}
	}
	return descriptions
}
