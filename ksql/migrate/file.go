package migrate

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql/textfile"
)

const (
	maxVersion   = 999_999
	maxFileBytes = 64 << 20
)

var (
	fileName = regexp.MustCompile(`^V(\d{6})__(.+)\.sql$`)
	newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// A File is one migration.
type File struct {
	Path    string
	Version int
	// Name is the rest of the file's name, with spaces for its underscores.
	Name string

	raw  []byte
	text string
}

func readFile(path string) (f File, err error) {
	parts := fileName.FindStringSubmatch(filepath.Base(path))
	f = File{Path: path, Name: strings.ReplaceAll(parts[2], "_", " ")}
	if f.Version, _ = strconv.Atoi(parts[1]); f.Version == 0 {
		return f, fmt.Errorf("%s: versions begin at 1", path)
	}
	f.raw, f.text, err = readText(path)
	return f, err
}

func readText(path string) (raw []byte, text string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	if raw, err = io.ReadAll(io.LimitReader(file, maxFileBytes+1)); err != nil {
		return nil, "", err
	}
	if len(raw) > maxFileBytes {
		return nil, "", fmt.Errorf("%s: the file is over the limit of %d MiB", path, maxFileBytes>>20)
	}
	decoded, err := io.ReadAll(textfile.NewReader(bytes.NewReader(raw)))
	return raw, newlines.Replace(string(decoded)), err
}

// isText is asked only of a file that is about to be applied: an older one can no longer be mended.
func (f File) isText() bool { return utf8.ValidString(f.text) && !strings.Contains(f.text, "\x00") }

func checksum(raw []byte) string { return fmt.Sprintf("%x", md5.Sum(raw)) }

// differsInLineEndings reports whether the file would have a checksum, but for what git does to it on another system.
func (f File) differsInLineEndings(from string) bool {
	unix := bytes.ReplaceAll(f.raw, []byte("\r\n"), []byte("\n"))
	return checksum(unix) == from || checksum(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))) == from
}
