package ksql

import (
	"cmp"
	"fmt"
	"time"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Window says how a [Query] groups rows by their time. Its spans are whole milliseconds.
type Window struct {
	tree syntax.Window
	err  error
}

// TumblingWindow puts each row in one window of a fixed size.
func TumblingWindow(size time.Duration) Window {
	w := Window{tree: syntax.Window{Type: syntax.Tumbling}}
	w.set(&w.tree.Size, "size", size, time.Millisecond)
	return w
}

// HoppingWindow starts a window of a fixed size at each advance, so that they overlap.
func HoppingWindow(size, advance time.Duration) Window {
	w := Window{tree: syntax.Window{Type: syntax.Hopping}}
	w.set(&w.tree.Size, "size", size, time.Millisecond)
	w.set(&w.tree.Advance, "advance", advance, time.Millisecond)
	return w
}

// SessionWindow joins the rows of a key until none comes for a gap.
func SessionWindow(gap time.Duration) Window {
	w := Window{tree: syntax.Window{Type: syntax.Session}}
	w.set(&w.tree.Size, "gap", gap, time.Millisecond)
	return w
}

// Grace says for how long after its end a window takes rows that come late.
func (w Window) Grace(period time.Duration) Window {
	w.set(&w.tree.Grace, "grace period", period, 0)
	return w
}

// Retention says for how long a table keeps a window.
func (w Window) Retention(period time.Duration) Window {
	w.set(&w.tree.Retention, "retention", period, time.Millisecond)
	return w
}

func (w *Window) set(part **syntax.Duration, name string, span, least time.Duration) {
	if span < least || span%time.Millisecond != 0 {
		w.err = cmp.Or(w.err, fmt.Errorf("a window's %s is a whole number of milliseconds, at least %d, not %v", name, least.Milliseconds(), span))
	}
	*part = inLargestUnit(span.Milliseconds())
}

func inLargestUnit(millis int64) *syntax.Duration {
	if millis == 0 {
		return &syntax.Duration{Unit: "SECONDS"}
	}
	for _, unit := range []string{"DAYS", "HOURS", "MINUTES", "SECONDS"} {
		if size := types.UnitMillis(unit); millis%size == 0 {
			return &syntax.Duration{Count: millis / size, Unit: unit}
		}
	}
	return &syntax.Duration{Count: millis, Unit: "MILLISECONDS"}
}

// RowTime is a row's time, in milliseconds since 1970. It can be compared with a [time.Time].
func RowTime() Expr { return Col(rowTime) }

const rowTime = "ROWTIME"

// WindowStart is the start of a row's window, as [RowTime] is its time.
func WindowStart() Expr { return Col("WINDOWSTART") }

// WindowEnd is the end of a row's window, as [RowTime] is its time.
func WindowEnd() Expr { return Col("WINDOWEND") }
