package notebooks

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
)

var errCutOff = errors.New("cut off")

// failingDisk fails at one step, half way through if it is a write. A killed
// process takes no further step, while one with a full disk may tidy up.
type failingDisk struct {
	disk
	stepsLeft int
	killed    bool
}

func (d *failingDisk) step(do func() error) error {
	if d.stepsLeft--; d.stepsLeft == -1 || (d.stepsLeft < 0 && d.killed) {
		return errCutOff
	}
	return do()
}

func (d *failingDisk) WriteNew(name string, data []byte, mode fs.FileMode) error {
	if d.stepsLeft == 0 {
		_ = d.disk.WriteNew(name, data[:len(data)/2], mode)
	}
	return d.step(func() error { return d.disk.WriteNew(name, data, mode) })
}

func (d *failingDisk) Rename(from, to string) error {
	return d.step(func() error { return d.disk.Rename(from, to) })
}

func (d *failingDisk) MkdirAll(name string, mode fs.FileMode) error {
	return d.step(func() error { return d.disk.MkdirAll(name, mode) })
}

func (d *failingDisk) Remove(name string) error {
	return d.step(func() error { return d.disk.Remove(name) })
}

// cutOffEachStep fails an operation at each of its steps in turn, and then lets
// it through. It checks each outcome in the workspace of the next run.
func cutOffEachStep(t *testing.T, files map[string]string, operation func(*Workspace) error, check func(w *Workspace, err error)) {
	t.Helper()
	for _, killed := range []bool{true, false} {
		for steps, cut := 0, true; cut; steps++ {
			w := workspaceWith(t, files)
			failing := &failingDisk{w.disk, steps, killed}
			w.disk = failing
			err := operation(w)
			if cut = failing.stepsLeft < 0; !cut && (err != nil || steps == 0) {
				t.Fatalf("after %d steps: %v", steps, err)
			}
			w.disk, w.swept = failing.disk, !killed
			must(t, w.CreateFolder("any change"))
			if check(w, err); t.Failed() {
				t.Fatalf("after %d steps, with killed %v", steps, killed)
			}
		}
	}
}

func TestACutOffWriteLeavesTheOldFilesOrTheNew(t *testing.T) {
	files := map[string]string{"team/a.md": script("a b"), "team/.saving-mine": "not the workbench's"}
	saveFrom := func(base, ours string) func(*Workspace) error {
		return func(w *Workspace) error {
			from := Base{Path: "team/a.md", Version: versionOf([]byte(script(base))), Outline: parse(t, script(base)).outline()}
			return errorOf(w.Save(from, parse(t, script(ours)).Cells))
		}
	}
	for name, test := range map[string]struct {
		operation  func(*Workspace) error
		path, text string
	}{
		"save":      {saveFrom("a b", "A b"), "team/a.md", script("A b")},
		"merge":     {saveFrom("a x", "A x"), "team/a.md", script("A b")},
		"conflict":  {saveFrom("x b", "A b"), "team/a-conflict.md", script("A b")},
		"duplicate": {func(w *Workspace) error { return errorOf(w.Duplicate("team/a.md")) }, "team/a-copy.md", script("a b")},
		"upload":    {func(w *Workspace) error { return errorOf(w.Upload("new/b.sql", strings.NewReader("b"))) }, "new/b.md", script("b")},
	} {
		t.Run(name, func(t *testing.T) {
			cutOffEachStep(t, files, test.operation, func(w *Workspace, err error) {
				want := maps.Clone(files)
				if err == nil {
					want[test.path] = test.text
				}
				wantFiles(t, w, want)
			})
		})
	}
}

func TestACutOffTrashOrRestoreLosesNoFile(t *testing.T) {
	files := map[string]string{"team/a.md": "a", "team/deep/b.md": "b", "team/c.png": "c", "team/d.txt": "d"}
	thereAndBack := func(w *Workspace) error {
		item, _, err := w.Trash("team")
		if err != nil {
			return err
		}
		return errorOf(w.Restore(item.ID))
	}
	cutOffEachStep(t, files, thereAndBack, func(w *Workspace, _ error) {
		items, err := w.ListTrash()
		must(t, err)
		for _, item := range items {
			must(t, errorOf(w.Restore(item.ID)))
		}
		got := filesOf(t, w)
		maps.DeleteFunc(got, func(name, _ string) bool { return path.Base(name) == fromFile })
		if !maps.Equal(got, files) {
			t.Errorf("got %q", slices.Sorted(maps.Keys(got)))
		}
	})
}
