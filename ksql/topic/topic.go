// Package topic describes a partitioned log of records in Kafka's terms, so
// that the engine and the pages need not know where the records are kept.
//
// Package topictest checks that an implementation keeps the promises made here.
package topic

import (
	"context"
	"errors"
)

// Implementations wrap these errors with the topic's name.
var (
	ErrNotFound = errors.New("does not exist")
	ErrExists   = errors.New("already exists")
	ErrDeleted  = errors.New("was deleted")
	// ErrGrown ends a [Topic] whose number of partitions is out of date. The
	// log has one with the same ID and offsets, and the new partitions too.
	ErrGrown = errors.New("has gained partitions")
)

// The errors of a log that is a cluster.
var (
	// ErrUnavailable means that nothing was changed, and that asking again may succeed.
	ErrUnavailable = errors.New("the Kafka cluster is unavailable")
	// ErrDenied means that the cluster's permissions refuse it.
	ErrDenied = errors.New("the Kafka cluster denies it")
	// ErrRefused means that the cluster will not do it for another reason, such as a record's size.
	ErrRefused = errors.New("the Kafka cluster refuses it")
	// ErrUncertain is of a write that was not confirmed. Sending it again could apply it twice.
	ErrUncertain = errors.New("the Kafka cluster did not confirm the write, which may or may not have been applied")
)

// A Log is a set of topics. It is safe for concurrent use.
type Log interface {
	// List returns the topics, ordered by name.
	List(ctx context.Context) ([]Topic, error)
	// Topic finds a topic by its exact name, or fails with [ErrNotFound].
	Topic(ctx context.Context, name string) (Topic, error)
	// Create makes an empty topic, or fails with [ErrExists].
	Create(ctx context.Context, name string, config Config) (Topic, error)
	// Delete removes a topic and its records, or fails with [ErrNotFound].
	Delete(ctx context.Context, name string) error
}

// A Topic is one topic, from its creation until its deletion. After that its
// calls fail with [ErrDeleted], even if the name has been used again. It is
// safe for concurrent use and needs no closing.
type Topic interface {
	Name() string
	// ID differs between topics that have had the same name, and survives a
	// restart. Whoever saves an offset should save the ID with it.
	ID() string
	// Partitions returns their number. They count from 0.
	Partitions() int

	// Describe returns the topic's settings and its present offsets. For many
	// topics use [DescribeAll], since a call can be a round trip.
	Describe(ctx context.Context) (Description, error)

	// SetCleanup changes [Config.Compacted] and [Config.RetentionMillis], durably.
	// The log drops records in its own time.
	SetCleanup(ctx context.Context, compacted bool, retentionMillis int64) error

	// Append adds each record to the partition that it names, in order, and
	// returns once they are durable and can be read. It ignores their offsets.
	Append(ctx context.Context, records ...Record) error

	// Read appends to dst the records of a partition from offset on, and returns
	// the offset to read from next. It does not wait: when it adds no record,
	// there is none yet, and next is past any gap at the end. Offsets rise but
	// can have gaps, and one that retention has passed reads from the oldest
	// record. The records' bytes stay valid, and must not be changed.
	Read(ctx context.Context, dst []Record, partition int, offset int64, limit Limit) (records []Record, next int64, err error)

	// OffsetAt returns the lowest offset in a partition whose record has this
	// time or a later one, or else the partition's end. Times need not rise with
	// offsets, so records after it can be earlier.
	OffsetAt(ctx context.Context, partition int, time int64) (int64, error)

	// Notify sends on wake, without blocking, whenever there are new records to
	// read and when the topic is deleted, until stop is called. One channel with
	// a buffer of 1 can serve many topics. No record is missed by a caller that
	// calls Notify, reads until nothing comes, and only then waits on wake.
	// It also sends when a cluster is lost, and when it is back.
	Notify(wake chan<- struct{}) (stop func())
}

// A Description is a topic at one moment.
type Description struct {
	Config
	Offsets []Span // by partition

	// Sparse says that offsets can lack a record even without compaction, as
	// those of a transaction's markers do. A span then only bounds their number.
	Sparse bool
	// RetentionBytes, if it is not zero, lets the log drop the oldest records
	// of a partition that is larger. [Topic.SetCleanup] keeps it as it is.
	RetentionBytes int64
	// CleanupHidden says that the log's permissions hide compaction and retention, which are then zero here.
	CleanupHidden bool
}

// A Span is the offsets of a partition's records: none is below Start, and
// the next one that can be read is at End or above. End stops short of a
// transaction that is still open.
type Span struct {
	Start, End int64
}

// A Limit ends a read once it has this many records, or this many bytes by
// [Record.Size]. The first record is read whatever the limit.
type Limit struct {
	Records, Bytes int
}
