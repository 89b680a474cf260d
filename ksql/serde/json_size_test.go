package serde_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestFieldsThatAreLeftOutCountTowardsASize(t *testing.T) {
	fields := make([]string, 1000)
	for i := range fields {
		fields[i] = fmt.Sprintf("f%d INT", i)
	}
	testDecodings(t, asJSON, []decoding{
		{"a ARRAY<STRUCT<" + strings.Join(fields, ",") + ">>", `{"a":[{}` + strings.Repeat(",{}", 6000) + "]}", "error: larger than the limit of 128 MiB"},
	})
}
