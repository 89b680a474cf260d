package plan

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// CheckReplacement says why CREATE OR REPLACE cannot turn one source into
// another. All that it may do is add columns at the end.
func CheckReplacement(old, replacement *Source) error {
	switch {
	case old.ReadOnly || replacement.ReadOnly:
		return errors.New("a source made by CREATE SOURCE cannot be replaced")
	case old.Type != replacement.Type:
		return fmt.Errorf("it is a %s", noun(old.IsTable()))
	case old.Topic != replacement.Topic:
		return fmt.Errorf("its topic is '%s'", old.Topic)
	case old.OnCluster && !replacement.OnCluster:
		return errors.New("its topic is the cluster's, to which no query writes")
	case !sameFormat(old.Key, replacement.Key) || !sameFormat(old.Value, replacement.Value) || old.Window != replacement.Window:
		return errors.New("its formats and window cannot change")
	case old.Timestamp != replacement.Timestamp:
		return errors.New("its TIMESTAMP column cannot change")
	case !slices.EqualFunc(old.Schema.Keys(), replacement.Schema.Keys(), sameColumn):
		return fmt.Errorf("its key is (%s)", old.Schema.Keys().Spell(syntax.QuoteName))
	case !startsWith(replacement.Schema, old.Schema):
		return fmt.Errorf("columns can only be added after (%s)", old.Schema.Spell(syntax.QuoteName))
	default:
		return nil
	}
}

func sameFormat(a, b Format) bool { return reflect.DeepEqual(a, b) }

func startsWith(schema, prefix types.Schema) bool {
	return len(schema) >= len(prefix) && slices.EqualFunc(schema[:len(prefix)], prefix, sameColumn)
}

// CheckUpgrade says why a query cannot take over from another and keep its
// state. Filters, projections and keys may change; the other steps may not.
func CheckUpgrade(old, replacement *Query) error {
	before, after := lastingSteps(old), lastingSteps(replacement)
	if len(before) != len(after) {
		return errors.New("the new query has other steps than the running one")
	}
	for i := range before {
		if err := checkStep(before[i], after[i]); err != nil {
			return err
		}
	}
	return nil
}

func lastingSteps(q *Query) []Step {
	return slices.DeleteFunc(Steps(q.Root), func(step Step) bool {
		switch step.(type) {
		case *Filter, *Project, *Rekey:
			return true
		default:
			return false
		}
	})
}

func checkStep(old, replacement Step) error {
	switch old := old.(type) {
	case *Scan:
		if next, ok := replacement.(*Scan); !ok || next.Source.Name != old.Source.Name {
			return fmt.Errorf("the running query reads %s", old.Source)
		}
		return nil
	case *Aggregate:
		return checkAggregate(old, replacement)
	default:
		return errors.New("a query with a join or a table function cannot be replaced")
	}
}

func checkAggregate(old *Aggregate, replacement Step) error {
	next, ok := replacement.(*Aggregate)
	switch {
	case !ok || old.Repartitioned != next.Repartitioned || !slices.EqualFunc(old.Key, next.Key, sameColumn):
		return errors.New("the GROUP BY cannot change")
	case old.Timing != nil || next.Timing != nil:
		return errors.New("a windowed aggregation cannot be replaced")
	case !slices.EqualFunc(old.Calls, next.Calls, func(a, b AggregateCall) bool { return a.Text == b.Text }):
		return errors.New("the aggregate functions cannot change")
	case !slices.EqualFunc(old.Row, next.Row, func(a, b types.Column) bool { return a.Type.Equal(b.Type) }) ||
		!slices.EqualFunc(old.Calls, next.Calls, func(a, b AggregateCall) bool { return a.StateType.Equal(b.StateType) }):
		return errors.New("the types of the aggregates cannot change")
	case !slices.Equal(old.Uses, next.Uses):
		return fmt.Errorf("the aggregation must go on using the same columns, %v", old.Uses)
	default:
		return nil
	}
}
