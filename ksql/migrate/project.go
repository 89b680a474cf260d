// Package migrate applies numbered SQL files to a ksqlDB server, each once.
//
// The folder, the checksums and the metadata stream and table are those of
// ksql-migrations, so either tool goes on from what the other did. As there,
// nothing is undone and nothing is locked: run one [Migrator] at a time.
package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/magiconair/properties"
)

// PropertiesFile is the name of a project's settings.
const PropertiesFile = "ksql-migrations.properties"

const ownPrefix = "ksql.migrations."

// A Project is a folder of migrations with its settings.
type Project struct {
	// Dir holds the files. It need not exist.
	Dir string
	// Files are in the order of their versions.
	Files []File
	// Strays names the other files in Dir.
	Strays []string

	// URL, User and Password are those of the project's server, if it names one.
	URL, User, Password string
	// Unsupported names the settings for reaching that server which only Java can use.
	Unsupported []string

	stream, table           string
	streamTopic, tableTopic string // empty for the default, which the server's id is part of
	replicas                int
}

// Open reads a project, given its folder or its properties file. A folder without that file has the default settings.
func Open(path string) (*Project, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		path = filepath.Join(path, PropertiesFile)
	}
	_, text, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	p, err := parseProperties(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !filepath.IsAbs(p.Dir) {
		p.Dir = filepath.Join(filepath.Dir(path), p.Dir)
	}
	return p, p.readFiles()
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func parseProperties(text string) (*Project, error) {
	all, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(text))
	if err != nil {
		return nil, err
	}
	take := func(key, fallback string) string {
		defer all.Delete(key)
		return cmp.Or(strings.TrimSpace(all.GetString(key, "")), fallback)
	}
	p := &Project{
		URL: take("ksql.server.url", ""), User: take("ksql.auth.basic.username", ""), Password: take("ksql.auth.basic.password", ""),
		Dir:    take(ownPrefix+"dir.override", "migrations"),
		stream: take(ownPrefix+"stream.name", "MIGRATION_EVENTS"), streamTopic: take(ownPrefix+"stream.topic.name", ""),
		table: take(ownPrefix+"table.name", "MIGRATION_SCHEMA_VERSIONS"), tableTopic: take(ownPrefix+"table.topic.name", ""),
	}
	if p.replicas, err = strconv.Atoi(take(ownPrefix+"topic.replicas", "1")); err != nil || p.replicas < 1 {
		return nil, errors.New(ownPrefix + "topic.replicas must be a whole number from 1")
	}
	for _, name := range []string{p.stream, p.table} {
		if !plainName.MatchString(name) {
			return nil, fmt.Errorf("%q cannot name the metadata: use only letters, digits and _, with no quotes", name)
		}
	}
	for _, key := range all.Keys() {
		switch {
		case strings.HasPrefix(strings.ToLower(key), ownPrefix): // A misspelt name would start a second history.
			return nil, fmt.Errorf("there is no property %s", key)
		case slices.Contains([]string{"ssl.truststore.location", "ssl.keystore.location", "bearer.auth.issuer.endpoint.url"}, key) && all.GetString(key, "") != "":
			p.Unsupported = append(p.Unsupported, key)
		}
	}
	return p, nil
}

func (p *Project) readFiles() error {
	entries, err := os.ReadDir(p.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries { // Sorted by name, and so by version.
		if !fileName.MatchString(entry.Name()) {
			if !strings.HasPrefix(entry.Name(), ".") {
				p.Strays = append(p.Strays, filepath.Join(p.Dir, entry.Name()))
			}
			continue
		}
		file, err := readFile(filepath.Join(p.Dir, entry.Name()))
		if err != nil {
			return err
		}
		if n := len(p.Files); n > 0 && p.Files[n-1].Version == file.Version {
			return fmt.Errorf("%s and %s have the same version: renumber the one that has not been applied", p.Files[n-1].Path, file.Path)
		}
		p.Files = append(p.Files, file)
	}
	return nil
}
