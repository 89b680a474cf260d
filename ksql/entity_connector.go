package ksql

import (
	"crypto/sha256"
	"fmt"
)

// ConnectorList answers SHOW CONNECTORS.
type ConnectorList struct {
	EntityHeader
	Connectors List[Connector] `json:"connectors"`
}

// A Connector runs in Kafka Connect.
type Connector struct {
	Name string `json:"name"`
	// Type is "source" or "sink".
	Type      string `json:"type"`
	ClassName string `json:"className"`
	// State is text such as "RUNNING (1/1 tasks RUNNING)".
	State string `json:"state"`
}

// ConnectorPluginList answers SHOW CONNECTOR PLUGINS.
type ConnectorPluginList struct {
	EntityHeader
	Plugins List[ConnectorPlugin] `json:"connectorsPlugins"`
}

// A ConnectorPlugin is a class that connectors can be made from.
type ConnectorPlugin struct {
	ClassName string `json:"className"`
	Type      string `json:"type"`
	Version   string `json:"version"`
}

// CreatedConnector answers CREATE CONNECTOR.
type CreatedConnector struct {
	EntityHeader
	Info ConnectorInfo `json:"info"`
}

// ConnectorInfo is a connector as it was created.
type ConnectorInfo struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Config holds every property unmasked, passwords too.
	Config map[string]string     `json:"config"`
	Tasks  List[ConnectorTaskID] `json:"tasks"`
}

// ConnectorTaskID names one task of a connector.
type ConnectorTaskID struct {
	Connector string `json:"connector"`
	Task      int    `json:"task"`
}

// DroppedConnector answers DROP CONNECTOR.
type DroppedConnector struct {
	EntityHeader
	Name string `json:"connectorName"`
}

// ConnectorDescription answers DESCRIBE CONNECTOR.
type ConnectorDescription struct {
	EntityHeader
	ClassName string                  `json:"connectorClass"`
	Status    ConnectorStatus         `json:"status"`
	Sources   List[SourceDescription] `json:"sources"`
	Topics    List[string]            `json:"topics"`
	// ConfigDigests has the [ConfigDigest] of each property's value. Only the embedded engine sends it.
	ConfigDigests map[string]string `json:"configDigests,omitempty"`
}

// ConfigDigest stands for the value of a connector's property, so that it can be compared without being shown.
func ConfigDigest(value string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(value))) }

// ConnectorStatus is the state of a connector and of its tasks.
type ConnectorStatus struct {
	Name      string              `json:"name"`
	Type      string              `json:"type"`
	Connector ConnectorState      `json:"connector"`
	Tasks     List[ConnectorTask] `json:"tasks"`
}

// ConnectorState is the state of a connector or of one task.
type ConnectorState struct {
	State    string `json:"state"`
	WorkerID string `json:"worker_id"`
	// Trace gives the cause when State is FAILED.
	Trace string `json:"trace,omitempty"`
}

// A ConnectorTask does part of a connector's work.
type ConnectorTask struct {
	ConnectorState
	ID int `json:"id"`
}
