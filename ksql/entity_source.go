package ksql

// StreamList answers SHOW STREAMS.
type StreamList struct {
	EntityHeader
	Streams List[Source] `json:"streams"`
}

// TableList answers SHOW TABLES.
type TableList struct {
	EntityHeader
	Tables List[Source] `json:"tables"`
}

// A Source is a stream or a table.
type Source struct {
	// Type is STREAM or TABLE.
	Type        string `json:"type"`
	Name        string `json:"name"`
	Topic       string `json:"topic"`
	KeyFormat   string `json:"keyFormat"`
	ValueFormat string `json:"valueFormat"`
	IsWindowed  bool   `json:"isWindowed"`
	// TopicPlace is sent only by an embedded engine that runs over a Kafka cluster.
	TopicPlace TopicPlace `json:"topicPlace,omitempty"`
}

// DescribedSource answers DESCRIBE of one stream or table.
type DescribedSource struct {
	EntityHeader
	Source SourceDescription `json:"sourceDescription"`
}

// SourceDescriptionList answers DESCRIBE STREAMS and TABLES, and SHOW STREAMS and TABLES EXTENDED.
type SourceDescriptionList struct {
	EntityHeader
	Sources List[SourceDescription] `json:"sourceDescriptions"`
}

// SourceDescription describes a stream or a table.
type SourceDescription struct {
	Name string `json:"name"`
	// Type is STREAM or TABLE.
	Type string `json:"type"`
	// WindowType is TUMBLING, HOPPING, SESSION or empty.
	WindowType NullString  `json:"windowType"`
	Fields     List[Field] `json:"fields"`
	// Timestamp names the column that gives a row its time, if one does.
	Timestamp   string `json:"timestamp"`
	KeyFormat   string `json:"keyFormat"`
	ValueFormat string `json:"valueFormat"`
	Topic       string `json:"topic"`
	// Partitions is 0 when the topic is gone.
	Partitions   int                `json:"partitions"`
	Replication  int                `json:"replication"`
	Statement    string             `json:"statement"`
	Extended     bool               `json:"extended"`
	ReadQueries  List[RunningQuery] `json:"readQueries"`
	WriteQueries List[RunningQuery] `json:"writeQueries"`
	// SourceConstraints names the streams and tables that must be dropped before this one.
	SourceConstraints List[string] `json:"sourceConstraints"`
	Statistics        string       `json:"statistics"`
	ErrorStats        string       `json:"errorStats"`
	ClusterStatistics List[Metric] `json:"clusterStatistics"`
	ClusterErrorStats List[Metric] `json:"clusterErrorStats"`
	// QueryOffsets covers the input topics of the queries that write this source.
	QueryOffsets List[QueryOffsets] `json:"queryOffsetSummaries"`
	// Log describes the topic. Only the embedded engine sends it.
	Log *TopicLog `json:"log,omitempty"`
	// TopicPlace is sent only by an embedded engine that runs over a Kafka cluster. It
	// is known even while the cluster is away, and TopicError then says why Log is not.
	TopicPlace TopicPlace `json:"topicPlace,omitempty"`
	TopicError string     `json:"topicError,omitempty"`
}

// TopicLog is what the embedded engine knows of a topic's records.
type TopicLog struct {
	// ID differs between topics that have had the same name.
	ID string `json:"id"`
	// Records goes by offsets, so it includes those that compaction has removed.
	Records int64 `json:"records"`
}

// A Metric is one host's measure of a source's topic.
type Metric struct {
	Name  string  `json:"name"`
	Host  string  `json:"host"`
	Value float64 `json:"value"`
	// Timestamp is in milliseconds since 1970.
	Timestamp int64 `json:"timestamp"`
}

// The names of the metrics that count a topic's records, since the queries that use it last started.
const (
	MetricWritten = "total-messages"
	MetricRead    = "consumer-total-messages"
	MetricFailed  = "consumer-failed-messages"
)

// QueryOffsets says how far a query has read its input.
type QueryOffsets struct {
	GroupID string             `json:"groupId"`
	Topics  List[TopicOffsets] `json:"topicSummaries"`
}

// TopicOffsets says how far a query has read a topic.
type TopicOffsets struct {
	Topic      string                 `json:"kafkaTopic"`
	Partitions List[PartitionOffsets] `json:"offsets"`
}

// PartitionOffsets says how far a query has read a partition. Its lag is LogEndOffset - ConsumerOffset.
type PartitionOffsets struct {
	Partition      int   `json:"partition"`
	LogStartOffset int64 `json:"logStartOffset"`
	LogEndOffset   int64 `json:"logEndOffset"`
	ConsumerOffset int64 `json:"consumerOffset"`
}

// TopicList answers SHOW TOPICS.
type TopicList struct {
	EntityHeader
	Topics List[Topic] `json:"topics"`
}

// A Topic is a Kafka topic.
type Topic struct {
	Name string `json:"name"`
	// ReplicaInfo holds the number of replicas of each partition.
	ReplicaInfo List[int] `json:"replicaInfo"`
	// Log is sent only by the embedded engine.
	Log *TopicLog `json:"log,omitempty"`
	// Place and Hides are as in [Placed].
	Place TopicPlace `json:"place,omitempty"`
	Hides bool       `json:"hides,omitempty"`
}

// ExtendedTopicList answers SHOW TOPICS EXTENDED.
type ExtendedTopicList struct {
	EntityHeader
	Topics List[ExtendedTopic] `json:"topics"`
}

// An ExtendedTopic is a topic with a count of its readers.
type ExtendedTopic struct {
	Topic
	ConsumerCount      int `json:"consumerCount"`
	ConsumerGroupCount int `json:"consumerGroupCount"`
}
