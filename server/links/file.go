package links

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// formatVersion is that of the file. Releases must go on reading each earlier one: TestStoredLinks holds a sample.
const formatVersion = 1

type contents struct {
	Version int      `json:"version"`
	Links   []stored `json:"links"`
}

// Open reads a file of links, which need not exist. With an error it returns a Refusing store.
func Open(file string) (*Store, error) {
	links, err := read(file)
	if err != nil {
		err = fmt.Errorf("the view links in %s cannot be read: %w", file, err)
		return Refusing(err), err
	}
	return &Store{file: file, links: links}, nil
}

// Refusing returns a Store that has no links, and answers every change with why.
func Refusing(why error) *Store { return &Store{broken: why} }

func read(file string) ([]stored, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var c contents
	if err := json.Unmarshal(data, &c); err != nil {
		return nil, err
	}
	if c.Version != formatVersion {
		return nil, fmt.Errorf("they are in format %d, and this release knows format %d", c.Version, formatVersion)
	}
	return c.Links, nil
}

// replace changes nothing unless the file has the change.
func (s *Store) replace(links []stored) error {
	if s.broken != nil {
		return s.broken
	}
	if s.file != "" {
		if err := write(s.file, links); err != nil {
			return fmt.Errorf("save the view links: %w", err)
		}
	}
	s.links = links
	return nil
}

func write(file string, links []stored) error {
	data, err := json.MarshalIndent(contents{Version: formatVersion, Links: links}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(file, bytes.NewReader(data)) // A new file is readable by its owner alone.
}
