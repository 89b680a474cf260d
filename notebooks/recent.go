package notebooks

import (
	"slices"
	"time"
)

// Entry is a notebook in a list.
type Entry struct {
	Path     string
	Modified time.Time
	// Title and SQLCells are zero for a file that cannot be read.
	Title    string
	SQLCells int
}

// Recent describes the n notebooks of a tree that changed last, and reads no other.
func (w *Workspace) Recent(tree Tree, n int) []Entry {
	var entries []Entry
	for _, name := range tree.Notebooks {
		if info, err := w.root.Lstat(name); err == nil {
			entries = append(entries, Entry{Path: name, Modified: info.ModTime()})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Modified.Compare(a.Modified) })
	entries = entries[:min(n, len(entries))]
	for i := range entries {
		w.describe(&entries[i])
	}
	return entries
}

func (w *Workspace) describe(entry *Entry) {
	doc, err := w.Read(entry.Path)
	if err != nil {
		return
	}
	entry.Title, entry.SQLCells = doc.Title, doc.sqlCells()
}

func (nb *Notebook) sqlCells() (count int) {
	for _, cell := range nb.Cells {
		if cell.Kind == SQL {
			count++
		}
	}
	return count
}
