package cluster

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/textfile"
)

const maxFileSize = 1 << 20

// ReadText reads a file of settings, a secret or a certificate.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := textfile.Read(file, maxFileSize)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// A source is a YAML file, read so that each mistake has a line.
type source struct{ path string }

type entry struct {
	name       string
	key, value *yaml.Node
}

func (s source) errorf(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.path, max(at.Line, 1), fmt.Sprintf(format, args...))
}

var (
	placedError   = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	oddSpace      = regexp.MustCompile(`(?m)(:|^ *)\x{A0}`)
	indentingTab  = regexp.MustCompile(`(?m)^ *\t+ *[^\s#]`)
)

func (s source) read() (*yaml.Node, error) {
	text, err := ReadText(s.path)
	if err != nil {
		return nil, err
	}
	root, documents := &yaml.Node{}, yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, s.syntaxError(text, err)
		case document.Content[0].ShortTag() == "!!null":
		case !root.IsZero():
			return nil, s.errorf(&document, "a second document begins here: keep all connections in one")
		default:
			root = document.Content[0]
		}
	}
}

// syntaxError rewords the mistakes for which the parser gives no line or no clue, or quotes what may be a password.
func (s source) syntaxError(text string, err error) error {
	lineAt := func(offset int) *yaml.Node { return &yaml.Node{Line: 1 + strings.Count(text[:max(offset, 0)], "\n")} }
	if tab := indentingTab.FindStringIndex(text); tab != nil {
		return s.errorf(lineAt(tab[0]), "YAML is indented with spaces, and this line has a tab")
	}
	if odd := oddSpace.FindStringIndex(text); odd != nil {
		return s.errorf(lineAt(odd[0]), "this line has a no-break space, as from a web page: type a plain one")
	}
	if anchor := unknownAnchor.FindStringSubmatch(err.Error()); anchor != nil {
		return s.errorf(lineAt(strings.Index(text, "*"+anchor[1])), "a value that begins with * needs quotes")
	}
	if place := placedError.FindStringSubmatch(err.Error()); place != nil && place[1] != "" {
		return fmt.Errorf("%s:%s: %s", s.path, place[1], err.Error()[len(place[0]):])
	}
	return fmt.Errorf("%s: it cannot be read as YAML: %s", s.path, strings.TrimPrefix(err.Error(), "yaml: "))
}

// entries returns a mapping's, with those that it merges in from an anchor.
func (s source) entries(node *yaml.Node, of string, within ...*yaml.Node) (entries []entry, err error) {
	if slices.Contains(within, node) {
		return nil, s.errorf(node, "%s cannot merge itself", of)
	}
	if node.IsZero() || node.ShortTag() == "!!null" {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, s.errorf(node, "%s must hold names, each with a colon after it and no dash before it", of)
	}
	var merged []entry
	for pair := range slices.Chunk(node.Content, 2) {
		e := entry{pair[0].Value, pair[0], pair[1]}
		if e.value.Kind == yaml.AliasNode {
			e.value = e.value.Alias
		}
		switch i := indexOf(entries, e.name); {
		case i >= 0:
			return nil, s.errorf(e.key, "%s is also on line %d", e.name, entries[i].key.Line)
		case e.name != "<<":
			entries = append(entries, e)
		default:
			if merged, err = s.entries(e.value, of, append(within, node)...); err != nil {
				return nil, err
			}
		}
	}
	merged = slices.DeleteFunc(merged, func(e entry) bool { return indexOf(entries, e.name) >= 0 })
	return append(entries, merged...), nil
}

func indexOf(entries []entry, name string) int {
	return slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(e.name, name) })
}

var (
	separators = strings.NewReplacer("-", "", "_", "", ".", "", " ", "")
	synonyms   = map[string]string{"colour": "color", "username": "user", "bootstrapservers": "brokers"}
)

// settings is entries with known names, however those are spelt: readOnly is read-only.
func (s source) settings(node *yaml.Node, of string, names ...string) ([]entry, error) {
	entries, err := s.entries(node, of)
	for i, e := range entries {
		plain := separators.Replace(strings.ToLower(e.name))
		known := slices.IndexFunc(names, func(name string) bool { return separators.Replace(name) == plain || name == synonyms[plain] })
		if known < 0 {
			hint := syntax.DidYouMean(e.name, names)
			if hint == "" {
				hint = "it takes " + strings.Join(names, ", ")
			}
			// With no blank after its colon, a password is part of the name.
			return nil, s.errorf(e.key, "%s has no setting %q: %s", of, strings.SplitAfter(e.name, ":")[0], hint)
		}
		if twice := indexOf(entries[:i], names[known]); twice >= 0 {
			return nil, s.errorf(e.key, "%s is also on line %d", e.name, entries[twice].key.Line)
		}
		entries[i].name = names[known]
	}
	return entries, err
}
