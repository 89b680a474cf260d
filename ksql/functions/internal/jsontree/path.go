package jsontree

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
)

// Path leads to a part of a value. Each step is a member's name or an element's index.
type Path []string

// pathStep matches .name, [name] or ["name"].
var pathStep = regexp.MustCompile(`^(?:\.([\pL\p{Nd}_:]+)|\[([\pL\p{Nd}_]+)\]|\["((?:[^"\\]|\\["\\])*)"\])`)

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// ParsePath reads a path such as $.items[0]["unit price"].
func ParsePath(text string) (path Path, _ error) {
	rest, ok := strings.CutPrefix(text, "$")
	for ok && rest != "" {
		m := pathStep.FindStringSubmatch(rest)
		if ok = m != nil; ok {
			path, rest = append(path, m[1]+m[2]+unescape.Replace(m[3])), rest[len(m[0]):]
		}
	}
	if !ok {
		return nil, fmt.Errorf(`%.80q is not a path like $.items[0]["unit price"]`, text)
	}
	return path, nil
}

// Follow returns the part of n that the path leads to, if there is one.
func (p Path) Follow(n Node) (Node, bool) {
	for _, step := range p {
		i := -1
		if n.Type == jx.Object {
			i = slices.IndexFunc(n.Items, func(member Node) bool { return member.Name == step })
		} else if index, err := strconv.Atoi(step); err == nil {
			i = index
		}
		if i < 0 || i >= len(n.Items) {
			return Node{}, false
		}
		n = n.Items[i]
	}
	return n, true
}
