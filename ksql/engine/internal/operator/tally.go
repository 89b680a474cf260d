package operator

import (
	"slices"

	"ksqlworkbench/ksql"
)

// Reason is why a row was dropped.
type Reason int

// The reasons.
const (
	Undecodable Reason = iota
	BadTime
	nullValue
	filteredOut
	nullKey
	late
	noMatch
	expired
	reasons
)

var reasonNames = [reasons]ksql.DropReason{
	ksql.DropUndecodable, ksql.DropBadTime, ksql.DropNullValue, ksql.DropFiltered,
	ksql.DropNullKey, ksql.DropLate, ksql.DropNoMatch, ksql.DropExpired,
}

// tally is what became of the rows that a step was given.
type tally struct {
	*witness
	taken, emitted, stored int64
	dropped                [reasons]int64
	losses                 [reasons]sampler
	// details add what only one kind of operator knows.
	details []func(*ksql.StepActivity)
}

func (t *tally) detail(describe func(*ksql.StepActivity)) { t.details = append(t.details, describe) }

func (t *tally) activity(step string) ksql.StepActivity {
	a := ksql.StepActivity{Step: step, Taken: t.taken, Emitted: t.emitted, Stored: t.stored}
	for reason, count := range t.dropped {
		if count > 0 {
			a.Drops = append(a.Drops, ksql.Drop{Reason: reasonNames[reason], Count: count, Samples: t.losses[reason].samples()})
		}
	}
	for _, describe := range t.details {
		describe(&a)
	}
	return a
}

// lose counts a dropped row. For the few that are sampled, it returns the sample to explain.
func (t *tally) lose(reason Reason) *sample {
	t.dropped[reason]++
	return t.losses[reason].offer(t.witness)
}

func (t *tally) fail(reason Reason, cause error) {
	if s := t.lose(reason); s != nil {
		s.Cause = clip(cause.Error(), maxText)
	}
}

// outlet is what all operators share: where their rows go, and the count of them.
type outlet struct {
	*tally
	next Push
}

func (o outlet) emit(r *Row) error {
	o.emitted++
	return o.next(r)
}

func (o outlet) drop(reason Reason, cause string) error {
	if s := o.lose(reason); s != nil {
		s.Cause = cause
	}
	return nil
}

func (o outlet) dropTombstone() error { return o.drop(nullValue, "the record has no value") }

func (o outlet) dropLate(streamTime int64) {
	if s := o.lose(late); s != nil {
		s.Cause, s.StreamTime = "its window had closed", new(streamTime)
	}
}

// counting makes an operator's input count what it takes.
func (o outlet) counting(push Push) Push {
	return func(r *Row) error {
		o.taken++
		return push(r)
	}
}

// keptSamples is how many samples there are of one kind.
const keptSamples = 5

// sampler keeps the first few of some events and then, in place of the oldest,
// each one whose number is a power of two. So it costs next to nothing, and a
// sample stays long enough to be read.
type sampler struct {
	seen int64
	kept []sample
}

type sample struct {
	ksql.Sample
	tag string // by which its operator can find it again
}

// offer counts an event, and returns a sample of it if one is due. That is valid until the next offer.
func (s *sampler) offer(w *witness) *sample {
	const refills = 256 // Samples that keep being taken back must not keep being made.
	if s.seen++; s.seen&(s.seen-1) != 0 && (len(s.kept) == keptSamples || s.seen > refills) {
		return nil
	}
	return s.keep(w.sample())
}

func (s *sampler) keep(taken ksql.Sample) *sample {
	s.kept = append(s.kept[max(0, len(s.kept)-keptSamples+1):], sample{Sample: taken})
	return &s.kept[len(s.kept)-1]
}

func (s *sampler) takeBack(tag string) {
	s.kept = slices.DeleteFunc(s.kept, func(kept sample) bool { return kept.tag == tag })
}

func (s *sampler) samples() (samples []ksql.Sample) {
	for _, kept := range s.kept {
		samples = append(samples, kept.Sample)
	}
	return samples
}
