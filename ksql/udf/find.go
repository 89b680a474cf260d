package udf

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// FolderName is that of a workspace's folder of functions.
const FolderName = "functions"

// workspaceMark is in each folder that has been served.
const workspaceMark = ".workbench"

// Find returns the folder of functions for a file, or "": the nearest one beside
// or above it that has a function file. That of a workspace goes before a nearer
// one, since it is the one that the page uses.
func Find(file string) string {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return ""
	}
	nearest := ""
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		folder := filepath.Join(dir, FolderName)
		entries, _ := os.ReadDir(folder)
		if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return hasEnding(e.Name(), extension) }) {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, workspaceMark)); err == nil {
			return folder
		}
		nearest = cmp.Or(nearest, folder)
	}
	return nearest
}
