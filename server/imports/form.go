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

// A BadForm is a request that is not a form with one file and known options.
type BadForm struct{ error }

func badForm(format string, args ...any) error { return BadForm{fmt.Errorf(format, args...)} }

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
		return nil, badForm("Post the file as a form, as curl -F file=@cars.csv does.")
	}
	form := new(Form)
	if err := form.read(parts); err != nil {
		form.Close()
		return nil, err
	}
	_, _ = io.Copy(io.Discard, r.Body) // A server notices a hang-up only once it has read the request.
	return form, nil
}

func (f *Form) read(parts *multipart.Reader) error {
	for range maxFields {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return f.validate()
		case err != nil:
			return badForm("The form cannot be read: %v.", err)
		case part.FormName() != "file":
			err = f.readField(part)
		case f.remove != nil:
			return badForm("Post one file at a time.")
		case part.FileName() == "":
			return badForm("The field file has text in place of a file. With curl, put @ before the file's name.")
		default:
			f.File, f.remove, err = importer.Spool(part.FileName(), part)
		}
		if err != nil {
			return err
		}
	}
	return badForm("The form is over the limit of %d fields.", maxFields)
}

func (f *Form) readField(part *multipart.Part) error {
	name := part.FormName()
	value, err := io.ReadAll(io.LimitReader(part, maxField+1))
	switch flag := map[string]*bool{"yes": &f.Yes, "dry-run": &f.DryRun}[name]; {
	case err != nil:
	case part.FileName() != "":
		return badForm("A file goes in the field named file, not in %s.", name)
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
		return badForm("The option %s cannot be %.60q: %v.", name, value, err)
	}
	return nil
}

func (f *Form) validate() error {
	if f.remove == nil {
		return badForm("The form has no field named file.")
	}
	return nil
}

// Close deletes the file.
func (f *Form) Close() {
	if f.remove != nil {
		f.remove()
	}
}
