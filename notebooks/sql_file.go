package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
)

var sqlTypes = map[string]string{".sql": "application/sql"}

// CreateSQL writes a new SQL file, which the workspace neither lists nor serves. If the name is in use, the error is ErrTaken.
func (w *Workspace) CreateSQL(name string, src []byte) error {
	w.lockToWrite()
	defer w.mu.Unlock()
	if err := w.checkFile(name, sqlTypes); err != nil {
		return err
	}
	if err := w.disk.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return w.publish(path.Dir(name), src, 0, func() (string, error) {
		switch _, err := w.root.Lstat(name); {
		case errors.Is(err, fs.ErrNotExist):
			return name, nil
		case err != nil:
			return "", err
		default:
			return "", fmt.Errorf("%s: %w", name, ErrTaken)
		}
	})
}
