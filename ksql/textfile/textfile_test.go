package textfile

import (
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	const limit = 1 << 20
	full := strings.Repeat("x", limit)
	for _, c := range []struct{ name, saved, want string }{
		{"UTF-8", "é\r\n", "é\r\n"},
		{"UTF-8 with a mark", "\uFEFFé", "é"},
		{"UTF-16, little end first", "\xff\xfe\xe9\x00", "é"},
		{"UTF-16, big end first", "\xfe\xff\x00\xe9", "é"},
		{"Latin-1, which is the caller's to refuse", "\xe9", "\xe9"},
		{"at the limit", "\uFEFF" + full, full},
	} {
		if got, err := Read(strings.NewReader(c.saved), limit); got != c.want || err != nil {
			t.Errorf("%s gives %.20q, %v", c.name, got, err)
		}
	}
	if _, err := Read(strings.NewReader(full+"x"), limit); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("a byte over the limit gives %v", err)
	}
}
