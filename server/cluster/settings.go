// Package cluster says how a connection's servers are reached, and tests that.
//
// Flags, the configuration file and the home page's form all give the same
// [Values], from which [New] makes [Settings]. No error of this package holds a secret.
package cluster

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Settings are one connection's. With neither KsqlDB nor Kafka, it is the embedded engine by itself.
type Settings struct {
	Name     string
	Color    string
	ReadOnly bool
	// KsqlDB, Kafka and Registry are nil where the connection has none.
	KsqlDB, Kafka, Registry *Endpoint
	// Secrets are for connectors, by name.
	Secrets map[string]string
	// InFile says that it is from a configuration file, where its name outlasts its addresses.
	InFile bool
}

// Colors are those that a connection can have.
var Colors = []string{"gray", "blue", "green", "amber", "red", "purple"}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]{0,38}[A-Za-z0-9])?$`)

// New checks values. Its error is a [*Fault].
func New(name string, values Values) (s Settings, err error) {
	s = Settings{Name: name, Color: strings.ToLower(values.text("color"))}
	s.Color = cmp.Or(map[string]string{"grey": "gray", "yellow": "amber", "orange": "amber"}[s.Color], s.Color)
	switch {
	case !namePattern.MatchString(name):
		return s, faultf("name", "a name has up to 40 letters, digits, dots, hyphens and underscores, and begins and ends with a letter or digit")
	case s.Color != "" && !slices.Contains(Colors, s.Color):
		return s, faultf("color", "the colors are %s", strings.Join(Colors, ", "))
	}
	if s.ReadOnly, err = values.isOn("read-only"); err != nil {
		return s, err
	}
	if s.KsqlDB, err = values.endpoint(KsqlDB, readURL); err != nil {
		return s, err
	}
	if s.Kafka, err = values.endpoint(Kafka, readBrokers); err != nil {
		return s, err
	}
	if s.Registry, err = values.endpoint(Registry, readURL); err == nil && s.Registry != nil && s.Kafka == nil {
		err = faultf(string(Registry), "a registry decodes Kafka's records, so the connection needs Kafka's brokers too")
	}
	return s, err
}

const twinSuffix = "-local"

// Twin is the embedded engine over a ksqlDB connection's topics. It cannot write to them.
func (s Settings) Twin() Settings {
	return Settings{Name: s.Name + twinSuffix, ReadOnly: true, Kafka: s.Kafka, Registry: s.Registry, InFile: s.InFile}
}

// Names returns the names that the connection takes.
func (s Settings) Names() []string {
	if s.KsqlDB != nil && s.Kafka != nil {
		return []string{s.Name, s.Twin().Name}
	}
	return []string{s.Name}
}

// Named returns the connection or its twin, if either has a name.
func (s Settings) Named(name string) (_ Settings, has bool) {
	if strings.EqualFold(s.Name, name) {
		return s, true
	}
	return s.Twin(), s.Clash([]string{name}) != ""
}

// Endpoint returns nil for a part that the connection does not have.
func (s Settings) Endpoint(part Part) *Endpoint {
	return map[Part]*Endpoint{KsqlDB: s.KsqlDB, Kafka: s.Kafka, Registry: s.Registry}[part]
}

// Where is the address of its ksqlDB server, or else of its brokers.
func (s Settings) Where() string { return cmp.Or(s.KsqlDB, s.Kafka, &Endpoint{}).Address }

// Clash returns the first of its names that is among those taken, or "".
func (s Settings) Clash(taken []string) string {
	for _, name := range s.Names() {
		if slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) }) {
			return name
		}
	}
	return ""
}

// IsEmbedded reports whether the connection reaches no server.
func (s Settings) IsEmbedded() bool { return s.KsqlDB == nil && s.Kafka == nil }

// A Fault is a mistake in one of the [Values].
type Fault struct {
	Key     string `json:"key"`
	Message string `json:"message"`
}

func (f *Fault) Error() string { return f.Key + ": " + f.Message }

func faultf(key, format string, args ...any) error {
	return &Fault{key, fmt.Sprintf(format, args...)}
}
