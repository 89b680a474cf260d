package browse_test

import (
	"cmp"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/server/browse"
)

var gaps = rapid.SampledFrom([]int64{0, 0, 0, 0, 1, 7, 300, 1 << 40})

func drawTopic(t *rapid.T, risingTimes bool) *sparse {
	s := &sparse{mostARead: rapid.SampledFrom([]int{1, 3, 1000}).Draw(t, "most a read")}
	for p := range rapid.IntRange(1, 4).Draw(t, "partitions") {
		start := gaps.Draw(t, "start")
		var records []topic.Record
		next, time := start, int64(0)
		for range rapid.IntRange(0, 60).Draw(t, "records") {
			if time += rapid.Int64Range(0, 3).Draw(t, "wait"); !risingTimes {
				time = rapid.Int64Range(0, 80).Draw(t, "time")
			}
			next += gaps.Draw(t, "gap")
			records = append(records, topic.Record{Partition: p, Offset: next, Time: time, Value: make([]byte, rapid.IntRange(0, 99).Draw(t, "size"))})
			next++
		}
		s.records, s.spans = append(s.records, records), append(s.spans, topic.Span{Start: start, End: next + gaps.Draw(t, "last gap")})
	}
	return s
}

func shrinkReadAhead(t *rapid.T) {
	t.Cleanup(browse.SetReadAhead(topic.Limit{Records: 8, Bytes: rapid.SampledFrom([]int{1, 400, 1 << 20}).Draw(t, "bytes ahead")}))
}

// pageToTheEnd reads pages of any size, each from where the last ended.
func pageToTheEnd(t *rapid.T, b *browse.Topic, request browse.Request) (all []browse.Record) {
	for {
		request.Limit = rapid.IntRange(1, 40).Draw(t, "limit")
		page := scan(t, b, request)
		all, request.From = append(all, page.Records...), page.Reached
		if page.Left == 0 {
			return all
		}
		equal(t, len(page.Records), request.Limit)
	}
}

func TestPagingBothWaysFromAnyCutGivesEachRecordOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shrinkReadAhead(t)
		s := drawTopic(t, false)
		b := &browse.Topic{Topic: s}
		request := browse.Request{Selection: browse.Selection{Formats: asText}, Limit: rapid.IntRange(1, 200).Draw(t, "depth")}
		if rapid.Bool().Draw(t, "one partition") {
			request.Partition = new(rapid.IntRange(0, s.Partitions()-1).Draw(t, "partition"))
		}
		if rapid.Bool().Draw(t, "filtered") {
			request.Where = "ROWTIME % 3 = 0"
		}
		request.Newer = rapid.Bool().Draw(t, "from the oldest")
		request.From = scan(t, b, request).Reached

		request.Newer = false
		got := pageToTheEnd(t, b, request)
		slices.Reverse(got)
		request.Newer = true
		got = append(got, pageToTheEnd(t, b, request)...)

		var want []browse.Place
		for _, r := range slices.Concat(s.records...) {
			if (request.Partition == nil || *request.Partition == r.Partition) && (request.Where == "" || r.Time%3 == 0) {
				want = append(want, browse.Place{Partition: r.Partition, Offset: r.Offset})
			}
		}
		// Being stable, this leaves each partition in the order in which it was paged.
		slices.SortStableFunc(got, func(a, b browse.Record) int { return a.Partition - b.Partition })
		equal(t, places(got), want)
	})
}

func TestWhereTimesRisePagesAreInTheirOrderBothWays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shrinkReadAhead(t)
		b := &browse.Topic{Topic: drawTopic(t, true)}
		request := browse.Request{Selection: browse.Selection{Formats: asText}}
		backward := pageToTheEnd(t, b, request)
		slices.Reverse(backward)
		request.Newer = true
		equal(t, places(backward), places(pageToTheEnd(t, b, request)))
		if !slices.IsSortedFunc(backward, func(a, b browse.Record) int { return cmp.Compare(a.Time, b.Time) }) {
			t.Fatalf("the times are out of order: %v", backward)
		}
	})
}

func TestASeekLandsOnTheRecordWithThatTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shrinkReadAhead(t)
		s := drawTopic(t, rapid.Bool().Draw(t, "rising"))
		wanted := rapid.Int64Range(0, 90).Draw(t, "wanted")
		seek := &browse.Seek{Times: []int64{wanted}, Exact: rapid.Bool().Draw(t, "exact")}
		page := scan(t, &browse.Topic{Topic: s}, browse.Request{Selection: browse.Selection{Formats: asText}, Seek: seek, Limit: 1})

		late := slices.DeleteFunc(slices.Concat(s.records...), func(r topic.Record) bool { return r.Time < wanted })
		if len(late) == 0 {
			equal(t, page.Landed, nil)
			equal(t, page.Records, nil)
			return
		}
		equal(t, page.Records[0].Place, *page.Landed)
		equal(t, page.Records[0].Time, slices.MinFunc(late, func(a, b topic.Record) int { return cmp.Compare(a.Time, b.Time) }).Time)
	})
}

func TestAnExactSeekGoesAsFarAsItMust(t *testing.T) {
	records := slices.Repeat([]topic.Record{{Time: 900}}, 30_000)
	records[20_000].Time, records[25_000].Time = 500, 700
	b := holding(t, records...)
	for _, test := range []struct {
		seek browse.Seek
		want int64
	}{
		{browse.Seek{Times: []int64{500}, Exact: true}, 20_000},
		{browse.Seek{Times: []int64{400, 700}, Exact: true}, 25_000},
		{browse.Seek{Times: []int64{500}}, 0},
		{browse.Seek{Offset: new(int64(123))}, 123},
	} {
		page := scan(t, b, browse.Request{Selection: browse.Selection{Formats: asText}, Seek: &test.seek, Limit: 1})
		equal(t, page.Records[0].Offset, test.want)
	}
}

func TestALateRecordDoesNotHideItsPartition(t *testing.T) {
	s := newSite(t, "")
	events := topictest.Create(t, s.engine.Log(), "events", 2)
	check(t, events.Append(t.Context(), topic.Record{Time: 50}, topic.Record{Time: 1}, topic.Record{Partition: 1, Time: 30}, topic.Record{Partition: 1, Time: 60}))
	var times []int64
	for _, r := range scan(t, s.open("events"), browse.Request{Selection: browse.Selection{Formats: asText}, Limit: 9}).Records {
		times = append(times, r.Time)
	}
	equal(t, times, []int64{60, 1, 50, 30})
}

func TestATailReadsBackOnlyToWhereItWas(t *testing.T) {
	b := holding(t, withValues("a", "b", "c", "d", "e")...)
	request := browse.Request{Selection: browse.Selection{Range: browse.Range{Until: browse.Cut{2}}, Formats: asText}, Limit: 2}
	flooded := scan(t, b, request)
	equal(t, []any{len(flooded.Records), flooded.From, flooded.Reached, flooded.Left}, []any{2, browse.Cut{5}, browse.Cut{3}, int64(1)})
	request.Limit = 9
	calm := scan(t, b, request)
	equal(t, []any{len(calm.Records), calm.Reached, calm.Left}, []any{3, browse.Cut{2}, int64(0)})
}

func TestBadRequestsAreMistakes(t *testing.T) {
	b := holding(t)
	for name, spoil := range map[string]func(*browse.Request){
		"no limit":          func(r *browse.Request) { r.Limit = 0 },
		"too large a page":  func(r *browse.Request) { r.Limit = browse.MaxPage + 1 },
		"no such partition": func(r *browse.Request) { r.Partition = new(1) },
		"a cut of another":  func(r *browse.Request) { r.From = browse.Cut{1, 2} },
		"no such format":    func(r *browse.Request) { r.Formats.Key = "XML" },
		"no such window":    func(r *browse.Request) { r.Formats.Window = "BAY" },
		"an empty seek":     func(r *browse.Request) { r.Seek = &browse.Seek{} },
	} {
		request := browse.Request{Selection: browse.Selection{Formats: asText}, Limit: 1}
		spoil(&request)
		if _, ok := errors.AsType[browse.Mistake](b.Scan(t.Context(), request, nil)); !ok {
			t.Errorf("%s is no mistake", name)
		}
	}
	stale := browse.Request{Selection: browse.Selection{Range: browse.Range{ID: "earlier"}, Formats: asText}, Limit: 1}
	equal(t, errors.Is(b.Scan(t.Context(), stale, nil), topic.ErrDeleted), true)
}
