package funnel

import (
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/words"
	"ksqlworkbench/server/overview"
)

func (e *evidence) blameItself() *Verdict {
	if e.listed.State == "" || e.listed.State == overview.Running {
		return nil
	}
	return &Verdict{Cause: Halted, Sentence: say("The query ", stateOf(e.listed))}
}

// stateOf ends a sentence about a query that is not running.
func stateOf(q overview.Query) Sentence {
	switch {
	case q.State == overview.Paused:
		return say("is paused, and reads nothing until it is resumed.")
	case q.State == overview.Unresponsive:
		return say("is on a server that does not respond.")
	case q.State == overview.Waiting:
		return say("is waiting, and will go on by itself: ", code(q.WaitsFor), ".")
	case q.LastError == "":
		return say("has failed.")
	default:
		return say("has failed: ", code(q.LastError), ".")
	}
}

// blameTopics is not for a pull query on a table, which reads no topic.
func (e *evidence) blameTopics() *Verdict {
	for _, sourceName := range e.Sources {
		if source, found := e.source(sourceName); found && source.Partitions == 0 && (!e.pull() || source.Kind == "stream") {
			return likely(&Verdict{Cause: TopicGone, Stage: readStage, Sentence: say("the topic ", code(source.Topic), " of ", name(source.Name), " no longer exists.")})
		}
	}
	return nil
}

func (e *evidence) blameUpstream(sources ...string) *Verdict {
	halted, found := e.haltedUpstream(sources...)
	if !found {
		return nil
	}
	return &Verdict{Cause: Upstream, Sentence: say("the query ", link(halted.ID), ", which writes ", name(halted.Sink), ", ", stateOf(halted))}
}

// blameInput explains why nothing has been read from a source.
func (e *evidence) blameInput(input ksql.SourceActivity) *Verdict {
	source, _ := e.source(input.Name)
	v := e.blameUpstream(source.Name)
	switch {
	case v != nil:
		v.FromBeginning = !e.persistent() && e.fromNow(source) && !isEmpty(source)
	case e.pull() && len(input.Keys) > 0:
		v = missingKey(input)
	case isEmpty(source):
		v = e.emptyTopic(source)
	case e.pull() && source.Kind == "table" && len(input.Lookups) > 0:
		v = missingKey(input)
	case e.pull():
		v = &Verdict{Cause: EmptyTopic, Sentence: say(name(source.Name), " has no rows at present.")}
	case e.persistent():
		return e.quiet(source)
	case e.fromNow(source):
		v = &Verdict{Cause: FromNow, FromBeginning: true, Sentence: say(
			"the query started from now, and no record has arrived in ", name(source.Name), " since", holding(source))}
	default:
		return &Verdict{Cause: Reading, Sentence: say("The query has not read a record of ", name(source.Name), " yet.")}
	}
	v.Stage = readStage
	return likely(v)
}

func isEmpty(source overview.Source) bool { return source.Records != nil && *source.Records == 0 }

func holding(source overview.Source) Sentence {
	if source.Records == nil {
		return say(".")
	}
	return say("; its topic holds ", words.Counted(*source.Records, "earlier record"), ".")
}

func (e *evidence) emptyTopic(source overview.Source) *Verdict {
	empty := say("the topic ", code(source.Topic), " of ", name(source.Name), " is empty")
	if writers := e.writersOf(source.Name); len(writers) > 0 {
		return &Verdict{Cause: EmptyTopic, Sentence: say(empty, ", as nothing has come from ", list(writers, false, link), ".")}
	}
	return &Verdict{Cause: EmptyTopic, Sentence: say(empty, ".")}
}

// quiet is careful: before its counts began, a persistent query may have read any number of records.
func (e *evidence) quiet(source overview.Source) *Verdict {
	none := say("record has arrived in ", name(source.Name), " since ", at(e.Activity.Since/1000*1000))
	if sink, _ := e.source(e.listed.Sink); !isEmpty(sink) || !e.fromNow(source) {
		return &Verdict{Cause: Quiet, Sentence: say("No ", none, ", when these counts began.")}
	}
	return likely(&Verdict{Cause: FromNow, Stage: readStage, Sentence: say(
		"the query passed over what its topic held when it was created, and no ", none, "; to read that too, drop it and create it again after ",
		code("SET 'auto.offset.reset' = 'earliest';"))})
}

func missingKey(input ksql.SourceActivity) *Verdict {
	v := &Verdict{Cause: NoSuchKey, Sentence: say(name(input.Name), " has no row with the ", either(len(input.Lookups) == 1, "key ", "keys "), list(input.Lookups, false, code))}
	if len(input.Keys) > 0 {
		v.Sentence = say(v.Sentence, "; its keys include ", list(input.Keys[:min(len(input.Keys), maxListed)], false, code))
	}
	v.Sentence, v.Fix = say(v.Sentence, "."), nearMiss(input.Lookups, input.Keys)
	return v
}
