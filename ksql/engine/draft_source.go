package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func commandID(sourceType syntax.SourceType, entity, action string) string {
	return strings.ToLower(string(sourceType)) + "/" + entity + "/" + action
}

func createID(source *plan.Source) string {
	return commandID(source.Type, "`"+source.Name+"`", "create")
}

func (d *draft) createSource(s *Statement, tree *syntax.CreateSource) (Outcome, error) {
	switch existing := d.Sources[tree.Name.Text]; {
	case existing != nil && tree.IfNotExists:
		return skipped("The %s already exists.", existing), nil
	case existing != nil && !tree.OrReplace:
		return Outcome{}, syntax.Errorf(tree.Name, "the %s already exists", existing).
			WithHint("add IF NOT EXISTS to keep it, or OR REPLACE to change it")
	case tree.OrReplace && tree.ReadOnly:
		return Outcome{}, syntax.Errorf(tree.Name, "CREATE SOURCE cannot go with OR REPLACE")
	case tree.As != nil:
		return d.derive(s, tree)
	default:
		return d.declare(s, tree)
	}
}

func (d *draft) declare(s *Statement, tree *syntax.CreateSource) (Outcome, error) {
	declared, err := plan.Declare(tree, d.env(s), d.infer)
	if err != nil {
		return Outcome{}, err
	}
	source := declared.Source
	if source.Partitions, err = d.claimTopic(source, declared.Topic); err != nil {
		return Outcome{}, syntax.Errorf(tree.Name, "%v", err)
	}
	if err := d.define(s, tree, source, serde.Declare); err != nil {
		return Outcome{}, err
	}
	if !source.ReadOnly || !source.IsTable() {
		return d.command(createID(source), "New %s created", source), nil
	}
	planned, err := plan.Materialize(source)
	if err != nil {
		return Outcome{}, err
	}
	return d.addQuery(s, d.newQueryID("CST", source), d.Sequence, planned), nil
}

// infer is a plan.Inference. Which registry it reads depends on where the topic is.
func (d *draft) infer(source *plan.Source, role types.Role) (types.Schema, error) {
	if _, err := d.place(source); err != nil {
		return nil, err
	}
	columns, err := d.schemas.infer(source, role)
	if format, _ := source.Side(role); errors.Is(err, registry.ErrNotFound) && format.SchemaID == 0 {
		err = fmt.Errorf("%w: list the columns, or wait for the topic's first record, which registers its schema", err)
	}
	return columns, err
}

// define registers a source's schemas and puts it in the catalog, in place of any of its name.
func (d *draft) define(s *Statement, tree *syntax.CreateSource, source *plan.Source, claim serde.Claim) error {
	if err := d.schemas.claim(claim, source); err != nil {
		return syntax.Errorf(tree.Name, "%v", err)
	}
	if existing := d.Sources[source.Name]; existing != nil {
		if err := plan.CheckReplacement(existing, source); err != nil {
			return syntax.Errorf(tree.Name, "the %s cannot be replaced with this: %v", existing, err).WithHint(dropFirst)
		}
	}
	source.Statement, d.Sources[source.Name] = s.Text, source
	return nil
}

const dropFirst = "DROP it, and create it again"

func (d *draft) alterSource(s *Statement, tree *syntax.AlterSource) (Outcome, error) {
	altered, err := plan.Alter(tree, d.env(s))
	if err != nil {
		return Outcome{}, err
	}
	if err := serde.Check(serde.Format(altered.Value), altered.Schema.Values()); err != nil {
		return Outcome{}, syntax.Errorf(tree.Name, "%v", err)
	}
	d.Sources[altered.Name] = altered
	return d.command(commandID(tree.Type, altered.Name, "alter"), "Altered the %s.", altered), nil
}

func (d *draft) dropSource(s *Statement, tree *syntax.DropSource) (Outcome, error) {
	id := commandID(tree.Type, tree.Name.Text, "drop")
	if tree.IfExists && d.Sources[tree.Name.Text] == nil {
		return d.command(id, "There is no stream or table %s.", tree.Name), nil
	}
	source, err := d.env(s).SourceOfType(tree.Name, tree.Type)
	if err == nil {
		err = d.checkUnused(tree, source)
	}
	if err != nil {
		return Outcome{}, err
	}
	delete(d.Sources, source.Name)
	for _, q := range d.Writers(source.Name) {
		delete(d.Queries, q.ID)
	}
	if tree.DeleteTopic && source.OnCluster {
		d.warn("The topic %s was not deleted: it is the cluster's, and the embedded engine deletes only local topics.", source.Topic)
	}
	if !tree.DeleteTopic || source.OnCluster {
		return d.command(id, "Dropped the %s. Its topic %s stays.", source, source.Topic), nil
	}
	return d.command(id, "Dropped the %s and its topic %s.", source, source.Topic), d.deleteTopic(tree, source)
}

// checkUnused refuses while anything but a source's own query needs it.
func (d *draft) checkUnused(tree *syntax.DropSource, source *plan.Source) error {
	if dependants := d.Dependants(source.Name); len(dependants) > 0 {
		return syntax.Errorf(tree.Name, "the %s feeds %s", source, strings.Join(dependants, ", ")).WithHint("drop what it feeds first")
	}
	users := d.QueriesWhere(func(q *catalog.Query) bool {
		return q.Uses(source.Name) && (q.Plan.Inserts || q.Sink.Name != source.Name)
	})
	if len(users) > 0 {
		return syntax.Errorf(tree.Name, "the query %s uses the %s", users[0].ID, source).
			WithHint(fmt.Sprintf("end it first with TERMINATE %s;", syntax.QuoteName(users[0].ID)))
	}
	return nil
}

func (d *draft) deleteTopic(tree *syntax.DropSource, source *plan.Source) error {
	const keepIt = "leave out DELETE TOPIC"
	if source.ReadOnly {
		return syntax.Errorf(tree.Name, "the %s is read-only, so its topic cannot be deleted", source).WithHint(keepIt)
	}
	var sharer string
	for name, other := range d.Sources {
		if sameTopic(other, source) {
			sharer = min(cmp.Or(sharer, name), name)
		}
	}
	if sharer != "" {
		return syntax.Errorf(tree.Name, "the %s also uses the topic %s", d.Sources[sharer], source.Topic).WithHint("drop it first, or " + keepIt)
	}
	d.topics.remove(source.Topic)
	return d.schemas.release(source)
}
