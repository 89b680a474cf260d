package operator

import (
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/types"
)

const (
	// Until something matches, the keys of so many rows of each side are compared.
	comparedRows = 256
	// maxMissedKeys is how many of the keys that a table lacked are watched for.
	maxMissedKeys = 1024
)

// joinWatch finds out why the sides of a join do not meet.
type joinWatch struct {
	out    outlet
	report ksql.JoinActivity
	padded sampler
	rows   [2]int64
	keys   [2][]string
	missed map[string]*miss
}

// miss is the rows of a stream that asked a table for one key in vain.
type miss struct {
	rows  int64
	first ksql.Sample
}

func watchJoin(step *plan.Join, out outlet) *joinWatch {
	w := &joinWatch{out: out, missed: map[string]*miss{}}
	w.report.Left.Sources, w.report.Right.Sources, w.report.Streams = sourcesOf(step.Left), sourcesOf(step.Right), step.Span != nil
	out.detail(w.describe)
	return w
}

func sourcesOf(root plan.Step) (names []string) {
	for _, step := range plan.Steps(root) {
		if scan, ok := step.(*plan.Scan); ok {
			names = append(names, scan.Source.Name)
		}
	}
	return names
}

// took notes a row of one side, with the key that it is joined by.
func (w *joinWatch) took(side int, key []types.Value) {
	if w.rows[side]++; w.rows[side] > comparedRows || w.report.Matched > 0 || key == nil || anyNull(key) {
		return
	}
	if text := Literal(key...); !slices.Contains(w.keys[side], text) {
		w.keys[side] = append(w.keys[side], text)
		if w.report.SharedKey == "" && slices.Contains(w.keys[1-side], text) {
			w.report.SharedKey = text
		}
	}
}

// joined notes a row that is emitted.
func (w *joinWatch) joined(p pair) {
	if p[left] != nil && p[right] != nil {
		w.report.Matched++
	} else {
		w.report.Padded++
	}
}

// alone samples a row that has found no match. It counts it as lost unless it is kept.
func (w *joinWatch) alone(key []types.Value, kept bool) (s *sample) {
	if kept {
		s = w.padded.offer(w.out.witness)
	} else {
		s = w.out.lose(noMatch)
	}
	if s != nil {
		s.Cause = "no match for the key " + Literal(key...)
	}
	return s
}

// lookedUp notes a row of a stream whose key, encoded as id, is not in the table.
func (w *joinWatch) lookedUp(id []byte, key []types.Value, kept bool) {
	if s := w.alone(key, kept); s != nil {
		s.tag = string(id)
	}
	if m := w.missed[string(id)]; m != nil {
		m.rows++
	} else if len(w.missed) < maxMissedKeys {
		w.missed[string(id)] = &miss{1, w.out.place()}
	}
}

// arrived notes a row of the table, which earlier rows of the stream may have missed.
func (w *joinWatch) arrived(id []byte, r *Row) {
	m := w.missed[string(id)]
	if m == nil {
		return
	}
	delete(w.missed, string(id))
	if w.report.CameLater += m.rows; w.report.Later == nil {
		m.first.MatchTime = new(r.Time)
		w.report.Later, w.report.LaterKey = &m.first, Literal(r.Key...)
	}
	for _, samples := range [][]sample{w.padded.kept, w.out.losses[noMatch].kept} {
		for i := range samples {
			if s := &samples[i]; s.tag == string(id) && s.MatchTime == nil {
				s.MatchTime = new(r.Time)
			}
		}
	}
}

func (w *joinWatch) describe(a *ksql.StepActivity) {
	report := w.report
	report.Samples, report.Left.Rows, report.Right.Rows = w.padded.samples(), w.rows[left], w.rows[right]
	if report.Matched == 0 {
		// These only grow, so the report can share them.
		report.Left.Keys = w.keys[left][:min(len(w.keys[left]), keptSamples)]
		report.Right.Keys = w.keys[right][:min(len(w.keys[right]), keptSamples)]
	} else {
		report.SharedKey = ""
	}
	a.Join = &report
}

// lonelyRows remembers, of each partition's latest rows by serial number, which count as having no match.
type lonelyRows map[int]*lonelyRing

const lonelyBits = 1 << 18

type lonelyRing struct {
	newest int64
	bits   [lonelyBits / 64]uint64
}

// set records whether a row is lonely, and reports whether it was.
func (l lonelyRows) set(partition int, serial int64, lonely bool) (was bool) {
	ring := l[partition]
	if ring == nil {
		ring = new(lonelyRing)
		l[partition] = ring
	}
	if ring.newest = max(ring.newest, serial); ring.newest-serial >= lonelyBits {
		return false
	}
	word, bit := &ring.bits[serial%lonelyBits/64], uint64(1)<<(serial%64)
	was = *word&bit != 0
	if *word &^= bit; lonely {
		*word |= bit
	}
	return was
}
