// Package datagen makes sample records as Kafka Connect's datagen connector
// does, from the same configuration.
//
// It has no goroutine and no clock. A [Task] says what the next record is and
// how long to wait before it; the caller waits, stamps and appends it.
package datagen

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Class is the connector.class that this package implements.
const Class = "io.confluent.kafka.connect.datagen.DatagenConnector"

// MaxTasks limits tasks.max.
const MaxTasks = 64

// ErrOtherConnector is wrapped by the error for a class that is not [Class].
var ErrOtherConnector = errors.New("the embedded engine runs only the datagen connector")

// A Config is a connector's checked configuration. It is immutable.
type Config struct {
	Topic string
	Tasks int
	// Partitions is for a topic that does not exist yet.
	Partitions int
	// Ignored names the properties that would change the records in Connect, and do nothing here.
	Ignored []string

	quickstart  quickstart
	keyField    int
	key, value  converter
	maxInterval int64 // milliseconds
	iterations  int64 // endless if below 1
	seed        uint64
}

// properties are named exactly as Connect names them, in lower case.
type properties map[string]string

// Parse checks a connector's properties. Like Connect, it ignores those that
// it does not know.
func Parse(config map[string]string) (*Config, error) {
	p, c := properties(config), &Config{}
	for _, read := range []func(properties) error{checkClass, c.readTopic, c.readQuickstart, c.readConverters, c.readNumbers} {
		if err := read(p); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if ignored.MatchString(name) {
			c.Ignored = append(c.Ignored, name)
		}
	}
	return c, nil
}

var ignored = regexp.MustCompile(`^transforms$|\.(auto\.register\.schemas|use\.latest\.version|use\.schema\.id|subject\.name\.strategy)$`)

// Register puts the schemas that the converters write with into a registry.
func (c *Config) Register(schemas registry.Registry) error {
	for _, converter := range []converter{c.key, c.value} {
		if _, err := converter.register(serde.Place{Registry: schemas, Topic: c.Topic}); err != nil {
			return err
		}
	}
	return nil
}

// Fields returns the fields of a quickstart's values, and the name of the one that is also its key.
func Fields(quickstart string) (fields types.Schema, key string, ok bool) {
	q, ok := quickstarts[quickstart]
	return q.columns(), q.key, ok
}

// IsClass reports whether a connector.class is datagen's. Connect also finds a
// class by its simple name, with or without "Connector".
func IsClass(class string) bool {
	return class == Class || class == "DatagenConnector" || class == "Datagen"
}

func checkClass(p properties) error {
	class, err := p.required("connector.class", Class)
	if err != nil || IsClass(class) {
		return err
	}
	return fmt.Errorf("%w, '%s', not '%s'", ErrOtherConnector, Class, class)
}

func (c *Config) readTopic(p properties) (err error) {
	if c.Topic, err = p.required("kafka.topic", "pageviews"); err != nil {
		return err
	}
	if err := topic.ValidateName(c.Topic); err != nil {
		return fmt.Errorf("'kafka.topic': %w", err)
	}
	// Stored connectors are parsed at each start, so no value is refused here. Connect's -1 is the broker's default.
	partitions, _ := strconv.Atoi(p.get("topic.creation.default.partitions"))
	c.Partitions = max(partitions, 1)
	return nil
}

func (c *Config) readQuickstart(p properties) error {
	names := strings.Join(slices.Sorted(maps.Keys(quickstarts)), ", ")
	for _, other := range []string{"schema.string", "schema.filename"} {
		switch {
		case p.get(other) == "":
		case p.get("quickstart") != "":
			return fmt.Errorf("'quickstart' and '%s' cannot both be set", other)
		default:
			return fmt.Errorf("'%s' is not supported by the embedded engine: set 'quickstart' to one of %s", other, names)
		}
	}
	name, err := p.required("quickstart", "pageviews")
	if err != nil {
		return err
	}
	var known bool
	if c.quickstart, known = quickstarts[strings.ToLower(name)]; !known {
		return fmt.Errorf("the embedded engine has no quickstart '%s': use one of %s", name, names)
	}
	return c.readKeyField(p)
}

func (c *Config) readKeyField(p properties) error {
	name := p.get("schema.keyfield")
	if name == "" {
		name = c.quickstart.key
	}
	columns := c.quickstart.columns()
	if c.keyField = columns.Index(name); c.keyField < 0 {
		return fmt.Errorf("'schema.keyfield' is '%s', but the %s quickstart has only %s",
			name, c.quickstart.name, strings.Join(columns.Names(), ", "))
	}
	return nil
}

func (c *Config) readConverters(p properties) (err error) {
	if c.key, err = readConverter(p, c.quickstart.fields[c.keyField], types.KeyRole); err != nil {
		return err
	}
	c.value, err = readConverter(p, c.quickstart.field, types.ValueRole)
	return err
}

func (c *Config) readNumbers(p properties) error {
	tasks, tasksErr := p.number("tasks.max", 1)
	interval, intervalErr := p.number("max.interval", 500)
	iterations, iterationsErr := p.number("iterations", -1)
	seed, seedErr := p.number("random.seed", rand.Int64())
	if err := errors.Join(tasksErr, intervalErr, iterationsErr, seedErr); err != nil {
		return err
	}
	if tasks < 1 || tasks > MaxTasks {
		return fmt.Errorf("'tasks.max' must be from 1 to %d, not %d", MaxTasks, tasks)
	}
	c.Tasks, c.maxInterval, c.iterations, c.seed = int(tasks), min(interval, longestWaitMillis), iterations, uint64(seed)
	return nil
}

func (p properties) get(name string) string {
	return strings.TrimSpace(p[name])
}

func (p properties) required(name, example string) (string, error) {
	if value := p.get(name); value != "" {
		return value, nil
	}
	if _, folded := p[strings.ToUpper(name)]; folded {
		return "", fmt.Errorf("the connector needs '%s' in lower case and in quotes: without them it becomes %s", name, strings.ToUpper(name))
	}
	return "", fmt.Errorf("the connector needs '%s', as in '%[1]s' = '%s'", name, example)
}

func (p properties) number(name string, fallback int64) (int64, error) {
	text := p.get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("'%s' must be a whole number, not '%s'", name, text)
	}
	return n, nil
}

func (p properties) boolean(name string, fallback bool) (bool, error) {
	switch text := p.get(name); strings.ToLower(text) {
	case "":
		return fallback, nil
	case "true":
		return true, nil
	case "false":
		return false, nil
	default:
		return false, fmt.Errorf("'%s' must be true or false, not '%s'", name, text)
	}
}
