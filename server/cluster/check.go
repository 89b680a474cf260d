package cluster

import (
	"context"
	"fmt"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/words"
)

// checkTimeout outlasts a slow server, which is asked once and then waited for.
const checkTimeout = 45 * time.Second

// A Verdict is what the test of one part found.
type Verdict struct {
	Part Part `json:"part"`
	// Problem is empty if the part works.
	Problem Problem `json:"problem,omitempty"`
	Title   string  `json:"title"`
	// Detail is what the server said, and Advice what to try.
	Detail string `json:"detail,omitempty"`
	Advice string `json:"advice,omitempty"`

	// cluster is the id of the Kafka cluster that the part is on, if it told.
	cluster string
}

// Check tests the parts side by side, and reports each as it ends, one at a time.
// A later verdict on a part replaces an earlier one. It changes nothing on any server.
func (a *Access) Check(ctx context.Context, report func(Verdict)) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	var tests sync.WaitGroup
	var reporting sync.Mutex
	clusters := map[Part]string{}
	start := func(part Part, e *Endpoint, test func(context.Context) (Verdict, error)) {
		if e == nil {
			return
		}
		tests.Go(func() {
			verdict, err := test(ctx)
			if err != nil {
				verdict = diagnose(part, e, err)
			}
			verdict.Part = part
			reporting.Lock()
			defer reporting.Unlock()
			clusters[part] = verdict.cluster
			report(verdict)
		})
	}
	start(KsqlDB, a.Settings.KsqlDB, a.testKsqlDB)
	start(Kafka, a.Settings.Kafka, a.testKafka)
	start(Registry, a.Settings.Registry, a.testRegistry)
	tests.Wait()

	if ours, theirs := clusters[Kafka], clusters[KsqlDB]; ours != theirs && ours != "" && theirs != "" {
		report(Verdict{
			Part: Kafka, Problem: OtherCluster, Title: "This is not ksqlDB’s cluster",
			Detail: fmt.Sprintf("The brokers are of cluster %s, and ksqlDB runs on %s.", ours, theirs),
			Advice: "Topic pages would show other records than queries read. Give the brokers that ksqlDB uses.",
		})
	}
}

// testKsqlDB also lists topics, since a server lets in users who may do nothing.
func (a *Access) testKsqlDB(ctx context.Context) (Verdict, error) {
	info, err := a.Client.Info(ctx)
	if err != nil {
		return Verdict{}, err
	}
	list, err := ksql.Ask[*ksql.TopicList](ctx, a.Client.NewSession(), "SHOW TOPICS")
	if err != nil {
		return Verdict{}, fmt.Errorf("it answers, but SHOW TOPICS fails: %w", err)
	}
	detail := fmt.Sprintf("Version %s, service %s, %s.", info.Version, info.ServiceID, words.Counted(len(list.Topics), "topic"))
	return Verdict{Title: "Connected", Detail: detail, cluster: info.KafkaClusterID}, nil
}

func (a *Access) testKafka(ctx context.Context) (Verdict, error) {
	found, err := a.kafka.Probe(ctx)
	detail := fmt.Sprintf("Cluster %s, %s, %s.", found.ID, words.Counted(len(found.Brokers), "broker"), words.Counted(found.Topics, "topic"))
	return Verdict{Title: "Connected", Detail: detail, cluster: found.ID}, err
}

func (a *Access) testRegistry(ctx context.Context) (Verdict, error) {
	subjects, err := a.registry.Probe(ctx)
	return Verdict{Title: "Connected", Detail: words.Counted(subjects, "subject") + "."}, err
}
