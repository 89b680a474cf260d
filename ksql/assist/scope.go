package assist

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// scope is the names that an expression can use.
type scope struct {
	place
	clause    string // its first word
	relations []relation
	// ownWindow is set if the query has a WINDOW, whose bounds it can select.
	ownWindow bool

	within      syntax.Token // the word before the innermost open bracket
	inAggregate bool
	lambdas     types.Schema // the parameters of the lambdas around the place
}

// relation is a source in FROM or JOIN. Its Source is nil if the catalog lacks it.
type relation struct {
	*plan.Source
	qualifier string
}

func (p place) scope(clause string) scope {
	query := p.wholeQuery()
	s := scope{place: p, clause: clause}
	for _, ts := range query {
		joinedLater := clause == "ON" && ts[0].Start >= p.last().End
		if is(ts[0], "FROM", "JOIN") && len(ts) > 1 && !joinedLater {
			s.relations = append(s.relations, p.relation(ts[1:]))
		}
	}
	s.ownWindow = hasClause(query, "WINDOW") && len(s.relations) == 1
	return s
}

func (p place) relation(ts tokens) relation {
	name := p.sourceName(ts[0])
	r := relation{p.Catalog.Sources[name], name}
	if ts = ts[1:]; len(ts) > 0 && ts[0].Is("AS") {
		ts = ts[1:]
	}
	if len(ts) > 0 && isName(ts[0]) {
		r.qualifier = p.sourceName(ts[0])
	}
	return r
}

// enter notes the calls and lambdas that are open at the end of some levels.
func (s *scope) enter(levels []tokens) {
	for i, inner := range levels[1:] {
		s.within = levels[i].back(1)
		if f, ok := functions.Lookup(s.within.Value()); ok && f.Kind == functions.Aggregate {
			s.inAggregate = true
		}
		if args := inner.split(); len(args[len(args)-1]) > 1 && args[len(args)-1][1].Is("=>") {
			s.lambdas = slices.Concat(s.lambdaParameters(args), s.lambdas)
		}
	}
}

// lambdaParameters types those of a call's last argument. They end with an
// element of its first argument, or with a key and a value. One before those is
// REDUCE's state.
func (s *scope) lambdaParameters(args []tokens) types.Schema {
	var given []types.Type
	switch collection := s.typeOf(args[0]); collection.Kind {
	case types.Array:
		given = []types.Type{*collection.Elem}
	case types.Map:
		given = []types.Type{*collection.Key, *collection.Elem}
	default:
	}
	var parameters types.Schema
	for t := range syntax.Code(args[len(args)-1][0].In(s.Text)) {
		if isName(t) {
			parameters = append(parameters, types.Column{Name: t.Value()})
		}
	}
	if len(given) > 0 && len(parameters) > len(given) && len(args) > 2 {
		given = slices.Insert(given, 0, s.typeOf(args[1]))
	}
	for i := range min(len(parameters), len(given)) {
		parameters[i].Type = given[i]
	}
	return parameters
}

// columnsOf returns a relation's own columns, and then those that it has by being a source.
func (s *scope) columnsOf(r relation) types.Schema {
	switch {
	case r.Source == nil:
		return nil
	case r.Window.Present() || s.ownWindow && s.clause == "SELECT" && !s.inAggregate:
		return slices.Concat(r.Schema, types.WindowColumns, types.RecordColumns)
	default:
		return slices.Concat(r.Schema, types.RecordColumns)
	}
}

// columns qualifies those names that more than one relation has.
func (s *scope) columns() []Option {
	var options []Option
	for _, parameter := range s.lambdas {
		option := columnOption(parameter, nil)
		option.Origin, option.help = "lambda", func() *Help { return typedHelp(parameter.Name, parameter.Type, "A parameter of the lambda.") }
		options = append(options, option)
	}
	if len(s.relations) == 0 && s.clause == "SELECT" {
		return append(options, s.anyColumns()...)
	}
	owners := map[string]int{}
	for _, r := range s.relations {
		for _, column := range s.columnsOf(r) {
			owners[column.Name]++
		}
	}
	var implicit []Option
	for _, r := range s.relations {
		for i, column := range s.columnsOf(r) {
			option := columnOption(column, r.Source)
			if option.Origin = r.qualifier; owners[column.Name] > 1 {
				option.Insert = syntax.QuoteName(r.qualifier) + "." + option.Insert
			}
			if i < len(r.Schema) {
				options = append(options, option)
			} else {
				implicit = append(implicit, option)
			}
		}
	}
	return append(options, implicit...)
}

// maxGuessedSources is the size of catalog up to which all columns are worth
// offering to a query that has no FROM yet.
const maxGuessedSources = 50

func (s *scope) anyColumns() []Option {
	if len(s.Catalog.Sources) > maxGuessedSources {
		return nil
	}
	var options []Option
	for _, source := range s.Catalog.sorted() {
		for _, column := range source.Schema {
			options = append(options, columnOption(column, source))
		}
	}
	return options
}

// find also takes a source's name in a query that has no FROM yet.
func (s *scope) find(qualifier string) relation {
	if i := slices.IndexFunc(s.relations, func(r relation) bool { return r.qualifier == qualifier }); i >= 0 {
		return s.relations[i]
	}
	if len(s.relations) == 0 {
		return relation{s.Catalog.Sources[qualifier], qualifier}
	}
	return relation{}
}

func (s *scope) qualified(qualifier string) []Option {
	r := s.find(qualifier)
	var options []Option
	for _, column := range s.columnsOf(r) {
		options = append(options, columnOption(column, r.Source))
	}
	return options
}

func (s *scope) qualifiers() []Option {
	var options []Option
	for _, r := range s.relations {
		if r.Source != nil {
			option := s.sourceOption(r.Source)
			option.Kind, option.Label, option.Insert = Alias, r.qualifier, syntax.QuoteName(r.qualifier)+"."
			if option.Origin = ""; r.qualifier != r.Name {
				option.Origin = r.Name
			}
			options = append(options, option)
		}
	}
	return options
}
