package notebooks

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
)

// disk is every step by which a workspace changes, so that a test can cut each one off.
type disk interface {
	// WriteNew makes a file with this mode, or with the usual one for 0.
	WriteNew(name string, data []byte, mode fs.FileMode) error
	Rename(from, to string) error
	MkdirAll(name string, mode fs.FileMode) error
	Remove(name string) error
}

// syncedDisk returns from a write or a rename once it is durable.
type syncedDisk struct{ *os.Root }

func (d syncedDisk) WriteNew(name string, data []byte, mode fs.FileMode) error {
	file, err := d.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, 0o666))
	if err != nil {
		return err
	}
	if mode != 0 {
		_ = file.Chmod(mode) // Undoes the umask, where the file system has modes.
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func (d syncedDisk) Rename(from, to string) error {
	if err := d.Root.Rename(from, to); err != nil {
		return err
	}
	if folder, err := d.Open(path.Dir(to)); err == nil {
		_ = folder.Sync() // Not every system can sync a folder.
		_ = folder.Close()
	}
	return nil
}

const stagedPrefix = ".saving-"

var stagedName = regexp.MustCompile(`^\.saving-[A-Z2-7]{26}$`)

// publish writes a hidden file in a folder, and only then asks which name it
// is to have. So that name never shows half of a file, and the answer is fresh.
func (w *Workspace) publish(folder string, data []byte, mode fs.FileMode, choose func() (string, error)) (err error) {
	staged := path.Join(folder, stagedPrefix+rand.Text())
	defer func() {
		if err != nil {
			_ = w.disk.Remove(staged) // Or else the next run sweeps it up.
		}
	}()
	if err := w.disk.WriteNew(staged, data, mode); err != nil {
		return err
	}
	name, err := choose()
	if err != nil {
		return err
	}
	return w.disk.Rename(staged, name)
}

// lockToWrite also, the first time, removes what a killed save left behind.
// Doing it here keeps a workspace that is only read untouched.
func (w *Workspace) lockToWrite() {
	w.mu.Lock()
	if w.swept {
		return
	}
	w.swept = true
	_ = w.walk(".", func(name string, entry fs.DirEntry) error {
		if stagedName.MatchString(entry.Name()) {
			_ = w.disk.Remove(name)
		}
		return nil
	})
}
