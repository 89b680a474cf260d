package advice

import (
	"errors"
	"slices"

	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// refusals say more about the planner's errors, and take their names from its
// reasons. Where there is none, or it returns nil, the planner's own words stand.
var refusals = map[syntax.Reason]func(*statement, *syntax.Error) *draft{
	plan.UnknownSource:    unknownSource,
	plan.UnknownColumn:    unknownColumn,
	plan.UnknownField:     quotedInOtherCase,
	plan.UnknownQualifier: unknownQualifier,
	plan.NameForValue:     textInDoubleQuotes,

	plan.NullComparison: nullComparison,
	plan.Incomparable:   quotedNumber,
	plan.ConcatOperator: concatOperator,

	syntax.UnknownType:        foreignType,
	plan.UnknownProperty:      unknownProperty,
	plan.UnknownFormat:        unknownFormat,
	plan.NoTopic:              noTopic,
	plan.NoFormat:             noFormat,
	plan.NoPrimaryKey:         noPrimaryKey,
	plan.WrongKeyWord:         wrongKeyWord,
	plan.PseudocolumnDeclared: pseudocolumnDeclared,

	plan.WrongResultType:      wrongResultType,
	plan.MissingKey:           missingKey,
	plan.OnlyKeys:             onlyKeys,
	plan.KeyTwice:             keyTwice,
	plan.PseudocolumnSelected: pseudocolumnSelected,

	plan.NeedsEmit:   pullRefused,
	plan.NoAggregate: noAggregate,
	plan.NoGroupBy:   noGroupBy,
	plan.NotGrouped:  notGrouped,

	plan.TableRepartitioned: tableRepartitioned,
	plan.CannotTakeBack:     cannotTakeBack,

	plan.JoinTypes:  joinTypes,
	plan.JoinOffKey: joinOffKey,
	plan.NoWithin:   noWithin,
}

func refusal(s *statement) *draft {
	made, err := s.plan()
	if err == nil {
		return s.keyTooWide(made)
	}
	fault := asSyntaxError(err)
	if s.mayBeIgnorance(fault) {
		return nil
	}
	var d *draft
	if explain := refusals[fault.Reason]; explain != nil {
		d = explain(s, fault)
	}
	if d == nil {
		d = s.offerSpelling(fault)
	}
	d.Rule = string(fault.Reason)
	return d
}

// plan returns the source that the statement makes, if it makes one.
func (s *statement) plan() (made *plan.Source, err error) {
	if q := s.query(); q != nil && !s.catalog.CanCheck(s.tree) {
		return nil, nil
	}
	env := s.catalog.Env
	switch tree := s.tree.(type) {
	case *syntax.Select:
		if s.explained {
			_, err = plan.Explain(tree, env)
		} else {
			_, err = plan.Transient(tree, env)
		}
	case *syntax.CreateSource:
		return s.planCreate(tree)
	case *syntax.InsertSelect:
		_, err = plan.InsertInto(tree, env)
	case *syntax.InsertValues:
		if s.catalog.CanCheck(tree) {
			_, err = plan.Insert(tree, env)
		}
	case *syntax.DescribeSource:
		_, err = env.Source(tree.Name)
	case *syntax.CreateType:
		_, err = tree.Type.Resolve(env.Types)
	}
	return nil, err
}

func (s *statement) planCreate(create *syntax.CreateSource) (*plan.Source, error) {
	if create.As != nil {
		query, err := plan.CreateAs(create, s.catalog.Env)
		if err != nil {
			return nil, err
		}
		return query.Sink, nil
	}
	declared, err := plan.Declare(create, s.catalog.Env, standInColumns)
	if err != nil {
		return nil, err
	}
	return declared.Source, nil
}

// standInColumns takes the place of a schema registry, under names that no column has.
func standInColumns(source *plan.Source, role types.Role) (types.Schema, error) {
	if !assist.UsesRegistry(source, role) {
		return nil, nil
	}
	return types.Schema{{Name: "\x00" + string(rune('0'+role)), Type: types.Of(types.String), Role: role}}, nil
}

// mayBeIgnorance reports whether a server, which knows more, may not agree with an error.
func (s *statement) mayBeIgnorance(err *syntax.Error) bool {
	create := s.create()
	switch err.Reason {
	case plan.UnknownFunction: // It has a check of its own.
		return true
	case plan.UnknownSource:
		return !s.catalog.Connected
	case syntax.UnknownType:
		return !s.catalog.CanCheck(&syntax.DropType{})
	case plan.UnknownColumn: // The TIMESTAMP may be a column from the registry.
		return create != nil && create.As == nil && !slices.ContainsFunc(create.Columns, func(def *syntax.ColumnDef) bool { return def.Constraint == "" })
	case plan.NoFormat: // The server may have a default.
		return !s.catalog.Connected
	default:
		return false
	}
}

// asSyntaxError is for the errors of package plan, which are all of this type.
func asSyntaxError(err error) *syntax.Error {
	fault, _ := errors.AsType[*syntax.Error](err)
	return fault
}
