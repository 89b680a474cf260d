package syntax

import "strings"

// OffsetReset is the property that says where a query starts.
const OffsetReset = "auto.offset.reset"

// MeansOffsetReset reports whether a property's name is a slip for [OffsetReset], such as auto.topic.offset.
func MeansOffsetReset(name string) bool {
	lower := strings.ToLower(name)
	return !strings.HasSuffix(name, OffsetReset) && strings.Contains(lower, "offset") &&
		(strings.Contains(lower, "auto") || strings.Contains(lower, "reset"))
}
