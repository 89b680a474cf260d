package kafka

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/topic"
)

// settingsLife is how long a topic's settings are believed, unless it is looked up again.
const settingsLife = 10 * time.Second

// The settings that matter here.
const (
	cleanupPolicy   = "cleanup.policy"
	retentionMillis = "retention.ms"
	retentionBytes  = "retention.bytes"
	maxBatchBytes   = "max.message.bytes"
	tieredStorage   = "remote.storage.enable"

	unlimited = "-1"
)

// settings are those of a topic, by Kafka's names.
type settings struct {
	values map[string]string
	hidden error // why there are no values
	asked  time.Time
}

func (s settings) number(name string) int64 {
	n, err := strconv.ParseInt(s.values[name], 10, 64)
	if err != nil {
		return -1
	}
	return n
}

func (s settings) policy(name string) bool {
	return slices.ContainsFunc(strings.Split(s.values[cleanupPolicy], ","), func(p string) bool { return strings.TrimSpace(p) == name })
}

// limit returns a retention if it is in force, and otherwise zero. Kafka ignores it without the policy "delete".
func (s settings) limit(name string) int64 {
	if n := s.number(name); n >= 0 && s.policy("delete") {
		return max(1, n)
	}
	return 0
}

func (s settings) description() topic.Description {
	return topic.Description{
		Config:         topic.Config{Compacted: s.policy("compact"), RetentionMillis: s.limit(retentionMillis)},
		RetentionBytes: s.limit(retentionBytes),
		CleanupHidden:  s.hidden != nil,
	}
}

// changesFor returns the fewest settings that give a topic this compaction and
// retention by age. A limit on its size stays in force if it is, and out of force if not.
func (s settings) changesFor(compacted bool, millis int64) map[string]string {
	changes, now := map[string]string{}, s.description()
	if now.Compacted == compacted && now.RetentionMillis == millis {
		return changes
	}
	deletes := !compacted || millis > 0 || now.RetentionBytes > 0
	if compacted != now.Compacted || deletes != s.policy("delete") {
		changes[cleanupPolicy] = policyOf(compacted, deletes)
	}
	if millis = cmp.Or(millis, -1); deletes && millis != s.number(retentionMillis) {
		changes[retentionMillis] = strconv.FormatInt(millis, 10)
	}
	if deletes && now.RetentionBytes == 0 && s.number(retentionBytes) >= 0 {
		changes[retentionBytes] = unlimited
	}
	return changes
}

func policyOf(compacts, deletes bool) string {
	switch {
	case compacts && deletes:
		return "compact,delete"
	case compacts:
		return "compact"
	default:
		return "delete"
	}
}

func (t *Topic) currentSettings() settings {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.settings
}

func (t *Topic) expireSettings() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.settingsExpired = time.Now()
}

func (t *Topic) settingsAreDue() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.settings.asked.After(t.settingsExpired) || time.Since(t.settings.asked) > settingsLife
}

func (t *Topic) keepSettings(s settings) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.asked.After(t.settings.asked) {
		t.settings = s
	}
}

// renewSettings reads those that are too old. A cluster that refuses is no error: the settings are then hidden.
func (l *Log) renewSettings(ctx context.Context, topics []*Topic) map[*Topic]error {
	due := map[string][]*Topic{}
	for _, t := range topics {
		if t.settingsAreDue() {
			due[t.name] = append(due[t.name], t)
		}
	}
	if len(due) == 0 {
		return nil
	}
	errs := map[*Topic]error{}
	found, err := askSettings(ctx, l.client, slices.Collect(maps.Keys(due)))
	for name, topics := range due {
		for _, t := range topics {
			if s := found[name]; err != nil || errors.Is(s.hidden, topic.ErrUnavailable) {
				errs[t] = cmp.Or(err, s.hidden)
			} else {
				t.keepSettings(s)
			}
		}
	}
	return errs
}

// askSettings does not use kadm, which asks for every setting and fails for all topics if one is denied.
func askSettings(ctx context.Context, broker kmsg.Requestor, names []string) (map[string]settings, error) {
	asking, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	request, asked := kmsg.NewPtrDescribeConfigsRequest(), time.Now()
	for _, name := range names {
		request.Resources = append(request.Resources, kmsg.DescribeConfigsRequestResource{
			ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: name,
			ConfigNames: []string{cleanupPolicy, retentionMillis, retentionBytes, maxBatchBytes, tieredStorage},
		})
	}
	reply, err := request.RequestWith(asking, broker)
	if err != nil {
		return nil, classify(ctx, err)
	}
	found := map[string]settings{}
	for _, r := range reply.Resources {
		s := settings{values: map[string]string{}, hidden: classify(ctx, kerr.ErrorForCode(r.ErrorCode)), asked: asked}
		for _, c := range r.Configs {
			if c.Value != nil {
				s.values[c.Name] = *c.Value
			}
		}
		found[r.ResourceName] = s
	}
	return found, nil
}
