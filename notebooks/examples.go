package notebooks

import (
	"embed"
	"fmt"
	"path"
)

//go:embed examples/*.md
var examples embed.FS

// AddExamples puts the example notebooks, such as tour.md, in the workspace. A
// file that already has one's name is left as it is.
func (w *Workspace) AddExamples() error {
	w.lockToWrite()
	defer w.mu.Unlock()
	entries, err := examples.ReadDir("examples")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		src, err := examples.ReadFile(path.Join("examples", entry.Name()))
		if err != nil {
			return err
		}
		if _, err := w.create(entry.Name(), src, func(string) bool { return true }); err != nil {
			return fmt.Errorf("add the examples: %w", err)
		}
	}
	return nil
}
