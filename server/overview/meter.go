package overview

import (
	"maps"
	"math"
	"time"
)

const (
	// A rate is the mean over about rateSpan, and is not given for less than shortestSpan.
	rateSpan     = 10 * time.Second
	shortestSpan = 500 * time.Millisecond
	// After longestGap with nobody looking, a mean would say little about the present.
	longestGap = 2 * time.Minute
)

// A meter turns counters into rates. A round is begin, any calls of measure, and end.
type meter struct {
	now    time.Time
	series map[counter]*series
	// early says that the round has met a counter that is too new to have a rate.
	early bool
}

// A counter names something that only rises.
type counter struct{ kind, of, part string }

type series struct {
	samples []sample // oldest first
	rose    time.Time
}

type sample struct {
	at    time.Time
	value int64
}

func (m *meter) begin(now time.Time) {
	if now.Sub(m.now) > longestGap {
		m.series = map[counter]*series{}
	}
	m.now, m.early = now, false
}

// end forgets the counters that the round did not measure.
func (m *meter) end() {
	maps.DeleteFunc(m.series, func(_ counter, s *series) bool { return !s.last().at.Equal(m.now) })
}

// measure returns a counter's rate, and when it was last seen to rise. It takes nil for a value that is not known.
func (m *meter) measure(c counter, value *int64) (rate *float64, rose time.Time) {
	if value == nil {
		return nil, rose
	}
	s := m.series[c]
	switch {
	case s == nil || *value < s.last().value: // It has started again.
		s = &series{}
		m.series[c] = s
	case *value > s.last().value:
		s.rose = m.now
	}
	s.samples = append(s.samples, sample{m.now, *value})
	for len(s.samples) > 2 && m.now.Sub(s.samples[1].at) >= rateSpan {
		s.samples = s.samples[1:]
	}
	span := m.now.Sub(s.samples[0].at)
	if span < shortestSpan {
		m.early = true
		return nil, s.rose
	}
	return new(math.Round(1000*float64(*value-s.samples[0].value)/span.Seconds()) / 1000), s.rose
}

func (s *series) last() sample { return s.samples[len(s.samples)-1] }
