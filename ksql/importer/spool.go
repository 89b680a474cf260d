package importer

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// MaxSpool is the most bytes that Spool takes.
const MaxSpool = 4 << 30

// ErrTooLarge means that there are more than MaxSpool bytes.
var ErrTooLarge = fmt.Errorf("the file is over the limit of %d GiB for one that is uploaded or piped", MaxSpool>>30)

// Spool copies what can be read only once to a temporary file, which only this
// user can read. Call remove when done with it, unless there is an error.
//
// Where the system allows, the file has no name from the start, so it goes even if the process is killed.
func Spool(name string, content io.Reader) (file File, remove func(), err error) {
	temp, err := os.CreateTemp("", "workbench-import-")
	if err != nil {
		return file, nil, err
	}
	named := os.Remove(temp.Name()) != nil
	remove = func() {
		temp.Close()
		if named {
			os.Remove(temp.Name())
		}
	}
	size, err := io.Copy(temp, io.LimitReader(content, MaxSpool+1))
	if size > MaxSpool {
		err = errors.Join(err, ErrTooLarge)
	}
	if err != nil {
		remove()
		return file, nil, err
	}
	return File{Name: name, Data: temp, Size: size}, remove, nil
}
