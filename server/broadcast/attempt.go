package broadcast

import (
	"context"
	"slices"
	"time"

	"ksqlworkbench/server/overview"
)

// lullsBeforeRows is how many lulls a query gets for its first row. ksqlDB takes seconds to start reading.
const lullsBeforeRows = 8

// An attempt is a push query while it is open on the server, or the rest before
// the next. Its rows do not say when those of the past have all come, so that is told from its offsets.
type attempt struct {
	queryID   string
	interrupt context.CancelCauseFunc

	opened, lastRow time.Time
	// goal is where its partitions ended when they were last looked at.
	goal      []overview.Position
	reachedAt time.Time
}

// observe goes by the ends of the look before, since a busy query is never quite at the present ones.
func (a *attempt) observe(positions []overview.Position) {
	if len(positions) == 0 || !a.reachedAt.IsZero() {
		return
	}
	if !slices.ContainsFunc(positions, a.fallsShort) {
		a.reachedAt = time.Now()
	}
	a.goal = positions
}

func (a *attempt) fallsShort(p overview.Position) bool {
	end := p.End
	if i := slices.IndexFunc(a.goal, func(g overview.Position) bool { return g.Topic == p.Topic && g.Partition == p.Partition }); i >= 0 {
		end = a.goal[i].End
	}
	return p.Next < end-1 // A transaction's marker takes an offset, and is never read.
}

func (a *attempt) hasCaughtUp(timing Timing) bool {
	switch {
	case !a.reachedAt.IsZero():
		return time.Since(a.reachedAt) >= timing.Tick/2 // Its last rows were still on their way.
	case a.goal != nil, a.opened.IsZero():
		return false
	case a.lastRow.IsZero():
		return time.Since(a.opened) >= lullsBeforeRows*timing.Lull
	default:
		return time.Since(a.lastRow) >= timing.Lull || time.Since(a.opened) >= 2*lullsBeforeRows*timing.Lull
	}
}
