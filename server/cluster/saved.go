package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const savedFormat = 1

// Saved is the folder of the connections that were added in the page. Each has
// a file that only the user can read, so two workbenches never undo each other's changes.
type Saved string

type savedFile struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Values Values `json:"values"`
}

func (s Saved) path(name string) string {
	return filepath.Join(string(s), strings.ToLower(name)+".json")
}

// All returns those that can be read, by name, and an error for the others.
func (s Saved) All() (all []Settings, err error) {
	files, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue
		}
		path := filepath.Join(string(s), file.Name())
		if settings, readErr := readSaved(path); readErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", path, readErr))
		} else {
			all = append(all, settings)
		}
	}
	return all, err
}

func readSaved(path string) (Settings, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Settings{}, err
	}
	var file savedFile
	if json.Unmarshal(data, &file) != nil || file.Format != savedFormat {
		return Settings{}, errors.New("it is damaged, or from a newer workbench")
	}
	return New(file.Name, file.Values)
}

// Add saves values that [New] has accepted. It fails with [fs.ErrExist] if the name is taken.
func (s Saved) Add(name string, values Values) error {
	data, err := json.MarshalIndent(savedFile{savedFormat, name, values}, "", "  ")
	if err = errors.Join(err, os.MkdirAll(string(s), 0o700)); err != nil {
		return err
	}
	file, err := os.OpenFile(s.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, s.Remove(name))
	}
	return nil
}

// Remove forgets a connection and its credentials.
func (s Saved) Remove(name string) error {
	if err := os.Remove(s.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
