package engine

import (
	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

func (d *draft) createConnector(s *Statement, tree *syntax.CreateConnector) (Outcome, error) {
	name := tree.Name.Text
	switch exists := d.Connectors[name] != nil; {
	case exists && tree.IfNotExists:
		return skipped("The connector %s already exists.", tree.Name), nil
	case exists:
		return Outcome{}, s.refusal(ConnectorExists, syntax.Errorf(tree.Name, "the connector %s already exists", tree.Name).WithHint("add IF NOT EXISTS to keep it"))
	}
	settings := map[string]string{}
	for _, property := range tree.With {
		value, _, err := plan.Evaluate(property.Value)
		if err != nil {
			return Outcome{}, err
		}
		settings[property.Name.Text] = value.String()
	}
	settings["name"] = name
	config, err := datagen.Parse(settings)
	if err == nil {
		err = d.topics.claimGenerated(config.Topic, generatedConfig(config.Partitions))
	}
	if err != nil {
		return Outcome{}, syntax.Errorf(tree.Name, "%v", err)
	}
	if err := config.Register(d.schemas); err != nil {
		return Outcome{}, syntax.Errorf(tree.Name, "%v", err).
			WithHint("give it a 'kafka.topic' of its own, and create the stream afterwards, with no columns")
	}
	for _, property := range config.Ignored {
		d.warn("'%s' has no effect in the embedded engine.", property)
	}
	d.warnOfHiding(config.Topic)
	d.Connectors[name] = &catalog.Connector{Name: name, Config: settings, Number: d.Sequence, Generates: config}
	return Outcome{Message: "Created the connector " + name + "."}, nil
}

func (d *draft) dropConnector(s *Statement, tree *syntax.DropConnector) (Outcome, error) {
	switch {
	case d.Connectors[tree.Name.Text] != nil:
		delete(d.Connectors, tree.Name.Text)
		return Outcome{Message: "Dropped the connector " + tree.Name.Text + "."}, nil
	case tree.IfExists:
		return skipped("There is no connector %s.", tree.Name), nil
	default:
		return Outcome{}, noConnector(s, tree.Name)
	}
}

func noConnector(s *Statement, name syntax.Name) error {
	return s.refusal(NoSuchConnector, syntax.Errorf(name, "there is no connector %s", name).WithHint("SHOW CONNECTORS lists them"))
}
