package advice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// rule looks at a statement that parses.
type rule struct {
	name string
	find func(*statement) *draft
}

// checks find errors. Those before the planner need no source, so they also
// speak where it cannot.
var checks = []rule{
	{"needs-emit", needsEmit},
	{"unknown-function", unknownFunction},
	{"plan", refusal},
	{"table-not-queryable", tableNotQueryable},
	{"unknown-topic", unknownTopic},
	{"print-unknown-topic", printUnknownTopic},
	{"offset-reset", offsetReset},
	{"too-many-settings", tooManySettings},
}

func needsEmit(s *statement) *draft {
	q := s.pull()
	if q == nil {
		return nil
	}
	without := func(at syntax.Node, what string) *draft {
		return s.addEmit(s.fault(at, what+" needs EMIT CHANGES", "Without it this is a pull query, which only looks rows up. KSQL 5 did not need it."))
	}
	if len(q.Joins) > 0 {
		return without(s.runOf(q.Joins[0]).first.until(oneOf("JOIN")), "JOIN")
	}
	for _, word := range []string{"GROUP", "PARTITION"} {
		if clause, ok := s.clause(word); ok {
			return without(run{clause.first, clause.first.next}, clauseName(clause))
		}
	}
	for call := range each[*syntax.Call](s.roots()...) {
		if isAggregate(call) {
			return without(call.Name, call.Name.Text)
		}
	}
	return nil
}

// offsetReset knows only this of a server's settings, which are too many to list.
func offsetReset(s *statement) *draft {
	set, ok := s.tree.(*syntax.Set)
	if !ok || !syntax.MeansOffsetReset(set.Name) || !s.verbatim(s.first.next) {
		return nil
	}
	name := syntax.QuoteString(syntax.OffsetReset)
	return s.fault(s.first.next, "There is no such property", "Where a query starts is set by "+name+".").fix("Write "+name, s.replace(s.first.next, name))
}

// tooManySettings speaks only of the first that is past the limit.
func tooManySettings(s *statement) *draft {
	if s.tree.Kind() != syntax.Setting || s.catalog.SessionChanges != syntax.MaxSettings {
		return nil
	}
	return s.fault(s.first, fmt.Sprintf("This cell and those above it have more SETs and DEFINEs than the limit of %d", syntax.MaxSettings), "")
}

func isAggregate(call *syntax.Call) bool {
	f, ok := functions.Lookup(call.Name.Text)
	return ok && f.Kind == functions.Aggregate
}

func (s *statement) addEmit(d *draft) *draft {
	return d.fix("Add EMIT CHANGES", s.addClause("EMIT CHANGES")).unlessContinued()
}

func tableNotQueryable(s *statement) *draft {
	q := s.pull()
	if q == nil {
		return nil
	}
	table := s.catalog.Sources[q.From.Source.Text]
	if table == nil || !table.IsTable() {
		return nil
	}
	made, err := syntax.ParseStatement(table.Statement)
	if create, ok := made.(*syntax.CreateSource); err != nil || !ok || create.As != nil || create.ReadOnly {
		return nil
	}
	return s.addEmit(s.fault(q.From.Source, "The "+table.String()+" needs EMIT CHANGES",
		"No query keeps its rows, so there is no state to pull. A table made by CREATE TABLE … AS SELECT or CREATE SOURCE TABLE has one."))
}

// unknownFunction needs the server's own list, which has its user-defined functions.
func unknownFunction(s *statement) *draft {
	if s.catalog.Functions == nil {
		return nil
	}
	for call := range each[*syntax.Call](s.roots()...) {
		_, listed := s.catalog.Functions[strings.ToUpper(call.Name.Text)]
		if _, err := plan.Function(call.Name); err != nil && !listed {
			d := s.otherFunction(call, asSyntaxError(err))
			if faults := s.catalog.FunctionFaults; len(faults) > 0 && len(d.Fixes) == 0 {
				d.Hint = "A file of local functions cannot be used: " + faults[0].Message
			}
			return d
		}
	}
	return nil
}

func (s *statement) otherFunction(call *syntax.Call, err *syntax.Error) *draft {
	d := s.offerSpelling(err)
	write := func(at syntax.Node, text string) *draft {
		d.Fixes = nil
		return d.fix("Write "+text, s.replace(at, text))
	}
	switch name, bare := call.Name.Text, len(call.Args) == 0; {
	case plan.ForeignFunctions[name] != "":
		return write(call.Name, plan.ForeignFunctions[name])
	case name == "NOW" && bare:
		return write(call, "FROM_UNIXTIME(UNIX_TIMESTAMP())")
	case (name == "WINDOWSTART" || name == "WINDOWEND") && bare:
		return write(call, name)
	case name == "ARRAYCONTAINS" && !bare:
		switch s.typeOf(call.Args[0]).Kind {
		case types.Array:
			return write(call.Name, "ARRAY_CONTAINS")
		case types.String:
			d.Hint = "For a JSON array in text, use JSON_ARRAY_CONTAINS."
			return write(call.Name, "JSON_ARRAY_CONTAINS")
		default:
			d.choice("Write ARRAY_CONTAINS", "that it looks in an ARRAY.", s.replace(call.Name, "ARRAY_CONTAINS"))
			return d.choice("Write JSON_ARRAY_CONTAINS", "that it looks in JSON text.", s.replace(call.Name, "JSON_ARRAY_CONTAINS"))
		}
	default:
		return d
	}
}

// lacksTopic reports whether a topic is known not to exist. A server does not list its internal ones.
func (s *statement) lacksTopic(name string) bool {
	_, exists := s.catalog.Topics[name]
	return s.catalog.Connected && !s.catalog.SomeTopics && !exists && !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "connect-")
}

// nearTopic returns the topic whose name is spelt most like another, and whether it alone differs only in letter case.
func (s *statement) nearTopic(name string) (topic string, sameWord bool) {
	topics := slices.Sorted(maps.Keys(s.catalog.Topics))
	near := syntax.Nearest(name, topics)
	return near, len(slices.DeleteFunc(topics, func(other string) bool { return !strings.EqualFold(other, name) })) == 1
}

func unknownTopic(s *statement) *draft {
	create := s.create()
	if create == nil || create.As != nil || property(create, "PARTITIONS") != nil || s.changesNothing(create) {
		return nil
	}
	named := property(create, "KAFKA_TOPIC")
	if named == nil {
		return nil
	}
	topic, ok := textOf(named.Value)
	if !ok || !s.lacksTopic(topic) {
		return nil
	}
	d := s.fault(named.Value, "There is no topic "+topic, "With PARTITIONS in the WITH clause, the statement creates it.")
	if near, _ := s.nearTopic(topic); near != "" && s.verbatim(named.Value) {
		d.choice("Use the topic "+near, "that it is a typing mistake.", s.replace(named.Value, syntax.QuoteString(near)))
	}
	return d.choice("Add PARTITIONS=1", "that the name is right, and that the topic is to be a new, empty one.", s.addProperty(create, "PARTITIONS", "1"))
}

// changesNothing reports whether a server passes over a CREATE, whatever else it says.
func (s *statement) changesNothing(create *syntax.CreateSource) bool {
	return create.IfNotExists && s.catalog.Sources[create.Name.Text] != nil
}

func printUnknownTopic(s *statement) *draft {
	tree, ok := s.tree.(*syntax.PrintTopic)
	if !ok || !s.lacksTopic(tree.Topic.Text) {
		return nil
	}
	d := s.fault(tree.Topic, "There is no topic "+tree.Topic.Text, "Letter case matters in a topic's name. SHOW TOPICS lists them.")
	near, sameWord := s.nearTopic(tree.Topic.Text)
	if source := s.catalog.Sources[strings.ToUpper(tree.Topic.Text)]; source != nil && source.Topic != "" && !sameWord && s.verbatim(tree.Topic) {
		return d.choice("Print "+source.Topic, fmt.Sprintf("that you mean the topic of the %s.", source), s.replace(tree.Topic, syntax.QuoteString(source.Topic)))
	}
	if near == "" || !s.verbatim(tree.Topic) {
		return d
	}
	spelt := syntax.QuoteString(near)
	if upper := strings.ToUpper(near); syntax.QuoteName(upper) == upper && s.runOf(tree.Topic).first.Kind == syntax.Word {
		spelt = near
	}
	if sameWord {
		return d.fix("Write "+spelt, s.replace(tree.Topic, spelt))
	}
	return d.choice("Write "+spelt, "that it is a typing mistake.", s.replace(tree.Topic, spelt))
}
