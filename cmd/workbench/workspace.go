package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/udf"
	"ksqlworkbench/server/cluster"
)

const dataFolder = ".workbench"

// A workspace is a folder that this process has claimed.
type workspace struct {
	dir  string // absolute, with no symbolic link
	lock io.Closer
	// created says that there was no such folder, and fresh that no workbench has opened it before.
	created, fresh bool
}

// A busyError says that another process has the workspace.
type busyError struct {
	dir     string
	running *instance // nil if that process is not serving it
}

func (e *busyError) Error() string {
	if e.running == nil {
		return fmt.Sprintf("the workspace %s is already open in another workbench: stop that one, or choose another folder", e.dir)
	}
	return fmt.Sprintf("the workspace %s is already open at %s: use that workbench, stop it, or choose another folder", e.dir, e.running.URL)
}

// claimWorkspace creates the folder if need be, and locks it.
func claimWorkspace(dir string) (*workspace, error) {
	_, absent := os.Stat(dir)
	dir, err := makeFolder(dir)
	if err != nil {
		return nil, fmt.Errorf("open the workspace: %w", err)
	}
	lock, err := store.Lock(filepath.Join(dir, dataFolder))
	if _, locked := errors.AsType[*store.LockedError](err); locked {
		return nil, &busyError{dir: dir, running: findInstance(dir)}
	}
	if err != nil {
		return nil, fmt.Errorf("open the workspace: %w", err)
	}
	forgetInstance(dir) // One that was killed has left its address behind.

	w := &workspace{dir: dir, lock: lock, created: absent != nil}
	if err := w.setUp(); err != nil {
		return nil, errors.Join(fmt.Errorf("open the workspace: %w", err), lock.Close())
	}
	return w, nil
}

func makeFolder(dir string) (string, error) {
	if top, _, _ := strings.Cut(filepath.ToSlash(dir), "/"); top == "~" {
		if _, err := os.Stat(top); err != nil { // A folder of that name is a hazard to remove.
			return "", fmt.Errorf("the shell did not expand the ~ in %s: write the path of your home folder", dir)
		}
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// setUp hides new data from git, and marks it as never served.
func (w *workspace) setUp() error {
	path := filepath.Join(w.dir, dataFolder, ".gitignore")
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	w.fresh = true
	return errors.Join(os.WriteFile(w.unservedFile(), nil, 0o644), os.WriteFile(path, []byte("*\n"), 0o644))
}

// markServed reports whether this is the first time. Other commands may have opened the workspace before.
func (w *workspace) markServed() (first bool) {
	return os.Remove(w.unservedFile()) == nil
}

func (w *workspace) unservedFile() string {
	return filepath.Join(w.dir, dataFolder, "unserved")
}

func (w *workspace) engineDir(settings cluster.Settings) string {
	return filepath.Join(w.dir, dataFolder, engineFolder(settings))
}

// engineFolder keeps what is derived from one cluster apart from another's.
func engineFolder(settings cluster.Settings) string {
	if settings.Kafka == nil {
		return "engine"
	}
	name := strings.ToLower(settings.Name)
	if !settings.InFile {
		brokers := strings.Split(strings.ToLower(settings.Kafka.Address), ",")
		slices.Sort(brokers)
		name += fmt.Sprintf("@%.4x", sha256.Sum256([]byte(strings.Join(brokers, ","))))
	}
	return filepath.Join("clusters", name)
}

func (w *workspace) functionsDir() string {
	return filepath.Join(w.dir, udf.FolderName)
}

func (w *workspace) auditFile() string {
	return filepath.Join(w.dir, dataFolder, "audit.jsonl")
}

func (w *workspace) historyFile() string {
	return filepath.Join(w.dir, dataFolder, "history.jsonl")
}

// insertsFile has its format's version in its name, since it holds only digests.
func (w *workspace) insertsFile() string {
	return filepath.Join(w.dir, dataFolder, "inserts.v1")
}

func (w *workspace) Close() error {
	forgetInstance(w.dir)
	return w.lock.Close()
}
