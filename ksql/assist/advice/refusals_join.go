package advice

import (
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// joinAt returns the join that holds a span.
func (s *statement) joinAt(span syntax.Span) *syntax.Join {
	return first(s.query().Joins, func(join *syntax.Join) bool { return join.End >= span.End })
}

func joinTypes(s *statement, err *syntax.Error) *draft {
	join := s.joinAt(err.Span)
	on := join.On.(*syntax.Binary) // The planner has checked that.
	earlier, joined := on.Left, on.Right
	to, ok := s.typeIn(join.Right, joined)
	if !ok {
		earlier, joined = joined, earlier
		to, _ = s.typeIn(join.Right, joined)
	}
	d := s.relay(err)
	d.Hint = "Both sides must have the very same type, as the rows are matched by their bytes."
	if to.Kind == types.Null {
		return d
	}
	name := to.Spell(syntax.QuoteName)
	return d.choice("Cast "+s.written(earlier)+" to "+name, "that its values, as "+name+", are spelt like those of "+s.written(joined)+".",
		s.before(earlier, "CAST("), s.after(earlier, " AS "+name+")"))
}

func joinOffKey(s *statement, err *syntax.Error) *draft {
	join := s.joinAt(err.Span)
	d := s.relay(err)
	d.Hint = "A table is looked up by its key. To match another column, first make a table that is grouped by it."
	keys := s.sourceOf(join.Right.Source.Text).Schema.Keys()
	if len(keys) != 1 {
		return d
	}
	key := s.written(s.runOf(join.Right).last) + "." + s.spell(keys[0].Name)
	return d.choice("Join on "+key, "that the other side of the condition holds that key's values.", s.replace(err.Span, key))
}

func noWithin(s *statement, err *syntax.Error) *draft {
	const within = "WITHIN 1 MINUTE GRACE PERIOD 10 SECONDS"
	return s.fault(err.Span, "A join of two streams needs WITHIN", "Streams have no end, so it must say how far apart in time matching rows may be.").
		choice("Add "+within, "that matching rows are at most a minute apart, and come at most ten seconds late.", s.after(err.Span, " "+within))
}
