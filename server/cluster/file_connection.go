package cluster

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reading is one connection on its way from the file to Settings.
type reading struct {
	source
	values  Values
	places  map[string]*yaml.Node
	secrets map[string]string
}

func (f *File) connection(e entry) (Settings, error) {
	r := reading{source: f.source, values: Values{}, places: map[string]*yaml.Node{}}
	settings, err := f.settings(e.value, e.name, "color", "read-only", string(KsqlDB), string(Kafka), string(Registry), "secrets")
	if err != nil {
		return Settings{}, err
	}
	for _, setting := range settings {
		r.places[setting.name] = setting.key
		switch setting.name {
		case "color", "read-only":
			err = r.take(setting.name, Text, setting)
		case "secrets":
			err = r.takeSecrets(setting.value)
		default:
			err = r.takePart(Part(setting.name), setting)
		}
		if err != nil {
			return Settings{}, err
		}
	}
	s, err := New(e.name, r.values)
	if fault, ok := errors.AsType[*Fault](err); ok {
		if place := r.places[fault.Key]; place != nil {
			e.key = place
		}
		return s, f.errorf(e.key, "%s: %s", e.key.Value, fault.Message)
	}
	if s.Secrets, s.InFile = r.secrets, true; len(s.Secrets) > 0 && s.KsqlDB == nil {
		return s, f.errorf(r.places["secrets"], "secrets are for the connectors of a ksqlDB server, and %s has none", s.Name)
	}
	return s, nil
}

// takePart reads a part's settings, or its address alone.
func (r *reading) takePart(part Part, e entry) error {
	fields := slices.DeleteFunc(slices.Clone(Fields), func(f Field) bool { return f.Part != part })
	if e.value.Kind != yaml.MappingNode || isReference(e.value) {
		return r.take(string(part), Address, e)
	}
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	settings, err := r.settings(e.value, e.name, names...)
	for _, setting := range settings {
		field := fields[slices.Index(names, setting.name)]
		if err := r.take(field.Key(), field.Kind, setting); err != nil {
			return err
		}
	}
	if err == nil && r.values[string(part)] == "" {
		return r.errorf(e.key, "%s has no %s", e.name, names[0])
	}
	return err
}

// take refuses an empty value: read-only with none must not mean false, nor ksqldb with none the embedded engine.
func (r *reading) take(key string, kind Kind, e entry) (err error) {
	r.places[key] = e.key
	if r.values[key], err = r.value(e, kind); err == nil && strings.TrimSpace(r.values[key]) == "" {
		return r.errorf(e.key, "%s has no value; one that begins with # needs quotes", e.key.Value)
	}
	return err
}

var secretName = regexp.MustCompile(`^[\w.-]+$`)

func (r *reading) takeSecrets(node *yaml.Node) error {
	entries, err := r.entries(node, "secrets")
	r.secrets = map[string]string{}
	for _, e := range entries {
		if !secretName.MatchString(e.name) {
			return r.errorf(e.key, "a secret's name has letters, digits, dots, hyphens and underscores")
		}
		if err := r.take("secret."+e.name, Text, e); err != nil {
			return err
		}
		r.secrets[e.name] = r.values["secret."+e.name]
	}
	return err
}

func isReference(node *yaml.Node) bool {
	return len(node.Content) == 2 && slices.Contains([]string{"env", "file"}, strings.ToLower(node.Content[0].Value))
}

func (r *reading) value(e entry, kind Kind) (string, error) {
	switch node := e.value; {
	case node.Kind == yaml.MappingNode && isReference(node):
		if strings.EqualFold(node.Content[0].Value, "env") {
			return r.variable(node, node.Content[1].Value)
		}
		text, err := r.readFile(node, node.Content[1].Value)
		return strings.TrimRight(text, "\r\n"), err
	case node.Kind == yaml.SequenceNode && kind == Address:
		var list []string
		if err := node.Decode(&list); err != nil || len(list) > 1 && e.name != string(Kafka) && e.name != "brokers" {
			return "", r.errorf(node, "%s must be one URL, or for Kafka a list of brokers", e.key.Value)
		}
		return r.expand(node, strings.Join(list, ","))
	case node.Kind != yaml.ScalarNode:
		return "", r.errorf(node, "%s must be text, {env: NAME} or {file: PATH}", e.key.Value)
	case node.ShortTag() == "!!null":
		return "", nil
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		return "", r.errorf(node, "a value that begins with ! needs quotes")
	case kind == PEM:
		path, err := r.expand(node, node.Value)
		if err != nil || strings.Contains(path, "-----BEGIN") {
			return path, err
		}
		return r.readFile(node, path)
	default:
		return r.expand(node, node.Value)
	}
}

var variable = regexp.MustCompile(`\$\{(\w+)\}`)

// expand fills in ${NAME}, which would otherwise be sent as a password.
func (r *reading) expand(node *yaml.Node, text string) (_ string, err error) {
	text = variable.ReplaceAllStringFunc(text, func(match string) string {
		value, missing := r.variable(node, match[2:len(match)-1])
		err = errors.Join(err, missing)
		return value
	})
	return text, err
}

func (r *reading) variable(node *yaml.Node, name string) (string, error) {
	if value := os.Getenv(name); value != "" {
		return value, nil
	}
	return "", r.errorf(node, "the environment variable %s is not set", name)
}

// readFile looks beside the configuration file.
func (r *reading) readFile(node *yaml.Node, path string) (string, error) {
	if rest, atHome := strings.CutPrefix(path, "~/"); atHome {
		home, _ := os.UserHomeDir() // Without one, the file is not found.
		path = filepath.Join(home, rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.path), path)
	}
	text, err := ReadText(path)
	if err != nil {
		return "", r.errorf(node, "%v", err)
	}
	return text, nil
}
