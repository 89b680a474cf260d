package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
)

var writeFormat = flag.String("write-format", "", "make the data of a new format version in this `folder`, from its before.sql")

// TestStoredFormats opens the data that each released format left, and goes on
// working with it. All must be as if one engine had run throughout. The folders
// named data are never written again: a new format gets a new folder.
func TestStoredFormats(t *testing.T) {
	if *writeFormat != "" {
		dir := filepath.Join(*writeFormat, "data")
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		r := newRigOn(t, vfs.Default, engine.Config{Dir: dir})
		r.runFile(filepath.Join(*writeFormat, "before.sql"))
		r.restart() // This moves the data from the write-ahead log to a table, which is smaller.
		return
	}
	folders, _ := filepath.Glob("testdata/format-v*")
	if len(folders) == 0 {
		t.Fatal("there is no stored format")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			fresh, dir := newRig(t, engine.Config{}), t.TempDir()
			fresh.runFile(filepath.Join(folder, "before.sql"))
			fresh.check(os.CopyFS(dir, os.DirFS(filepath.Join(folder, "data"))))
			reopened := newRigOn(t, vfs.Default, engine.Config{Dir: dir})
			equalLines(t, reopened.everything(), fresh.everything()...)

			fresh.runFile(filepath.Join(folder, "after.sql"))
			reopened.runFile(filepath.Join(folder, "after.sql"))
			equalLines(t, reopened.everything(), fresh.everything()...)
			for _, q := range reopened.Queries() {
				if q.Sink != nil && len(reopened.records(q.Sink.Topic)) == 0 {
					t.Errorf("%s wrote nothing, so its state is not tested", q.ID)
				}
			}
		})
	}
}

func (r *rig) runFile(path string) {
	script, err := os.ReadFile(path)
	r.check(err)
	for _, piece := range syntax.Split(string(script)) {
		r.exec(piece.Text)
		r.check(r.Drain(r.t.Context()))
	}
}

// everything leaves out tables' topics, which are compacted as the data gets older.
func (r *rig) everything() (lines []string) {
	sources := r.Catalog().Sources
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		source := sources[name]
		lines = append(lines, fmt.Sprint(source, source.Schema, source.Topic, source.Partitions, source.Key.Name, source.Value.Name))
		if !source.IsTable() {
			lines = append(lines, r.changes(name)...)
		} else if source.ReadOnly || len(source.Reads) > 0 {
			lines = append(lines, r.query("SELECT ROWTIME, * FROM "+name+";")...)
		}
	}
	for _, q := range r.Queries() {
		lines = append(lines, fmt.Sprint(q.ID, q.Status, q.Offsets))
	}
	for _, connector := range r.Connectors() {
		lines = append(lines, fmt.Sprint(connector.Name, connector.Config))
	}
	return lines
}
