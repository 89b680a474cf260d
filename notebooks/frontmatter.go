package notebooks

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const byteOrderMark = "\uFEFF"

// splitHead cuts a file before its first cell. frontMatter is the part of head
// from the opening --- up to the closing one, so that YAML's line numbers are
// the file's.
func splitHead(file string) (head, frontMatter, body lines) {
	file, marked := strings.CutPrefix(file, byteOrderMark)
	if marked {
		head = lines{byteOrderMark}
	}
	all := splitLines(file)
	n := frontMatterLength(all)
	blanks, body := all[n:].cutLeadingBlanks()
	return slices.Concat(head, all[:n], blanks), all[:max(n-1, 0)], body
}

var setting = regexp.MustCompile(`(?m)^["']?[\w-]+["']?\s*:`)

// frontMatterLength counts the lines of front matter. A file may as well open
// with a rule, so the lines must hold a setting, or nothing, and no fence.
func frontMatterLength(all lines) int {
	if len(all) == 0 || strings.TrimRight(all[0], " \t\r\n") != "---" {
		return 0
	}
	for i := 1; i < len(all); i++ {
		switch line := strings.TrimRight(all[i], " \t\r\n"); {
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			return 0
		case line != "---" && line != "...":
		case i == 1 || setting.MatchString(all[1:i].text()):
			return i + 1
		default:
			return 0
		}
	}
	return 0
}

func (nb *Notebook) readFrontMatter(source lines) {
	nb.FrontMatter = source[min(1, len(source)):].text()
	var settings map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(source.text()), &settings); err != nil {
		nb.problem("%s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
		return
	}
	nb.Title = lookUp(settings, "title").Value
	nb.Connection = lookUp(settings, "connection").Value
	params := lookUp(settings, "params")
	if params.Kind != yaml.MappingNode {
		if !isNull(params) {
			nb.problem("line %d: params must map names to values, as in region: {default: Region_1}", params.Line)
		}
		return
	}
	for pair := range slices.Chunk(params.Content, 2) {
		if err := nb.addParam(pair[0].Value, pair[1]); err != nil {
			nb.problem("line %d: parameter %s: %v", pair[0].Line, pair[0].Value, err)
		}
	}
}

const problemPrefix = "front matter: "

func (nb *Notebook) problem(format string, args ...any) {
	nb.Problems = append(nb.Problems, problemPrefix+fmt.Sprintf(format, args...))
}

// lookUp finds a setting in any letter case. A missing one is null.
func lookUp(settings map[string]yaml.Node, name string) *yaml.Node {
	for key, node := range settings {
		if strings.EqualFold(key, name) {
			return resolve(&node)
		}
	}
	return &yaml.Node{}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (nb *Notebook) addParam(name string, node *yaml.Node) error {
	if findParam(nb.Params, name) >= 0 {
		return errors.New("it is declared twice")
	}
	initial, options, err := readChoices(resolve(node))
	if err != nil {
		return err
	}
	param := Param{Name: name, Type: typeOf(initial)}
	for _, value := range slices.Concat([]*yaml.Node{initial}, options) {
		if value.Kind&(yaml.MappingNode|yaml.SequenceNode) != 0 {
			return errors.New("a value must be text, a number, true or false")
		}
		if typeOf(value) != param.Type {
			param.Type = Text
		}
	}
	if !isNull(initial) {
		param.Value = initial.Value
	}
	for _, option := range options {
		param.Options = append(param.Options, option.Value)
	}
	if err := param.check(); err != nil {
		return err
	}
	nb.Params = append(nb.Params, param)
	return nil
}

// readChoices reads {default: …, options: […]}, or a default alone.
func readChoices(node *yaml.Node) (initial *yaml.Node, options []*yaml.Node, err error) {
	if node.Kind != yaml.MappingNode {
		return node, nil, nil
	}
	var settings map[string]yaml.Node
	if err := node.Decode(&settings); err != nil {
		return nil, nil, err
	}
	initial, list := lookUp(settings, "default"), lookUp(settings, "options")
	if list.Kind != yaml.SequenceNode && !isNull(list) {
		return nil, nil, errors.New("options must be a list, as in [a, b]")
	}
	for _, option := range list.Content {
		options = append(options, resolve(option))
	}
	if initial.IsZero() {
		if len(options) == 0 {
			return nil, nil, errors.New("it needs a default or options")
		}
		initial = options[0]
	}
	return initial, options, nil
}

// typeOf keeps as text what only YAML takes for a number, such as 007 or 0x1F.
func typeOf(node *yaml.Node) ParamType {
	switch tag := node.ShortTag(); {
	case tag == "!!bool":
		return Boolean
	case (tag == "!!int" || tag == "!!float") && number.MatchString(node.Value):
		return Number
	default:
		return Text
	}
}
