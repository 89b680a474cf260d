package topic

import "context"

// Consumed is a [Topic] that other programs can read, as a cluster's is.
type Consumed interface {
	// Groups returns the consumer groups that have an offset or a member on the
	// topic, ordered by name. It leaves out those that permissions hide.
	Groups(ctx context.Context) ([]Group, error)
}

// A Group is a consumer group, as far as it concerns one topic.
type Group struct {
	Name string
	// State is in Kafka's words, such as Stable, PreparingRebalance or Empty.
	State string
	// Members counts all of them, also those that read only other topics. It is -1 if the cluster does not tell.
	Members int
	// Claims has the partitions in which the group has an offset or a member, in order.
	Claims []Claim
}

// A Claim is a group's place in a partition.
type Claim struct {
	Partition int
	// Committed is the offset that the group reads next, or -1 if it has committed none.
	Committed int64
	// End is past the newest record, even one of an open transaction.
	End int64
	// Client and Host are those of the member that reads the partition, if there is one.
	Client, Host string
}
