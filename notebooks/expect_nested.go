package notebooks

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"ksqlworkbench/ksql/types"
)

// parseJSON reads an ARRAY, MAP or STRUCT.
func parseJSON(text string, t types.Type) (types.Value, error) {
	var tree any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&tree) != nil {
		return types.Value{}, fmt.Errorf("%.60q is not %s", text, wanted(t))
	}
	return fromJSON(tree, t)
}

// fromJSON also takes what a server sends inside a STRUCT: times as numbers,
// and a MAP whose keys are not text as a list of pairs.
func fromJSON(tree any, t types.Type) (types.Value, error) {
	switch tree := tree.(type) {
	case nil:
		return types.Value{}, nil
	case []any:
		switch t.Kind {
		case types.Array:
			return arrayFromJSON(tree, t)
		case types.Map:
			return mapFromPairs(tree, t)
		}
	case map[string]any:
		switch t.Kind {
		case types.Struct:
			return structFromJSON(tree, t)
		case types.Map:
			var pairs []any
			for _, key := range slices.Sorted(maps.Keys(tree)) {
				pairs = append(pairs, []any{key, tree[key]})
			}
			return mapFromPairs(pairs, t)
		}
	default:
		if !t.Kind.Nested() {
			return scalarFromJSON(tree, t)
		}
	}
	text, _ := json.Marshal(tree) // It came from JSON.
	return types.Value{}, fmt.Errorf("%.60s is not %s", text, wanted(t))
}

func scalarFromJSON(scalar any, t types.Type) (types.Value, error) {
	if number, ok := scalar.(json.Number); ok && t.Kind.Temporal() {
		n, err := number.Int64()
		return types.NewWhole(t.Kind, n), err
	}
	return parseValue(fmt.Sprint(scalar), t)
}

func arrayFromJSON(list []any, t types.Type) (_ types.Value, err error) {
	elems := make([]types.Value, len(list))
	for i, elem := range list {
		if elems[i], err = fromJSON(elem, *t.Elem); err != nil {
			return types.Value{}, err
		}
	}
	return types.NewArray(elems), nil
}

func mapFromPairs(pairs []any, t types.Type) (_ types.Value, err error) {
	entries := make([]types.Entry, len(pairs))
	for i, entry := range pairs {
		pair, _ := entry.([]any)
		if len(pair) != 2 {
			return types.Value{}, fmt.Errorf("a list is not %s", wanted(t))
		}
		if entries[i].Key, err = fromJSON(pair[0], *t.Key); err != nil {
			return types.Value{}, err
		}
		if entries[i].Value, err = fromJSON(pair[1], *t.Elem); err != nil {
			return types.Value{}, err
		}
	}
	return types.NewMap(entries), nil
}

// structFromJSON takes a field that is left out for null.
func structFromJSON(members map[string]any, t types.Type) (_ types.Value, err error) {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	fields, seen := make([]types.Value, len(names)), map[int]bool{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		i := indexOfName(names, name)
		switch {
		case i < 0:
			return types.Value{}, fmt.Errorf("the STRUCT has no field %s, only %s", name, strings.Join(names, ", "))
		case seen[i]:
			return types.Value{}, fmt.Errorf("the field %s is there twice", names[i])
		}
		seen[i] = true
		if fields[i], err = fromJSON(members[name], t.Fields[i].Type); err != nil {
			return types.Value{}, err
		}
	}
	return types.NewStruct(fields), nil
}

// indexOfName ignores letter case, unless that tells two names apart.
func indexOfName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func spellJSON(v types.Value, t types.Type) string {
	var parts []string
	switch v.Kind() {
	case types.Null:
		return "null"
	case types.Array:
		for _, elem := range v.Elems() {
			parts = append(parts, spellJSON(elem, *t.Elem))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case types.Map:
		for _, entry := range v.Entries() {
			parts = append(parts, quoteJSON(spellScalar(entry.Key, *t.Key))+": "+spellJSON(entry.Value, *t.Elem))
		}
		slices.Sort(parts)
	case types.Struct:
		for i, field := range v.Fields() {
			parts = append(parts, quoteJSON(t.Fields[i].Name)+": "+spellJSON(field, t.Fields[i].Type))
		}
	default:
		if finite := !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0); v.Kind() == types.Boolean || v.Kind().Numeric() && finite {
			return spellScalar(v, t)
		}
		return quoteJSON(spellScalar(v, t))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// quoteJSON escapes all that is invisible and, unlike encoding/json, nothing else.
func quoteJSON(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\n\r\t", r); {
		case short >= 0:
			quoted.WriteString(`\` + `"\nrt`[short:short+1])
		case unicode.IsPrint(r):
			quoted.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&quoted, `\u%04x`, unit)
			}
		}
	}
	return `"` + quoted.String() + `"`
}
