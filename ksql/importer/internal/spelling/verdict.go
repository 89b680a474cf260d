package spelling

import "ksqlworkbench/ksql/types"

// Type returns a type for all the values, when numbers have a decimal mark.
// Text in JSON can be a time, but is never taken for a number or a boolean.
func (t *Tally) Type(mark Mark, inJSON bool) types.Type {
	switch {
	case t.others > 0 && t.texts == 0:
		return t.json.Type()
	case t.others > 0:
	case t.dates.holds() && t.hasClock:
		return types.Of(types.Timestamp)
	case t.dates.holds():
		return types.Of(types.Date)
	case t.clocks.holds():
		return types.Of(types.Time)
	case inJSON:
	case t.booleans.holds():
		return types.Of(types.Boolean)
	case t.numbers.holds() && mark == Comma:
		return t.withComma.Type()
	case t.numbers.holds():
		return t.withPoint.Type()
	}
	return types.Of(types.String)
}

// A Spoiler is the first of a few values that keep a column from being what Most of its values are.
type Spoiler struct {
	Sighting
	Most string
	// Alone says that there is no other.
	Alone bool
}

// Spoiler returns the zero Spoiler if there is none.
func (t *Tally) Spoiler() Spoiler {
	if t.others > t.texts {
		return Spoiler{t.firstText, "not text", t.texts == 1}
	}
	for name, trial := range map[string]*trial{"true or false": &t.booleans, "numbers": &t.numbers, "dates": &t.dates, "times": &t.clocks} {
		if trial.open() && trial.misses > 0 && trial.hits > trial.misses {
			return Spoiler{trial.firstMiss, name, trial.misses == 1}
		}
	}
	return Spoiler{}
}
