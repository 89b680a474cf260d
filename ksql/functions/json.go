package functions

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/functions/internal/jsontree"
	"ksqlworkbench/ksql/types"
)

var jsonFunctions = family(Scalar, "JSON",
	define("EXTRACTJSONFIELD", `The part of some JSON at a path such as $.items[0]["unit price"], or NULL if there is none. `+
		"Indexes count from 0. A string comes without its quotes, and JSON's null as the text null.").
		takes("input VARCHAR, path VARCHAR -> VARCHAR", compiling(jsontree.ParsePath, extractJSON)).
		example(`EXTRACTJSONFIELD('{"tags": ["a", "b"]}', '$.tags[1]')`, "b"),

	define("IS_JSON_STRING", "Whether text begins with a whole JSON value. For NULL it is false.").
		takes("input VARCHAR -> BOOLEAN", tryUnary(isJSON)).
		example("IS_JSON_STRING('[1, 2')", "false"),

	define("JSON_ARRAY_CONTAINS", "Whether text is a JSON array with some element. An INT or BIGINT matches only a number with no "+
		"point, a DOUBLE only one with a point, and a DECIMAL nothing.").
		takes("jsonArray VARCHAR, val T -> BOOLEAN", tryBinary(jsonContains)).
		example(`JSON_ARRAY_CONTAINS('[1, "2"]', 2)`, "false").
		example("JSON_ARRAY_CONTAINS('[1.5]', CAST(1.5 AS DOUBLE))", "true"),

	define("JSON_ARRAY_LENGTH", "The number of elements in a JSON array. Other text gives NULL.").
		takes("jsonArray VARCHAR -> INT", ofJSON(jx.Array, func(items []jsontree.Node) types.Value { return newInt(len(items)) })).
		example("JSON_ARRAY_LENGTH('[1, [2, 3]]')", "2"),

	define("JSON_ITEMS", "The elements of a JSON array, each as JSON, so that a string keeps its quotes. Other text gives NULL.").
		takes("jsonItems VARCHAR -> ARRAY<VARCHAR>", ofJSON(jx.Array, jsonItems)).
		example(`JSON_ITEMS('["a", {"b": 1}]')`, `["a", {"b":1}]`),

	define("JSON_KEYS", "The names of a JSON object's members. Other text gives NULL.").
		takes("jsonObj VARCHAR -> ARRAY<VARCHAR>", ofJSON(jx.Object, jsonKeys)).
		example(`JSON_KEYS('{"b": 1, "a": {"c": 2}}')`, "[b, a]"),

	define("JSON_RECORDS", "The members of a JSON object: strings without their quotes, and the rest as JSON. Other text gives NULL.").
		takes("jsonObj VARCHAR -> MAP<VARCHAR, VARCHAR>", ofJSON(jx.Object, jsonRecords)).
		example(`JSON_RECORDS('{"a": "x", "b": [1, 2]}')`, "{a=x, b=[1,2]}"),

	define("JSON_CONCAT", "JSON objects merged into one, in which the last member of a name wins. Unless all are objects, it is "+
		"an array of the arrays' elements and the other values. A NULL, or text that is not JSON, gives NULL."+textLimitDoc).
		takes("jsonStrings VARCHAR... -> VARCHAR", raw(concatJSON)).
		example(`JSON_CONCAT('{"a": 1, "b": 2}', '{"a": 3}')`, `{"a":3,"b":2}`).
		example(`JSON_CONCAT('[1, 2]', '{"a": 3}')`, `[1,2,{"a":3}]`),

	define("TO_JSON_STRING", "Any value as JSON. NULL becomes the text null, BYTES are in base64, and times are text."+textLimitDoc).
		takes("input T -> VARCHAR", perCall(toJSON)).
		example("TO_JSON_STRING(STRUCT(id := 1, tags := ARRAY['a', NULL]))", `{"ID":1,"TAGS":["a",null]}`),
)

func extractJSON(text string, path jsontree.Path) (types.Value, error) {
	root, err := jsontree.Parse(text)
	if part, found := path.Follow(root); found && err == nil {
		return types.NewString(part.Content()), nil
	}
	return null, err
}

func isJSON(text types.Value) (bool, error) {
	_, err := jsontree.Parse(text.Text())
	if errors.Is(err, jsontree.ErrTooLarge) {
		return false, err
	}
	return err == nil, nil
}

func jsonContains(text string, v types.Value) (bool, error) {
	array, err := jsontree.Parse(text) // What is not JSON is not an array either.
	if errors.Is(err, jsontree.ErrTooLarge) {
		return false, err
	}
	return array.Type == jx.Array && slices.ContainsFunc(array.Items, func(item jsontree.Node) bool { return jsonEquals(item, v) }), nil
}

func jsonEquals(n jsontree.Node, v types.Value) bool {
	switch v.Kind() {
	case types.Null:
		return n.Type == jx.Null
	case types.String:
		return n.Type == jx.String && n.Text == v.Text()
	case types.Boolean, types.Integer, types.Bigint:
		return n.Type != jx.String && n.Text == v.String()
	case types.Double:
		f, err := strconv.ParseFloat(n.Text, 64)
		return n.Type == jx.Number && strings.ContainsAny(n.Text, ".E") && err == nil && f == v.Float()
	default:
		return false
	}
}

// ofJSON is for a function of the items of an array or an object.
func ofJSON(wanted jx.Type, f func([]jsontree.Node) types.Value) scalar {
	return tryUnary(func(text string) (types.Value, error) {
		root, err := jsontree.Parse(text)
		if root.Type != wanted {
			return null, err
		}
		return f(root.Items), nil
	})
}

func jsonItems(items []jsontree.Node) types.Value {
	return newStrings(mapped(items, jsontree.Node.String))
}

func jsonKeys(members []jsontree.Node) types.Value {
	return newStrings(mapped(members, func(member jsontree.Node) string { return member.Name }))
}

func jsonRecords(members []jsontree.Node) types.Value {
	return types.NewMap(mapped(members, func(member jsontree.Node) types.Entry {
		return types.Entry{Key: types.NewString(member.Name), Value: types.NewString(member.Content())}
	}))
}

func concatJSON(args []types.Value) (types.Value, error) {
	if slices.ContainsFunc(args, types.Value.IsNull) {
		return null, nil
	}
	if err := new(size).add(args...); err != nil {
		return null, err
	}
	var members, elements []jsontree.Node
	allObjects := true
	for _, arg := range args {
		root, err := jsontree.Parse(arg.Text())
		switch {
		case err != nil:
			return null, err
		case root.Type == jx.Array:
			elements = append(elements, root.Items...)
		default:
			members, elements = append(members, root.Items...), append(elements, root)
		}
		if allObjects = allObjects && root.Type == jx.Object; len(elements) > maxArrayLength {
			return null, errArrayLimit
		}
	}
	if allObjects {
		return LimitedText(jsontree.Object(members).String())
	}
	return LimitedText(jsontree.Node{Type: jx.Array, Items: elements}.String())
}

func toJSON(call Call) scalar {
	return tryUnary(func(v types.Value) (types.Value, error) {
		return LimitedText(string(appendJSON(nil, v, call.Args[0].Type)))
	})
}
