package notebooks

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"sync"
)

//go:embed examples/*.md
var examples embed.FS

// Tour is the name of the example that comes first.
const Tour = "tour.md"

// An Example is a notebook that comes with the program.
type Example struct {
	// Name is that of its file.
	Name, Title, About string
	SQLCells           int
	Source             []byte
}

// Examples returns the tour and then the tutorials, in the order to read them.
var Examples = sync.OnceValue(func() []Example {
	all := []Example{
		{Name: Tour},
		{Name: "streams-and-tables.md", About: "The same records, as history and as state"},
		{Name: "push-queries.md", About: "Limit, filter, group and re-key live rows"},
		{Name: "pull-queries.md", About: "Look up by key, by time, or by a scan"},
		{Name: "page-views-and-users.md", About: "JSON, Avro, DELIMITED and a join"},
		{Name: "stopped-cars.md", About: "Tombstones, HAVING and a wall screen"},
	}
	for i := range all {
		e := &all[i]
		e.Source, _ = examples.ReadFile("examples/" + e.Name)
		nb, _ := Parse(e.Source) // A test runs each of them.
		e.Title, e.SQLCells = nb.Title, nb.sqlCells()
	}
	return all
})

// AddExamples puts all the examples in the workspace.
func (w *Workspace) AddExamples() error {
	for _, e := range Examples() {
		if _, err := w.AddExample(e.Name); err != nil {
			return err
		}
	}
	return nil
}

// AddExample returns the path of the workspace's copy of an example, which it
// makes if there is none. It takes a numbered name if another file has that one.
func (w *Workspace) AddExample(name string) (string, error) {
	i := slices.IndexFunc(Examples(), func(e Example) bool { return e.Name == name })
	if i < 0 {
		return "", fmt.Errorf("%w: there is no example %q", ErrBadPath, name)
	}
	e := Examples()[i]
	w.lockToWrite()
	defer w.mu.Unlock()
	path, err := w.create(name, e.Source, func(taken string) bool {
		doc, err := w.read(taken)
		return err == nil && doc.Title == e.Title
	})
	if err != nil {
		return "", fmt.Errorf("add the example %s: %w", name, err)
	}
	return path, nil
}

// FindExample returns the path of the workspace's copy of an example, or "".
// A copy has the example's title, which tells it from a namesake of the user's.
func (w *Workspace) FindExample(e Example) (path string, edited bool) {
	path = e.Name
	for n := 2; ; n++ {
		if _, err := w.root.Lstat(path); err != nil {
			return "", false
		}
		if doc, err := w.Read(path); err == nil && doc.Title == e.Title {
			return path, doc.Version != versionOf(e.Source)
		}
		path = withSuffix(e.Name, "-"+strconv.Itoa(n))
	}
}
