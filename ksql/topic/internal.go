package topic

import "regexp"

var internalNames = regexp.MustCompile(`^(__?confluent.*|_schemas|__(consumer_offsets|transaction_state|share_group_state)|connect-(configs|offsets|status|statuses))$`)

// IsInternal reports whether Kafka, Connect, Schema Registry or ksqlDB keeps its
// own state in the topic of a name. A [Log] treats such a topic as any other.
func IsInternal(name string) bool { return internalNames.MatchString(name) }
