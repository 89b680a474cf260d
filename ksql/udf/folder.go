// Package udf reads local functions: Starlark files that stand in for a ksqlDB
// server's user-defined functions. docs/local-functions.md is their manual.
//
// A function reaches nothing but its arguments, keeps nothing between calls and
// runs within limits. A [Folder] and its functions are safe for concurrent use.
package udf

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/textfile"
)

const (
	extension    = ".star"
	maxFileBytes = 1 << 20
	// settleTime is the coarsest clock that a file system has. Within it, a file can change again and keep its time.
	settleTime = 2 * time.Second
)

// misnamed are the endings of files that were probably meant as functions.
var misnamed = []string{".py", ".starlark", ".star.txt"}

// A Folder follows the files in a directory, which need not exist. A nil Folder has none.
type Folder struct {
	dir string

	mu      sync.Mutex
	files   map[string]*file // by the path that messages show
	library *functions.Library
}

// A file is what one text gave.
type file struct {
	info     fs.FileInfo // nil unless a change is sure to show in it
	source   string
	declared []declaration
	fault    string
}

// Open reads nothing yet. It returns nil for an empty dir.
func Open(dir string) *Folder {
	if dir == "" {
		return nil
	}
	return &Folder{dir: dir}
}

// Library returns the functions as the files have them now. It is the same
// pointer until one changes, and so is each overload until its own file does.
func (f *Folder) Library() *functions.Library {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	files := f.readAll()
	if !maps.EqualFunc(files, f.files, func(a, b *file) bool { return a.source == b.source && a.fault == b.fault }) {
		f.library = libraryOf(files)
	}
	f.files = files
	return f.library
}

func (f *Folder) readAll() map[string]*file {
	files, folder := map[string]*file{}, filepath.Base(f.dir)
	entries, err := os.ReadDir(f.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		files[folder] = &file{fault: err.Error()}
	}
	for _, entry := range entries {
		switch name, shown := entry.Name(), path.Join(folder, entry.Name()); {
		case hasEnding(name, extension):
			files[shown] = read(filepath.Join(f.dir, name), shown, f.files[shown])
		case hasEnding(name, misnamed...):
			files[shown] = &file{fault: shown + ": it is not read, as its name does not end in " + extension}
		}
	}
	return files
}

// hasEnding passes over hidden files, which editors leave behind.
func hasEnding(name string, endings ...string) bool {
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(strings.ToLower(name), e) })
}

// read loads a file, unless it is as it was the last time.
func read(name, shown string, last *file) *file {
	info, err := os.Stat(name)
	if err == nil && last != nil && last.info != nil && unchanged(last.info, info) {
		return last
	}
	next := &file{}
	if err == nil {
		next.source, err = readText(name, info)
	}
	if err != nil {
		return &file{fault: fmt.Sprintf("%s: %v", shown, err)}
	}
	if time.Since(info.ModTime()) > settleTime {
		next.info = info
	}
	if last != nil && last.source == next.source && last.source != "" {
		next.declared, next.fault = last.declared, last.fault
	} else if next.declared, err = loadText(shown, next.source); err != nil {
		next.fault = err.Error()
	}
	return next
}

func unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func readText(name string, info fs.FileInfo) (string, error) {
	if !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return textfile.Read(file, maxFileBytes)
}

// loadText refuses another encoding, whose letters the scanner would replace in silence.
func loadText(shown, source string) ([]declaration, error) {
	for i, line := range strings.Split(source, "\n") {
		if !utf8.ValidString(line) {
			return nil, fmt.Errorf("%s:%d: this is not UTF-8: save the file in that encoding", shown, i+1)
		}
	}
	return load(shown, source)
}

// libraryOf leaves out a name that two files declare, rather than guess which is meant.
func libraryOf(files map[string]*file) *functions.Library {
	var (
		locals []*functions.Local
		faults []functions.Fault
		first  = map[string]declaration{}
		twice  = map[string]bool{}
	)
	for _, shown := range slices.Sorted(maps.Keys(files)) {
		f := files[shown]
		if f.fault != "" {
			faults = append(faults, functions.Fault{Message: f.fault, Text: path.Base(shown) + "\n" + f.source})
		}
		for _, d := range f.declared {
			switch other, seen := first[d.Name]; {
			case !seen:
				first[d.Name] = d
			case other.Path != d.Path && !twice[d.Name]:
				twice[d.Name] = true
				faults = append(faults, functions.Fault{Text: d.Name, Message: fmt.Sprintf(
					"%s:%d: %s is also declared at %s:%d, so neither is used", shown, d.line, d.Name, other.Path, other.line)})
			}
			locals = append(locals, d.Local)
		}
	}
	return functions.NewLibrary(slices.DeleteFunc(locals, func(l *functions.Local) bool { return twice[l.Name] }), faults)
}
