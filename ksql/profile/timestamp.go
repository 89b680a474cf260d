package profile

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/types"
)

// A BIGINT between these is taken for milliseconds: they are in 1973 and 2286.
const earliestMillis, latestMillis = 1e11, 1e13

// timePatterns has the plainest first. The last of each kind takes a fraction and an offset, or none.
var timePatterns = []string{
	"yyyy-MM-dd'T'HH:mm:ssXXX", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "yyyy-MM-dd'T'HH:mm:ss.SSSZ", "yyyy-MM-dd'T'HH:mm:ss",
	"yyyy-MM-dd'T'HH:mm:ss[.SSSSSSSSS][.SSSSSS][.SSS][XXX]",
	"yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd HH:mm:ss[.SSSSSSSSS][.SSSSSS][.SSS][XXX]", "yyyy-MM-dd",
}

// A timeColumn could be the TIMESTAMP. A STRING has a pattern.
type timeColumn struct{ name, pattern string }

type timeColumns []timeColumn

// timeColumns returns those in which most values are times.
func (t table) timeColumns() (found timeColumns) {
	for i, c := range t.columns {
		values := slices.DeleteFunc(t.column(i), types.Value.IsNull)
		pattern, fits := "", 0
		switch c.Type.Kind {
		case types.Timestamp:
			fits = len(values)
		case types.Bigint:
			fits = countIf(values, func(v types.Value) bool { return earliestMillis <= v.Int() && v.Int() < latestMillis })
		case types.String:
			pattern, fits = bestPattern(values)
		default:
		}
		if 2*fits > len(values) && !strings.Contains(c.Name, "${") { // In the property's quotes, that would be a variable.
			found = append(found, timeColumn{c.Name, pattern})
		}
	}
	return found
}

func bestPattern(values []types.Value) (best string, most int) {
	dated := func(v types.Value) bool { return len(v.Text()) >= len("2024-03-08") && v.Text()[4] == '-' }
	if 2*countIf(values, dated) <= len(values) {
		return "", 0
	}
	for _, pattern := range timePatterns {
		parse, _ := functions.TimestampParser(pattern) // Each is valid.
		fits := countIf(values, func(v types.Value) bool {
			_, err := parse(v.Text())
			return err == nil
		})
		if fits > most {
			best, most = pattern, fits
		}
	}
	return best, most
}

func countIf(values []types.Value, test func(types.Value) bool) (n int) {
	for _, v := range values {
		if test(v) {
			n++
		}
	}
	return n
}

func (ts timeColumns) named(name string) *timeColumn {
	if i := slices.Index(ts.names(), name); i >= 0 {
		return &ts[i]
	}
	return nil
}

func (ts timeColumns) names() (names []string) {
	for _, t := range ts {
		names = append(names, t.name)
	}
	return names
}
