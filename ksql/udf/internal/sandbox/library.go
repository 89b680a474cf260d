package sandbox

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	starjson "go.starlark.net/lib/json"
	starmath "go.starlark.net/lib/math"
	startime "go.starlark.net/lib/time"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// library is what a file has beside Starlark's own built-ins. None of it reads the clock or the machine's time zone.
var library = starlark.StringDict{
	"decimal": starlark.NewBuiltin("decimal", newDecimal),
	"math":    starmath.Module,
	"json": &starlarkstruct.Module{Name: "json", Members: starlark.StringDict{
		"encode": starjson.Module.Members["encode"],
		"decode": starlark.NewBuiltin("json.decode", decodeJSON),
	}},
	"time": timeModule(),
}

// decodeJSON keeps a deeply nested text from the decoder, which would run out of stack.
func decodeJSON(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	const deepest = 10_000 // that json.Valid takes
	var text string
	var fallback starlark.Value
	if err := starlark.UnpackArgs("json.decode", args, named, "x", &text, "default?", &fallback); err != nil {
		return nil, err
	}
	if err := pay(thread, len(text)); err != nil {
		return nil, err
	}
	switch {
	case strings.Count(text, "[")+strings.Count(text, "{") <= deepest || json.Valid([]byte(text)):
		return starjson.Module.Members["decode"].(*starlark.Builtin).CallInternal(thread, args, named)
	case fallback != nil:
		return fallback, nil
	default:
		return nil, fmt.Errorf("json.decode: the text is not JSON, or is nested more than %d deep", deepest)
	}
}

func timeModule() *starlarkstruct.Module {
	members := maps.Clone(startime.Module.Members)
	delete(members, "now")
	members["from_timestamp"] = starlark.NewBuiltin("from_timestamp",
		func(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
			var seconds, nanoseconds int64
			err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &seconds, &nanoseconds)
			return startime.Time(time.Unix(seconds, nanoseconds).UTC()), err
		})
	return &starlarkstruct.Module{Name: "time", Members: members}
}
