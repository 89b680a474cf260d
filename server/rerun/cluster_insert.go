package rerun

import (
	"context"
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// ClusterQuestion returns what to ask before an INSERT … VALUES on the embedded
// engine over a cluster, or "" if its row stays in the workspace. Only the catalog
// knows that, so the question cannot come before the statement's turn.
func ClusterQuestion(ctx context.Context, client *ksql.Client, insert *syntax.InsertValues, cluster string) (string, error) {
	s, err := catalog{client.NewSession()}.source(ctx, insert.Target.Text)
	if s == nil || s.TopicPlace != ksql.OnCluster {
		return "", err
	}
	return fmt.Sprintf("Insert into %s? That writes to the topic %s on the Kafka cluster %s, where others may read it.", insert.Target, s.Topic, cluster), nil
}
