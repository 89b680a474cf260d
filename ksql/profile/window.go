package profile

import (
	"fmt"
	"slices"
	"time"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

var usualSizes = []time.Duration{
	24 * time.Hour, time.Hour, 30 * time.Minute, 15 * time.Minute, 10 * time.Minute, 5 * time.Minute, time.Minute,
	30 * time.Second, 10 * time.Second, 5 * time.Second, time.Second,
}

func cutWindow(data []byte, window plan.Windowing) (key []byte, start int64, err error) {
	switch {
	case data == nil || !window.Present():
		return data, 0, nil
	case window.Type == syntax.Session:
		key, start, _, err = serde.CutSessionWindow(data)
		return key, start, err
	default:
		return serde.CutTimeWindow(data)
	}
}

// guessWindowSize goes by the starts, which are multiples of a tumbling window's size.
func (d *draft) guessWindowSize(starts []int64) {
	if !d.window.Present() || d.window.Type == syntax.Session || d.window.Size > 0 {
		return
	}
	var step int64
	for _, start := range starts {
		for start != 0 {
			step, start = start, step%start
		}
	}
	d.window.Size = step
	if slices.Min(starts) == slices.Max(starts) { // One start is a multiple of much.
		d.window.Size = 1
		if i := slices.IndexFunc(usualSizes, func(size time.Duration) bool { return step%size.Milliseconds() == 0 }); i >= 0 {
			d.window.Size = usualSizes[i].Milliseconds()
		}
	}
	d.note("A key holds only its window's start, so TUMBLING and %s are a guess. WINDOWEND depends on it.", spellDuration(d.window.Size))
}

func spellDuration(millis int64) string {
	units := []string{"DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND"}
	unit := units[slices.IndexFunc(units, func(unit string) bool { return millis%types.UnitMillis(unit+"S") == 0 })]
	if count := millis / types.UnitMillis(unit+"S"); count > 1 {
		return fmt.Sprintf("%d %sS", count, unit)
	}
	return "1 " + unit
}
