package workload

import (
	"encoding/binary"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/topic"
)

// Each job again, in plain Go: what a size that Kafka Streams does not run is checked against.

func filterViews(s Size, emit func(topic.Record)) {
	for v := range s.views {
		if v.status != 200 || v.bytes <= 4000 {
			continue
		}
		latency := strconv.FormatFloat(v.latency, 'f', -1, 64)
		if !strings.Contains(latency, ".") {
			latency += ".0"
		}
		emit(record(v.time, v.user, `{"PAGEID":"Page_%d","BITS":%d,"LATENCY":%s}`, v.page, 8*v.bytes, latency))
	}
}

func countViews(s Size, emit func(topic.Record)) {
	type group struct {
		window       int64
		views, total int
	}
	groups := make([]group, s.Keys) // Views come in the order of their times, so a user's last window is enough.
	for v := range s.views {
		g := &groups[v.user]
		if window := v.time - v.time%60_000; g.window != window {
			*g = group{window: window}
		}
		g.views, g.total = g.views+1, g.total+v.bytes
		r := record(v.time, v.user, `{"VIEWS":%d,"TOTAL":%d}`, g.views, g.total)
		r.Key = binary.BigEndian.AppendUint64(r.Key, uint64(g.window))
		emit(r)
	}
}

func joinViews(s Size, emit func(topic.Record)) {
	users := s.users()
	for v := range s.views {
		emit(record(v.time, v.user, `{"PAGEID":"Page_%d","REGIONID":"Region_%d","PLAN":%q}`, v.page, users[v.user].region, users[v.user].plan))
	}
}
