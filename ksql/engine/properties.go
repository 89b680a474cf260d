package engine

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// Property is a setting that changes what the engine does.
type Property struct {
	Name    string
	Default string // empty if there is none
	// check returns a value in its usual spelling, or says what it must be.
	check func(value string) (string, error)
}

const (
	offsetReset        = syntax.OffsetReset
	throwOnInvalidTime = "ksql.timestamp.throw.on.invalid"
)

var (
	anyText  = func(value string) (string, error) { return value, nil }
	aBoolean = oneOf("true", "false")
	aFormat  = oneOf(plan.FormatNames...)
)

var properties = []Property{
	{offsetReset, "", oneOf("earliest", "latest")},
	{"ksql.functions.collect_list.limit", "1000", aNumber},
	{"ksql.functions.collect_set.limit", "1000", aNumber},
	{"ksql.output.topic.name.prefix", "", anyText},
	{"ksql.persistence.default.format.key", "KAFKA", aFormat},
	{"ksql.persistence.default.format.value", "", aFormat},
	{"ksql.persistence.wrap.single.values", "", aBoolean},
	{"ksql.query.pull.limit.clause.enabled", "true", aBoolean},
	{"ksql.query.pull.range.scan.enabled", "true", aBoolean},
	{"ksql.query.pull.stream.enabled", "true", aBoolean},
	{"ksql.query.pull.table.scan.enabled", "true", aBoolean},
	{throwOnInvalidTime, "false", aBoolean},
}

// Properties lists the settings that have an effect, by name. SET also takes
// the others that ksqlDB has, and they do nothing.
func Properties() []Property { return slices.Clone(properties) }

//go:embed ignored_properties.txt
var ignoredProperties string

func oneOf(options ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		for _, option := range options {
			if strings.EqualFold(option, strings.TrimSpace(value)) {
				return option, nil
			}
		}
		return "", fmt.Errorf("one of %s", strings.Join(options, ", "))
	}
}

func aNumber(value string) (string, error) {
	if _, err := strconv.ParseInt(strings.TrimSpace(value), 10, 32); err != nil {
		return "", errors.New("a whole number")
	}
	return strings.TrimSpace(value), nil
}

func bareProperty(name string) string {
	for _, prefix := range []string{"ksql.streams.", "consumer.", "producer."} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

// normalizeProperties checks the values that have an effect. It takes any name,
// as ksqlDB's /query-stream does.
func normalizeProperties(given map[string]string) (map[string]string, error) {
	normal := map[string]string{}
	for _, spelling := range slices.Sorted(maps.Keys(given)) {
		name, value := bareProperty(spelling), given[spelling]
		if i := slices.IndexFunc(properties, func(p Property) bool { return p.Name == name }); i >= 0 {
			var err error
			if value, err = properties[i].check(value); err != nil {
				return nil, fmt.Errorf("the property %s takes %w, not %.60q", name, err, given[spelling])
			}
		}
		normal[name] = value
	}
	return normal, nil
}

var propertyNames = sync.OnceValue(func() []string {
	names := strings.Fields(ignoredProperties)
	for _, p := range properties {
		names = append(names, p.Name)
	}
	return names
})

// CheckPropertyName returns an error for a name that ksqlDB does not have.
func CheckPropertyName(name string) error {
	known := propertyNames()
	if name = bareProperty(name); slices.Contains(known, name) {
		return nil
	}
	hint := syntax.DidYouMean(name, known)
	if syntax.MeansOffsetReset(name) {
		hint = "did you mean " + offsetReset + "?"
	}
	return fmt.Errorf("there is no property %.100q: %s", name, cmp.Or(hint, "SHOW PROPERTIES lists them"))
}

// setProperty returns properties with one set or, if value is nil, unset.
func setProperty(current map[string]string, name string, value *string) (map[string]string, error) {
	if err := CheckPropertyName(name); err != nil {
		return nil, err
	}
	name = bareProperty(name)
	changed := maps.Clone(current)
	if delete(changed, name); value != nil {
		changed[name] = *value
	}
	return normalizeProperties(changed)
}
