package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"
)

const formatVersion = 1

// header is the file's first line. Each later line is an Entry, and replaces
// any earlier one for the same statement.
type header struct {
	Format int `json:"format"`
}

// file is where a History is stored. A nil one stores nothing.
type file struct {
	path  string
	lines int
	// whole says that the file exists and its last line is complete.
	whole bool
}

// Open reads the history that is stored at path, if any is, and keeps it there.
func Open(path string) (*History, error) {
	h := &History{file: &file{path: path}}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	}
	if err != nil {
		return nil, err
	}
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var head header
	if json.Unmarshal(first, &head) != nil || head.Format != formatVersion {
		return nil, fmt.Errorf("%s is not a history in format version %d: use a newer release, or remove the file", path, formatVersion)
	}
	for line := range bytes.Lines(rest) {
		var entry Entry
		if h.file.lines++; json.Unmarshal(line, &entry) == nil { // A crash can cut the last line short.
			h.remember(entry)
		}
	}
	h.file.whole = bytes.HasSuffix(data, []byte("\n"))
	return h, nil
}

// append adds a line, or writes all entries afresh if that is due.
func (f *file) append(entry Entry, all []Entry) error {
	if f == nil {
		return nil
	}
	if !f.whole || f.lines >= 2*MaxEntries {
		return f.rewrite(all)
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		err = errors.Join(json.NewEncoder(out).Encode(entry), out.Close())
	}
	f.lines, f.whole = f.lines+1, err == nil
	return err
}

func (f *file) rewrite(entries []Entry) error {
	if f == nil {
		return nil
	}
	var content bytes.Buffer
	lines := json.NewEncoder(&content)
	err := lines.Encode(header{formatVersion})
	for _, entry := range entries {
		err = errors.Join(err, lines.Encode(entry))
	}
	if err == nil {
		err = atomic.WriteFile(f.path, &content)
	}
	f.lines, f.whole = len(entries), err == nil
	return err
}
