// Package textfile reads text as editors save it.
package textfile

import (
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte order mark, and turns UTF-16 that has one into UTF-8. It passes any other bytes as they are.
func NewReader(from io.Reader) io.Reader {
	return transform.NewReader(from, unicode.BOMOverride(transform.Nop))
}

// Read returns all that [NewReader] gives, and stops as soon as that is more than a limit, which is whole MiB.
func Read(from io.Reader, limit int) (string, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(from), int64(limit)+1))
	if len(text) > limit {
		return "", fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	}
	return string(text), err
}
