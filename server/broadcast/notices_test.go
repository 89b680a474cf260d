package broadcast

import (
	"strings"
	"testing"

	"ksqlworkbench/server/live"
)

func TestANoticeNamesNoHost(t *testing.T) {
	c := bareChannel(live.ViewFeed, defaultLimits)
	for _, kind := range []string{"waiting", "behind", "partial"} {
		c.Notify(live.Notice{Kind: kind, Message: "dial tcp broker.example:9092: connection refused"})
	}
	if sent := string(c.statusJSON); len(c.status.Notices) != 2 || strings.Contains(sent, "broker.example") {
		t.Errorf("viewers are sent %s", sent)
	}
}
