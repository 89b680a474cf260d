package restapi

import (
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
)

// connectorType is that of datagen, the engine's only connector.
const connectorType = "source"

func listPlugins() *ksql.ConnectorPluginList {
	return &ksql.ConnectorPluginList{Plugins: []ksql.ConnectorPlugin{{ClassName: datagen.Class, Type: connectorType, Version: host}}}
}

func summarizeConnector(c engine.ConnectorInfo) ksql.Connector {
	state, running := "WARNING", 0
	for _, failure := range c.Tasks {
		if failure == nil {
			state = "RUNNING"
			running++
		}
	}
	return ksql.Connector{
		Name: c.Name, Type: connectorType, ClassName: datagen.Class,
		State: fmt.Sprintf("%s (%d/%d tasks RUNNING)", state, running, len(c.Tasks)),
	}
}

func (a *api) createdConnector(s *engine.Statement, name syntax.Name, outcome engine.Outcome) (ksql.Entity, error) {
	c, err := a.engine.Connector(s, name)
	if err != nil {
		return nil, err
	}
	info := ksql.ConnectorInfo{Name: c.Name, Type: connectorType, Config: c.Config}
	for task := range c.Tasks {
		info.Tasks = append(info.Tasks, ksql.ConnectorTaskID{Connector: c.Name, Task: task})
	}
	return &ksql.CreatedConnector{EntityHeader: ksql.EntityHeader{Warnings: warningsOf(outcome)}, Info: info}, nil
}

func (a *api) describeConnector(s *engine.Statement, name syntax.Name) (ksql.Entity, error) {
	c, err := a.engine.Connector(s, name)
	if err != nil {
		return nil, err
	}
	status := ksql.ConnectorStatus{Name: c.Name, Type: connectorType, Connector: connectorState(nil)}
	for task, failure := range c.Tasks {
		status.Tasks = append(status.Tasks, ksql.ConnectorTask{ID: task, ConnectorState: connectorState(failure)})
	}
	digests := map[string]string{}
	for name, value := range c.Config {
		digests[name] = ksql.ConfigDigest(value)
	}
	return &ksql.ConnectorDescription{ClassName: datagen.Class, Status: status, Topics: []string{c.Topic}, ConfigDigests: digests}, nil
}

func connectorState(failure error) ksql.ConnectorState {
	if failure != nil {
		return ksql.ConnectorState{State: "FAILED", WorkerID: host, Trace: failure.Error()}
	}
	return ksql.ConnectorState{State: "RUNNING", WorkerID: host}
}
