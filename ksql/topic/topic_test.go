package topic_test

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql/topic"
)

// The partitions are those that a real ksqlDB chose, out of six.
func TestKeysLandWhereKafkaPutsThem(t *testing.T) {
	for key, want := range map[string]int{
		"a": 4, "b": 2, "42": 4, "é": 3, "bob": 0, "alice": 3, "carol": 2, "user_1": 3, "user_3": 0, "order-1001": 0,
		`"a"`: 5, `"c"`: 1, `"user_1"`: 4, `"order-1001"`: 0,
		"\x00\x00\x00\x00": 4, "\x00\x00\x00\x02": 5, "\x00\x00\x00\x0b": 1,
	} {
		if got := topic.PartitionOf([]byte(key), 6); got != want {
			t.Errorf("key %q is in partition %d, want %d", key, got, want)
		}
	}
}

func TestNameRules(t *testing.T) {
	for name, problem := range map[string]string{
		"Page_views-2.0":         "",
		"...":                    "",
		strings.Repeat("a", 249): "",
		strings.Repeat("a", 250): "at most 249",
		"":                       "empty",
		"..":                     "cannot be named",
		"page views":             "' '",
		"café":                   "'é'",
	} {
		err := topic.ValidateName(name)
		if (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("name %q: got %v, want %q", name, err, problem)
		}
	}
}
