package operator

import (
	"slices"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// A seer knows which entry of a table a row of a scan will need. If it is wrong, only time is lost.
type seer struct {
	table     *state.Table
	appendKey func(dst []byte, r *Row) []byte
	key       []byte
}

// Foresee is shown rows of a scan shortly before they are pushed, so that their state is at hand by then.
func (p *Pipeline) Foresee(scan int, rows []Row) {
	s := p.seers[p.query.Scans[scan]]
	if s == nil || !s.table.Large() {
		return
	}
	for i := range rows {
		if rows[i].current() != nil {
			s.key = s.appendKey(s.key[:0], &rows[i])
			s.table.Expect(s.key)
		}
	}
	s.table.Warm()
}

// foreseeGroups is for a GROUP BY of plain columns, which can be evaluated twice at no risk.
func (p *Pipeline) foreseeGroups(step *plan.Aggregate, table *state.Table, appendKey func([]byte, *Row) []byte) {
	computed := func(key plan.Lineage) bool {
		_, plain := key.Expr.(*syntax.ColumnRef)
		return !plain
	}
	if !slices.ContainsFunc(p.query.Lineages[step], computed) {
		p.seers[step.Input] = &seer{table: table, appendKey: appendKey}
	}
}

func (g *groups) foresee(dst []byte, r *Row) []byte { return state.AppendKey(dst, g.keyOf(r.Values)) }

// foresee names the first of a row's windows.
func (w *timeWindows) foresee(dst []byte, r *Row) []byte {
	key := w.keyOf(r.Values)
	return state.AppendKey(windowPrefix(dst, w.partitioner.Of(key), w.firstStartAfter(r.Time)), key)
}
