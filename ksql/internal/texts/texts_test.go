package texts

import (
	"bytes"
	"strings"
	"testing"
)

func TestStringsOutliveTheirBytesAndTheirBlock(t *testing.T) {
	var m Maker
	var made []string
	for size := range 300 {
		data := bytes.Repeat([]byte{byte('a' + size%26)}, size)
		made = append(made, m.String(data))
		clear(data)
	}
	for size, text := range made {
		if text != strings.Repeat(string(rune('a'+size%26)), size) {
			t.Fatalf("string %d is %q", size, text)
		}
	}
}
