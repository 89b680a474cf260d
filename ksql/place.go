package ksql

// TopicPlace says where a topic is. Only an embedded engine that runs over a
// Kafka cluster has two places, so from any other server it is empty.
type TopicPlace string

// The places.
const (
	// OnCluster is a topic that others share. An insert into it leaves the workspace.
	OnCluster TopicPlace = "cluster"
	// Local is a topic in the engine's own log.
	Local TopicPlace = "local"
)

// Placed is what the topics of such an engine's log have, besides their records.
type Placed interface {
	// Place also reports, of a local topic in a list, whether it hides one of the cluster's.
	Place() (place TopicPlace, hides bool)
}
