package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	formatVersion = 1
	formatFile    = "FORMAT"
)

// A LockedError says that this process or another has the folder open.
type LockedError struct {
	Dir string
}

func (e *LockedError) Error() string {
	return e.Dir + " is already open"
}

// A VersionError says that a newer release wrote the folder. Its data is left
// as it was.
type VersionError struct {
	Dir     string
	Version int
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("the data in %s has format version %d, and this release reads up to version %d: use a newer release",
		e.Dir, e.Version, formatVersion)
}

// Lock claims dir, as [Open] does, without keeping a store in it. The claim
// lasts until it is closed or the process ends.
func Lock(dir string) (io.Closer, error) {
	dir, err := resolveFolder(dir)
	if err != nil {
		return nil, err
	}
	lock, err := lockFolder(vfs.Default, dir)
	if err != nil {
		return nil, err
	}
	return lock, nil
}

// resolveFolder creates dir and returns its one true name. Within a process,
// Pebble tells locks apart by name alone.
func resolveFolder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func lockFolder(fs vfs.FS, dir string) (*pebble.Lock, error) {
	lock, err := pebble.LockDirectory(dir, fs)
	if err == nil {
		return lock, nil
	}
	if _, cannotCreate := errors.AsType[*os.PathError](err); cannotCreate {
		return nil, err
	}
	return nil, &LockedError{Dir: dir}
}

// checkFormat runs before Pebble opens, since opening rewrites files.
func checkFormat(fs vfs.FS, dir string) error {
	path := fs.PathJoin(dir, formatFile)
	file, err := fs.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return writeFormat(fs, path)
	}
	if err != nil {
		return err
	}
	text, err := io.ReadAll(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(text)))
	switch {
	case err != nil || version < 1:
		return fmt.Errorf("%s is damaged: it should hold a format version, such as 1", path)
	case version > formatVersion:
		return &VersionError{Dir: dir, Version: version}
	}
	return nil
}

// writeFormat leaves it to Pebble, which opens next, to sync the folder.
func writeFormat(fs vfs.FS, path string) error {
	draft := path + ".new"
	file, err := fs.Create(draft, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, formatVersion)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return fs.Rename(draft, path)
}
