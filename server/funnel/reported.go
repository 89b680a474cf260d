package funnel

import (
	"cmp"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/words"
)

// A Fact is something that a server without counts does report. Its Value is nil if it has not.
type Fact struct {
	Label string   `json:"label"`
	Value Sentence `json:"value,omitempty"`
}

func (e *evidence) unreportedStages() []Stage {
	stages := []Stage{{ID: readStage, Label: "Read"}}
	for _, reason := range []ksql.DropReason{ksql.DropUndecodable, ksql.DropFiltered, ksql.DropLate} {
		stages = append(stages, Stage{ID: string(reason), Label: lossLabels[reason]})
	}
	return append(stages, Stage{ID: emittedStage, Label: "Emitted"})
}

func (e *evidence) facts() []Fact {
	start, lag, failed := Fact{Label: "Start offset"}, Fact{Label: "Lag"}, Fact{Label: "Failed messages", Value: e.failures()}
	switch reset := e.offsetReset(); {
	case e.pull():
	case reset != "":
		start.Value = say(code(reset))
	case !e.ended:
		start.Value = say("Not set, so the server's default: usually ", code("latest"), " for a stream and ", code("earliest"), " for a table")
	}
	if e.listed.Lag != nil {
		lag.Value = say(words.Counted(*e.listed.Lag, "record"))
	}
	if failed.Value != nil {
		failed.Value = say(failed.Value, ", over all queries")
	}
	facts := []Fact{start, lag, failed}
	if e.listed.Written != nil {
		facts = append(facts, Fact{"Written", say(words.Counted(*e.listed.Written, "message"), " to ", name(e.listed.Sink))})
	}
	return facts
}

// failures is nil unless the server has counted some for a source's topic.
func (e *evidence) failures() Sentence {
	var counts []Sentence
	for _, sourceName := range e.Sources {
		if source, _ := e.source(sourceName); source.Failed != nil && *source.Failed > 0 {
			counts = append(counts, say(words.Counted(*source.Failed, "failed message"), " on the topic ", code(source.Topic)))
		}
	}
	return list(counts, false, func(s Sentence) Sentence { return s })
}

// guess is diagnose for a query without counts.
func (e *evidence) guess() Verdict {
	if v := cmp.Or(e.blameItself(), e.blameTopics()); v != nil {
		return *v
	}
	var fromNow bool
	if len(e.Sources) > 0 && !e.persistent() {
		first, _ := e.source(e.firstSource())
		fromNow = e.fromNow(first)
	}
	v := Verdict{Cause: Unknown, FromBeginning: fromNow}
	switch halted, failures, lag := e.blameUpstream(e.Sources...), e.failures(), e.listed.Lag; {
	case halted != nil:
		v.Cause, v.Sentence = Upstream, say("Nothing new can come while ", halted.Sentence)
	case failures != nil:
		v.Cause, v.Sentence = Cause(ksql.DropUndecodable), say("The server counts ", failures, ", over all queries, and the processing log says whether this one skipped them.")
	case lag != nil && *lag > backlog:
		v.Cause, v.Sentence = Reading, say("The query has ", words.Counted(*lag, "record"), " still to read.")
	case fromNow:
		v.Cause, v.Sentence = FromNow, say("The query started from now, so it sees only what arrives from here on.")
	case e.selection().Emit == syntax.EmitFinal:
		v.Cause, v.Sentence = OpenWindow, say(code("EMIT FINAL"), " gives a window's row only once a later record has closed it, and this server does not report stream time.")
	case e.ended:
		v.Sentence = say("The query has ended, and the server has no counts for it.")
	default:
		v.Sentence = say("Nothing that the server reports is wrong, but it does not say what a query filters out, drops or holds.")
	}
	return v
}

// firstSource is the one after FROM. ksqlDB lists a query's sources in no order.
func (e *evidence) firstSource() string {
	if from := e.selection().From; from != nil {
		return from.Source.Text
	}
	return e.Sources[0]
}
