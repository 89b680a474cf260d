package browse

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/types"
)

// encode is the reverse of the format's reader.
func (s *side) encode(text *string) ([]byte, error) {
	if text == nil {
		return nil, nil
	}
	switch s.format {
	case String, Delimited:
		return []byte(*text), nil
	case Hex:
		data, err := hex.AppendDecode([]byte{}, []byte(strings.Join(strings.Fields(*text), "")))
		if err != nil {
			return nil, errors.New("write two digits for each byte, as in 00 ff")
		}
		return data, nil
	case Int, Bigint, Double:
		return encodeNumber(s.format, strings.TrimSpace(*text))
	case Mixed:
		return nil, errors.New("choose one format")
	default:
		return s.encodeJSON([]byte(*text))
	}
}

func encodeNumber(format Format, text string) (data []byte, err error) {
	var v types.Value
	if format == Double {
		var f float64
		f, err = strconv.ParseFloat(text, 64)
		v = types.NewDouble(f)
	} else {
		var n int64
		n, err = strconv.ParseInt(text, 10, map[Format]int{Int: 32, Bigint: 64}[format])
		v = types.NewWhole(numberKinds[format], n)
	}
	if err != nil {
		return nil, fmt.Errorf("%.50q is not such a number", text)
	}
	data, _, err = numberCodec(format).Append(nil, []types.Value{v})
	return data, err
}

func (s *side) encodeJSON(typed []byte) (data []byte, err error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, typed); err != nil {
		return nil, fmt.Errorf("it is not well-formed JSON: %w", err)
	}
	switch {
	case s.format == JSON && s.role != types.KeyRole:
		return typed, nil
	case s.format == JSON && s.columns == nil:
		return compact.Bytes(), nil
	case s.format == JSON:
		data, err = s.respell(compact.Bytes())
	default:
		if err = s.checkSchemas(s.format); err == nil {
			data, err = s.place.FromJSON(s.serdeFormat(s.format), s.role, s.columns, compact.Bytes())
		}
	}
	if err != nil || data == nil {
		return nil, err
	}
	written, err := s.reader(s.format)(data)
	if err != nil {
		return nil, err
	}
	return data, checkKept(typed, written)
}

// respell writes a JSON key as the source's queries do. Other bytes would be another key, perhaps in another partition.
func (s *side) respell(key []byte) ([]byte, error) {
	codec, err := serde.New(s.declared, s.columns)
	if err != nil {
		return nil, err
	}
	row := make([]types.Value, len(s.columns))
	if null, err := codec.Decoder(nil).Decode(key, row); null || err != nil {
		return nil, err
	}
	key, _, err = codec.Append(nil, row)
	return key, err
}

// checkKept fails if a member was dropped, as one is that the schema has no field for.
func checkKept(typed, written []byte) error {
	var before, after any
	if err := errors.Join(decodeJSON(typed, &before), decodeJSON(written, &after)); err != nil {
		return err
	}
	if name, dropped := firstDropped(before, after); dropped {
		return fmt.Errorf("its schema has no field %.100q", name)
	}
	return nil
}

func decodeJSON(text []byte, into *any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func firstDropped(before, after any) (name string, dropped bool) {
	elements, _ := before.([]any)
	keptElements, _ := after.([]any)
	for i := range min(len(elements), len(keptElements)) {
		if name, dropped := firstDropped(elements[i], keptElements[i]); dropped {
			return name, true
		}
	}
	members, _ := before.(map[string]any)
	written, isObject := after.(map[string]any)
	if !isObject {
		return "", false
	}
	kept := map[string]any{}
	for name, value := range written {
		kept[strings.ToUpper(name)] = value
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		value, ok := kept[strings.ToUpper(name)]
		if !ok {
			return name, true
		}
		if name, dropped := firstDropped(members[name], value); dropped {
			return name, true
		}
	}
	return "", false
}
