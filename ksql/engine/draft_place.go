package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

// place decides whether a declared source is on the cluster's topic. One that
// replaces another stays where that was. If the cluster hides whether it has the
// topic, the source is local, and denial says why.
func (d *draft) place(source *plan.Source) (denial, err error) {
	if existing := d.Sources[source.Name]; existing != nil && existing.Topic == source.Topic {
		source.OnCluster = existing.OnCluster
		return nil, nil
	}
	_, local := d.topics.find(source.Topic)
	if local || !d.cluster.HasLog() || source.Topic == plan.ProcessingLogTopic || topic.ValidateName(source.Topic) != nil {
		return nil, nil //nolint:nilerr // The name is refused when its topic is claimed.
	}
	switch _, err := d.cluster.Find(source.Topic); {
	case err == nil:
		source.OnCluster = true
		return nil, nil
	case errors.Is(err, topic.ErrDenied):
		return err, nil
	case outOfSight(err):
		return nil, nil
	default:
		return nil, fmt.Errorf("cannot tell whether the cluster has the topic %s: %w", source.Topic, err)
	}
}

// claimTopic finds or creates the topic of a declared source, and returns its number of partitions.
func (d *draft) claimTopic(source *plan.Source, request plan.TopicRequest) (int, error) {
	switch denial, err := d.place(source); {
	case err != nil:
		return 0, err
	case denial != nil && request.Partitions == 0:
		return 0, denial
	case denial != nil:
		d.warn("The topic %s is local, as the cluster does not say whether it has one: %v", source.Topic, denial)
	}
	return d.topics.claim(source, request)
}

// checkInputs finds the topics that a new query reads on the cluster, and so where it can start.
func (d *draft) checkInputs(at syntax.Node, query *plan.Persistent) error {
	for _, scan := range query.Scans {
		if !scan.Source.OnCluster {
			continue
		}
		if _, err := d.cluster.Find(scan.Source.Topic); err != nil {
			return syntax.Errorf(at, "cannot read the %s: %v", scan.Source, err)
		}
	}
	return nil
}

// warnOfHiding names the sources that will not see what is written to a local topic, though theirs has its name.
func (d *draft) warnOfHiding(topicName string) {
	for _, name := range slices.Sorted(maps.Keys(d.Sources)) {
		if source := d.Sources[name]; source.OnCluster && source.Topic == topicName {
			d.warn("This writes to a local topic %s. The %s goes on reading the cluster's topic of that name.", topicName, source)
		}
	}
}
