package engine

import (
	"context"
	"fmt"
	"maps"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// draft is the catalog, the topics and the schemas as some statements would
// leave them. Nothing happens until it is committed, so a dry run and the real
// one go by the same rules.
type draft struct {
	*catalog.Catalog
	topics  *stagedTopics
	schemas *stagedSchemas
	cluster *cluster.Inquiry
	stepped bool

	warnings []string // about the statement that is being applied
}

func (e *Engine) newDraft(q *cluster.Inquiry) *draft {
	return &draft{
		Catalog: e.now.Load().Clone(), topics: newStagedTopics(e.log, q), schemas: newStagedSchemas(e.registry, e.registry, q),
		cluster: q, stepped: e.stepped,
	}
}

// dryDraft is for a caller that holds no lock, and will not commit.
func (e *Engine) dryDraft() *draft { return e.newDraft(e.cluster.Inquire(context.Background())) }

// scratch returns a draft that starts where this one is, and never changes it.
func (d *draft) scratch() *draft {
	return &draft{
		Catalog: d.Clone(), topics: &stagedTopics{d.topics.log, d.cluster, maps.Clone(d.topics.changed)},
		schemas: newStagedSchemas(d.schemas, d.schemas.local, d.cluster), cluster: d.cluster, stepped: d.stepped,
	}
}

func (d *draft) env(s *Statement) plan.Env { return d.Env(s.Session.Properties) }

func (d *draft) apply(s *Statement) (Outcome, error) {
	d.Sequence, d.warnings = d.Sequence+1, nil
	outcome, err := d.dispatch(s)
	outcome.Warnings = append(outcome.Warnings, d.warnings...)
	return outcome, err
}

func (d *draft) warn(format string, args ...any) {
	d.warnings = append(d.warnings, fmt.Sprintf(format, args...))
}

func (d *draft) dispatch(s *Statement) (Outcome, error) {
	switch tree := s.Tree.(type) {
	case *syntax.CreateSource:
		return d.createSource(s, tree)
	case *syntax.AlterSource:
		return d.alterSource(s, tree)
	case *syntax.DropSource:
		return d.dropSource(s, tree)
	case *syntax.InsertSelect:
		return d.insertSelect(s, tree)
	case *syntax.ControlQuery:
		return d.controlQueries(tree)
	case *syntax.CreateType:
		return d.createType(s, tree)
	case *syntax.DropType:
		return d.dropType(tree)
	case *syntax.CreateConnector:
		return d.createConnector(s, tree)
	case *syntax.DropConnector:
		return d.dropConnector(s, tree)
	default:
		return Outcome{}, syntax.Errorf(tree, "ALTER SYSTEM is only for Confluent Cloud").WithHint("SET changes a property for the statements after it")
	}
}

// command returns the outcome of the command that is being applied.
func (d *draft) command(id, format string, args ...any) Outcome {
	return Outcome{CommandID: id, Sequence: d.Sequence, Message: fmt.Sprintf(format, args...)}
}

func skipped(format string, args ...any) Outcome {
	return Outcome{Skipped: true, Message: fmt.Sprintf(format, args...)}
}

func (d *draft) createType(s *Statement, tree *syntax.CreateType) (Outcome, error) {
	id := "type/" + tree.Name.Text + "/create"
	switch existing := d.Types[tree.Name.Text]; {
	case existing != nil && tree.IfNotExists:
		return d.command(id, "The type %s already exists.", tree.Name), nil
	case existing != nil:
		return Outcome{}, syntax.Errorf(tree.Name, "the type %s already exists, as %s", tree.Name, existing).WithHint("DROP TYPE removes it")
	}
	t, err := tree.Type.Resolve(d.env(s).Types)
	d.Types[tree.Name.Text] = &t
	return d.command(id, "Type %s created.", tree.Name), err
}

func (d *draft) dropType(tree *syntax.DropType) (Outcome, error) {
	id := "type/" + tree.Name.Text + "/drop"
	switch {
	case d.Types[tree.Name.Text] != nil:
		delete(d.Types, tree.Name.Text)
		return d.command(id, "Type %s dropped.", tree.Name), nil
	case tree.IfExists:
		return d.command(id, "There is no type %s.", tree.Name), nil
	default:
		return Outcome{}, syntax.Errorf(tree.Name, "there is no type %s", tree.Name).WithHint("SHOW TYPES lists them")
	}
}
