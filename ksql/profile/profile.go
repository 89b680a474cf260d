package profile

import (
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// A Sample is some records of a topic, newest first, and how their bytes are to be read.
type Sample struct {
	Topic      string
	Records    []topic.Record
	Key, Value Encoding
	// Window is the one in the keys, if any. A size of 0 is guessed.
	Window plan.Windowing
	// Registry is nil if there is none. A format that needs one is then not tried.
	Registry registry.Registry
}

// An Encoding is what is known of the keys or of the values.
type Encoding struct {
	// Format is KAFKA, if it has no name. DELIMITED with no delimiter has it guessed.
	Format serde.Format
	// Kind is for KAFKA. If it is not set, it is STRING for UTF-8 and otherwise BYTES.
	Kind types.Kind
	// Columns is for PROTOBUF_NOSR, whose bytes do not tell them.
	Columns types.Schema
}

// Options are the user's choices.
type Options struct {
	// Name is as it would be typed without backticks. If it is empty, it follows the topic's.
	Name  string `json:"name"`
	Table bool   `json:"table"`
	// Timestamp is empty, or one of [Profile.Times].
	Timestamp string `json:"timestamp"`
}

// A Profile is a statement, and what it makes of a sample.
type Profile struct {
	Name  string `json:"name"`
	Table bool   `json:"table"`
	// Statement creates the source, and Select reads it.
	Statement string `json:"statement"`
	Select    string `json:"select,omitempty"`
	// Notes are about the statement as a whole.
	Notes []string `json:"notes,omitempty"`
	// Times names the columns that could give rows their time.
	Times []string `json:"times,omitempty"`
	// Keyed says that there are keys, as a table needs.
	Keyed bool `json:"keyed"`

	// Problem says why the statement would be refused.
	Problem string `json:"problem,omitempty"`
	// Trial is nil if there is a Problem, or no registry for a format that needs one.
	*Trial
}

// A Trial is how a statement's source reads a sample. Each record is a row, a tombstone or a failure.
type Trial struct {
	Rows       int       `json:"rows"`
	Tombstones int       `json:"tombstones"`
	Failures   []Failure `json:"failures"`
	Fields     []Field   `json:"fields"`
}

// A Failure is a record that a query would skip.
type Failure struct {
	Partition int    `json:"partition"`
	Offset    int64  `json:"offset,string"`
	Cause     string `json:"cause"`
}

// Profile writes a statement for the sample, and tries it. env has the names that are taken.
func (s *Sample) Profile(env plan.Env, options Options) (*Profile, error) {
	d := s.draft()
	d.name, d.table = sourceName(options.Name, s.Topic, env), options.Table
	p, rows, err := s.try(env, d.String(), d.remarks)
	if err != nil {
		return nil, err
	}
	times := rows.timeColumns()
	if d.timestamp = times.named(options.Timestamp); d.timestamp != nil {
		if p, _, err = s.try(env, d.String(), d.remarks); err != nil {
			return nil, err
		}
	}
	p.Name, p.Notes, p.Times, p.Keyed = d.name, append(d.notes, p.Notes...), times.names(), d.key.present()
	return p, nil
}

// Try reads the sample as a CREATE STREAM or TABLE would. It fails only if the registry is unavailable.
func (s *Sample) Try(env plan.Env, statement string) (*Profile, error) {
	p, _, err := s.try(env, statement, nil)
	return p, err
}
