package main

import (
	"encoding/json"
	"errors"
	"os"

	"ksqlworkbench/server"
	"ksqlworkbench/server/cluster"
)

// An instance tells other commands how to reach the workbench that has a
// workspace open. It holds only while that workspace is locked.
type instance struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	// Certificate is the file that has the workbench's own, if it serves TLS.
	Certificate string `json:"certificate,omitempty"`
	// Engines are the workspace's that it has open, by their folders.
	Engines map[string]servedEngine `json:"engines"`
	// Flag is the one that gives its first connection, unless that is the embedded engine by itself.
	Flag string `json:"flag,omitempty"`
}

// A servedEngine has its connection's settings as they were at the start. A file may say otherwise by now.
type servedEngine struct {
	Connection string `json:"connection"`
	Brokers    string `json:"brokers,omitempty"`
	ReadOnly   bool   `json:"readOnly,omitempty"`
}

// differsFrom says how an insert through it would go where settings do not allow, or returns "".
func (e servedEngine) differsFrom(settings cluster.Settings) string {
	switch {
	case settings.Kafka == nil:
		return ""
	case settings.InFile && e.Brokers != settings.Where():
		return "has the brokers " + e.Brokers
	case settings.ReadOnly && !e.ReadOnly:
		return "is not read-only"
	default:
		return ""
	}
}

func (i instance) serving(connections []server.Connection) instance {
	i.Engines = map[string]servedEngine{}
	for _, conn := range connections {
		if conn.Access == nil {
			i.Engines[engineFolder(cluster.Settings{})] = servedEngine{Connection: conn.Name}
		} else if conn.API != nil {
			i.Engines[engineFolder(conn.Access.Settings)] = servedEngine{conn.Name, conn.Where, conn.Access.Settings.ReadOnly}
		}
	}
	switch first := connections[0]; {
	case first.Access == nil:
	case first.Access.Settings.InFile:
		i.Flag = "its --config, and --connection " + first.Name
	default:
		i.Flag = "--" + first.Name + " " + first.Where
	}
	return i
}

// otherwise says what to do about an instance that lacks the engine that a command wants.
func (i instance) otherwise() string {
	if i.Flag == "" {
		return "it was started without that connection: stop it, or start it again with the connection"
	}
	return "it uses a real cluster: to run there too, give " + i.Flag
}

func instancePath(workspace string) (string, error) { return workspaceConfigPath("running", workspace) }

func saveInstance(workspace string, i instance) error {
	path, pathErr := instancePath(workspace)
	data, err := json.Marshal(i)
	if err := errors.Join(pathErr, err); err != nil {
		return err
	}
	return writePrivate(path, data)
}

// findInstance returns nil if no workbench has said that it serves the workspace.
func findInstance(workspace string) (found *instance) {
	path, err := instancePath(workspace)
	if err != nil {
		return nil
	}
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &found) != nil {
		return nil
	}
	return found
}

func forgetInstance(workspace string) {
	if path, err := instancePath(workspace); err == nil {
		_ = os.Remove(path) // Mostly there is none.
	}
}
