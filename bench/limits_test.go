//go:build linux && integration

package main

import (
	"regexp"
	"testing"
)

// All the strains take minutes. These take seconds, and show that each way in still speaks the product's protocols.
func TestQuickStrains(t *testing.T) {
	t.Chdir("..")
	quick := regexp.MustCompile(`^(990 nested brackets|10,000 nested brackets|GENERATE_SERIES|a statement of 7 MB|a record of|.* columns in a file|EXPLODE into 10 GB|1,000 p(ush|ersistent) queries)`)
	if err := tryStrains(t.Context(), t.TempDir(), quick); err != nil {
		t.Error(err)
	}
}
