package funnel

import (
	"slices"

	"ksqlworkbench/ksql"
)

// blameColumns finds a column that is always NULL by what looks like a mistake.
func (e *evidence) blameColumns() *Verdict {
	nulls := e.result().Nulls
	i := slices.IndexFunc(nulls, func(null ksql.NullValue) bool {
		// A field that is null, or left out with nothing in its place, may simply be optional.
		f := null.Field
		return null.Failure != "" || f != nil && (f.Key || f.Absent && (f.Similar != "" || len(f.Unread) > 0))
	})
	if i < 0 {
		return nil
	}
	return &Verdict{Cause: NullColumn, Title: say("A column is always NULL"), Sentence: nullColumn(nulls[i])}
}

func nullColumn(null ksql.NullValue) Sentence {
	return say(name(null.Name), " is NULL in every row", because(null), ".")
}

func because(null ksql.NullValue) Sentence {
	switch {
	case null.Failure != "":
		return say(", as its expression fails: ", null.Failure)
	case null.Field != nil:
		return say(": ", fieldFault(*null.Field))
	default:
		return nil
	}
}

func fieldFault(f ksql.NullField) Sentence {
	records := say("the records of ", name(f.Source))
	switch {
	case f.Key && f.Similar != "":
		return say(records, " have no key, and ", code(f.Name), " is declared as the key though their values have ", code(f.Similar))
	case f.Key:
		return say(records, " have no key")
	case !f.Absent:
		return say(code(f.Name), " is null in ", records, " themselves")
	case f.Similar != "":
		return say(records, " have no field ", code(f.Name), ", but they have ", code(f.Similar))
	case len(f.Unread) > 0:
		return say(records, " have no field ", code(f.Name), ", and no column reads their ", list(f.Unread, false, code))
	default:
		return say(records, " have no field ", code(f.Name))
	}
}

// nullKeys explains the rows that a step could not group, join or keep for want of a key.
func nullKeys(step ksql.StepActivity, rows string) Sentence {
	switch {
	case len(step.Nulls) > 0:
		return say("the key ", code(step.Nulls[0].Name), " is NULL", because(step.Nulls[0]), ".")
	case step.Source != nil:
		return say(rows, " of the table ", name(step.Source.Name), " had no key, and a table skips such records.")
	case step.Join != nil:
		return say(rows, " had NULL as the key to join by, which matches nothing.")
	default:
		return say(rows, " had a NULL in ", code("GROUP BY"), ", and such a row is in no group.")
	}
}
