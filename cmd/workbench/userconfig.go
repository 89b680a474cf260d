package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"ksqlworkbench/server"
	"ksqlworkbench/server/cluster"
	"ksqlworkbench/server/links"
)

// configPath names a file in the user's configuration folder. Secrets go there
// and never in a workspace, which people share and commit.
func configPath(name string) (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "ksql-workbench", name), err
}

// writePrivate replaces a file with one that only the user can read.
func writePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return os.Chmod(path, 0o600) // WriteFile keeps an old file's mode.
}

// savedToken returns the user's token, and makes one the first time.
func savedToken() (string, error) {
	path, err := configPath("token")
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if token := strings.TrimSpace(string(data)); token != "" {
		return token, nil
	}
	token := rand.Text()
	return token, writePrivate(path, []byte(token+"\n"))
}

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

func savedConnections() (cluster.Saved, error) {
	folder, err := configPath("connections")
	return cluster.Saved(folder), err
}

func instancePath(workspace string) (string, error) { return workspaceConfigPath("running", workspace) }

// workspaceConfigPath names a workspace's own file in a folder of the user's configuration.
func workspaceConfigPath(folder, workspace string) (string, error) {
	sum := sha256.Sum256([]byte(workspace))
	return configPath(filepath.Join(folder, fmt.Sprintf("%x.json", sum[:16])))
}

// openLinks returns a store even with an error. It then refuses new links, which would not outlast a restart.
func openLinks(workspace string) (*links.Store, error) {
	path, err := workspaceConfigPath("links", workspace)
	if err != nil {
		return links.Refusing(fmt.Errorf("view links have nowhere to be kept: %w", err)), err
	}
	return links.Open(path)
}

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
