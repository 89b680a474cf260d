package testrunner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ksqlworkbench/ksql/textfile"
	"ksqlworkbench/ksql/udf"
)

// ErrNoTests is wrapped by a Format's error for a file that is not meant as a test.
var ErrNoTests = errors.New("the file holds no tests")

// A Format finds the tests in the text of a file.
type Format func(path, text string) ([]Test, error)

// Formats has the Format for each file extension, in lower case and with its dot.
type Formats map[string]Format

// Builtin returns the formats of ksqlDB's own tools.
func Builtin() Formats {
	return Formats{".json": loadCases, ".sql": loadScripts, ".ksql": loadScripts}
}

// Load is [Formats.Load] with the [Builtin] formats.
func Load(paths ...string) ([]Test, error) { return Builtin().Load(paths...) }

// Load finds the tests in files and folders. It searches a folder at any depth,
// and passes over the files that are not meant as tests. A file that cannot be
// understood gives one test, which fails.
func (f Formats) Load(paths ...string) ([]Test, error) {
	var tests []Test
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files := []string{path}
		if info.IsDir() {
			if files, err = f.filesIn(path); err != nil {
				return nil, err
			}
		}
		for _, file := range files {
			found, err := f.loadFile(file)
			if err != nil && (!info.IsDir() || !errors.Is(err, ErrNoTests)) {
				found = []Test{{Name: stem(file), File: file, run: func(context.Context) error { return err }}}
			}
			tests = append(tests, found...)
		}
	}
	return tests, nil
}

func (f Formats) filesIn(folder string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && f[extension(path)] != nil:
			files = append(files, filepath.Join(folder, path))
		}
		return nil
	})
	return files, err
}

func (f Formats) loadFile(path string) ([]Test, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	if load := f[extension(path)]; load != nil {
		return load(path, text)
	}
	return loadScripts(path, text)
}

// LoadParts makes one test of the three files that ksql-test-runner takes: the
// statements, the input records and the expected records. Inputs may be empty.
func LoadParts(statements, inputs, outputs string) (Test, error) {
	script, err := readText(statements)
	if err != nil {
		return Test{}, err
	}
	c := &testCase{Statements: []string{script}, functions: udf.Find(statements)}
	if inputs != "" {
		if c.Inputs, err = readRecords(inputs, "inputs"); err != nil {
			return Test{}, err
		}
	}
	if c.Outputs, err = readRecords(outputs, "outputs"); err != nil {
		return Test{}, err
	}
	return Test{Name: stem(statements), File: statements, run: c.runStepped}, nil
}

func readRecords(path, member string) ([]record, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	var file struct{ Inputs, Outputs []record }
	if err := decodeFile(text, &file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	records := map[string][]record{"inputs": file.Inputs, "outputs": file.Outputs}[member]
	if len(records) == 0 {
		return nil, fmt.Errorf("%s needs a list named %q, with at least one record", path, member)
	}
	if err := checkRecords(member, records); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return records, nil
}

func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	}
	return string(data), err
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
