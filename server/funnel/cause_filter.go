package funnel

import (
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/words"
)

// blameFilter explains a filter that has let none of some rows pass.
func (e *evidence) blameFilter(filter ksql.FilterActivity, rows int64) *Verdict {
	v := &Verdict{Cause: Cause(ksql.DropFiltered), Stage: string(ksql.DropFiltered)}
	i := slices.IndexFunc(filter.Terms, func(t ksql.FilterTerm) bool { return t.True == 0 })
	noun := either(filter.Clause == "HAVING", "group", "record")
	if i < 0 {
		parts := either(len(filter.Terms) > 1, ", though its parts are each true for some.", ".")
		v.Sentence = say("no ", noun, " has met the whole of ", code(filter.Clause), parts)
		return likely(v)
	}
	term := filter.Terms[i]
	none := say(either(filter.Examined == rows, "no "+noun, "none of "+words.Counted(filter.Examined, "sampled "+noun)), " has ", code(term.Text))
	start, timed := startTime(term)
	switch unmatched := e.blameUnmatched(); {
	case term.Null != nil && term.Null.Failure != "":
		v.Sentence = say(code(term.Text), " fails for every ", noun, ": ", term.Null.Failure, ".")
	case term.Null != nil:
		v.Sentence = say(none, ", as ", code(term.Null.Field.Name), " is always NULL: ", fieldFault(*term.Null.Field), ".")
	case unmatched != nil && len(term.Values) == 1 && term.Values[0].Value == "NULL":
		return unmatched
	case timed:
		v.Sentence, v.FromBeginning = say("the query asks for records from ", at(start), " on, and those it has read are older."), !e.persistent()
	default:
		v.Fix = nearMiss(term.Equals, literals(term.Values))
		v.Sentence = say(none, valuesSeen(term, v.Fix), ".")
	}
	return likely(v)
}

// startTime recognises the term by which a cell starts from a time.
func startTime(term ksql.FilterTerm) (millis int64, ok bool) {
	millis, err := strconv.ParseInt(term.AtLeast, 10, 64)
	return millis, err == nil && (term.Subject == "ROWTIME" || strings.HasSuffix(term.Subject, ".ROWTIME"))
}

func valuesSeen(term ksql.FilterTerm, fix *Fix) Sentence {
	switch {
	case len(term.Values) == 0:
		return nil
	case term.Min != term.Max:
		return say("; the values seen run from ", code(term.Min), " to ", code(term.Max))
	}
	if fix != nil { // It must be among those that are listed.
		i := slices.Index(literals(term.Values), fix.To)
		term.Values = slices.Concat(term.Values[i:i+1], term.Values[:i], term.Values[i+1:])
	}
	seen := say(either(len(term.Values) == 1, "the only value seen is ", "the values seen are "),
		list(term.Values, term.MoreValues, func(v ksql.ValueCount) Sentence { return say(code(v.Value), " (", v.Count, ")") }))
	switch {
	case fix == nil:
		return say("; ", seen)
	case strings.EqualFold(fix.From, fix.To):
		return say("; case matters, and ", seen)
	default:
		return say("; spaces and quotes matter, and ", seen)
	}
}

func literals(values []ksql.ValueCount) (texts []string) {
	for _, v := range values {
		texts = append(texts, v.Value)
	}
	return texts
}

// nearMiss finds a string that was seen and differs from one that is wanted only in case, or in spaces and quotes around it.
func nearMiss(wanted, seen []string) *Fix {
	bare := func(literal string) string { return strings.Trim(literal, "'\" \t\r\n") }
	for _, from := range wanted {
		for _, to := range seen {
			if from != to && strings.HasPrefix(from, "'") && strings.HasPrefix(to, "'") && strings.EqualFold(bare(from), bare(to)) {
				return &Fix{From: from, To: to}
			}
		}
	}
	return nil
}
