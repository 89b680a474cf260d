package store

import (
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// A walGuard is a file system that hides failures of the write-ahead log from
// Pebble, which would end the process on some of them.
//
// It fails the store instead, so no later commit is acknowledged, and from then
// on drops all writes to the log. The disk is left as a crash at that moment
// would have left it.
type walGuard struct {
	vfs.FS
	store *Store
}

func (g walGuard) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return g.guard(name, func() (vfs.File, error) { return g.FS.Create(name, category) })
}

func (g walGuard) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return g.guard(name, func() (vfs.File, error) { return g.FS.ReuseForWrite(oldName, name, category) })
}

func (g walGuard) guard(name string, create func() (vfs.File, error)) (vfs.File, error) {
	if !strings.HasSuffix(name, ".log") {
		return create()
	}
	var file vfs.File
	g.store.attempt(func() (err error) {
		file, err = create()
		return err
	})
	if file == nil {
		return vfs.NewMem().Create("discarded", vfs.WriteCategoryUnspecified)
	}
	return walFile{File: file, store: g.store}, nil
}

type walFile struct {
	vfs.File
	store *Store
}

func (f walFile) Write(p []byte) (int, error) {
	f.store.attempt(func() error {
		_, err := f.File.Write(p)
		return err
	})
	return len(p), nil
}

func (f walFile) Sync() error {
	f.store.attempt(f.File.Sync)
	return nil
}

func (f walFile) SyncData() error {
	f.store.attempt(f.File.SyncData)
	return nil
}

// attempt does a write unless the store has failed, and fails it if the write does.
func (s *Store) attempt(write func() error) {
	if s.failed() == nil {
		if err := write(); err != nil {
			s.fail(err)
		}
	}
}
