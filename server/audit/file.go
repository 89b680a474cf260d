package audit

import (
	"errors"
	"os"
)

// A File is a path to append to. It is opened for each write, so another program may move it away at any time.
type File string

func (f File) Write(data []byte) (int, error) {
	file, err := os.OpenFile(string(f), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(data)
	return n, errors.Join(err, file.Close())
}
