// Package imports takes files that are posted to the workbench through the importer.
//
// A file lives in a private temporary file for as long as its request, and no longer.
package imports

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"

	"ksqlworkbench/ksql/importer"
)

const (
	// maxFields and maxField have room for a name, a type and a key for each column that a file can have.
	maxFields = 4000
	maxField  = 16 << 10
	// formRoom is what a request may have besides its file.
	formRoom = 1 << 20
)

// ErrBadForm means that a request is not a form with one file and known options.
var ErrBadForm = errors.New("the request is not right")

// A Form is a posted file with its options. Close it when it is done.
type Form struct {
	File    importer.File
	Options importer.Options
	// Yes agrees to writing to a real cluster, and DryRun asks for the check alone.
	Yes, DryRun bool

	remove func()
}

// ReadForm reads a multipart form, whose fields can come in any order. Its file is the field "file".
func ReadForm(w http.ResponseWriter, r *http.Request) (*Form, error) {
	if r.ContentLength > importer.MaxSpool+formRoom {
		return nil, importer.ErrTooLarge
	}
	r.Body = http.MaxBytesReader(w, r.Body, importer.MaxSpool+formRoom)
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, fmt.Errorf("%w: post the file as a form, as curl -F file=@cars.csv does", ErrBadForm)
	}
	form := new(Form)
	if err := form.read(parts); err != nil {
		form.Close()
		return nil, err
	}
	return form, nil
}

func (f *Form) read(parts *multipart.Reader) error {
	for range maxFields {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return f.validate()
		case err != nil:
			return fmt.Errorf("%w: %w", ErrBadForm, err)
		case part.FormName() != "file":
			err = f.readField(part)
		case f.remove != nil:
			return fmt.Errorf("%w: it has more than one file", ErrBadForm)
		case part.FileName() == "":
			return fmt.Errorf("%w: the field file is text, where curl -F file=@cars.csv sends a file", ErrBadForm)
		default:
			f.File, f.remove, err = importer.Spool(part.FileName(), part)
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: it is over the limit of %d fields", ErrBadForm, maxFields)
}

func (f *Form) readField(part *multipart.Part) error {
	name := part.FormName()
	value, err := io.ReadAll(io.LimitReader(part, maxField+1))
	switch flag := map[string]*bool{"yes": &f.Yes, "dry-run": &f.DryRun}[name]; {
	case err != nil:
	case part.FileName() != "":
		err = errors.New("a file goes in the field named file")
	case len(value) > maxField:
		err = fmt.Errorf("it is over the limit of %d KiB", maxField>>10)
	case flag != nil:
		if *flag, err = strconv.ParseBool(string(value)); err != nil {
			err = errors.New("it must be true or false")
		}
	default:
		err = f.Options.Set(name, string(value))
	}
	if err != nil {
		return fmt.Errorf("%w in its field %s: %w", ErrBadForm, name, err)
	}
	return nil
}

func (f *Form) validate() error {
	if f.remove == nil {
		return fmt.Errorf("%w: it has no field named file", ErrBadForm)
	}
	return nil
}

// Close deletes the file.
func (f *Form) Close() {
	if f.remove != nil {
		f.remove()
	}
}
