package topic

import (
	"errors"
	"fmt"
	"math"
)

const maxNameLength = 249

// Config holds the settings of a topic.
type Config struct {
	Partitions int
	Replicas   int
	// Compacted lets the log drop a record once a newer one has the same key.
	Compacted bool
	// RetentionMillis lets the log drop records whose time is more than this
	// long ago. Zero keeps them for ever.
	RetentionMillis int64
}

// Validate returns an error for settings that no log accepts.
func (c Config) Validate() error {
	switch {
	case c.Partitions < 1:
		return fmt.Errorf("a topic needs at least 1 partition, not %d", c.Partitions)
	case c.Replicas < 1 || c.Replicas > math.MaxInt16:
		return fmt.Errorf("a topic needs 1 to %d replicas, not %d", math.MaxInt16, c.Replicas)
	case c.RetentionMillis < 0:
		return fmt.Errorf("a topic's retention cannot be negative: %d ms", c.RetentionMillis)
	}
	return nil
}

// ValidateName returns an error for a name that Kafka would refuse.
func ValidateName(name string) error {
	switch {
	case name == "":
		return errors.New("a topic's name cannot be empty")
	case name == "." || name == "..":
		return fmt.Errorf("a topic cannot be named %q", name)
	case len(name) > maxNameLength:
		return fmt.Errorf("a topic's name can have at most %d characters, and this one has %d", maxNameLength, len(name))
	}
	for _, r := range name {
		if !allowedInName(r) {
			return fmt.Errorf("topic name %q has the character %q: use only a-z, A-Z, 0-9, '.', '_' and '-'", name, r)
		}
	}
	return nil
}

func allowedInName(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '_' || r == '-'
}
