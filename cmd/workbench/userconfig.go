package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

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

func savedConnections() (cluster.Saved, error) {
	folder, err := configPath("connections")
	return cluster.Saved(folder), err
}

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
